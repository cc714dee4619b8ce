"""The operator's commands, on their way from the command line to the running server and back."""

import msgspec

from ..logic.stored import OperatorCommand
from .database import Subject


class OperatorCommands(Subject):
    def give(self, command: OperatorCommand) -> int:
        query = "INSERT INTO orders (state) VALUES (?)"
        return self._db.execute(query, [msgspec.json.encode(command).decode()]).lastrowid or 0

    def waiting(self) -> dict[int, OperatorCommand]:
        rows = self._db.execute("SELECT id, state FROM orders WHERE failure ISNULL ORDER BY id")
        return {number: msgspec.json.decode(state, type=OperatorCommand) for number, state in rows}

    def report(self, number: int, failure: str) -> None:
        self._db.execute("UPDATE orders SET failure = ? WHERE id = ?", [failure, number])

    def failure_of(self, number: int) -> str | None:
        """Empty if it was carried out, and None while it waits."""
        query = "SELECT max(failure) FROM orders WHERE id = ?"
        failure: str | None = self._db.execute(query, [number]).fetchone()[0]
        return failure

    def withdraw(self, number: int) -> None:
        self._db.execute("DELETE FROM orders WHERE id = ?", [number])
