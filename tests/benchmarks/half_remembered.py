"""How often a half-remembered query puts the scene that was meant in the first five.

The queries are model-labelled, and were written from the example stories with no sight of the
search. Never tune on them. They are tried alone, and then among stories of the same two games.
"""

import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.support import Evensong

CASES = Path(__file__).with_name("unseen") / "half_remembered.tsv"
EXAMPLES = Path(__file__).parents[2] / "journals" / "examples"
OTHER_STORIES = 20


def place(evensong, query, story, heading):
    """Where the scene is in what a person is shown, from 1, or None."""
    page = ""
    shown = evensong("search", *query.split()).stdout
    for number, label in re.findall(r"(?m)^(\d+)\. (.*)", shown):
        if whole := re.fullmatch(r"(.*, session \d+, [^:]*)(?:: (.*))?", label):
            page, label = whole.groups()
        if page.lower().startswith(story) and label == heading:
            return int(number)
    return None


def measure(evensong, cases, title):
    places = [place(evensong, *case[:3]) or 99 for case in cases]
    kinds = Counter(case[4] for case in cases)
    found = Counter(case[4] for case, at in zip(cases, places, strict=True) if at <= 5)
    by_kind = ", ".join(f"{kind} {found[kind]} of {count}" for kind, count in kinds.items())
    print(f"{title}: {found.total()} of {len(cases)} in the first five, {places.count(1)} first.")
    print(f"  {by_kind}")


def main():
    path = Path(sys.argv[1]) if sys.argv[1:] else CASES
    cases = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        evensong = Evensong(Path(folder))
        shutil.copytree(
            EXAMPLES, Path(folder, "journals"), ignore=shutil.ignore_patterns("README*")
        )
        measure(evensong, cases, "The two stories")
        for seed in range(OTHER_STORIES):
            evensong("play", ("night", "end")[seed % 2], "--seed", seed, typed=[""] * 2000)
        measure(evensong, cases, f"Among {OTHER_STORIES} more")


if __name__ == "__main__":
    main()
