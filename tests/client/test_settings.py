import tomllib
from dataclasses import replace

import pytest

from tests.support.processes import run
from twinwell_client.cli.folders import login_name
from twinwell_client.errors import ClientError
from twinwell_client.profile import settings_file as file
from twinwell_client.profile.following import as_kept, from_kept
from twinwell_client.profile.keys import CONTROLS, PRESETS, key_name, rebound
from twinwell_client.profile.settings import Settings, time_text

CLEAN = (
    '# mine\nname = "Zoë"\n\n[handling]\ndas_ms = 120 # quick\n\n[keys]\nhold = ["shift", "c"]\n'
)
MEANT = Settings(name="Zoë", das_ms=120, keys={**PRESETS["arrows"], "hold": ("shift", "c")})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(way) for way in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").replace(" =", "\xa0=").encode(),
        CLEAN.upper().replace("ZOË", "Zoe\u0308").encode(),
        CLEAN.replace("das_ms = 120", 'Das-Ms = " 120"').encode(),
    ],
    ids=list(range(9)),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one_and_can_be_saved_again(path, data):
    path.write_bytes(data)
    assert file.load(path) == (MEANT, [])
    file.save(path, MEANT, changed := replace(MEANT, das_ms=90, ghost=False))
    assert file.load(path) == (changed, [])
    assert "# mine" in path.read_text("utf-8").lower()


@pytest.mark.parametrize(
    ("name", "encoding"), [("Zoë", "cp1252"), ("Иван", "cp1251"), ("ゆきソ", "cp932")]
)
def test_a_file_that_is_not_unicode_opens_with_a_warning_and_is_never_saved_over(
    path, name, encoding
):
    path.write_bytes(data := CLEAN.replace("Zoë", name).replace("mine", name).encode(encoding))
    settings, [warning] = file.load(path)
    assert replace(settings, name="Zoë") == MEANT
    assert settings.name == "player"  # the default, rather than a garbled name
    assert "is not Unicode" in warning
    with pytest.raises(ClientError, match="save it as UTF-8"):
        file.save(path, settings, replace(settings, das_ms=90))
    assert path.read_bytes() == data


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "[handling]\ndas_ms = -1",
            "handling.das_ms: -1 is not allowed; use a number from 0 to 1000",
        ),
        ("[handling]\narr_ms = true", "handling.arr_ms: True is not allowed"),
        ("[handling]\narr_ms = nan", "handling.arr_ms: nan is not allowed"),
        ('[display]\ntheme = "pink"', "display.theme: 'pink' is not allowed; use night, day"),
        ("[display]\nghost = 3", "display.ghost: 3 is not allowed; use false, true"),
        ('[keys]\nhold = "menu"', "keys.hold: 'menu' is not a key; use a character"),
        ('[keys]\nhold = "Enter"', "keys.hold: 'Enter' is kept for menus"),
        ('[keys]\nhold = "q"\nleft = "Q"', "keys.hold: 'q' is also the key of keys.left"),
        ('[keys]\nhold = "z"', "keys.hold: 'z' is also the key of keys.counter_clockwise"),
        ('name = "a"\nNAME = "b"', "name: it is set twice"),
        ('name = ""', "name: a name is 1 to 16"),
        ("[handling\n", "is not valid TOML"),
    ],
)
def test_a_bad_file_is_named_with_the_key_and_what_is_allowed_and_never_overwritten(
    path, text, words
):
    path.write_text(text)
    for attempt in (lambda: file.load(path), lambda: file.save(path, Settings(), MEANT)):
        with pytest.raises(ClientError) as raised:
            attempt()
        assert str(raised.value).startswith(str(path))
        assert words in str(raised.value)
    assert path.read_text() == text


@pytest.mark.parametrize("text", ["[handling]\ndas_m = 1", "das_ms = 1", "[handlnig]\ndas_ms = 1"])
def test_an_unknown_key_warns_and_suggests_the_nearest(path, text):
    path.write_text(text)
    settings, [warning] = file.load(path)
    assert settings == Settings()
    assert warning.endswith("did you mean handling.das_ms?")


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("sdf = 41", "handling.sdf"),
        ("handling.initial_rotation = true", "handling.initial_turn"),
        ("handling.safelock = true", "handling.drop_guard"),
        ("handling.das_frame = 6", "handling.das_frames"),
        ("keys.rotateCCW = 'z'", "keys.counter_clockwise"),
        ("display.colours = 'none'", "display.colors"),
    ],
)
def test_a_setting_under_the_name_that_players_use_is_pointed_to_ours(path, line, meant):
    path.write_text(line)
    assert file.load(path)[1][0].endswith(f"did you mean {meant}?")


