"""Reading TETR.IO's export, and `--import-settings`."""

import os
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.exports import HANDLING, export
from tests.support.processes import run
from twinwell_client.errors import ClientError
from twinwell_client.profile import export_file, settings_file
from twinwell_client.profile.importing import imported
from twinwell_client.profile.keys import PRESETS, is_plain
from twinwell_client.profile.settings import Settings, time_text
from twinwell_client.profile.settings_reading import read_settings

MINE = '# mine\n[handling]\ndas_ms = 90 # quick\n[display]\ntheme = "day"\n'
CONTROLS = [
    "moveLeft",
    "moveRight",
    "softDrop",
    "hardDrop",
    "rotateCW",
    "rotateCCW",
    "rotate180",
    "hold",
    "retry",
]
CODES = [
    "KeyC",
    "KeyV",
    "KeyQ",
    "KeyP",
    "Space",
    "ArrowLeft",
    "ShiftLeft",
    "Shift",
    "ControlRight",
    "Numpad0",
    "Enter",
    "Tab",
    "Fn",
]


def take(data, old=None, plain_only=None):
    settings, report = imported("it", data, old or Settings(), plain_only)
    return settings, dict(report)


def test_handling_is_taken_exactly_and_the_rest_is_kept():
    newer = HANDLING | {"irs": "tap", "ihs": "hold", "may20g": True, "warp": 9}
    settings, report = take(export("", newer), Settings(theme="day"))
    assert settings == Settings(
        theme="day",
        das_ms=156.67,
        arr_ms=5,
        das_cut_ms=16.67,
        soft_drop_factor=0,
        drop_guard=False,
        direction_resets_das=False,
        initial_turn="tap",
        initial_hold="hold",
        soft_drop_first=True,
    )
    assert "DAS 157 ms = 9.4 f, ARR 5 ms = 0.3 f" in report["Handling"]
    assert report["No place here"] == "warp, video."


def test_every_tenth_of_a_frame_shows_as_it_came():
    for tenths in range(201):
        settings, _ = take(export(handling={"das": tenths / 10}))
        assert time_text(settings.das_ms).endswith(f"= {tenths / 10:g} f")


def test_a_built_in_style_gives_its_own_keys_and_not_the_custom_ones():
    keys = take(export("guideline", hold=["KEYF"]))[0].keys
    assert (keys["hold"], keys["counter_clockwise"][:2]) == (
        ("c", "shift", "keypad_0"),
        ("z", "ctrl"),
    )
    keys = take(export("wasd"))[0].keys
    assert [keys[x][0] for x in ("left", "soft_drop", "hard_drop", "clockwise")] == [
        *"aws",
        "right",
    ]
    assert keys["hold"] == ("shift", "c")


def test_a_built_in_styles_key_is_refused_for_its_true_reason():
    assert take(export("wasd"))[1]["Keys left out"] == "Enter for Hold (kept for menus)."


def test_custom_keys_go_by_their_place_and_our_own_controls_make_way():
    data = export(
        "custom", moveLeft=["KEYP", "", None], hold=["SEMICOLON"], rotate180=[], chat=["KEYT"]
    )
    settings, report = take(data)
    assert [settings.keys[x] for x in ("left", "hold", "half_turn")] == [("p",), (";",), ("a",)]
    assert f"Pause (solo) {settings.keys['pause'][0].upper()}" in str(report)
    assert "chat key" in report["No place here"]


def test_a_key_that_cannot_be_had_or_reported_is_named_and_its_control_has_another():
    data = export(
        "custom", hardDrop=["ENTER"], hold=["SHIFTLEFT"], rotateCW=["NUMPAD1", "CAPSLOCK"]
    )
    settings, report = take(data, plain_only=True)
    assert [settings.keys[x] for x in ("hard_drop", "hold", "clockwise")] == [
        ("space",),
        ("left_shift", "c"),
        ("keypad_1", "1"),
    ]
    assert "Enter for Hard drop (kept for menus)" in report["Keys left out"]
    assert "Capslock for Turn clockwise" in report["Keys left out"]
    assert report["This terminal cannot report"] == "Keypad 1, Left Shift."
    assert "cannot report" not in str(take(data, plain_only=False)[1])


