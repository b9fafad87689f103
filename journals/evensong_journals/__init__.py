"""Saves, Markdown pages, the index over them, and exports."""
