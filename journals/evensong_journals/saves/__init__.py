"""Saves: the records and checkpoints from which a story is resumed."""
