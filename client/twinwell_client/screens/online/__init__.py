"""On a server. `root` stays under the others, and puts up whichever `stage` the session is at."""
