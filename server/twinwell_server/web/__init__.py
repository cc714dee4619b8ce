"""The page that runs the client in a browser tab, and its files.

`fetch` fills a folder with the files that `pins` names, `bundle` zips the Python that the tab runs,
and `site` serves both, with the client's own page, from memory.
"""
