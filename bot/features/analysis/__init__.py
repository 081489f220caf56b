"""Taking a position apart: its board, playing on from it, rolling it out, and setting it to a group."""
