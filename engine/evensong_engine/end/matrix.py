"""The Difficulty Matrix (E7) and its Critical Escalations (E8)."""

from typing import TypeAlias

Matrix: TypeAlias = dict[str, int]

HARDEST = 3

LINKS: dict[str, tuple[str, ...]] = {
    "2S": ("3S", "JS"),
    "3S": ("2S", "4S"),
    "4S": ("3S", "5S"),
    "5S": ("4S", "6S", "5D"),
    "6S": ("5S", "7S", "6C"),
    "7S": ("6S", "8S", "7D", "7H"),
    "8S": ("7S", "9S", "8C", "8H"),
    "9S": ("8S", "10S", "9D", "9C", "9H"),
    "10S": ("9S", "JS", "10D", "10C", "10H"),
    "JS": ("2S", "10S", "JD", "JC", "JH"),
    "2D": ("3D", "4D"),
    "3D": ("2D", "5D"),
    "4D": ("2D", "6D"),
    "5D": ("5S", "3D", "8D"),
    "6D": ("4D", "JD", "5H"),
    "7D": ("7S", "9D", "10D", "JD"),
    "8D": ("5D", "9D", "10D", "7C"),
    "9D": ("9S", "7D", "8D", "10D", "JD"),
    "10D": ("10S", "7D", "8D", "9D", "JD"),
    "JD": ("JS", "6D", "7D", "9D", "10D"),
    "2C": ("3C", "5C"),
    "3C": ("2C", "4C"),
    "4C": ("3C", "JC"),
    "5C": ("2C", "7C", "6H"),
    "6C": ("6S", "9C", "10C"),
    "7C": ("8D", "5C", "8C", "9C"),
    "8C": ("8S", "7C", "10C", "JC"),
    "9C": ("9S", "6C", "7C", "10C", "JC"),
    "10C": ("10S", "6C", "8C", "9C", "JC"),
    "JC": ("JS", "4C", "8C", "9C", "10C"),
    "2H": ("3H", "4H"),
    "3H": ("2H", "5H"),
    "4H": ("2H", "8H"),
    "5H": ("6D", "3H", "6H"),
    "6H": ("5C", "5H", "JH"),
    "7H": ("7S", "9H", "10H", "JH"),
    "8H": ("8S", "4H", "9H", "10H"),
    "9H": ("9S", "7H", "8H", "10H", "JH"),
    "10H": ("10S", "7H", "8H", "9H", "JH"),
    "JH": ("JS", "6H", "7H", "9H", "10H"),
}


def difficulty(matrix: Matrix, card: str) -> int:
    return min(matrix[card], HARDEST)


def on_the_brink(count: int) -> bool:
    """Whether one more takes this count past a multiple of three."""
    return count > 0 and count % 3 == 0


def raise_count(matrix: Matrix, card: str, amount: int) -> list[str]:
    """Add to one count and follow the chain. Returns the entries that went critical, in order."""
    criticals: list[str] = []
    waiting = [card] * amount
    while waiting:
        entry = waiting.pop(0)
        if on_the_brink(matrix[entry]) and entry not in criticals:
            criticals.append(entry)
            waiting += LINKS[entry]
        matrix[entry] += 1
    return criticals
