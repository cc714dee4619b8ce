from array import array

from tests.support.wells import press, well_of
from twinwell_client.controls.sound import Mixer, effects_of
from twinwell_client.controls.synth import EFFECTS, RATE, samples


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


def test_the_mixer_adds_sounds_at_the_volume_clips_and_falls_silent():
    mixer = Mixer()
    mixer.volume = 50
    for _ in range(3):
        mixer.add(array("h", [100, 30000, -100]))
    assert [list(mixer.take(2)) for _ in range(3)] == [[150, 32767], [-150, 0], [0, 0]]
