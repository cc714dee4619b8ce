"""The client, the bot and the replay tool. Imports run down this list.

cli                     entry points: they build the surroundings and start the shell
screens, ui, drawing    screens; the shell and what screens are built from; state as cells
bot, replays, solo, play        ways to play, with no screen
hosting, net, profile   child processes; a session with a server; what is stored
terminal, cells         bytes to and from a terminal; keys and the canvas
"""
