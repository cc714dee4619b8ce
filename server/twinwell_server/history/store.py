"""The open database, by subject. Every method of every subject blocks on the disk."""

from pathlib import Path

from twinwell_system.files import make_folder

from .bans import Bans
from .daily import Daily
from .database import FILE_NAME, Database, open_database, read_database
from .evenings import Evenings
from .kept_settings import KeptSettings
from .ladder import Ladder
from .matches import Matches
from .operator_commands import OperatorCommands
from .players import Players
from .replay_files import ReplayFiles
from .results_links import ResultsLinks
from .rooms import Rooms
from .rounds import Rounds
from .saved_options import SavedOptions
from .seasons import Seasons


class Store:
    def __init__(
        self,
        folder: Path,
        replay_cap_bytes: int,
        *,
        read_only: bool = False,
        database: Database | None = None,  # if it is open already
    ) -> None:
        if not database:
            make_folder(folder)
            database = (read_database if read_only else open_database)(folder / FILE_NAME)
        self.database = db = database
        self.replays = ReplayFiles(db, folder, replay_cap_bytes)
        self.rounds, self.ladder, self.players = Rounds(db, self.replays), Ladder(db), Players(db)
        self.rooms, self.saved_options = Rooms(db), SavedOptions(db)
        self.kept_settings = KeptSettings(db)
        self.matches, self.evenings, self.seasons = Matches(db), Evenings(db), Seasons(db)
        self.links = ResultsLinks(db)
        self.daily = Daily(db)
        self.bans, self.commands = Bans(db), OperatorCommands(db)

    def close(self) -> None:
        self.database.close()