@pytest.mark.parametrize("line", ["sdf = 100", "das = 'fast'", "irs = 3", "arr = [1]"])
def test_a_bad_value_under_a_short_name_is_only_a_warning(path, line):
    path.write_text(f"[handling]\n{line}\ndrop_guard = false")
    settings, [warning] = file.load(path)
    assert settings == Settings(drop_guard=False)
    assert f"handling.{line[:3]} is ignored: " in warning
    assert "is not allowed" in warning


@pytest.mark.parametrize("name", ["lock_delay", "fps", "sensitivity"])
def test_nothing_is_suggested_for_a_setting_that_is_like_none_of_ours(path, name):
    path.write_text(f"[handling]\n{name} = 1")
    assert file.load(path)[1][0].endswith("is ignored; tetris-client --show-config lists them all")


@pytest.mark.parametrize(
    "text",
    [
        "[handling]\ndas_ms = 90\n[Handling]\narr_ms = 5\n",
        "[Handling]\ndas_ms = 90\n[keys]\n[handling]\narr_frames = 0.3\n[KEYS]\nhold = 'c'\n",
        '"handling.arr_ms" = 5\n[handling]\ndas_ms = 90\n',
        "handling.das_ms = 90\nname = 'player'\nhandling.arr_ms = 5\n",
        "Handling = {arr_ms = 5}\nhandling = {das_ms = 90}\n",
    ],
)
def test_a_setting_is_saved_where_it_stands_however_its_table_is_split(path, text):
    path.write_text(text)
    old = Settings(das_ms=90, arr_ms=5)
    assert file.load(path) == (old, [])
    keys = rebound(old.keys, "hold", (), "q")
    file.save(path, old, new := Settings(das_ms=80, arr_ms=0, das_cut_ms=9, volume=1, keys=keys))
    assert file.load(path) == (new, [])


def test_taking_one_of_a_presets_two_keys_only_warns(path):
    path.write_text('[keys]\nhold = "x"')
    settings, [warning] = file.load(path)
    assert (settings.keys["hold"], settings.keys["clockwise"]) == (("x",), ("up",))
    assert "keys.clockwise" in warning


