"""The book in headless Chromium. EVENSONG_AXE names axe.min.js, from the npm package axe-core."""

import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest

from evensong_journals.export import export
from evensong_journals.pages.page import Block
from evensong_journals.pages.parser import read_page
from evensong_journals.pages.writer import CALLOUTS
from evensong_prompts.book import say
from tests.journals.export.stories import exported, roll
from tests.support import Evensong, need

pytestmark = pytest.mark.slow

PHONE, DESK = {"width": 320, "height": 640}, {"width": 1280, "height": 800}
UNFOLD = "document.querySelectorAll('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    need(chromium, "chromium")
    need(find_spec("playwright"), "the browser extra")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium,
            chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            args=["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )


@pytest.fixture
def open_book(browser, tmp_path):
    """Opens a file, as a reader would, and keeps what it asks for and complains of."""

    def opened(html, **options):
        (file := tmp_path / "book.html").write_text(html, encoding="utf-8")
        tab = browser.new_page(**options)
        tab.asked, tab.complaints = [], []
        tab.on("request", lambda each: each.url == file.as_uri() or tab.asked.append(each.url))
        tab.on("console", lambda message: tab.complaints.append(message.text))
        tab.goto(file.as_uri())
        tab.evaluate(UNFOLD)
        return tab

    yield opened
    for context in browser.contexts:
        context.close()


@pytest.fixture
def server():
    """Somewhere of our own for a page to call, if it can."""

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            listening.heard.append(self.path)
            self.send_error(404)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Listener) as listening:
        listening.heard = []
        listening.address = f"http://127.0.0.1:{listening.server_port}"
        threading.Thread(target=listening.serve_forever, args=(0.05,), daemon=True).start()
        yield listening
        listening.shutdown()


@pytest.fixture(scope="module", params=["night", "end", "edited"])
def book(request, browser, tmp_path_factory):
    if request.param == "edited":
        blocks = [Block(kind, "A title", f"שלום\n\n{'long' * 60}") for kind in CALLOUTS]
        scenes = [
            each for n in range(60) for each in (Block("scene", "On"), roll(f"Grief {n % 7}"))
        ]
        added = ["###### Deep", "- [a link](https://example.org)", f"```\n{'code' * 60}\n```"]
        return exported("html", *added, "| a | b |\n|--:|:-:|\n| 1 | 2 |", *blocks, *scenes)
    evensong = Evensong(tmp_path_factory.mktemp("home"))
    evensong("play", request.param, "--seed", "3", typed=[""] * 3000)
    return export([read_page(path) for path in evensong.pages()], "html", say)


@pytest.mark.parametrize(
    ("viewport", "scheme"), [(PHONE, "dark"), (DESK, "light")], ids=["phone", "desk"]
)
def test_the_book_passes_axe_fits_the_screen_and_asks_for_nothing(
    book, open_book, viewport, scheme
):
    axe = Path(os.environ.get("EVENSONG_AXE", ""))
    need(axe.is_file(), "axe-core, named by EVENSONG_AXE")
    tab = open_book(book, viewport=viewport, color_scheme=scheme)
    assert (tab.asked, tab.complaints) == ([], [])
    assert tab.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    assert tab.get_by_role("img", name="scene by scene").count() == 1
    paper = tab.evaluate("getComputedStyle(document.documentElement).backgroundColor")
    assert paper == {"light": "rgb(250, 246, 238)", "dark": "rgb(23, 24, 29)"}[scheme]
    tab.evaluate(axe.read_text(encoding="utf-8"))
    report = tab.evaluate("axe.run({resultTypes: ['violations']})")
    assert {"color-contrast", "heading-order"} <= {rule["id"] for rule in report["passes"]}
    assert [(rule["id"], rule["nodes"][0]["html"]) for rule in report["violations"]] == []


def test_print_is_black_on_white_with_the_sheet_unfolded_even_from_dark_mode(open_book):
    tab = open_book(
        exported("html", Block("sheet", "His sheet", "Heart d12"), roll("Grief 2")),
        color_scheme="dark",
    )
    tab.reload()
    shown = "[...document.querySelectorAll('details ul')].map(each => each.checkVisibility())"
    assert tab.evaluate(shown) == [False, False]
    tab.emulate_media(media="print")
    assert tab.evaluate(shown) == [True, False]
    colours = "(({color, backgroundColor}) => [color, backgroundColor])"
    root = "getComputedStyle(document.documentElement)"
    assert tab.evaluate(f"{colours}({root})") == ["rgb(0, 0, 0)", "rgb(255, 255, 255)"]


def markup(address):
    return (
        f'</title></p><script>window.ran = true</script><img src="{address}/image" '
        f'onerror="window.ran = true"><link rel="stylesheet" href="{address}/style">'
    )


def test_nothing_typed_runs_or_makes_a_request_even_with_the_policy_off(open_book, server):
    typed = markup(server.address)
    blocks = [
        Block(kind, typed, typed) for kind in (*CALLOUTS, "player", "narration", "part", "scene")
    ]
    added = [typed, f"![a]({server.address}/picture)", "[a](javascript:window.ran=true)"]
    tab = open_book(exported("html", *blocks, *added, character=typed), bypass_csp=True)
    for link in tab.get_by_role("link").all():
        link.click()
    assert (tab.evaluate("window.ran"), tab.asked, server.heard) == (None, [], [])
    assert tab.title() == tab.inner_text(".player") == typed


@pytest.mark.parametrize("policy", [True, False])
def test_the_policy_alone_would_stop_markup_that_got_through(open_book, server, policy):
    """With the policy off it does run and call, which shows that these tests could see it."""
    html = exported("html").replace("<main>", f"<main>{markup(server.address)}")
    tab = open_book(html, bypass_csp=not policy)
    expected = (None, []) if policy else (True, ["/image", "/style"])
    assert (tab.evaluate("window.ran"), sorted(server.heard)) == expected
