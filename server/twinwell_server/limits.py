"""The server's limits and time-outs, all well above real use. docs/hosting.md lists them."""

from twinwell_engine import FPS

TICK_SECONDS = 0.1
STALL_SECONDS = 0.75  # a gap between ticks that uses up most of a lease

# Defaults of flags.
MAX_CONNECTIONS = 1000
MAX_PER_ADDRESS = 250  # an office behind one router, with its bots
MAX_ROOMS = 500
REPLAY_MEGABYTES = 500

# Connections.
SPARE_CONNECTIONS = 16  # beyond the limits, kept just long enough to be told why not
REFILL_SECONDS = 10.0  # an address may open its limit of connections twice over, then this often
LOGIN_SECONDS = 10.0  # for TLS and the greeting together
IDLE_SECONDS = 20.0  # clients ping every second or two
AWAY_SECONDS = 15.0  # a dropped member's place is kept this long outside a round
MAX_UNSENT_BYTES = 1024 * 1024

# Rates, as (a second, in a burst).
MESSAGE_RATE = (100.0, 600)  # a player sends about 12 a second
BYTE_RATE = (16.0 * 1024, 256 * 1024)  # and under 1 KB
REQUEST_RATE = (10.0, 60)  # everything but batches and pings
CHAT_RATE = (1.0, 5)
GUESS_RATE = (0.2, 5)  # wrong passwords from one address

# Rooms.
MAX_ROOM_MEMBERS = 200
MAX_LISTED_ROOMS = 200  # so that the list fits one message, whatever the names
SMALL_ROOM = 8  # larger rooms hear of changes once a tick, not once a change
HOST_PATIENCE_SECONDS = 60.0
INTERMISSION_SECONDS = 1.5  # so that nobody misses a result
LOBBY_SECONDS = 0.5
PINGS_SECONDS = 2.0

# Rounds.
COUNTDOWN_SECONDS = 3.0
MAX_PAUSING_PLAYERS = 4
SILENCE_FRAMES = 2 * FPS
GRACE_FRAMES = 15 * FPS
ALLOWANCE_SECONDS = 60.0  # of pauses and skips, for each player in each round
EARLY_FRAMES = 4  # clocks are never exactly in step
MAX_HELD_BATCHES = 120
DIRECT_RELAY_VIEWERS = 4  # a larger audience gets one bundle a tick
CATCH_UP_BYTES = 48 * 1024  # of history, for one viewer in one tick

# History.
MAX_QUEUED_JOBS = 2000
LADDER_RUNGS = 100
REPLAYS_PER_PAGE = 100
REPLAY_CHUNK_BYTES = 200 * 1024
