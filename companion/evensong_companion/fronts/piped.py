"""Lines from standard input when no person is typing them."""

import sys


class PipedLines:
    def __init__(self) -> None:
        self._passage: list[str] = []

    def line(self) -> str:
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line.rstrip("\r\n")

    def passage(self) -> str:
        for line in sys.stdin:
            if line.strip() == ".":
                break
            self._passage.append(line.rstrip("\r\n"))
        passage, self._passage = self.unsent(), []
        return passage

    def interrupt(self) -> None:
        raise NotImplementedError

    def unsent(self) -> str:
        return "\n".join(self._passage)
