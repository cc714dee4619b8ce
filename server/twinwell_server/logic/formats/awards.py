"""The awards beside the podium. Of equal feats, the better seed's counts."""

from collections.abc import Iterator

from twinwell_protocol.counting import counted
from twinwell_protocol.tournaments import Award

from .ledger import Score, Showings, sole_winner
from .tournament import Tournament

_Feat = tuple[int, int]  # a figure, and the entrant


def awards(tournament: Tournament) -> list[Award]:
    scores = tournament.ledger.scores.values()
    rounds = [showings for score in scores for showings in score.rounds]
    shown = [showing for showings in rounds for showing in showings]
    long_matches = [score for score in scores if len(score.rounds) > 1]
    deficits = [feat for score in long_matches for feat in _deficits(score)]
    attack = _best("Biggest attack", "{lines}", [(s.biggest_attack, s.entrant) for s in shown])
    combo = _best("Longest combo", "{figure} combo", [(s.longest_combo, s.entrant) for s in shown])
    comeback = _best("Best comeback", "won from {rounds} down", deficits) or _best(
        "Best comeback", "won after {lines} of garbage", _garbage_survived(rounds)
    )
    return [award for award in (attack, combo, comeback) if award]


def _best(title: str, words: str, feats: list[_Feat]) -> Award | None:
    figure, _ = max(feats, default=(0, 0))
    if figure <= 0:
        return None
    who = min([who for each, who in feats if each == figure])
    lines, rounds = counted(figure, "line"), counted(figure, "round")
    return Award(title, who, words.format(figure=figure, lines=lines, rounds=rounds))


def _garbage_survived(rounds: list[Showings]) -> list[_Feat]:
    return [
        (showing.received, showing.entrant)
        for showings in rounds
        for showing in showings
        if showing.received and showing.entrant == sole_winner(showings)
    ]


def _deficits(score: Score) -> Iterator[_Feat]:
    """How far behind the winner of a match that was played out stood, after each round."""
    if score.winner is not None and not score.verdict:
        behind = 0
        for winner in score.round_winners:
            behind += -1 if winner == score.winner else 1
            yield behind, score.winner
