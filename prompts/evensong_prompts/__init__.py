"""Everything the companion says, as TOML, and the code that picks and fills it."""
