"""A story as one Markdown file, in the same blocks as its pages."""

from evensong_journals.export.additions import as_markdown
from evensong_journals.export.manuscript import Manuscript, Say
from evensong_journals.pages.page import Block
from evensong_journals.pages.writer import quoted, render_block


def render(manuscript: Manuscript, say: Say) -> str:
    # With no `story` or `session` it is a plain note to the journal, so nothing in it counts twice.
    front = (
        "---\n"
        f"title: {quoted(manuscript.title)}\n"
        f"game: {quoted(manuscript.game)}\n"
        f"character: {quoted(manuscript.character)}\n"
        f"begun: {manuscript.begun}\n"
        f"last_played: {manuscript.last_played}\n"
        "---\n"
    )
    return front + "".join(map(written, [Block("title", manuscript.title), *manuscript.flow(say)]))


def written(block: Block) -> str:
    if block.kind == "dateline":
        return render_block(Block("narration", "", block.title))
    return as_markdown(block) if block.kind == "text" else render_block(block)
