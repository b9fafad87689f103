"""Voice in: sound to words, and nothing about what they mean."""
