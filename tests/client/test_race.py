import pytest

from twinwell_client.cli.client import parse_arguments
from twinwell_client.solo.modes import MODES
from twinwell_client.solo.race import Race
from twinwell_engine import Rules


@pytest.mark.parametrize(
    "race",
    [
        Race(MODES["ultra"], 0),
        Race(MODES["dig"].of_length(100), 7, Rules.parse("league,rotation=srs,hold=off")),
        Race(MODES["sprint"], 2**53 - 1, Rules.parse("retro,rotation=one_way,previews=2")),
    ],
)
def test_its_link_and_its_command_both_give_the_same_game(race):
    assert Race.from_query(race.query) == race
    options = parse_arguments(race.command.split()[1:])
    assert Race(options.solo, options.seed, options.rules) == race


def test_a_seed_alone_means_a_sprint_whatever_else_is_in_the_link():
    assert Race.from_query("name=ann&seed=7&fbclid=x") == Race(MODES["sprint"], 7)


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ("solo=blitz", "unknown mode 'blitz'"),
        ("seed=-1", "'-1' is not a number"),
        ("seed=" + "9" * 5000, "is not a number"),
        ("solo=ultra&lines=5", "lines goes with sprint or dig"),
        ("solo=daily&seed=5", "the same for everyone"),
        ("rules=dig_rows=5", "set by the --solo modes"),
        ("solo=zen&rules=fast", "unknown preset 'fast'"),
    ],
)
def test_a_bad_link_is_refused_with_its_cause(query, why):
    with pytest.raises(ValueError, match=why):
        Race.from_query(query)
