"""How often the handle proposed for a Regret, and the guess that someone is gone, will do."""

from collections import Counter
from pathlib import Path

from evensong_prompts.cast.proposals import handle_for, seems_gone


def main():
    asked, right = Counter(), Counter()
    for row in (Path(__file__).with_name("unseen") / "regrets.tsv").read_text("utf-8").splitlines():
        kind, regret, handles, where = row.split("\t")
        for group in (f"Handle, {kind}", "Handle, all"):
            asked[group] += 1
            right[group] += handle_for(regret, kind).lower() in handles.lower().split(" | ")
        if where != "-":
            asked[f"Guessed {where}"] += 1
            right[f"Guessed {where}"] += seems_gone(regret) == (where == "gone")
    for group in sorted(asked):
        print(f"{group}: {right[group]} of {asked[group]}")


if __name__ == "__main__":
    main()
