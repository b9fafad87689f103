"""Commands, the play loop, the fronts, speech and dictation."""
