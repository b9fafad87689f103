"""A real pseudo-terminal with a screen that tests can read.

with Terminal.evensong(evensong, "play", "night", "--no-voice") as terminal:
    terminal.wait_for("Who is she?")
    terminal.answer("Avis")
    assert "Avis" in terminal.transcript
"""

import os
import signal
import time

import pexpect
import pyte

from tests.support import COMMAND, need_unix, seeded

PATIENCE = int(os.environ.get("EVENSONG_TEST_PATIENCE", "60"))
"""Seconds before a wait fails. It is long because a busy machine must not fail a test."""


class _Screen(pyte.Screen):
    """A screen that keeps the rows that scroll off its top."""

    def __init__(self, columns, lines):
        super().__init__(columns, lines)
        self.scrolled = []

    def index(self):
        if self.cursor.y == self.lines - 1:
            self.scrolled.append(self.row(0))
        super().index()

    def row(self, y):
        return "".join(self.buffer[y][x].data for x in range(self.columns)).rstrip()


class Terminal:
    """It never answers a request for the cursor's position, as some real terminals do not."""

    def __init__(self, command, environment=None, columns=80, rows=24):
        need_unix("a pseudo-terminal")
        environment = {**(environment or os.environ)}
        environment.setdefault("TERM", "xterm-256color")
        self.screen = _Screen(columns, rows)
        self.output = b""
        """Every byte that the program has written."""
        self._stream = pyte.ByteStream(self.screen)
        self._ended = False
        self.presses_on = True
        """Whether to press Enter whenever plain mode stops at a windowful."""
        self._pressed_at = -1
        program, *arguments = map(str, command)
        self.process = pexpect.spawn(
            program,
            arguments,
            env=environment,
            dimensions=(rows, columns),
            use_poll=True,
            # Tests started in the background inherit a deafness to Ctrl-C that no terminal has.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.set_blocking(self.process.child_fd, False)

    @classmethod
    def evensong(cls, evensong, *arguments, columns=80, rows=24, **variables):
        """The real command, in the home of the `evensong` fixture."""
        usual = {"TERM": "xterm-256color", "NO_COLOR": ""}
        environment = evensong.environment(**usual | variables)
        return cls([*COMMAND, *seeded(arguments)], environment, columns, rows)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)

    @property
    def rows(self):
        """What is on the screen now."""
        return [self.screen.row(y) for y in range(self.screen.lines)]

    @property
    def transcript(self):
        """The screen and all that has scrolled off it."""
        return "\n".join(self.screen.scrolled + self.rows).rstrip()

    @property
    def words(self):
        """The transcript on one line, so that a phrase is found however it was wrapped."""
        return " ".join(self.transcript.split())

    def press(self, keys):
        """Send keys all at once. Enter is "\\r"."""
        unsent = keys.encode() if isinstance(keys, str) else keys
        deadline = time.monotonic() + PATIENCE
        while unsent:
            try:
                unsent = unsent[os.write(self.process.child_fd, unsent) :]
            except BlockingIOError:
                assert time.monotonic() < deadline, "the program stopped reading"
                self._take_in(0.002)

    def paste(self, text):
        """Paste as a terminal does: in brackets if the program asked for them."""
        text = text.replace("\n", "\r")
        bracketed = self.output.rfind(b"\x1b[?2004h") > self.output.rfind(b"\x1b[?2004l")
        self.press(f"\x1b[200~{text}\x1b[201~" if bracketed else text)

    def answer(self, text=""):
        """Answer at the prompt, and wait for the next. False if the program ends instead."""
        assert self.wait_for_prompt(), f"the program has ended:\n{self.transcript}"
        asked_at = self._cursor_row()
        self.press(text + "\r")
        self.wait_until(
            lambda: self._ended or (self._cursor_row() > asked_at and self._prompting())
        )
        return not self._ended

    def wait_for_prompt(self):
        """Wait for an empty prompt. False if the program ends instead."""
        self.wait_until(lambda: self._ended or self._prompting())
        return not self._ended

    def wait_for(self, text, times=1):
        phrase = " ".join(text.split())
        self.wait_until(lambda: self.words.count(phrase) >= times, repr(text))

    def wait_until(self, condition, what="the screen to change"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            waiting = not self._ended and time.monotonic() < deadline
            assert waiting, f"gave up waiting for {what}:\n{self.transcript[-4000:]}"
            self._take_in(0.05)

    def wait_for_exit(self):
        """The exit status."""
        self.wait_until(lambda: self._ended, "the program to end")
        status = self.process.wait()
        assert b"Traceback" not in self.output, self.transcript
        return status

    def hang_up(self):
        """Close the window, and wait for the program to end by itself."""
        self.process.ptyproc.fileobj.close()
        deadline = time.monotonic() + PATIENCE
        while self.process.isalive():
            assert time.monotonic() < deadline, "the program outlived its terminal"
            time.sleep(0.02)
        self._ended = True

    def _cursor_row(self):
        return len(self.screen.scrolled) + self.screen.cursor.y

    def _prompting(self):
        cursor = self.screen.cursor
        return cursor.x == 2 and not cursor.hidden and self.screen.row(cursor.y) == ">"

    @property
    def stopped(self):
        """Whether plain mode is waiting at a windowful."""
        return self.screen.row(self.screen.cursor.y).startswith("Enter for more")

    def _take_in(self, timeout):
        try:
            arrived = self.process.read_nonblocking(65536, timeout)
        except (pexpect.TIMEOUT, BlockingIOError):
            return
        except pexpect.EOF:
            self._ended = True
            return
        self.output += arrived
        self._stream.feed(arrived)
        if self.presses_on and self.stopped and self._cursor_row() != self._pressed_at:
            self._pressed_at = self._cursor_row()
            self.press("\r")
