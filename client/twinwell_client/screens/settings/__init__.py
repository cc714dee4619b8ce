"""Keys, handling and looks."""
