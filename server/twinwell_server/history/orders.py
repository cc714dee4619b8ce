"""The operator's orders, on their way from a command to the running server and back."""

import sqlite3

import msgspec

from ..logic.stored import Order


class Orders:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._db = database

    def give(self, order: Order) -> int:
        query = "INSERT INTO orders (state) VALUES (?)"
        return self._db.execute(query, [msgspec.json.encode(order).decode()]).lastrowid or 0

    def waiting(self) -> dict[int, Order]:
        rows = self._db.execute("SELECT id, state FROM orders WHERE failure ISNULL ORDER BY id")
        return {number: msgspec.json.decode(state, type=Order) for number, state in rows}

    def settle(self, number: int, failure: str) -> None:
        self._db.execute("UPDATE orders SET failure = ? WHERE id = ?", [failure, number])

    def failure_of(self, number: int) -> str | None:
        """Empty if it was carried out, and None while it waits."""
        query = "SELECT max(failure) FROM orders WHERE id = ?"
        failure: str | None = self._db.execute(query, [number]).fetchone()[0]
        return failure

    def withdraw(self, number: int) -> None:
        self._db.execute("DELETE FROM orders WHERE id = ?", [number])
