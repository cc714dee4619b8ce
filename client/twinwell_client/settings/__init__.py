"""The player's settings: `values` says what they are, `bindings` does so for keys, and `file`
reads and writes config.toml."""
