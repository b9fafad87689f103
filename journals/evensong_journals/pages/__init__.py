"""Markdown pages: one parser, one writer, and keeping a page in step with its save."""
