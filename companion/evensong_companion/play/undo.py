"""Taking back a turn, by replaying its scene without it."""

from evensong_companion.play.reframing import retell_scene
from evensong_companion.play.runner import Diverged
from evensong_companion.play.story import OpenStory
from evensong_engine.refusal import Refusal
from evensong_prompts.lines import Line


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
                lines = retell_scene(story, start, scene, undone.replaced, None)
            else:
                story.replay(scene)
                story.retell(last, [])
                lines = story.teller.recap() if undone.checkpoint else []
        except Diverged:
            raise Refusal("save.undo_mended") from None
    return lines + story.write_pages()
