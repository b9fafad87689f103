"""The Whisper models that can be downloaded, and where the one in use is kept."""

from pathlib import Path

from evensong_companion.home import Home
from evensong_companion.models.downloads import Model, ModelFile, install
from evensong_companion.models.extras import require_extra
from evensong_engine.refusal import Refusal
from evensong_journals.store import make_folder

PUBLISHED = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
CONVERTED = ("model.bin", "config.json", "tokenizer.json")

_REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
_TOKENIZER = 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"
_SIZES_AND_DIGESTS = {
    "tiny": (
        (151_061_672, "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395"),
        (1_983, "ffdccec4f3211f4c63310f2b7098f309fe70f3952cedc5e4d11e43f5b2379b98"),
        (3_747, "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512"),
        _TOKENIZER,
    ),
    "base": (
        (290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
        (1_983, "a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1"),
        (3_807, "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4"),
        _TOKENIZER,
    ),
    "small": (
        (966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
        (1_967, "e6a2b489da1b5aed65a8eb8d1e7466fa867ad5643a8bc138ba708bd56b2875c4"),
        (3_868, "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53"),
        _TOKENIZER,
    ),
}
MODELS = {
    name: Model(
        f"whisper-{name}",
        f"openai/whisper-{name}",
        _REVISIONS[name],
        tuple(ModelFile(path, *each) for path, each in zip(PUBLISHED, files, strict=True)),
    )
    for name, files in _SIZES_AND_DIGESTS.items()
}


def folder_of(home: Home, setting: str) -> Path:
    """The setting `listen_model` is one of MODELS, or else a folder."""
    model = MODELS.get(setting.lower())
    return home.models / model.name if model else Path(setting).expanduser()


def holds(folder: Path, files: tuple[str, ...]) -> bool:
    return all((folder / name).is_file() for name in files)


def ready_model(home: Home, setting: str) -> Path:
    """The model's folder, or a Refusal that names what to install."""
    require_extra("listen")
    folder = folder_of(home, setting)
    if holds(folder, CONVERTED):
        return folder
    if setting.lower() in MODELS:
        raise Refusal("listening.no_model")
    raise Refusal("listening.no_folder", path=folder)


def prepare(folder: Path, published: Path | None = None) -> None:
    """Leave `folder` holding a converted model, made from `published` or from its own files."""
    from evensong_companion.dictation.conversion import convert

    converted = make_folder(folder / "converted")
    convert(published or folder, converted)
    for name in PUBLISHED:
        (folder / name).unlink(missing_ok=True)
    for path in list(converted.iterdir()):
        path.chmod(0o600)
        path.rename(folder / path.name)
    converted.rmdir()


def converted_copy(home: Home, published: Path) -> Path:
    """Convert a model that the player already has, into our own folder."""
    from safetensors import SafetensorError

    folder = home.models / "whisper-own"
    try:
        # With nothing to fetch, this only sees that the folder appears whole or not at all.
        nothing = Model(folder.name, "", "", ())
        install(nothing, folder, prepare=lambda new: prepare(new, published))
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise Refusal("dictation.unusable", path=published) from error
    return folder