@pytest.mark.posix
def test_saving_keeps_comments_line_endings_links_and_what_another_client_changed(path, tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_bytes(CLEAN.replace("120", "75").replace("\n", "\r\n").encode())
    path.symlink_to(real)
    file.save(path, MEANT, replace(MEANT, name="Ann"))
    assert path.is_symlink()
    assert real.read_bytes().decode() == CLEAN.replace("120", "75").replace("Zoë", "Ann").replace(
        "\n", "\r\n"
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_binds_everything_once_and_survives_saving(path, preset):
    keys = [key for control in CONTROLS for key in PRESETS[preset][control]]
    assert len(set(keys)) == len(keys) >= len(CONTROLS)
    path.write_text(CLEAN)
    file.save(path, MEANT, chosen := replace(MEANT, preset=preset, keys=PRESETS[preset]))
    assert file.load(path) == (chosen, [])


def test_binding_a_key_that_is_in_use_swaps_so_that_no_control_is_left_without():
    keys = rebound(PRESETS["arrows"], "hold", (), "z")
    assert (keys["hold"], keys["counter_clockwise"]) == (("z",), ("c",))


def test_show_config_prints_the_settings_in_force_as_a_file_that_reads_back(path):
    path.write_text(CLEAN, "utf-8")
    printed = run("tetris-client", "--show-config", "--config", path, "--name", "Ann").stdout
    assert tomllib.loads(printed)["handling"]["arr_ms"] == 33
    path.write_text(printed)
    assert file.load(path) == (replace(MEANT, name="Ann"), [])


@pytest.mark.posix
def test_there_is_a_name_even_with_no_login_name(monkeypatch):
    for variable in ("LOGNAME", "USER", "LNAME", "USERNAME"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr("os.getuid", lambda: 2**31 - 7)
    assert login_name() == "player"


@pytest.mark.parametrize(
    "line",
    [
        'das_ms = "6f"',
        'das_ms = "6 Frames"',
        'das_ms = "100 ms"',
        "das_frames = 6",
        "DAS-frames=6.0",
    ],
)
def test_a_time_is_read_in_frames_or_milliseconds_and_saved_once(path, line):
    path.write_text(f"[handling]\n{line}\n")
    assert file.load(path) == (Settings(das_ms=100), [])
    file.save(path, Settings(das_ms=100), after := Settings(das_ms=107))
    assert file.load(path) == (after, [])


@pytest.mark.parametrize(
    ("line", "name", "value", "other"),
    [
        ('DAS = "9.4f"', "das_ms", 156.67, 108.33),
        ('das = "100ms"', "das_ms", 100, 7),
        ("das_frames = 9.4", "das_ms", 156.67, 108.33),
        ("arr = 0", "arr_ms", 0, 3),
        ('dcd = "1 frame"', "das_cut_ms", 16.67, 0),
        ("dcd_ms = 17", "das_cut_ms", 17, 33.33),
        ("dcd_frames = 3", "das_cut_ms", 50, 17),
        ("SDF = 41", "soft_drop_factor", 0, 20),
        ("sdf = inf", "soft_drop_factor", 0, 20),
        ("sdf = 20", "soft_drop_factor", 20, 0),
        ('irs = "Tap"', "initial_turn", "tap", "hold"),
        ('ihs = "hold"', "initial_hold", "hold", "off"),
        ("initial_turn = true", "initial_turn", "hold", "tap"),
        ("initial_hold = false", "initial_hold", "off", "hold"),
    ],
)
def test_the_names_that_players_use_are_read_and_saved_in_place(path, line, name, value, other):
    path.write_text(f"[handling]\n{line} # mine\n")
    before = Settings(**{name: value})
    assert file.load(path) == (before, [])
    file.save(path, before, after := Settings(**{name: other}))
    assert file.load(path) == (after, [])
    [_, saved] = path.read_text().splitlines()
    assert (saved.split()[0], saved.split()[-1]) == (line.split()[0], "mine")
    path.write_text(file.as_toml(after))
    assert file.load(path) == (after, [])


@pytest.mark.parametrize(
    ("line", "taken"),
    [("das = 7", "117 ms = 7 f"), ("das = 133", "133 ms = 8 f"), ("arr = 10", "10 ms = 0.6 f")],
)
def test_a_time_with_no_unit_says_how_it_was_taken(path, line, taken):
    path.write_text(f"[handling]\n{line}")
    settings, [warning] = file.load(path)
    assert taken == time_text(getattr(settings, f"{line[:3]}_ms"))
    assert f"has no unit, and is taken as {taken}" in warning


def test_our_name_beats_a_short_one_and_saving_leaves_only_ours(path):
    path.write_text("[handling]\ndas = 7\ndas_ms = 90\n")
    settings, [warning] = file.load(path)
    assert (settings.das_ms, "handling.das is ignored" in warning) == (90, True)
    file.save(path, settings, Settings(das_ms=80))
    assert path.read_text() == "[handling]\ndas_ms = 80\n"


def test_a_servers_copy_keeps_fractions_and_one_from_an_earlier_client_loads():
    mine = Settings(das_ms=156.67, initial_turn="tap", rules="league")
    assert from_kept(as_kept(mine)) == mine
    earlier = from_kept('{"handling":{"das_ms":117,"initial_turn":true,"initial_hold":false}}')
    assert earlier == Settings(das_ms=117, initial_turn="hold")


def test_a_time_set_both_ways_is_refused(path):
    path.write_text("[handling]\narr_ms = 0\narr_frames = 0")
    with pytest.raises(ClientError, match=r"arr_frames: handling\.arr_ms sets it too"):
        file.load(path)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("left_shift", "left_shift|Left Shift|LShift|left-shift"),
        ("ctrl", "Ctrl|control"),
        ("keypad_4", "keypad_4|Numpad 4|kp4|Num4"),
        ("keypad_minus", "keypad_minus|Num-"),
        ("shift+left", "Shift-Left|shift + ←"),
        ("pageup", "page_up|Page Up"),
        ("_", "_"),
    ],
)
def test_a_key_has_one_name_however_it_is_spelt(name, spellings):
    assert set(map(key_name, spellings.split("|"))) == {name}
