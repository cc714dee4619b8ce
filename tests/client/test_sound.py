import tomllib
from array import array
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.support.wells import press, well_of
from twinwell_client.play.device import Mixer
from twinwell_client.play.sound import effects_of
from twinwell_client.play.synth import EFFECTS, RATE, raised, samples


def test_every_effect_is_short_audible_its_own_and_starts_and_ends_without_a_click():
    sounds = [samples(effect) for effect in EFFECTS]
    for sound in sounds:
        assert len(sound) < RATE
        assert max(sound) > 2000
        assert abs(sound[0]) + abs(sound[-1]) < 50
    assert len({sound.tobytes() for sound in sounds}) == len(sounds)


def test_turns_locks_clears_and_attacks_each_have_a_sound():
    assert list(effects_of(press(well_of(pieces="T"), "T!"))) == ["turn", "lock"]
    assert list(effects_of(press(well_of("X......... XXX....XXX", "I"), "!"))) == ["clear"]
    assert list(effects_of(press(well_of("XXXX..XXXX XXXX..XXXX", "O"), "!"))) == ["attack"]


def test_clears_rise_through_a_combo():
    well = well_of("XXX....XXX " * 3 + "XXXXXXXXX.", "III")
    heard = [name for _ in range(3) for name in effects_of(press(well, "!"))]
    assert heard == ["clear", "clear+1", "attack+2"]


@pytest.mark.parametrize("effect", ["clear", "attack", "lock", "danger"])
def test_each_step_is_higher_than_the_last_until_the_top(effect):
    pitches = [EFFECTS[raised(effect, step)][0].hertz for step in range(30)]
    assert pitches == sorted(pitches)
    assert pitches[0] < pitches[1] < pitches[2] <= pitches[-1] <= 2 * pitches[0]


@pytest.mark.parametrize(
    ("system", "installed"),
    [
        ("CPython 3.11 linux x86_64", True),
        ("CPython 3.13 linux aarch64", True),
        ("CPython 3.15 darwin arm64", True),
        ("CPython 3.12 win32 AMD64", True),
        ("CPython 3.16 linux x86_64", False),
        ("CPython 3.12 linux riscv64", False),
        ("CPython 3.12 freebsd14 amd64", False),
        ("CPython 3.13 android aarch64", False),
        ("PyPy 3.11 linux x86_64", False),
    ],
)
def test_sound_is_installed_only_where_it_needs_no_compiler(system, installed):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    requirements = map(Requirement, project["project"]["dependencies"])
    [marker] = [each.marker for each in requirements if each.name == "miniaudio"]
    names = "platform_python_implementation", "python_version", "sys_platform", "platform_machine"
    assert marker.evaluate(dict(zip(names, system.split(), strict=True))) == installed


def test_the_mixer_adds_sounds_at_the_volume_clips_and_falls_silent():
    mixer = Mixer()
    mixer.volume = 50
    for _ in range(3):
        mixer.add(array("h", [100, 30000, -100]))
    assert [list(mixer.take(2)) for _ in range(3)] == [[150, 32767], [-150, 0], [0, 0]]
