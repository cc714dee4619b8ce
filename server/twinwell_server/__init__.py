"""The server. `cli` wires the other packages together, and every limit is in `limits`."""
