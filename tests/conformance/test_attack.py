import pytest

from twinwell_engine import Spin
from twinwell_engine.attack import Chain, Clear, attacks


@pytest.mark.parametrize("table", ["guideline", "multiplier", "surge"])
def test_every_sequence_of_clears_sends_what_other_engines_send(vectors, table):
    for case in vectors(f"attack_{table}.jsonl"):
        chain, totals = Chain(), []
        for lock in case["clears"]:
            clear = Clear(lock["lines"], Spin(lock["spin"]), lock["perfect_clear"])
            chain, sent = attacks(table, chain, clear)
            totals.append(sum(sent))
        assert totals == case["expect"], case["id"]
