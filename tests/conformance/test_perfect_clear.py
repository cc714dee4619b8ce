from tests.support.steps import finish
from twinwell_client.training.position import Position, drawn_rows
from twinwell_client.training.solver import solve
from twinwell_engine import Rules


def test_the_solver_finds_a_perfect_clear_exactly_where_another_does(vectors):
    for case in vectors("perfect_clear.jsonl"):
        position = Position(drawn_rows(" ".join(case["board"])), case["queue"])
        way = finish(solve(Rules(rotation="srs"), position, 4))
        assert (way is not None) == case["expect"], case["id"]