@given(
    st.dictionaries(st.sampled_from(CONTROLS), st.lists(st.sampled_from(CODES), max_size=3)),
    st.sampled_from(list(PRESETS)),
)
def test_whatever_the_keys_each_control_has_a_plain_one_and_none_has_anothers(custom, preset):
    keys = take(export("custom", **custom), Settings(preset=preset, keys=PRESETS[preset]))[0].keys
    assert all(any(map(is_plain, its)) for its in keys.values())
    stored, warnings = read_settings(
        {"keys": {x: list(its) for x, its in keys.items()}}, Settings()
    )
    assert (stored.keys, warnings) == (keys, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_encoding_letter_case_and_numbers_in_quotes_change_nothing(encoding, case):
    handling = {name: str(value) for name, value in HANDLING.items()}
    text = case(export("custom", handling, moveLeft=["KeyJ"]).decode())
    assert take(text.encode(encoding)) == take(export("custom", moveLeft=["KEYJ"]))


def test_a_part_that_is_missing_stays_as_it_was():
    old = Settings(arr_ms=7, initial_turn="hold", preset="vi", keys=PRESETS["vi"])
    assert take(b'{"handling": {"das": 6, "arr": null}}', old)[0] == replace(old, das_ms=100)
    assert take(b'{"controls": {"style": "wasd"}}', old)[0].arr_ms == 7
    settings, report = take(export("thumbs"), old)
    assert (settings.keys, "style thumbs" in report["No place here"]) == (old.keys, True)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is not JSON"),
        (bytes(range(256)), "is not JSON"),
        (b"[" * 100_000, "is not JSON"),
        (export()[:-9], "is not JSON"),
        (b" " * 2**20 + export(), "is over 1 MB"),
        (b"[1]", "has no handling and no keys"),
        (b'{"handling": {"das_ms": 100}, "controls": 5}', "has no handling and no keys"),
        (b'{"replay": {"options": {"handling": {"das": 6}}}}', "has no handling and no keys"),
        (b'{"handling": {"das": NaN}}', "has a bad das: nan"),
        (b'{"handling": {"das": 133}}', "133 is not allowed; use frames from 0 to 60"),
        (b'{"handling": {"arr": -1}}', "has a bad arr"),
        (b'{"handling": {"arr": true}}', "has a bad arr"),
        (b'{"handling": {"sdf": 42}}', "has a bad sdf"),
        (b'{"handling": {"irs": "maybe"}}', "use off, tap, hold"),
        (b'{"handling": {"dcd": [1]}}', "has a list or a table for its dcd"),
        (export("custom", hold=[5]), "has bad keys for hold"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_file_is_refused_with_the_cause(data, words):
    with pytest.raises(ClientError, match="Nothing was changed") as raised:
        take(data)
    assert words in str(raised.value)


@pytest.mark.posix
@pytest.mark.parametrize(
    "typed",
    [
        "{}/my keys.ttc",
        "'{}/my keys.ttc' ",
        '"{}/my keys.ttc"',
        "{}/my\\ keys.ttc ",
        "file://{}/my%20keys.ttc\r\n",
        "~/my keys.ttc",
    ],
)
def test_a_path_is_read_as_any_terminal_pastes_it(tmp_path, typed):
    (path := tmp_path / "my keys.ttc").touch()
    assert export_file.typed_path(typed.format(tmp_path), tmp_path) == path


@pytest.mark.posix
def test_what_is_no_file_is_refused_without_a_wait(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, words in (
        (".", "is a folder"),
        ("pipe", "not a file"),
        ("no", "cannot"),
        ("\0", "cannot"),
    ):
        with pytest.raises(ClientError, match=words):
            export_file.read(tmp_path / name)


def test_the_command_saves_and_says_what_it_took_and_can_be_undone(tmp_path):
    config, file = tmp_path / "config.toml", tmp_path / "mine.ttc"
    config.write_text(MINE)
    before, _ = settings_file.load(config)

    def client(*flags):
        return run("tetris-client", "--config", config, *flags)

    file.write_bytes(b"{}")
    refused = client("--import-settings", file)
    assert (refused.returncode, config.read_text()) == (1, MINE)
    assert "mine.ttc has no handling" in refused.stderr
    file.write_bytes(export())
    for _ in range(2):  # the second must not spoil the way back
        assert "9.4 f" in client("--import-settings", file).stdout
    assert config.read_text().startswith('# mine\n[handling]\ndas_ms = "9.4f" # quick\n')
    after, warnings = settings_file.load(config)
    assert (after, warnings) == (take(export(), before)[0], [])
    settings_file.save(config, after, replace(after, volume=10))
    assert client("--undo-import").returncode == 0
    assert settings_file.load(config) == (replace(before, volume=10), [])
    assert "no import to undo" in client("--undo-import").stderr


def test_an_import_that_could_not_be_undone_is_not_kept(tmp_path):
    config, file = tmp_path / "config.toml", tmp_path / "mine.ttc"
    config.write_text(MINE)
    before = settings_file.load(config)
    file.write_bytes(export())
    (tmp_path / "config.toml.before-import").mkdir()
    refused = run("tetris-client", "--config", config, "--import-settings", file)
    assert "cannot save" in refused.stderr
    assert settings_file.load(config) == before
