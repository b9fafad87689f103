"""Small journals for tests."""

from datetime import date

from evensong_journals.pages.page import Block, FrontMatter
from evensong_journals.pages.writer import render_block, render_front


def write_page(path, *blocks, story="avis", session=1, game="night", day="2026-03-14", **more):
    """A bare string is a passage of the player's."""
    more = {"character": story.title(), "tags": ("evensong", game)} | more
    front = FrontMatter(story, session, game, date=date.fromisoformat(day), **more)
    written = [Block("player", "", each) if isinstance(each, str) else each for each in blocks]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((render_front(front) + "".join(map(render_block, written))).encode())
    return path


def write_journal(folder):
    """Two sessions of Avis, one of Aldous, and a plain note."""
    write_page(
        folder / "avis.md",
        Block("title", "Avis: The Night"),
        Block("part", "Act One"),
        Block("scene", "The moon"),
        Block("card", "Laertes, Hamlet", "The chariest maid is prodigal enough\nIf she unmask"),
        Block("narration", "", "A lantern swings over the café door."),
        "She keeps her Heart's Desire from the half-elf. #secrets",
        Block("mechanics", "Success, by 2", "Sanguine 5, 4.\nNow: Sanguine 3, Choleric 1."),
        Block("lesson", "About herself", "I am louder than I knew."),
        Block("scene", "The cliff"),
        "The old man lends her a lantern.",
    )
    write_page(
        folder / "avis-2.md",
        Block("title", "Avis: The Night"),
        "She climbs down by the smugglers' steps.",
        Block("lesson", "About the world", "Doors open for her father's name."),
        Block("scene", "The bargain"),
        Block("speech", "The Tide", "What will you give?"),
        Block("lesson", "About her Desire"),
        session=2,
        day="2026-03-20",
    )
    write_page(
        folder / "aldous.md",
        Block("title", "Aldous: Facing the End"),
        Block("sheet", "His sheet", "Now: Grief 0."),
        Block("scene", "A dream"),
        Block("regret", "Dream: lost. Grief 3", "Place: The orchard\n\nI would not go in."),
        Block("mechanics", "Lost", "Now: Grief 3."),
        Block("scene", "A rest"),
        Block("regret", "Refresh: reconciled. Grief 1", "Place: The orchard\n\nI pruned it."),
        Block("mechanics", "Won", "Now: Grief 1."),
        story="aldous",
        game="end",
        day="2026-04-02",
    )
    (folder / "shopping.md").write_text("# Shopping\n\n- lantern oil\n- **string**\n")
    return folder
