"""The game master of Facing the End."""

PACES = ("story", "table")
