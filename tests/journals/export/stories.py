"""Small stories, read back from real pages, for the tests of each format."""

from datetime import date
from html.parser import HTMLParser
from pathlib import Path

from evensong_journals.export import export
from evensong_journals.pages.page import Block, FrontMatter, Page
from evensong_journals.pages.parser import blocks_in
from evensong_journals.pages.writer import render_block
from evensong_prompts.book import say


def page(*blocks, session=1, character="Avis", game="night"):
    """Each block is a Block, or Markdown as a person would add it."""
    source = "".join(
        f"\n{each}\n" if isinstance(each, str) else render_block(each) for each in blocks
    )
    front = FrontMatter("a-story", session, game, character, date(2026, 3, 13 + session))
    return Page(Path("avis.md"), front, tuple(blocks_in(source)))


def exported(to, *blocks, **front):
    return export([page(*blocks, **front)], to, say)


def roll(now, title="Success, by 1"):
    return Block("mechanics", title, f"Sanguine 4. Desire 2. Against her 1, 2, 3.\nNow: {now}.")


class Html(HTMLParser):
    """A page as the standard library reads it: each element's tag, attributes and text."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._open = [], []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.elements.append({"tag": tag, "text": "", **dict(attributes)})
        if tag not in ("meta", "br", "hr", "img"):
            self._open.append(self.elements[-1])

    def handle_startendtag(self, tag, attributes):
        self.elements.append({"tag": tag, "text": "", **dict(attributes)})

    def handle_endtag(self, tag):
        assert self._open.pop()["tag"] == tag

    def handle_data(self, text):
        for element in self._open:
            element["text"] += text

    def texts(self, *tags, of_class=None):
        return [
            each["text"]
            for each in self.elements
            if each["tag"] in tags and of_class in (None, *each.get("class", "").split())
        ]
