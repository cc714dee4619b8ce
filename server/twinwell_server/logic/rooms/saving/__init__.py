"""What is kept of a room: its `stored_members`, and the `saver` that says when to write it."""
