"""What members can ask of their room. Each handler is named by a row in `logic.requests`."""
