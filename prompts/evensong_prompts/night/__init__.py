"""The game master of The Night, the Wilderness, and the Power."""
