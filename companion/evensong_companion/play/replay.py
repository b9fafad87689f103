"""Undoing a turn, and replacing a framing. Both replay the open scene, so no die changes."""

from collections.abc import Sequence
from dataclasses import replace

from evensong_companion.play.dealer import framing
from evensong_companion.play.runner import Diverged, in_place_of_gm, restored, stored_deal
from evensong_companion.play.story import OpenStory
from evensong_engine.refusal import Refusal
from evensong_engine.steps import Facts
from evensong_journals.pages.live import Fixed
from evensong_journals.pages.reading_back import PageMissing
from evensong_journals.saves.records import Turn
from evensong_prompts.lines import Dealt, Line

_GM = "gm"
"""Where a framing is `from` if a human GM gave it. It then holds their `answer`."""
_MARKS = ("reframe", "dropped")


def undo(story: OpenStory) -> list[Line]:
    """Take back one turn. Returns what the player needs to hear again, to know where they are."""
    turns = story.save.turns
    last = _last_standing(turns)
    if turns[last].kind in ("start", "lost"):
        raise Refusal("save.undo_start" if last == 0 else "save.undo_mended")
    start = story.save.scene_start(last)
    scene, undone = turns[start:last], turns[last]
    if any(turn.kind == "lost" for turn in scene):
        raise Refusal("save.undo_mended")

    with story.changing():
        if (fixed := story.pages.fixed(last)).turns > last:
            raise _held_by(story, fixed)
        try:
            if undone.replaced:
                lines = _retell(story, start, scene, undone.replaced, None)
            else:
                story.replay(scene)
                story.retell(last, [], last)
                lines = story.teller.open_scene_again() if undone.checkpoint else []
        except Diverged:
            raise Refusal("save.undo_mended") from None
    return lines + story.write_pages()


def another(story: OpenStory) -> list[Line]:
    current, deal = open_framing(story), story.runner.last_deal
    dealt = story.dealer.deal(deal, other_than=current.get("id", "")) if deal else Dealt()
    if not dealt.id:
        raise Refusal("play.no_other")
    return _reframe(story, dealt)


def mine(story: OpenStory, words: str) -> list[Line]:
    return _reframe(story, Dealt(mine=words))


def veil(story: OpenStory) -> list[Line]:
    if _gm_is_framing(story):
        return story.answer(Dealt(veiled=True))
    return _reframe(story, Dealt(veiled=True)) + story.pass_veiled()


def drop(story: OpenStory) -> list[Line]:
    """Replace the framing for good: /undo cannot bring it back, nor can any later story.

    Whatever a human GM has said since goes with it.
    """
    if _gm_is_framing(story):
        return story.answer("")
    current, deal = open_framing(story), story.runner.last_deal
    start, gm_asks = story.save.scene_start(), story.runner.gm_asks
    scene = [
        Turn("dropped", turn.character) if turn.replaced else turn
        for turn in story.save.turns[start:]
    ]
    for ask in gm_asks if deal else gm_asks[1:]:
        scene = _answered(scene, {"ask": ask, "value": ""})
    with story.changing():
        if "id" in current:
            story.dealer.seen.drop(framing(current))
        dealt = _stored(story, story.dealer.deal(deal) if deal else Dealt())
        lines = _retell(story, start, scene, dealt, Turn("dropped", story.teller.name))
    return lines + story.write_pages()


def open_framing(story: OpenStory) -> Facts:
    runner = story.runner
    if runner.last_deal:
        return story.deals()[-1]
    if not runner.gm_asks:
        raise Refusal("play.no_framing")
    answers = (each for turn in reversed(story.save.turns) for each in reversed(turn.answers))
    return {
        "from": _GM,
        "answer": next(each for each in answers if _is_to(each, runner.gm_asks[0])),
    }


def _gm_is_framing(story: OpenStory) -> bool:
    """A human GM is being asked for the scene's first framing, and may be saying it aloud."""
    unframed = not story.runner.last_deal and not story.runner.gm_asks
    return unframed and bool(story.question and story.question.gm == "frames")


def _last_standing(turns: Sequence[Turn]) -> int:
    return next(n for n in reversed(range(len(turns))) if turns[n].kind != "dropped")


def _held_by(story: OpenStory, fixed: Fixed) -> Refusal:
    if isinstance(fixed.error, PageMissing):
        return Refusal("save.page_missing", path=fixed.page, story=story.save.header.story)
    if fixed.error:
        return Refusal("save.page_stuck", cause=story.cause(fixed.error))
    return Refusal("save.undo_edited")


def _stored(story: OpenStory, dealt: Dealt) -> Facts:
    if deal := story.runner.last_deal:
        return stored_deal(deal, dealt)
    return {"from": _GM, "answer": in_place_of_gm(story.runner.gm_asks[0], dealt)}


def _is_to(answer: Facts, ask: str) -> bool:
    return answer["ask"] == ask and "move" not in answer


def _answered(scene: Sequence[Turn], new: Facts) -> list[Turn]:
    """The scene with another answer to a question that it asks only once."""
    first, *rest = scene  # The first turn's answers are the last of the scene before.
    return [
        first,
        *(
            replace(turn, answers=[new if _is_to(old, new["ask"]) else old for old in turn.answers])
            for turn in rest
        ),
    ]


def _reframe(story: OpenStory, dealt: Dealt) -> list[Line]:
    mark = Turn("reframe", story.teller.name, replaced=open_framing(story))
    start = story.save.scene_start()
    with story.changing():
        lines = _retell(story, start, story.save.turns[start:], _stored(story, dealt), mark)
    return lines + story.write_pages()


def _retell(
    story: OpenStory, start: int, scene: Sequence[Turn], framed: Facts, mark: Turn | None
) -> list[Line]:
    """Tell the scene again with another last framing. Returns the lines that are new."""
    saved = story.save.turns[start:]
    before = [line for turn in (*story.replay(saved), *saved) for line in turn.lines]
    if framed["from"] == _GM:
        after = story.replay(_answered(scene, framed["answer"]))
    else:
        deals = [each for turn in scene for each in turn.deals]
        after = story.replay(scene, [*deals[:-1], framed])
    # A turn that only marks a reframing may hold a replacement, which is now replaced in its turn.
    told = {line["text"] for turn in after if turn.kind not in _MARKS for line in turn.lines}
    stale = {line["text"] for line in before} - told
    after = [
        replace(turn, lines=[line for line in turn.lines if line["text"] not in stale])
        for turn in after
    ]
    changed = next((n for n, turn in enumerate(after) if turn.lines != saved[n].lines), len(after))

    # What stands in a page that cannot be changed stays there, and its replacement follows it.
    fixed = story.pages.let_stand(start + changed)
    cut_from = max(fixed.turns, start + changed)
    kept = {line["text"] for line in before if line.get("keep")}
    late = [
        line
        for turn in after[changed : cut_from - start]
        for line in turn.lines
        if line.get("keep") and line["text"] not in kept
    ]
    marks = (
        [replace(mark or Turn("dropped", story.teller.name), lines=late)] if mark or late else []
    )
    story.retell(start, [*after, *marks], cut_from, stale)

    said = {line["text"] for line in before if line["style"] != "page"}
    fresh = [line for turn in after for line in turn.lines if line["text"] not in said]
    key = "save.framing_out_of_reach" if fixed.error else "save.framing_stays"
    stays = [story.book.line(key, "notice", path=fixed.page)] if late else []
    return restored(fresh) + stays
