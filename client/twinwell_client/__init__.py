"""The client, the bot and the replay tool. Imports run down this list.

cli, browser              entry points: they build the surroundings and start the shell
screens, ui, drawing      screens; the shell and what screens are built from; state as cells
review, training          judging a round that was played; openers, puzzles and boards
bot, replays, solo, play  ways to play, with no screen
hosting, controls         child processes; keys, touches and buttons by what they mean
net, profile              a session with a server; what is stored
terminal, cells           bytes to and from a terminal; keys and the canvas
"""
