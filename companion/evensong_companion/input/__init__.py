"""Words in, an intent out: one table of commands, one matcher, and the draft."""
