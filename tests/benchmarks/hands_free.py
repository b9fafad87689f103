"""Whole games with the eyes shut: real speech out, real speech in, and no key pressed.

    python -m tests.benchmarks.hands_free [night] [end] [--talk]

The microphone hears the speaker, at 10 dB below the player. The player uses phrases that were
written with no sight of the code, and speaks over every list. Misheard twice, the player
falls back on an option's bare name, as a person would.
"""

import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

from evensong_companion.home import find_home
from evensong_companion.input.sayings import words
from evensong_companion.speech.process import consulting
from evensong_companion.speech.script import Script
from evensong_prompts.book import Book
from evensong_prompts.lines import Line
from tests.benchmarks.by_ear import timer
from tests.by_voice import HandsFree, configure
from tests.sound import SoundServer
from tests.speakers import utterance
from tests.support import Evensong

GAMES = {
    "night": ("night", "--seed", 11),
    "end": ("end", "--seed", 3, "--length", "short", "--pace", "story"),
}
SPEAKERS = ("flite:rms", "flite:awb")
RATE = 280
UNHEARD = 6
"""Seconds of no reply after which the player speaks again."""
MOST_SAID = 400
NUMBERS = ["no", "one", "two", "three", "four", "five", "six"]
AGREED = ("go on", "finished", "move on", "suggestion", "keep it", "start again", "drop it")
CONFIRMING = ("confirm", "yes_or_no")
CONFIRMING += tuple(f"confirm_{each}" for each in ("command", "done", "skip", "default"))


def unseen_phrases():
    phrases = defaultdict(list)
    for row in (Path(__file__).parent / "unseen/at_the_table.tsv").read_text("utf-8").splitlines():
        phrases[row.split("\t")[0]].append(row.split("\t")[1])
    for each in phrases.values():
        random.Random(1).shuffle(each)
    return {kind: cycle(each) for kind, each in phrases.items()}


