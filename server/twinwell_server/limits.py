"""The server's limits and time-outs, all well above real use. docs/hosting.md has the main ones."""

from twinwell_engine import FPS

TICK_SECONDS = 0.1
STALL_SECONDS = 0.75  # a gap between ticks that uses up most of a lease

# A busy server trades a little of rivals' freshness for much less work.
BUSY_CONNECTIONS = 200
BUSY_BATCH_FRAMES = 10  # leases go out with relays, so these cannot be much rarer
BUSY_POLL_SECONDS = 0.004

# Defaults of flags.
MAX_CONNECTIONS = 1000
MAX_PER_ADDRESS = 250  # an office behind one router, with its bots
MAX_ROOMS = 500
MAX_BOTS = 8  # each is a process
REPLAY_MEGABYTES = 500

# Connections.
SPARE_CONNECTIONS = 16  # beyond the limits, kept just long enough to be told why not
REFILL_SECONDS = 10.0  # an address may open its limit of connections twice over, then this often
LOGIN_SECONDS = 10.0  # for TLS and the greeting together
IDLE_SECONDS = 20.0  # clients ping every second or two
AWAY_SECONDS = 15.0  # a dropped person's place is kept this long outside a round
MAX_UNSENT_BYTES = 1024 * 1024
MAX_PASSWORD_JOBS = 60  # waiting for their thread; any more would miss LOGIN_SECONDS
MAX_WAITING_REQUESTS = 100  # of one client, behind such a job
MAX_WAITING_RUNS = 32  # of the daily, for a thread of their own: a few seconds' work at worst
WAITING_RUNS_PER_ADDRESS = 8  # so that one address cannot take every place

# Rates, as (a second, in a burst).
MESSAGE_RATE = (100.0, 600)  # a player sends about 12; a frame or record is at least one
BYTE_RATE = (16.0 * 1024, 256 * 1024)  # a player sends under 1 KB
REQUEST_RATE = (10.0, 60)  # everything but batches, pings and chunks of replays
CHUNK_RATE = (10.0, 600)  # the burst covers the largest replay
INPUT_RATE = (256.0, 8 * 1024)  # bytes of one stream that the engine runs; more wait their turn
CHAT_RATE = (1.0, 5)
GUESS_RATE = (0.2, 5)  # wrong passwords from one address
PASSWORD_WORK_RATE = (1.0, 120)  # slow hashes and steps of proofs, for one address
# Bytes of dailies' streams from one address: a class, each with a run every two minutes. Checking
# them takes about a hundredth of a core, which matters since its thread and the loop share a lock.
DAILY_RUN_RATE = (1024.0, 128 * 1024)
LEAST_DAILY_RUN_BYTES = 2 * 1024  # a shorter one counts as this
CLAIM_RATE_FROM_ADDRESS = (1 / 300, 10)  # a whole household, on a new link
CLAIM_RATE_FOR_NAME = (1 / 3600, 3)
WARNING_RATE = (1 / 600, 1)  # of a line in the log that any stranger can cause

# HTTP. A first visit to the page is about 6 connections, 40 requests and 6 MB, and a class of 60
# makes theirs at once from one address.
HTTP_HEAD_BYTES = 16 * 1024
HTTP_HEAD_PARTS = 150  # its lines, and the pieces it comes in; through a tunnel, about 30
HTTP_REQUEST_SECONDS = 10.0  # to send a whole request, from the end of the last response
HTTP_PIECE_BYTES = 32 * 1024
HTTP_PIECE_SECONDS = 30.0
HTTP_CONNECTIONS = 1000
HTTP_PER_ADDRESS = 400
HTTP_REQUEST_RATE = (20.0, 3500)  # from one address, as is the next
HTTP_BYTE_RATE = (2e6, 500 * 10**6)
HTTP_RETRY_SECONDS = 2

# The results pages, with their replays. A whole group opens the link at once, behind one router.
PAGE_RATE_FROM_ADDRESS = (5.0, 200)
PAGE_RATE = (10.0, 400)  # from everyone: a twentieth of a core, which rounds hardly notice
PAGE_SECONDS = 0.005  # of work: a page that takes longer counts as several
MAX_WAITING_PAGES = 100  # for their thread; the last waits a second or two
EVENINGS_PER_PAGE = 20  # of a season
SAVED_MATCHES = 500  # in an evening's file, as are its rounds outside matches: a few megabytes
SAVED_PARTS = 600  # the matches and brackets whose details are in one file
PRINTED_MATCHES = 100  # by --results

# Reaching the server from outside.
SHARE_LEASE_SECONDS = 3600  # how long a mapping outlives a server that was killed
SHARE_RENEW_SECONDS = 300.0
SHARE_RETRY_SECONDS = 60.0
TUNNEL_RESTART_SECONDS = (1.0, 60.0)  # doubling from the one to the other

