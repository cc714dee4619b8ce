"""No keys, clicks, pastes or bad luck break a client. TWINWELL_EXAMPLES runs more seeds."""

import pytest

from tests.conftest import EXAMPLES
from tests.support.monkey import Monkeys


@pytest.mark.parametrize("small", [False, True])
@pytest.mark.parametrize("seed", range(EXAMPLES // 100 or 3))
def test_whatever_is_pressed_every_screen_draws_whole_and_leaves_the_disk_alone(
    world, tmp_path, seed, small
):
    monkeys = Monkeys(world, tmp_path, seed, small=small)
    monkeys.run(1000 if EXAMPLES else 200)
    assert len(monkeys.seen) > 3
