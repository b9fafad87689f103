"""The commands that change a scene's framing, consult the oracle, or pause."""

from evensong_companion.play import replay
from evensong_companion.play.loop import Call
from evensong_companion.play.runner import restored
from evensong_prompts import oracle
from evensong_prompts.lines import Question


def do_another(call: Call) -> None:
    call.loop.back_to_story(replay.another(call.story))


def do_mine(call: Call) -> None:
    call.refuse_if_private()
    replay.open_framing(call.story)  # With none to replace, refuse before asking for words.
    text, hint = call.line("play.mine").text, call.line("play.mine_hint").text
    question = Question("play.mine", "text", text, hint=hint, passage=True)
    if words := call.words or call.loop.ask(question).value:
        with call.loop.draft.kept_if_refused(words):
            lines = replay.mine(call.story, words)
        call.loop.draft.sent(words, call.name)
        call.loop.back_to_story(lines)


def do_x(call: Call) -> None:
    call.loop.console.voice.hush()
    call.loop.back_to_story([call.line("play.dropped"), *replay.drop(call.story)])


def do_veil(call: Call) -> None:
    call.loop.console.voice.hush()
    call.loop.back_to_story(replay.veil(call.story))


def do_pause(call: Call) -> None:
    call.loop.console.voice.hush()
    call.loop.ask(Question("pause", "text", call.line("play.paused").text, waits=True))


def _consult(call: Call) -> None:
    call.refuse_if_private()
    story = call.story
    turns, scene = story.save.turns, story.save.scene_start()
    answered = [
        line for turn in turns[scene:] for line in restored(turn.lines) if line.keep == "oracle"
    ]
    now = oracle.Moment(len(turns), scene, answered)
    line = oracle.CONSULTATIONS[call.name](story.teller, now, call.words)
    call.loop.tell(story.aside([line]) if line.keep else [line])


do_ask = do_spark = do_name = do_roll = _consult
