"""The entry points of the commands. Only here are the command line, the environment, standard input
and the user's folders read: each builds the surroundings, and hands them down."""
