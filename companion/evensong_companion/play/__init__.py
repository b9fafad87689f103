"""Playing a story: the loop, its /commands, and what they do to the save."""
