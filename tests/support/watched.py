"""Waiting for words on a screen, whatever shows it."""


class Watched:
    """For a class that has `text`, and a `wait_until(condition, what, seconds)`."""

    patience: float  # seconds

    def wait_for(self, *texts, gone=False, seconds=None):
        def holds():
            shown = self.text
            return all((text in shown) != gone for text in texts)

        self.wait_until(holds, f"{texts} to go" if gone else str(texts), seconds or self.patience)
