"""The game master of Facing the End."""
