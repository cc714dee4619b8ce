"""Who is on the server, whichever room they are in and whatever link reaches them."""
