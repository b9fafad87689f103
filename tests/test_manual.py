import json
import re
import shlex

import click
import pytest

from evensong_companion.cli import COMMANDS
from evensong_companion.cli import evensong as root
from tests.manual import ROOT, pages, up_to_date
from tests.scripted import play, until

EACH_PAGE = pytest.mark.parametrize("path", pages(), ids=lambda path: path.name)


def blocks(name, language):
    text = (ROOT / "docs" / name).read_text("utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


@EACH_PAGE
def test_the_generated_parts_are_up_to_date(path):
    text = path.read_text("utf-8")
    assert text == up_to_date(text), "run: python -m tests.manual"


def test_every_link_between_files_leads_somewhere():
    links = [
        path.parent / target
        for path in pages()
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    ]
    assert len(links) > 15
    assert [link for link in links if not link.exists()] == []


def test_every_command_shown_in_the_manual_is_accepted():
    text = "\n".join(path.read_text("utf-8") for path in pages())
    shown = re.findall(r"^evensong (?!= )(.*?)(?:\s+#\s.*| [>|].*)?$", text, re.MULTILINE)
    assert len(shown) > 20
    for line in shown:
        words = shlex.split(line)
        name = next((word for word in words if not word.startswith("-")), None)
        assert name is None or name in COMMANDS, line
        command = root.get_command(None, name) if name else root
        try:
            command.make_context(name, [word for word in words if word is not name])
        except click.UsageError as error:
            pytest.fail(f"{line}: {error}")


def test_the_example_pack_plays(home):
    (home / "packs").mkdir(parents=True)
    (home / "packs/mine.toml").write_text("\n".join(blocks("packs.md", "toml")), "utf-8")
    script = play("night", "others", "tamsin", until())
    assert script.warnings == []
    assert script.sheet["name"] == "Tamsin"
    assert script.finished


def test_the_example_messages_are_parts_of_real_ones(evensong):
    def within(part, whole):
        if isinstance(part, dict):
            return all(key in whole and within(part[key], whole[key]) for key in part)
        return part in ("…", ["…"], whole)

    typed = ["", "", "bilious", *[""] * 90]
    real = evensong.messages("play", "night", "--seed", 3, "--dice", "own", typed=typed)
    (example,) = blocks("protocol.md", "json")
    for line in example.splitlines():
        assert any(within(json.loads(line), message) for message in real), line
