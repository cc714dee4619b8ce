"""The bot's levels in a few words each. They are here so that a menu need not import the bot."""

BOT_LEVELS = {
    1: "For a first game: slow, and often wrong",
    2: "Slow, with fewer mistakes",
    3: "Stacks tidily, most of the time",
    4: "A casual player, who uses hold",
    5: "Builds for quads",
    6: "Makes no slips",
    7: "Looks a piece ahead",
    8: "Tucks, spins and keeps back-to-back going",
    9: "Fast, and hard to bury",
    10: "Trouble for a strong player",
}
