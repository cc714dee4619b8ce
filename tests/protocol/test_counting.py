from twinwell_client.drawing.words import achievement, handicap, room_summary
from twinwell_protocol.counting import counted
from twinwell_protocol.messages import RoomOptions


def test_only_one_of_a_thing_is_singular():
    assert [counted(number, "line") for number in range(3)] == ["0 lines", "1 line", "2 lines"]


def test_scores_handicaps_and_rooms_count_in_the_same_way():
    assert [achievement(score, "score") for score in (1, 1000)] == ["1 point", "1,000 points"]
    assert handicap(100, 1) == "+1 row"
    assert room_summary(RoomOptions(tournament="points", rounds=1)).endswith("1 round")
