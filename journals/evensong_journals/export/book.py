"""A story as one HTML page, set like a small book. It holds no script and fetches nothing."""

import re
from base64 import b64encode
from dataclasses import dataclass, field, replace
from hashlib import sha256
from html import escape
from pathlib import Path

from evensong_journals.export import chart
from evensong_journals.export.additions import as_html
from evensong_journals.export.manuscript import SETTING, Manuscript, Say
from evensong_journals.pages.dates import in_words
from evensong_journals.pages.facts import tallies
from evensong_journals.pages.links import CAST_KEYS
from evensong_journals.pages.page import Block

RUN_ON = ("speech", "said", "regret")
"""Kinds whose title is not set again when it repeats the one before."""

SUNSET = (
    '<svg class="emblem" viewBox="0 0 72 56" aria-hidden="true">'
    '<path d="M20 38a16 16 0 0 1 32 0Z"/>'
    '<path d="M0 39h72v1H0ZM20 44h32v1H20ZM26 49h20v1H26ZM32 54h8v1h-8Z"/>'
    '<path d="M60 2q.6 5.4 5 6-4.4.6-5 6-.6-5.4-5-6 4.4-.6 5-6Z"/></svg>'
)


@dataclass
class Heading:
    anchor: str
    words: str
    """As HTML."""
    kind: str
    scenes: list["Heading"] = field(default_factory=list)


