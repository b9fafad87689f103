"""Browsing the journal, and changing what is in it."""
