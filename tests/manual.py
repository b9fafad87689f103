"""The generated parts of the manual. `python -m tests.manual` writes them."""

import re
from pathlib import Path

import click

from evensong_companion.cli import COMMANDS, evensong
from evensong_companion.config import Settings
from evensong_companion.input.commands import COMMANDS as SLASH_COMMANDS
from evensong_prompts.book import Book
from evensong_prompts.checking import shapes
from evensong_prompts.games import GAMES, teller_of
from evensong_prompts.night.roles import CAST_BLANKS
from evensong_prompts.template import fill

ROOT = Path(__file__).parents[1]
BOOK = Book()
PART = re.compile(r"(<!-- generated: (\w+) ?(\w*) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(head, rows):
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def rules(game):
    return "\n\n".join(
        " ".join(
            [f"**{rule['id']} {rule['title']}.**"]
            + ([rule["text"]] if "text" in rule else [])
            + ([f"*Ruling:* {rule['ruling']}"] if "ruling" in rule else [])
        )
        for rule in BOOK.where(f"{game}.rules")
    )


def commands(_):
    def options(command, context, leave_out=()):
        records = (
            param.get_help_record(context)
            for param in command.params
            if isinstance(param, click.Option)
        )
        return [
            (f"`{name}`", text) for name, text in filter(None, records) if name not in leave_out
        ]

    root = click.Context(evensong, info_name="evensong")
    shared = options(evensong, root)
    parts = [evensong.help, table(("Option", "Does"), shared)]
    for name in COMMANDS:
        command = evensong.get_command(root, name)
        context = click.Context(command, root, name)
        usage = " ".join(command.collect_usage_pieces(context)).removeprefix("[OPTIONS]")
        parts += [
            f"### evensong {name}{usage}",
            re.sub("\b\n(.*)", r"```text\n\1\n```", command.help, flags=re.DOTALL),
        ]
        if own := options(command, context, [name.strip("`") for name, _ in shared]):
            parts.append(table(("Option", "Does"), own))
    return "\n\n".join(parts)


def slash(_):
    rows = [
        (
            f"`/{name}`",
            "a story" if row.needs_story else "anywhere",
            BOOK.say(f"commands.help.{name}"),
        )
        for name, row in SLASH_COMMANDS.items()
    ]
    for game in GAMES:
        teller = teller_of(game)
        for name in dict.fromkeys((*teller.views, *teller.moves)):
            text = BOOK.template(f"{game}.help.{name}")
            rows.append((f"`/{name}`", game, fill(text, {"name": "the character"}, "they")))
    return table(("Command", "Where", "Does"), rows)


def settings(_):
    def shown(value):
        return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)

    rows = [
        (f"`{name}`", shown(usual), BOOK.say(f"config.about.{name}"))
        for name, usual in Settings()._asdict().items()
    ]
    return table(("Setting", "Usually", "Meaning"), rows)


def collections(_):
    def described(name, field):
        notes = ["optional"] if field.optional else []
        notes += {list: ["a list"], dict: ["numbers"]}.get(field.kind, [])
        notes += [f"an id in {field.refers}"] if field.refers else []
        notes += [BOOK.listed(field.one_of, "or")] if field.one_of else []
        named = (
            f"`{{{blank}}}`" if blank not in CAST_BLANKS else "roles"
            for blank in field.blanks or ()
        )
        notes += [" ".join(dict.fromkeys(named))] if field.blanks else []
        literal = field.blanks is None and field.kind is not dict
        shown = f"*{name}*" if literal and not field.one_of and not field.refers else name
        return f"{shown} ({'; '.join(notes)})" if notes else shown

    rows = [
        (
            f"`{name}`" + (f", ids from {shape.ids_from}" if shape.ids_from else ""),
            ", ".join(described(*each) for each in shape.fields.items()),
        )
        for name, shape in shapes().items()
    ]
    return table(("Collection", "Fields besides `id`"), rows)


def pages():
    return [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def up_to_date(text):
    parts = {part.__name__: part for part in (rules, commands, slash, settings, collections)}
    return PART.sub(lambda m: f"{m[1]}\n{parts[m[2]](m[3])}\n\n{m[4]}", text)


if __name__ == "__main__":
    for path in pages():
        if (text := up_to_date(path.read_text("utf-8"))) != path.read_text("utf-8"):
            path.write_text(text, "utf-8")
