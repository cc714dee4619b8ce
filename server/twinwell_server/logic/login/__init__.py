"""How a `visitor`, who is only a link, becomes a person.

`logins` greets them and logs them in and out. `passwords` checks the server's password and does the
slow work on any other, and `devices` lets one player use several.
"""
