"""The entry point in a browser tab: `app` builds the surroundings from what the `host` offers.

The host is the JavaScript in `page/`. It loads Pyodide, and passes events in and bytes out, but
knows nothing of the game. `startup/` runs before all else, to make the loading quick.
"""
