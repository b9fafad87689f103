"""The loop that puts every question, and the story that takes the answers."""
