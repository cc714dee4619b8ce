"""Fumens as the editor saves them, and as people pass them on."""

from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from py_fumen_py import Field, Flags, Mino, Operation, Page, Rotation, encode

from twinwell_client.training.fumen import field_of, parse_board
from twinwell_client.training.position import Position
from twinwell_engine.pieces import KINDS

FUMEN = "v115@RhD8CeH8AeD8JeAgH"
LINK = f"https://fumen.example/?{FUMEN}"
ROWS = ("GGGGG.GGGG", "GGGG...GGG")
DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
RISES, MIRRORS = 1, 2


def page(kind, cell=214, flags=0):
    """The three digits of a page whose field is unchanged. The library cannot write all of them."""
    number = Mino[kind] + 8 * (2 + 4 * (cell + 240 * flags))
    return "".join(DIGITS[number >> shift & 63] for shift in (0, 6, 12))


@pytest.mark.parametrize(
    "text",
    [
        *(LINK.replace("?v", f"?{letter}") for letter in "mdDMV"),
        f"<{LINK}>",
        f"[this slot]({LINK})",
        f"[{LINK[:38]}...]({LINK})",
        f"[url={LINK}]a slot[/url]",
        f'<a href="{LINK}">a slot</a>',
        f"||{FUMEN}||",
        f"`{FUMEN}`",
        f"Try {LINK}.",
        f"can you spin {FUMEN}? I could not",
        f"{FUMEN} or v115@vhAAgH",
        f"{FUMEN[:9]}\u200b{FUMEN[9:]}\u200e",
        f"https://away.example/?to={quote(quote(LINK))}&from=chat",
        "v110@deD3ibH3gbD3pbA4G",
    ],
)
def test_a_fumen_opens_whatever_it_is_wrapped_in(text):
    assert parse_board(text) == Position(ROWS)


def test_a_page_that_does_not_lock_places_nothing():
    assert parse_board("v115@RhD8CeH8AeD8Je1emvhCtXflrBxuB") == Position(ROWS, "TI")


@pytest.mark.parametrize(
    "first",
    [page("T", flags=RISES), page("T", flags=MIRRORS), page("T", 220), page("T", 4)],
    ids=["garbage rises", "mirrored", "through the wall", "through the ceiling"],
)
def test_pages_open_whatever_they_go_on_to_do(first):
    assert parse_board(f"{FUMEN[:-3]}{first}vhA{page('I')}") == Position(ROWS, "TI")


def test_a_piece_may_lie_over_other_blocks():
    assert parse_board(f"v115@vhB{page('O')}{page('O')}") == Position((), "OO")


@pytest.mark.parametrize(
    ("comment", "queue", "held"),
    [
        ("#Q=[L](T)IO", "TIO", "L"),
        ("#Q=[ ] (T) IO SZ", "TIOSZ", None),
        ("#Q=[](T)IO;Spin it", "TIO", None),
        ("#Q=[]();#Q=[](S)Z", "SZ", None),
        ("#Q=[L]()", "", "L"),
        ("#Q=[]()", "J", None),
        ("#Q=what now?", "J", None),
        ("開幕 100%", "J", None),
    ],
)
def test_a_quiz_names_the_pieces_and_any_other_comment_leaves_that_to_the_pages(
    comment, queue, held
):
    move = Operation(Mino.J, Rotation.SPAWN, 4, 0)
    position = parse_board(encode([Page(Field(), move, comment)]))
    assert position == Position(queue="ZZ").on(position) == Position((), queue, held)


def test_a_fumen_of_two_thousand_drawn_pages_keeps_every_piece():
    fields = [field_of(["GI.LO.ZT.J"] * 2), field_of([".S.G.I.L.O"] * 2)]
    moves = [Operation(Mino[KINDS[n % 7]], Rotation.SPAWN, 4, 9) for n in range(2000)]
    fumen = encode([Page(fields[n % 2] if n < 800 else Field(), m) for n, m in enumerate(moves)])
    assert len(fumen) > 40_000
    assert parse_board(fumen) == Position(("GI.LO.ZT.J",) * 2, (KINDS * 300)[:2000])


def test_a_fumen_cut_between_two_pages_is_still_called_cut_short():
    with pytest.raises(ValueError, match="cut short"):
        parse_board(f"v115@vhB{page('O')}")


def test_a_version_that_the_editor_no_longer_saves_is_named():
    with pytest.raises(ValueError, match="is v105; have the editor save it again"):
        parse_board("v105@7eEPA")


boards = st.lists(st.text(KINDS + "G..", min_size=9, max_size=9).map("G".__add__), max_size=8)


@given(st.lists(st.tuples(boards, st.sampled_from(KINDS), st.booleans()), min_size=1, max_size=5))
def test_it_reads_what_another_program_writes(pages):
    written = [
        Page(field_of(rows), Operation(Mino[kind], Rotation.SPAWN, 4, 15), "é", Flags(lock=locks))
        for rows, kind, locks in pages
    ]
    queue = "".join(kind for _, kind, locks in pages if locks)
    assert parse_board(encode(written)) == Position(tuple(pages[0][0]), queue)
