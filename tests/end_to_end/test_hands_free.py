"""A whole Night with the eyes shut: real speech out, real speech in, and no key pressed."""

from tests.by_voice import HandsFree, configure
from tests.sound import SoundServer

SEED = 11
"""With every default taken she reaches the Power, and so learns all three lessons."""
LESSONS = {
    "self": "She is stronger than her mother ever knew.",
    "world": "The river does not care who is crossing it.",
    "desire": "She only wanted somebody to listen to her.",
}
HUMOURS = ["sanguine", "phlegmatic", "choleric", "melancholic"]
NUMBERS = ["none", "one", "two", "three", "four", "five", "six"]


def reply(ask):
    """What to say, and how the companion would name it."""
    if ask["kind"] == "number":
        return f"{NUMBERS[ask['default']]} dice", str(ask["default"])
    if ask["kind"] == "choice":
        label = next(each["label"] for each in ask["options"] if each["id"] == ask["default"])
        return ("the first one" if ask["id"] == "night.heroine" else label), label
    return "go on", "go on"


def test_a_whole_night_is_played_by_voice_and_its_lessons_are_in_the_page(evensong, home):
    configure(home, brief=True)
    read_back = {}
    with SoundServer() as sound:
        # The microphone hears the speaker too, so the companion could answer its own questions.
        sound.echo()
        with HandsFree(evensong, sound, "play", "night", "--seed", SEED) as game:
            answered = 0
            while game.listening():
                ask, answered = game.asks[-1], answered + 1
                assert len(game.asks) == answered, "a question was answered by someone else"
                if ask["id"] == "night.lesson":
                    about = ask["facts"]["about"]
                    read_back[about] = game.dictate(LESSONS[about])
                else:
                    said, heard = reply(ask)
                    game.answer(said, heard=heard)
            assert game.process.wait() == 0
        assert sound.loud_seconds() > 30

    assert game.messages[-1]["type"] == "end" and game.messages[-1]["finished"]
    assert not [each for each in game.messages if each["type"] == "error"]
    assert read_back.keys() == LESSONS.keys()
    (page,) = evensong.pages()
    for lesson in read_back.values():
        assert lesson in page.read_text(encoding="utf-8")
    assert {each["about"]: each["text"] for each in evensong.json("lessons")} == read_back

    # Each spoken answer did what typing it does.
    typed = evensong.messages("play", "night", "--seed", SEED, typed=[""] * answered)
    results = [each["facts"] for each in typed if each.get("id") == "night.result"]
    assert [each["facts"] for each in game.said("night.result")] == results
    kept = [path for path in home.rglob("*") if path.is_file()]
    assert not [path for path in kept if path.read_bytes().startswith(b"RIFF")]
