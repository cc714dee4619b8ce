"""Playing on a server, with no terminal.

`session.Session` is all that the client knows: the lobby, its room and the round. It has no I/O:
it is given messages and the time, and leaves messages in its outbox and news in its events.
It is built in layers, on `link_state` and `room_state`.
`driver.Driver` runs one over a `link`, and reconnects it. `routes` makes links.

    session = Session("ada", join=Join("main"))
    Driver(runtime, partial(dial, runtime), session, address, trust, wake).start()

    session.request(SetReady(True))
    if session.round and session.round.own:   # a `round.LiveRound` in which we have a seat
        session.round.act(Action.LEFT, runtime.now())   # False while the round stands still
    session.quit()                            # the driver says goodbye, and reports `Closed`

Rivals' wells run only when `LiveRound.follow` is called.
"""
