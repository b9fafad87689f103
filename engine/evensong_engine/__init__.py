"""The rules of the games. Standard library only: no files, clock or wording."""
