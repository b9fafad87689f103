"""A Windows console gives a character such as 🌙 as two keys, which may arrive apart."""

import codecs


class Surrogates:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-16-le")("replace")

    def joined(self, text: str) -> str:
        """A first half at the end is held back for the next call."""
        return self._decoder.decode(text.encode("utf-16-le", "surrogatepass"))