# Posting to a webhook.
POST_CHARACTERS = 2000  # Discord's limit
POSTED_NAME_CHARACTERS = 48  # with the next, so that any one result fits a post
POSTED_TEAMMATES = 3
POST_GATHER_SECONDS = 1.0  # for results that end together
POST_GAP_SECONDS = 3.0  # well within what Discord allows a channel
POST_ATTEMPTS = 8
POST_RETRY_SECONDS = 0.5  # doubling from twice this, so all the attempts take two minutes
MAX_WAITING_RESULTS = 200
LAST_POST_SECONDS = 2.0  # as the server stops; a client that hosts it waits for 3
WEBHOOK_SECONDS = 10.0  # of silence
WEBHOOK_LONGEST_WAIT_SECONDS = 3600.0  # whatever it asks for
WEBHOOK_ANSWER_BYTES = 4096
WEBHOOK_THREADS = 2  # one may be held by an answer that never ends

# Rooms.
MAX_ROOM_MEMBERS = 200
MAX_LISTED_ROOMS = 200  # so that the list fits one message, whatever the names
SMALL_ROOM = 8  # larger rooms hear of changes together, not one by one
VIEWS_PER_SECOND = 400  # to all the people of a larger room
MATCHES_SHOWN_PER_SECOND = 4000  # so the largest tournament is worked out twice a second
MAX_BANS = 200
MAX_ABSENT = 200  # members kept after they have left
SHOWN_ABSENT = 10
RESULT_HOLD_SECONDS = 0.5
NEWS_HOLD_SECONDS = 2.0  # a lock or a ban waits this long for the disk before it is shown
HOST_PATIENCE_SECONDS = 60.0
INTERMISSION_SECONDS = 1.5  # so that nobody misses a result
HEARD_SECONDS = 3.0  # a match does not run on for a player who has been silent for longer
LOBBY_SECONDS = 0.5
PINGS_SECONDS = 2.0

# Empty rooms. The times apply only where nobody has played, locked or banned.
MAX_EMPTY_ROOMS = 500
EMPTY_ROOM_SECONDS = 14 * 24 * 3600.0  # past the next weekly evening, and the one after
EMPTY_DEFAULT_ROOM_SECONDS = 1800.0
ROOM_HEARTBEAT_SECONDS = 300.0  # a room in use is written at least this often
REGATHER_SECONDS = 5.0  # after a restart; clients try again every second
RETURN_SECONDS = 90.0  # clients have given up reconnecting by then

# Rounds.
COUNTDOWN_SECONDS = 3.0
MAX_PAUSING_PLAYERS = 4
SILENCE_FRAMES = 2 * FPS
GRACE_FRAMES = 15 * FPS
RETURN_FRAMES = 3 * FPS  # beyond the grace, for one who has logged in and is yet to be heard
ALLOWANCE_SECONDS = 60.0  # of pauses and skips, for each player in each round
EARLY_FRAMES = 4  # clocks are never exactly in step
MAX_HELD_BATCHES = 120
TURN_BYTES = 64  # of one stream that the engine runs in one tick: a millisecond or two at worst
DIRECT_RELAY_VIEWERS = 4  # a larger audience gets one bundle a tick
CATCH_UP_BYTES = 48 * 1024  # of history, for one viewer in one tick

# History.
MAX_WAITING_SAVES = 2000
MAX_WAITING_QUESTIONS = 200
SAVE_RETRY_SECONDS = 1.0
MAX_STORED_ROUNDS = 1_000_000
MAX_STORED_TOURNAMENTS = 1000
TOURNAMENTS_PER_PAGE = 50
MAX_SEASONS = 1000
SEASON_NAME_CHARACTERS = 40
EVENING_GAP_SECONDS = 5 * 3600  # with no round for this long, an evening is over
EVENING_SECONDS = 24 * 3600  # on a server that never rests
TABLE_ROWS = 100  # of a season or an evening
MATCHES_PER_PAGE = 50  # of an evening, as are its rounds outside matches
SEASON_MATCHES = 10
SEASON_RIVALS = 8  # the players whose head to head is shown
PLAYER_RIVALS = 20
TREND_EVENINGS = 20
LISTED_CONTENDERS = 8  # of each match in a list
REPORTED_PACES = 2000  # a match's rounds times its players, so that a report fits one message
MAX_GUESTS = 1000  # digests of those who may see a locked room's replays; up to two for each
MAX_STORED_OPTIONS = 20_000
MAX_STORED_SETTINGS = 20_000  # one set for each player
MAX_STORED_DAILY_RUNS = 200_000  # over ten years of ten friends who each improve five times a day
MAX_DAILY_PLAYERS = 1000  # on one day's table, which is sorted whenever it is read
DAILY_RUNS_OF_PLAYER = 5  # on one day: their best, and the last that it beat
DAILY_ROWS = 100
LADDER_RUNGS = 100
REPLAYS_PER_PAGE = 100
MAX_PLAYER_KEYS = 20_000
MAX_DEVICES = 200  # of one player: each browser, and each name of a tunnel, is a device
MAX_CLAIMS = 1000
CLAIMS_PER_NAME = 3  # that are waiting
CLAIM_SECONDS = 7 * 24 * 3600  # a refusal stands as long
REPLAY_CHUNK_BYTES = 16 * 1024  # half a second at 256 kbit/s, so that pongs get through
