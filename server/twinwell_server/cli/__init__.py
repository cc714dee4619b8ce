"""`tetris-server`: its flags (`command`), running it (`serve`), and the operator's tools."""
