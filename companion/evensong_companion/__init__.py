"""Commands, the play loop, the fronts, speech and dictation."""

__version__ = "0.1.0"
