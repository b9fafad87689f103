"""A front by itself in a real process, for tests to type at.

It asks for passages until the input ends, and writes what it got to a file, one JSON value a line.
Some answers also make it do something: see `main`.
"""

import json
import signal
import sys
import threading
from dataclasses import replace
from pathlib import Path

from evensong_companion.fronts import Backdrop, Interrupted
from evensong_companion.system import streams
from evensong_companion.system.closing import SIGNALS
from evensong_prompts.book import Book
from evensong_prompts.lines import Line, Option, Question

PASSAGE = Question("tell", "text", "Tell it.", hint="Enter to go on.", passage=True)
CHOICE = Question(
    "way",
    "choice",
    "Which way?",
    "ford",
    (Option("ford", "The ford", "2 dice", "wade."), Option("bridge", "The bridge")),
)
BACKDROP = Backdrop(
    status=["Avis", "Act Two", "Sanguine 3, Phlegmatic 3, Choleric 3, Melancholic 3"],
    commands={"sheet": "Show her sheet.", "spark": "Offer a detail.", "undo": "Take it back."},
)


def main(mode, report):
    streams.prepare()
    if mode == "plain":
        from evensong_companion.fronts.plain import PlainFront as Front
    else:
        from evensong_companion.fronts.keyboard import Keyboard
        from evensong_companion.fronts.terminal import TerminalFront as Front

        paused = Keyboard._paused
        Keyboard._paused = lambda keyboard: (record("settled"), paused(keyboard))[1]

    def record(*entry):
        with Path(report).open("a") as file:
            file.write(json.dumps(entry) + "\n")

    front = Front(Book())
    front.on_key = lambda: record("key")
    for number in SIGNALS:
        signal.signal(number, signal.default_int_handler)
    notice = Line("notice", "The voice has stopped.", "notice")
    for name, act in (("SIGUSR1", front.interrupt), ("SIGUSR2", lambda: front.tell([notice]))):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda *_, act=act: threading.Thread(target=act).start())
    question, backdrop = PASSAGE, BACKDROP
    try:
        while True:
            front.pose(question, backdrop)
            try:
                typed = front.read(question, backdrop)
            except Interrupted:
                record("interrupted", front.unsent())
                continue
            question, backdrop = PASSAGE, BACKDROP
            match typed.partition(" "):
                case "/write", _, _:
                    typed = front.read_passage(backdrop)
                case "/dictate", _, _:
                    record("unsent", front.unsent())
                case "/choose", _, _:
                    question = CHOICE
                case "/private", _, _:
                    question = replace(PASSAGE, private=True)
                case "/draft", _, words:
                    backdrop = BACKDROP._replace(draft=words)
                case "/tell", _, _:
                    lines = json.loads(Path(report).with_name("lines.json").read_text())
                    front.tell([Line("told", **fields) for fields in lines])
                case "/browse", _, count:
                    front.browse([Line("row", f"Row {n + 1}.") for n in range(int(count))])
            record("answer", typed)
    except (EOFError, KeyboardInterrupt) as end:
        record(type(end).__name__, front.unsent())


if __name__ == "__main__":
    main(*sys.argv[1:])
