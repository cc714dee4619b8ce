"""Text in every script, stored files that are damaged, slow links, and requests that cross."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.machine import FINGERPRINT
from tests.support.rooms import gather, play_round, seen, world_in
from tests.support.stand_ins import choose
from tests.support.terminal import DOWN, ENTER, ESCAPE, TAB
from tests.support.typist import top_out, wait_for_play
from tests.support.whole_client import WholeClient
from twinwell_client.cells.canvas import Canvas, Style, cells, fit, wrap
from twinwell_client.ui.line_editor import LineEditor
from twinwell_protocol import messages as m
from twinwell_protocol.text import columns
from twinwell_server import limits
from twinwell_server.logic.ports import ServerLock

SPELLINGS = ["नमस्ते", "सीता", "สวัสดีครับ", "ကျော်", "می‌خواهم", "ශ්‍රී", "🇮🇳🇹🇭", "👩‍👩‍👧", "Việt"]


@pytest.mark.parametrize("word", SPELLINGS)
def test_a_word_typed_key_by_key_is_said_and_drawn_whole(join, word):
    ada = join(word)
    ada.wait_for("Tab chat")
    ada.send(TAB, *word, ENTER)
    ada.wait_for(f"{word}: {word}")
    assert {columns(line) for line in ada.text.split("\n") if line.endswith("│")} == {80}


@given(st.text(st.characters(exclude_characters="\x1b"), max_size=20))
def test_typed_text_equals_pasted_text(text):
    typed, pasted = LineEditor(), LineEditor()
    pasted.insert(text)
    for character in text:
        typed.insert(character)
    assert typed.text == pasted.text


words = st.lists(st.sampled_from([*SPELLINGS, "a", " ", "界"]), max_size=5).map("".join)


@given(st.lists(st.tuples(words, st.integers(-4, 12)), max_size=4), st.integers(4, 12))
def test_no_cluster_is_ever_cut_by_an_edge_a_neighbour_or_a_line_end(puts, width):
    canvas, rows = Canvas(12, 1), []
    for text, x in puts:
        canvas.text(x, 0, text, Style())
        rows += [fit(cells(text, Style()), width), *wrap(cells(text, Style()), width)]
    for row in rows + canvas.rows(Style()):
        assert sum(columns(text) for text, _ in row) == len(row)


def test_a_server_with_a_password_asks_for_it_however_the_client_was_started(tmp_path):
    with world_in(tmp_path / "server", lock=ServerLock("नमस्ते")) as world:
        ada, bob = (WholeClient(world, tmp_path / name, "server") for name in ("ada", "bob"))
        ada.wait_for("This server has one")
        ada.send("wrong", ENTER)
        ada.wait_for("That was not the password")
        ada.send(*"नमस्ते", ENTER)
        ada.wait_for("Room main")
        bob.send(ESCAPE)
        assert "needs a password" in str(bob.ended[0])


def test_an_invitation_pasted_into_join_brings_its_room_and_password(tmp_path):
    with world_in(tmp_path / "server", lock=ServerLock("sesame")) as world:
        ada = WholeClient(world, tmp_path / "ada")
        ada.send(
            DOWN, ENTER, "\x1b[200~tetris-client server:1/den --password sesame\x1b[201~", ENTER
        )
        ada.wait_for("Room den")
        assert ada.profile.recent.read_text() == "server:1/den\n"


@pytest.mark.parametrize(
    ("left", "said"), [(b"", "was empty"), (bytes(32), "was empty"), (None, "is missing")]
)
def test_a_lost_identity_is_said_and_made_anew(join, tmp_path, left, said):
    secret = tmp_path / "ada" / "identities" / FINGERPRINT / "secret"
    secret.parent.mkdir(parents=True)
    if left is not None:
        secret.write_bytes(left)
    ada = join("ada", size=(300, 24))
    ada.wait_for(said, "you are a new player here")
    assert len(secret.read_bytes().strip(b"\0")) > 16
    assert secret.with_name("secret.damaged-1").exists() == (left is not None)


@pytest.mark.parametrize(
    ("name", "keys", "said"),
    [
        ("pins.json", [DOWN, ENTER, "server", ENTER], "No pins are left"),
        ("bests.json", [DOWN * 3, ENTER], "are damaged"),
    ],
)
def test_an_emptied_file_is_said_when_it_is_needed(start, tmp_path, name, keys, said):
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / name).touch()
    ada = start(size=(300, 24))
    ada.send(*keys)
    ada.wait_for(said)


def test_a_topped_out_sprint_is_listed_as_unfinished(start):
    game = start("--solo", "sprint")
    wait_for_play(game)
    top_out(game, "GAME OVER")
    home = start()
    home.send(DOWN * 4, ENTER)
    home.wait_for("sprint (unfinished)")


def in_lobby(join):
    ada = join("ada")
    ada.wait_for("Esc lobby")
    ada.send(ESCAPE)
    if "Leave the room?" in ada.text:
        ada.send(ENTER)
    ada.wait_for("Lobby")
    return ada


def test_a_large_replay_comes_over_a_slow_link_with_progress_and_through_a_cut(
    world, join, tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "REPLAY_CHUNK_BYTES", 8192)
    play_round(*gather(world, "ann bob"))
    [path] = (tmp_path / "server").rglob("*.twr")
    path.write_bytes(path.read_bytes() + bytes(200_000))
    ada = in_lobby(join)
    ada.bytes_a_second = 256_000 / 8
    ada.send("r")
    ada.wait_for("ann, bob")
    ada.send(ENTER)
    ada.wait_until(lambda: ada.session.records.downloaded_share > 0.6)
    assert "█" in ada.text
    assert "No link" not in ada.text
    ada.cut(1)
    ada.wait_for("That replay")  # all of it came, and what was added to it is then refused


def test_the_replay_list_says_why_it_is_empty_and_asks_again(world, join):
    ada = in_lobby(join)
    for _ in range(100):
        ada.session.send(m.Leave())
    ada.send("r")
    ada.wait_for("The server refused: too many requests", "R try again")
    ada.wait(5)
    ada.cut(10)
    ada.wait_for("Reconnecting")
    ada.send("r")
    ada.wait_for("It is asked for once there is one")
    ada.wait_for("No rounds have been played here yet")


def test_a_request_that_crosses_a_removal_does_not_bury_the_notice(world, join):
    [host] = gather(world, "host")
    ada = join("ada")
    ada.wait_for("Press Enter")
    ada.delay = 0.2
    host.send(m.Kick(ada.session.id))
    ada.send(ENTER)
    ada.wait(1)
    assert "removed" in ada.text.split("\n")[0]


def test_notices_that_come_together_are_all_shown(world, join, tmp_path):
    play_round(*gather(world, "ada bob"))
    (tmp_path / "ada" / "identities" / FINGERPRINT).mkdir(parents=True)
    (tmp_path / "ada" / "pins.json").touch()
    ada = join("ada", size=(80, 23))
    ada.wait(1)
    shown = " ".join(ada.text.split())
    for said in ("No pins are left", "restore it from a backup", "Is this you?"):
        assert said in shown
    ada.wait(2)
    ada.send("n", "g", "g")
    assert ada.text.startswith(" Only the host can do that\n")


@pytest.mark.parametrize(
    ("chosen", "entered"),
    [
        ("sesame", "\x1b[200~sesame\r\n\x1b[201~"),
        ("Việt", "Vie\u0323\u0302t"),
        ("\u095bोर", "ज\u093cोर"),  # one key on some Hindi layouts, and two on others
        ("開け\u3000ごま", "開け\u3000ごま"),
    ],
)
def test_a_password_is_the_same_however_a_keyboard_spells_it(tmp_path, chosen, entered):
    with world_in(tmp_path / "server", lock=ServerLock(chosen)) as world:
        world.client("host", password=chosen).send(m.Configure(m.RoomOptions(), chosen))
        ada = WholeClient(world, tmp_path / "ada", "server")
        for question in ("This server has one", "This room needs a password"):
            ada.wait_for(question)
            ada.send(entered, ENTER)
        ada.wait_for("Room main")


def test_a_rooms_password_that_is_too_long_is_refused_in_the_prompt(world, join):
    world.client("host").send(m.Configure(m.RoomOptions(), "sesame"))
    ada = join("ada")
    ada.wait_for("This room needs a password")
    ada.send(f"\x1b[200~{'x' * 999}\x1b[201~", ENTER)
    ada.wait_for("a password is at most")
    ada.send("\x15sesame", ENTER)
    ada.wait_for("Room main")


def test_a_second_choice_of_room_on_a_slow_link_does_not_leave_a_ghost(world, join):
    world.client("host", "a").send(m.Configure(m.RoomOptions(), "sesame"))
    other = world.client("other", "b")
    ada = in_lobby(join)
    ada.wait_for("locked", "other")
    ada.stall(1)
    ada.send(ENTER, DOWN, ENTER)
    ada.wait(3)
    assert ("ada" in seen(other, "id")) == (ada.session.room is not None)


def test_a_menu_about_someone_does_not_outlast_a_restart_that_numbers_people_anew(world, join):
    world.client("early", room=None)
    ada = join("ada")
    ada.wait_for("Room main")
    gather(world, "bob cyd")
    ada.wait(3)
    ada.send(DOWN, "p")
    ada.wait_for("Ban")
    world.restart()
    ada.wait_for("Ban", gone=True)
    ada.wait_for("Room main")


def test_the_bans_say_why_they_are_not_there_and_come_with_the_link(world, join):
    ada = join("ada")
    ada.wait_for("M more")
    ada.send("m")
    choose(ada, "People")
    ada.cut(10)
    ada.wait_for("Reconnecting")
    choose(ada, "Bans")
    ada.wait_for("It is asked for once there is one")
    ada.wait_for("Nobody is banned")
