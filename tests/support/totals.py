"""A store's running totals for its seasons, to compare with a fresh count."""

from twinwell_server.history import tallies


def totals(store):
    """Less the rows that a correction has emptied."""
    query = "SELECT * FROM {} WHERE matches_won + matches_lost + rounds_won + rounds_lost"
    return [sorted(store.database.execute(query.format(x))) for x in ("tallies", "rivalries")]


def counted_afresh(store):
    store.database.execute("DELETE FROM tallies")
    store.database.execute("DELETE FROM rivalries")
    tallies.count_rounds(store.database)
    tallies.count_matches(store.database, "1")
    return totals(store)
