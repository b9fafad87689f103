"""Saves: the truth for playing, and the pages that are kept in step with them."""
