"""Facing the End. The numbers E1 to E21 are those of the rules page."""
