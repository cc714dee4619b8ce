"""Playing on a server, with no terminal.

`session.Session` is all that the client knows: the lobby, its room and the round. It has no I/O;
it is given messages and the time, and leaves messages in its outbox. `driver.stay_connected`
runs one over TLS and reconnects it, and `trust` holds pins, secrets and seats on disk.

    session = Session("ada", join=Join("main"))
    session.on_change = ...                   # called after each message from the server
    nursery.start_soon(stay_connected, session, address, Trust(address))

    session.send(SetReady(True))              # any request
    if session.round and session.round.own:   # a `round.LiveRound` in which we have a seat
        session.round.advance(now())          # bring our well up to the present
        session.round.act(Action.LEFT, now()) # False while the round stands still
    session.quit()                            # `stay_connected` says goodbye and returns

Times are `driver.now()`. Rivals' wells run only when `LiveRound.follow` is called.
"""
