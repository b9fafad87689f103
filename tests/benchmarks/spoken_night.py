"""A whole Night with the eyes shut: real speech out, real speech in, and no key pressed.

The player says a thing again when it is misheard, as a person would, and those times are counted.
"""

import tempfile
import time
from collections import Counter
from pathlib import Path

from evensong_companion.input.sayings import words
from tests.by_voice import VOICES, HandsFree, configure
from tests.sound import SoundServer
from tests.support import Evensong

SEED = 11
"""With every default taken she reaches the Power, and so learns all three lessons."""
LESSONS = {
    "self": "She is stronger than her mother ever knew.",
    "world": "The river does not care who is crossing it.",
    "desire": "She only wanted somebody to listen to her.",
}
UNHEARD = 12
"""Seconds of no reply after which the player says that the passage is finished again."""
NUMBERS = ["none", "one", "two", "three", "four", "five", "six"]


def reply(ask):
    """What to say, and how the companion would name it."""
    if ask["kind"] == "number":
        return f"{NUMBERS[ask['default']]} dice", str(ask["default"])
    if ask["kind"] == "choice":
        label = next(each["label"] for each in ask["options"] if each["id"] == ask["default"])
        return ("the first one" if ask["id"] == "night.heroine" else label), label
    return "go on", "go on"


class Player:
    def __init__(self, game):
        self.game = game
        self.said = 0

    def say(self, *phrases):
        self.said += 1
        self.game.say(*phrases, voice=VOICES[self.said % 2])
        spoke = time.monotonic()
        while self.game.microphone.is_open():
            if time.monotonic() > spoke + UNHEARD:
                return self.say("I have finished.")
            time.sleep(0.1)
        return self.game.listening()

    def reply(self, ask):
        """Whatever a person would say next, given the last thing that the companion said."""
        last = self.game.messages[-1]
        lesson = LESSONS[ask["facts"]["about"]] if ask["id"] == "night.lesson" else ""
        said, heard = reply(ask)
        if last["id"] in ("listening.confirm", "listening.confirm_command", "listening.yes_or_no"):
            meant = ("done", "keep it", "start again") if lesson else (heard.lower(),)
            return ["yes" if any(each in last["text"].lower() for each in meant) else "no"]
        if not lesson:
            return [said]
        if last["id"] in (ask["id"], "listening.passage", "listening.go_on"):
            return [lesson, "I'm done."]
        meant = Counter(words(lesson))
        taken = Counter(words(self.game.said("listening.read_back")[-1]["text"]))
        return [
            "keep it"
            if max((meant - taken).total(), (taken - meant).total()) <= 1
            else "start again"
        ]


def main():
    with tempfile.TemporaryDirectory() as home, SoundServer() as sound:
        evensong, began = Evensong(Path(home)), time.monotonic()
        configure(evensong.home, brief=True)
        # The microphone hears the speaker too, so the companion could answer its own questions.
        sound.echo()
        with HandsFree(evensong, sound, "play", "night", "--seed", SEED) as game:
            player, listening = Player(game), game.listening()
            while listening and player.said < 200:
                listening = player.say(*player.reply(game.asks[-1]))
            assert game.process.wait() == 0
        minutes = (time.monotonic() - began) / 60

        assert game.messages[-1]["finished"]
        assert not [each for each in game.messages if each["type"] == "error"]
        learned = {each["about"]: each["text"] for each in evensong.json("lessons")}
        assert learned.keys() == LESSONS.keys()
        assert set(learned.values()) <= {each["text"] for each in game.said("listening.read_back")}
        (page,) = evensong.pages()
        assert all(lesson in page.read_text(encoding="utf-8") for lesson in learned.values())
        typed = evensong.messages("play", "night", "--seed", SEED, typed=[""] * len(game.asks))
        results = [each["facts"] for each in typed if each.get("id") == "night.result"]
        assert [each["facts"] for each in game.said("night.result")] == results
    fewest = len(game.asks) + len(LESSONS)
    print(
        "| Questions | Times the player spoke | The fewest possible | Minutes |\n|---|---|---|---|"
    )
    print(f"| {len(game.asks)} | {player.said} | {fewest} | {minutes:.1f} |")


if __name__ == "__main__":
    main()
