"""A format is a row in the table of traits and a file of its name."""

import shutil
import subprocess
import sys
from pathlib import Path

import twinwell_protocol
import twinwell_server
from twinwell_protocol.formats import traits_of

ROW = 'FORMATS = {"top-two": Traits("Only the best seeds play.", tournament=True),'
FILE = """
from .tournament import Fixture, Tournament

class TopTwo(Tournament):
    def _lay_out(self):
        return {0: Fixture(0, 1, (0, 1))}

    def _merit(self, tallies):
        return [(tally.wins,) for tally in tallies]
"""
EVENING = """
from twinwell_protocol.messages import RoomOptions
from twinwell_server.logic.formats import podium_of, tournament_of
from twinwell_server.logic.formats.ledger import Entry, Ledger, Showing
from twinwell_server.logic.rooms.options import check_options

options = RoomOptions().with_format("top-two")
check_options(options)
ledger = Ledger(1, options.tournament, [Entry(1, "ann"), Entry(2, "bob"), Entry(3, "cy")])
tournament_of(ledger).record(0, (Showing(0, 2), Showing(1, 1)))
print(ledger.finished, *podium_of(ledger))
"""


def test_a_row_and_a_file_add_a_format(tmp_path):
    for package in (twinwell_protocol, twinwell_server):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    table = tmp_path / "twinwell_protocol/formats.py"
    table.write_text(table.read_text().replace("FORMATS = {", ROW))
    (tmp_path / "twinwell_server/logic/formats/top_two.py").write_text(FILE)
    printed = subprocess.check_output([sys.executable, "-c", EVENING], cwd=tmp_path, text=True)
    assert printed.split() == ["True", "bob", "ann", "cy"]


def test_a_format_that_a_later_server_adds_has_no_traits():
    assert not any(traits_of("swiss"))
