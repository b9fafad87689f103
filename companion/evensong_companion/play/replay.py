"""Undoing a turn, and replacing a framing. Both replay the open scene, so no die changes."""

from collections.abc import Sequence
from dataclasses import replace

from evensong_companion.play.dealer import framing
from evensong_companion.play.runner import Diverged, restored, stored_deal
from evensong_companion.play.story import OpenStory
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.saves.records import Turn
from evensong_prompts.lines import Deal, Dealt, Line


def undo(story: OpenStory) -> list[Line]:
    """Take back one turn. Returns what the player needs to hear again, to know where they are."""
    turns = story.save.turns
    last = len(turns) - 1
    while turns[last].kind == "dropped":
        last -= 1
    if turns[last].kind in ("start", "lost"):
        raise Refusal("save.undo_start" if last == 0 else "save.undo_mended")
    start = story.scene_start(last)
    scene, undone = turns[start:last], turns[last]
    if any(turn.kind == "lost" for turn in scene):
        raise Refusal("save.undo_mended")

    with story.changing():
        if story.pages.edited_to(last) > last:
            raise Refusal("save.undo_edited")
        try:
            if undone.replaced:
                lines = _retell(story, start, scene, undone.replaced, None)
            else:
                story.replay(scene)
                story.retell(last, [])
                lines = story.teller.recap() if undone.checkpoint else []
        except Diverged:
            raise Refusal("save.undo_mended") from None
    return lines + story.write_pages()


def another(story: OpenStory) -> list[Line]:
    deal, current = open_framing(story)
    dealt = story.dealer.deal(deal, other_than=current.get("id", ""))
    if not dealt.id:
        raise Refusal("play.no_other")
    return _reframe(story, dealt)


def mine(story: OpenStory, words: str) -> list[Line]:
    return _reframe(story, Dealt(mine=words))


def veil(story: OpenStory) -> list[Line]:
    return _reframe(story, Dealt(veiled=True)) + story.pass_veiled()


def drop(story: OpenStory) -> list[Line]:
    """Replace the framing for good: /undo cannot bring it back, nor can any later story."""
    deal, current = open_framing(story)
    start = story.scene_start()
    scene = [
        Turn("dropped", turn.character) if turn.replaced else turn
        for turn in story.save.turns[start:]
    ]
    with story.changing():
        if "id" in current:
            story.dealer.seen.drop(framing(current))
        dealt = stored_deal(deal, story.dealer.deal(deal))
        lines = _retell(story, start, scene, dealt, Turn("dropped", story.teller.name))
    return lines + story.write_pages()


def open_framing(story: OpenStory) -> tuple[Deal, Facts]:
    if not story.runner.last_deal:
        raise Refusal("play.no_framing")
    return story.runner.last_deal, story.deals()[-1]


def _reframe(story: OpenStory, dealt: Dealt) -> list[Line]:
    deal, current = open_framing(story)
    start = story.scene_start()
    mark = Turn("reframe", story.teller.name, replaced=current)
    with story.changing():
        lines = _retell(story, start, story.save.turns[start:], stored_deal(deal, dealt), mark)
    return lines + story.write_pages()


def _retell(
    story: OpenStory, start: int, scene: Sequence[Turn], deal: Facts, mark: Turn | None
) -> list[Line]:
    """Tell the scene again with another last deal. Returns the lines that are new."""
    deals = [each for turn in scene for each in turn.deals]
    before = story.replay(scene)
    after = story.replay(scene, [*deals[:-1], deal])
    said = {line["text"] for turn in before for line in turn.lines if line["style"] != "page"}
    kept = {line["text"] for turn in before for line in turn.lines if line.get("keep")}
    changed = next((n for n, turn in enumerate(after) if turn != before[n]), len(after))

    # What stands in a page that the player has edited stays; its replacement follows it.
    fixed = max(story.pages.edited_to(start + changed) - start, changed)
    late = [
        line
        for turn in after[changed:fixed]
        for line in turn.lines
        if line.get("keep") and line["text"] not in kept
    ]
    turns = [replace(old, deals=new.deals) for old, new in zip(scene[:fixed], after, strict=False)]
    turns += after[fixed:]
    if mark or late:
        turns.append(replace(mark or Turn("dropped", story.teller.name), lines=late))
    story.retell(start, turns)

    fresh = [line for turn in after for line in turn.lines if line["text"] not in said]
    stays = [story.book.line("save.framing_stays", "notice")] if late else []
    return restored(fresh) + stays
