"""The natural voices that can be downloaded, and what the setting `voice` names."""

from pathlib import Path

from evensong_companion.home import Home
from evensong_companion.models.downloads import Model, ModelFile
from evensong_companion.models.extras import require_extra
from evensong_engine.refusal import Refusal
from evensong_prompts.book import Book

_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"


def _voice(name: str, model: tuple[int, str], config: tuple[int, str]) -> Model:
    path = f"en/{name.replace('-', '/')}/{name}.onnx"
    files = ModelFile(path, *model), ModelFile(f"{path}.json", *config)
    return Model(name, "rhasspy/piper-voices", _REVISION, files)


_VOICES = (
    _voice(
        "en_US-ljspeech-medium",
        (63531379, "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22"),
        (4972, "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860"),
    ),
    _voice(
        "en_US-john-medium",
        (63531379, "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988"),
        (4965, "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a"),
    ),
    _voice(
        "en_GB-cori-high",
        (114219352, "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903"),
        (4963, "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec"),
    ),
)
PIPER_VOICES = {model.name: model for model in _VOICES}
SUGGESTED = _VOICES[0]
SAMPLE = Path(__file__).with_name("sample.ogg")
"""The suggested voice, saying the line `door.piper.words`."""


def short_name(model: Model) -> str:
    return model.name.split("-")[1]


def downloadable(name: str) -> Model | None:
    """The voice that this is the short or the full name of."""
    for model in _VOICES:
        if name.casefold() in (short_name(model), model.name.casefold()):
            return model
    return None


def is_downloaded(home: Home, model: Model) -> bool:
    folder = home.models / model.name
    return all((folder / file.name).is_file() for file in model.files)


def is_path(name: str) -> bool:
    """eSpeak's own ids hold a slash too, so that alone does not make a path."""
    return name.startswith(("~", ".")) or name.endswith(".onnx") or Path(name).is_absolute()


def voice_label(book: Book, voice: str) -> str:
    """A setting's value as it is said."""
    name = Path(voice).stem if is_path(voice) else voice
    return book.say("voice.named" if voice else "voice.default", voice=name)


def piper_model(home: Home, name: str) -> Path | None:
    """The model that a name stands for, ready to use. None if it names a system voice."""
    if model := downloadable(name):
        require_extra("piper")
        if not is_downloaded(home, model):
            raise Refusal("voice.not_downloaded", voice=name)
        return home.models / model.name / f"{model.name}.onnx"
    if not is_path(name):
        return None

    require_extra("piper")
    try:
        path = Path(name).expanduser().absolute()
        found = sorted(path.glob("*.onnx")) if path.is_dir() else [path] * path.is_file()
    except (OSError, RuntimeError, ValueError):
        found = []
    if not found:
        raise Refusal("voice.no_model", path=name)
    if len(found) > 1:
        raise Refusal("voice.many_models", path=name, models=", ".join(each.name for each in found))
    if not Path(f"{found[0]}.json").is_file():
        raise Refusal("voice.no_model_config", path=found[0])
    return found[0]
