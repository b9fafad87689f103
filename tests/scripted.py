"""The real play loop, saves and pages in this process, with a script for the keyboard."""

from evensong_companion.cli import opening
from evensong_companion.cli.app import App
from evensong_companion.cli.main_menu import main_menu
from evensong_companion.config import Config
from evensong_companion.fronts import Front
from evensong_companion.home import find_home
from evensong_companion.stories import saved_stories


class Script(Front):
    """A step is a line to type, or a function of this object that returns any number of them."""

    whole_questions = True

    def __init__(self, steps):
        self.lines, self.questions, self.sheets, self.warnings = [], [], [], []
        self.finished = None
        self._typing = self._typed(steps)

    def _typed(self, steps):
        for step in steps:
            yield from [step] if isinstance(step, str) else self._typed(step(self) or ())

    def tell(self, lines):
        self.lines += lines

    def pose(self, question, backdrop):
        self.questions.append(question)
        self.sheets.append(backdrop.sheet)

    def read(self, question, backdrop):
        if (typed := next(self._typing, None)) is None:
            raise EOFError
        return typed

    def read_passage(self, backdrop):
        return "\n".join(iter(lambda: next(self._typing), "."))

    def finish(self, story, finished, sheet):
        self.story, self.finished, self.sheet = story, finished, sheet

    @property
    def question(self):
        return self.questions[-1]

    @property
    def errors(self):
        return [line.text for line in self.lines if line.style == "error"]

    def said(self, id):
        return [line for line in self.lines if line.id == id]

    def texts(self, id):
        return [line.text for line in self.said(id)]


def until(*ids):
    """Take the defaults up to one of these questions. With none, to the end."""

    def step(script):
        while script.question.id not in ids:
            yield ""

    return step


WRITTEN = [until("night.prologue"), "The hearth is cold"]
"""The steps to a first passage in The Night."""


def legal_answer(question, random):
    ids = [option.id for option in question.options]
    match question.kind:
        case "choice":
            return str(random.randint(1, len(ids)))
        case "picks":
            picked = random.sample(range(len(ids)), random.randint(question.min, question.max))
            return " ".join(str(number + 1) for number in picked)
        case "number":
            return str(random.randint(question.min, question.max))
        case "dice":
            return " ".join(str(random.randint(1, die.sides)) for die in question.dice)
    return random.choice(["", f"Words {random.random()}"])


def play(game, *steps, seed=1, **options):
    script = Script(steps)
    opening.start(app_with(script), game, {"seed": seed, **options})
    return script


def play_at_a_terminal(game, *steps, seed=1, **options):
    script = Script(steps)
    script.interactive = True
    opening.start(app_with(script), game, {"seed": seed, **options})
    return script


def resume(*steps, pace=""):
    script = Script(steps)
    opening.resume(app_with(script), saved_stories(find_home())[0].id, pace=pace)
    return script


def resume_at_a_terminal(*steps):
    """Only a person is asked the questions that a program would not expect."""
    script = Script(steps)
    script.interactive = True
    opening.resume(app_with(script), saved_stories(find_home())[0].id)
    return script


def at_the_menu(*steps):
    script = Script(steps)
    main_menu(app_with(script))
    return script


def page_paths():
    folder = Config(find_home(), print).home.journals
    return sorted(folder.rglob("*.md"), key=lambda path: (len(path.name), path.name))


def page():
    """The text of every page."""
    return "\n".join(path.read_text(encoding="utf-8") for path in page_paths())


def holding(words, folder):
    """The files in which the words are to be found."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in files if words.encode() in path.read_bytes()]


def save_path():
    (path,) = find_home().saves.glob("*.jsonl")
    return path


def app_with(script, **flags):
    app = App(flags, warn=script.warnings.append)
    app.console.front = script
    return app