def render(manuscript: Manuscript, say: Say) -> str:
    body = Body(say)
    for block in manuscript.flow(say):
        body.add(block)
    body.add_chart()
    style = Path(__file__).with_name("book.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{digest}'; base-uri 'none'; form-action 'none'"
    colophon = say("export.book.colophon", game=manuscript.game_name(say))
    return f"""<!doctype html>
<html lang="{escape(say("export.book.language"))}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(manuscript.title)}</title>
<style>{style}</style>
</head>
<body>
{_title_page(manuscript, say)}
{_cast(manuscript, say)}{_contents(body.headings, say)}
<main>
{"".join(body.html)}</main>
<footer>{SUNSET}<p>{escape(colophon)}</p></footer>
</body>
</html>
"""


class Body:
    """The story being set, a block at a time, with what the contents and the chart will need."""

    def __init__(self, say: Say) -> None:
        self.say = say
        self.html: list[str] = []
        self.headings: list[Heading] = []
        self._level = 1
        self._last = Block("")
        self._scene = 0
        self._scene_title = ""
        self._moments: dict[int, chart.Moment] = {}

    def add(self, block: Block) -> None:
        last, self._last = self._last, block
        if block.kind in SETTING:
            block = replace(block, title=_curled(block.title), text=_curled(block.text))
        if block.kind in RUN_ON and (block.kind, self._last.title) == (last.kind, last.title):
            block = replace(block, title="")
        if block.kind == "part":
            html = self._part(f"part-{len(self.headings) + 1}", block.title)
        elif block.kind == "scene":
            html = self._open_scene(block.title)
        elif block.kind == "text":
            html = f'<div class="text" dir="auto">{as_html(block, self._level + 1, self.say)}</div>'
        else:
            html = _set(block, self.say)
        self.html.append(f"{html}\n")
        if now := tallies(block):
            opening = block.kind == "sheet" and not self._moments
            scene = 0 if opening else self._scene
            self._moments[scene] = chart.Moment(scene, self._scene_title, now)

    def add_chart(self) -> None:
        moments = list(self._moments.values())
        if names := chart.tallied(moments):
            key = "export.chart.one" if len(names) == 1 else "export.chart.many"
            heading = self._part("chart", self.say(key, tally=names[0]))
            figure = chart.figure(moments, names, self.say)
            self.html.append(f'<section class="chart">\n{heading}\n{figure}\n</section>\n')

    def _part(self, anchor: str, title: str) -> str:
        self.headings.append(Heading(anchor, escape(title), "part"))
        self._level = 2
        return f'<h2 id="{anchor}" dir="auto">{escape(title)}</h2>'

    def _open_scene(self, title: str) -> str:
        self._scene += 1
        self._scene_title = title
        if before := next(reversed(self._moments.values()), None):
            self._moments[self._scene] = chart.Moment(self._scene, title, before.tallies)
        words = f'<span class="number">{self._scene}</span> <bdi>{escape(title)}</bdi>'
        heading = Heading(f"scene-{self._scene}", words, "scene")
        in_part = bool(self.headings) and self.headings[-1].kind == "part"
        (self.headings[-1].scenes if in_part else self.headings).append(heading)
        self._level = level = 3 if in_part else 2
        return f'<h{level} id="{heading.anchor}" class="scene">{words}</h{level}>'


def _set(block: Block, say: Say) -> str:
    title, words = escape(block.title), _paragraphs(block.text)
    match block.kind:
        case "dateline":
            return f'<p class="dateline">{title}</p>'
        case "narration":
            return words
        case "card":
            verse = "\n".join(f"<span>{escape(line)}</span>" for line in block.text.split("\n"))
            source = f"<figcaption>{title}</figcaption>" if title else ""
            quotation = f'<blockquote><p dir="auto">{verse}</p></blockquote>'
            return f'<figure class="card">{quotation}{source}</figure>'
        case "mechanics" | "sheet" if title and words:
            facts = (escape(line) for line in block.text.split("\n") if line.strip())
            items = "\n".join(f'<li dir="auto">{fact}</li>' for fact in facts)
            folded = f"<summary>{title}</summary><ul>\n{items}\n</ul>"
            return f'<details class="{block.kind}">{folded}</details>'
        case "lesson":
            title = escape(
                say("export.book.lesson", title=block.title[:1].lower() + block.title[1:])
            )
        case "margin":
            title = escape(say("export.book.margin", date=in_words(block.title, say)))
    if block.kind in ("lesson", "change") and not words:
        words = f'<p class="unwritten">{escape(say("export.unwritten"))}</p>'
    role = "asked" if block.kind in ("oracle", "reflection") else "label"
    label = f'<p class="{role}" dir="auto">{title}</p>\n' if title else ""
    tag = "blockquote" if block.kind in ("player", "said", "speech") else "div"
    return f'<{tag} class="passage {escape(block.kind)}">{label}{words}</{tag}>'


def _curled(text: str) -> str:
    """With a printer's apostrophes, except between quotation marks, where the player is quoted."""
    return re.sub(r"(“[^”]*”?)|(?<=\w)'", lambda found: found[1] or "’", text)


def _paragraphs(text: str) -> str:
    paragraphs = (each.strip("\n") for each in text.split("\n\n") if each.strip())
    return "\n".join(f'<p class="typed" dir="auto">{escape(each)}</p>' for each in paragraphs)


def _title_page(manuscript: Manuscript, say: Say) -> str:
    title = f"<bdi>{escape(manuscript.title)}</bdi>"
    if manuscript.title.startswith(name := f"{manuscript.character}: "):
        game = escape(manuscript.title.removeprefix(name))
        title = f'<bdi>{escape(manuscript.character)}</bdi> <span class="game">{game}</span>'
    first, last = in_words(manuscript.begun, say), in_words(manuscript.last_played, say)
    dates = first if first == last else say("export.dates", first=first, last=last)
    return f'<header>{SUNSET}\n<h1>{title}</h1>\n<p class="dates">{escape(dates)}</p>\n</header>'


def _cast(manuscript: Manuscript, say: Say) -> str:
    if not manuscript.cast:
        return ""
    html = [f'<h2 id="cast">{escape(say("export.book.cast"))}</h2>']
    for kind in (*CAST_KEYS, ""):
        if not (members := [each for each in manuscript.cast if each.kind == kind]):
            continue
        if kind:
            label = say(f"export.book.kind.{kind}")
            html.append(f'<p class="label">{escape(label)}</p>')
        html += ["<ul>", *(f'<li dir="auto">{escape(each.name)}</li>' for each in members), "</ul>"]
    return '<section class="cast" aria-labelledby="cast">' + "\n".join(html) + "</section>\n"


def _contents(headings: list[Heading], say: Say) -> str:
    if sum(1 + len(each.scenes) for each in headings) < 2:
        return ""
    heading = f'<h2 id="contents">{escape(say("export.book.contents"))}</h2>'
    return f'<nav aria-labelledby="contents">{heading}\n{_listed(headings)}\n</nav>'


def _listed(headings: list[Heading]) -> str:
    items = "".join(
        f'<li><a class="{each.kind}" href="#{each.anchor}">{each.words}</a>'
        f"{_listed(each.scenes)}</li>\n"
        for each in headings
    )
    return f"<ol>\n{items}</ol>" if items else ""
