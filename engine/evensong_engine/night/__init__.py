"""The rules of The Night, the Wilderness, and the Power."""
