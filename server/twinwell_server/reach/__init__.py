"""How friends find this server.

The `invitation` lists this machine's `addresses`, and those that the host asked for: a `tunnel`,
and a port that `share` has the `router` forward, by `natpmp` or `upnp`. Those two are written here
because the kept libraries lack wheels for some systems, or bring an event loop of their own.
"""
