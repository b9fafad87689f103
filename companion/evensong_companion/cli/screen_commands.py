"""/plain."""

from collections.abc import Callable
from dataclasses import dataclass

from evensong_companion.play.basic_commands import do_repeat
from evensong_companion.play.loop import Call
from evensong_engine.refusal import Refusal


@dataclass
class ScreenCommands:
    use_plain: Callable[[bool], None]

    def do_plain(self, call: Call) -> None:
        """A screen reader may have missed the scene, so it is told again."""
        console, word = call.loop.console, call.words.casefold()
        if word not in ("", "on", "off"):
            raise Refusal("commands.needs.plain")
        if not console.front.interactive:
            raise Refusal("commands.needs.screen")
        before = console.mode
        self.use_plain(word != "off")
        console.say(f"front.now_{console.mode}")
        if (before, console.mode) == ("full", "plain"):
            do_repeat(call)
