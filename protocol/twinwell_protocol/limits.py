"""The numbers that both ends rely on. The server's own limits are in its `limits` module."""

from twinwell_engine import FPS

PROTOCOL_VERSION = 1
DEFAULT_PORT = 10420
DEFAULT_ROOM = "main"

# A client's largest message is a batch; the server's is the list of rooms, with the longest names.
MAX_CLIENT_MESSAGE_BYTES = 8 * 1024
MAX_SERVER_MESSAGE_BYTES = 256 * 1024
MAX_BATCH_BYTES = 4 * 1024
MAX_NESTING = 8

MAX_NAME_COLUMNS = 16
MAX_ROOM_NAME_COLUMNS = 24
CHARACTERS_PER_COLUMN = 4  # over a whole name, so that the list of rooms fits one message
MAX_CHAT_CHARACTERS = 200
MAX_PASSWORD_CHARACTERS = 200
MIN_SEATS = 2
MAX_SEATS = 99
MAX_TEAMS = 4
MAX_FIRST_TO = 99
MAX_WIN_BY = 9
BETWEEN_ROUNDS_SECONDS = 5.0  # of a match that runs on, from a result to the next countdown
MAX_ENTRANTS = 64
MAX_MATCHES = MAX_ENTRANTS * (MAX_ENTRANTS - 1) // 2  # a round robin
MAX_POINTS_ROUNDS = 99
MIN_CALL_SECONDS = 10
MAX_CALL_SECONDS = 3600
MAX_SAVED_OPTIONS = 20  # for each player
MAX_KEPT_SETTINGS_BYTES = 4 * 1024  # for each player; with everything changed, about a third of it

BATCH_FRAMES = 6  # a client confirms its stream at least this often
MAX_BATCH_FRAMES = 12  # unless a busy server asks for less, down to this
CHECKSUM_FRAMES = FPS
LEASE_FRAMES = FPS  # covers a round trip of most of a second without a freeze
MAX_ROUND_FRAMES = 30 * 60 * FPS  # no stack survives the gravity and margin of half an hour
MAX_SOLO_FRAMES = 4 * 60 * 60 * FPS

# A run of the daily. A beginner's takes 5 minutes, 200 pieces and 5 KB, or 2 KB once deflated.
MAX_DAILY_FRAMES = 30 * 60 * FPS
MAX_DAILY_PIECES = 1000
MAX_DAILY_STREAM_BYTES = 16 * 1024
MAX_DAILY_RUN_BYTES = 7 * 1024  # deflated, so that it fits one message
DAILY_GRACE_SECONDS = 3600  # after midnight: the longest run, and time to send it

_MAX_STREAM_BYTES = 256 * 1024  # half an hour at over 100 actions a second
MAX_ROUND_BYTES = 8 * 1024 * 1024
FORFEIT_BYTES = 4  # the server's own entry may follow a stream that is full

LATEST_DATE = 2**34  # the year 2514: every platform's calendar reaches it


def max_stream_bytes(players: int) -> int:
    return min(_MAX_STREAM_BYTES, MAX_ROUND_BYTES // players)