class Player:
    def __init__(self, game, seconds, who):
        self.game, self.seconds, self.who = game, seconds, who
        self.phrases, self.speakers = unseen_phrases(), cycle(SPEAKERS)
        self.tally, self.passages = Counter(), []

    def play(self):
        game, told = self.game, 0
        while not game.over:
            if not game.asks or len(game.messages) == told:
                time.sleep(0.05)
                continue
            ask = game.asks[-1]
            place = next(at for at, each in enumerate(game.messages) if each is ask)
            self.answer(ask, [each for each in game.messages[told:place] if each["type"] == "say"])
            told = place + 1

    def answer(self, ask, story):
        game, tally = self.game, self.tally
        tally["questions"] += 1
        tally["open"] += ask["kind"] == "text"
        tells = ask["kind"] == "text" and not ask["default"] and ask["id"] != "pause"
        passage = next(self.phrases[self.who]) if tells and tally["open"] % 2 else ""
        first, bare = self.ways_to_say(ask)
        if [each["text"] for each in game.asks[-3:]] == [ask["text"]] * 3:
            first = bare
        over = bool(ask.get("options")) and self.reach_the_list(ask, story)
        tally["interrupted"] += over
        began, tries = len(game.messages), Counter()
        if over:
            tries["answer"] += 1
            self.say(first)
            tally["taken at once"] += not self.my_turn(ask)
        while self.my_turn(ask):
            told = [each for each in game.messages[began:] if each.get("id") != "listening.heard"]
            step = self.step(ask, told)
            tries[step] += 1
            self.say(*self.reply(step, tries[step], told, (first, bare), passage))
            assert tally["spoke"] < MOST_SAID
        told = game.messages[began:]
        self.judge(ask, bare, told)
        read_back = [each["text"] for each in told if each.get("id") == "listening.read_back"]
        self.passages += read_back[-1:] if passage else []

    def step(self, ask, told):
        """What the companion is waiting for, as a listener would judge it."""
        last = told[-1]["id"].removeprefix("listening.") if told else ""
        if last in CONFIRMING:
            return "confirm"
        if last in ("review.ask", "missed.review") or (
            last == "once_more" and ask["kind"] == "text"
        ):
            return "review"
        taking_down = ask["kind"] == "text" and (last == "go_on" or not self.game.chimed())
        return "end" if taking_down else "answer"

    def reply(self, step, tries, told, ways, passage):
        def phrase(kind, bare):
            return bare if tries > 2 else next(self.phrases[kind])

        if step == "confirm":
            asked = f" {' '.join(words(told[-1]['text']))} "
            meant = (ways[1].replace("no dice", "none").removesuffix(" dice"), *AGREED)
            kind = "yes" if any(f" {' '.join(words(each))} " in asked for each in meant) else "no"
            return [phrase(kind, kind)]
        if step == "review":
            kept = self.game.said("listening.read_back")[-1]["text"]
            if passage and (len(set(words(kept)) ^ set(words(passage))) <= 3 or tries > 3):
                return [phrase("keep", "Keep it")]
            return ["Start again" if passage else "Drop it"]
        if step == "end":
            return ["I'm done"]
        if passage:
            return [passage, "I'm done" if tries > 1 else next(self.phrases["done"])]
        return [ways[tries > 2]]

    def ways_to_say(self, ask):
        """An ordinary phrase for the suggested answer, and the bare name of it."""
        phrases, default = self.phrases, ask["default"]
        if ask["kind"] == "text":
            kind = "agree" if default or ask["id"] == "pause" else "skip"
            return next(phrases[kind]), "go on"
        if ask["kind"] == "number":
            number = NUMBERS[default]
            return next(phrases["number"]).format(number=number), f"{number} dice"
        if ask["kind"] != "choice":
            return next(phrases["agree"]), "go on"
        label = next(each["label"] for each in ask["options"] if each["id"] == default)
        if default in ("yes", "no"):
            return next(phrases[default]), default
        if self.tally["questions"] % 4 == 0:
            return next(phrases["agree"]), label
        return next(phrases["pick"]).format(label=label), label

    def reach_the_list(self, ask, story):
        """Listen to the story and the question, and no further. False if it is all over by then."""
        script = Script(Book())
        lines = [Line("", each["text"], each["style"], each.get("title") or "") for each in story]
        lines = [
            each for each, said in zip(lines, story, strict=True) if said["id"] != "listening.heard"
        ]
        phrases = [p for line in (*lines, Line("", ask["text"])) for p in script.phrases(line)]
        began = time.monotonic()
        until = began + self.seconds(phrases) + 0.3
        time.sleep(max(until - time.monotonic(), 0))
        return not self.game.chimed()

    def my_turn(self, ask):
        """Wait for the chime, or for a long silence. False once the question is behind us."""
        game = self.game
        while not game.over and game.asks[-1] is ask:
            silent = not game.ears.times("voice", time.monotonic() - UNHEARD)
            if game.chimed() or (silent and time.monotonic() > game.spoke_at + UNHEARD > UNHEARD):
                return True
            time.sleep(0.05)
        return False

    def say(self, *phrases):
        self.tally["spoke"] += 1
        speaker = next(self.speakers)
        for phrase in phrases:
            utterance(phrase, speaker)
        self.game.say(*phrases, voice=speaker)
        if "--talk" in sys.argv:
            told = (each.get("text", "")[:70] for each in self.game.messages[-2:])
            print(*told, f"> {' '.join(phrases)}", sep="\n", file=sys.stderr, flush=True)

    def judge(self, ask, bare, messages):
        heard = [each["text"] for each in messages if each.get("id") == "listening.heard"]
        if ask["kind"] == "choice" and heard:
            right = {*words(bare), "go", "on", "heard"}
            self.tally["wrong"] += not right >= set(words(heard[-1])[: len(words(bare)) + 1])


def played(name):
    with tempfile.TemporaryDirectory() as home, SoundServer() as sound:
        evensong, began = Evensong(Path(home)), time.monotonic()
        configure(evensong.home, brief=True, rate=RATE)
        sound.echo(-10)
        with (
            consulting(find_home(), "") as child,
            HandsFree(evensong, sound, "play", *GAMES[name]) as game,
        ):
            player = Player(game, timer(child, RATE), "daughter" if name == "night" else "wizard")
            player.play()
            assert game.process.wait() == 0
        assert game.messages[-1]["finished"]
        pages = "".join(page.read_text(encoding="utf-8") for page in evensong.pages())
        kept = sum(" ".join(words(each)) in " ".join(words(pages)) for each in player.passages)
        fell_back = any(each.get("id", "").startswith("listening.turns") for each in game.messages)
    tally = player.tally
    cells = [name, tally["questions"], tally["spoke"], tally["interrupted"], tally["taken at once"]]
    cells += [tally["wrong"], f"{kept} of {len(player.passages)}", "Yes" if fell_back else "No"]
    print(f"| {' | '.join(map(str, cells))} | {(time.monotonic() - began) / 60:.0f} |", flush=True)


def main():
    print(
        "| Game | Questions | Times the player spoke | Lists interrupted | Taken at the first try "
        "| Wrong choices | Passages in the page | Fell back | Minutes |"
    )
    print("|---" * 9 + "|")
    for name in [each for each in GAMES if each in sys.argv] or GAMES:
        played(name)


if __name__ == "__main__":
    main()
