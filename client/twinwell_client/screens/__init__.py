"""The screens, one a file. Each draws its state and answers keys.

They sit on the stack of the `shell`, which gives keys to the top one and draws it. `online` stays
under the lobby, room, round and result, and puts up whichever the session calls for.
"""
