"""Stories played by the id of each question, whatever order they come in."""

from tests.scripted import play

WENNA = {
    "night.heroine": "own",
    "night.name": "Morwenna Tregear",
    "night.promise": "I will never set foot in a boat",
    "night.called": "Wenna",
    "night.keeper": "My gran, who died last spring",
    "night.breach": "To step into a boat.",
    "night.person": "the twins",
    "night.place": "harbour",
    "night.thing": "Da's knife",
}
AMBROSE = {
    "end.wizard": "my-own",
    "end.name": "Ambrose Theodoric Vane",
    "end.goal": ["Finish the dictionary of bird calls", "The debt to the miller, half paid"],
    "end.relationship": ["Tobias, my dead husband, whose coat I still wear", "Ada, my niece"],
}


def answering(answers, until=""):
    """A list is used up in order. With one's own dice, `wins` says how each challenge goes."""
    answers = {id: list(each) if isinstance(each, list) else each for id, each in answers.items()}

    def step(script):
        while (question := script.question).id != until:
            answer = answers.get(question.id, "")
            if question.id == "roll" and "wins" in answers:
                yield _faces(question, answers["wins"])
            else:
                yield (answer.pop(0) if answer else "") if isinstance(answer, list) else answer

    return step


def _faces(question, wins):
    """She always holds on, and wins through."""
    first = question.dice[0].role
    if first == "hold":
        return "6 1"
    face = "6" if first == "desire" and (not wins or wins.pop(0)) else "1"
    return " ".join(face for _ in question.dice)


def night(answers=WENNA, *steps, wins=(), until="", **options):
    step = answering({**answers, "wins": list(wins)}, until)
    return play("night", step, *steps, dice="own", **options)


def told(script):
    return "\n".join(line.text for line in script.lines if line.style in ("story", "speech"))
