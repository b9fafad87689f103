"""The player's own people, places and things, in any game."""
