"""What a player installs: the wheel, built from the sdist, far from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.sound import SoundServer, until
from tests.support import need, seeded

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    done = subprocess.run([sys.executable, "-m", "uv", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_wheel_holds_everything_and_plays_speaks_and_searches_by_itself(tmp_path):
    if not (os.environ.get("CI") or os.environ.get("EVENSONG_TEST_WHEEL")):
        pytest.skip("downloads packages: set EVENSONG_TEST_WHEEL to allow it")
    need(os.name == "posix", "a Unix layout of programs")
    uv("build", "--sdist", "--out-dir", tmp_path, ROOT)
    uv("build", "--wheel", "--out-dir", tmp_path, *tmp_path.glob("*.tar.gz"))
    [wheel] = tmp_path.glob("*.whl")
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--compile-bytecode", "--python", tmp_path / "venv", wheel)

    with zipfile.ZipFile(wheel) as archive:
        packed = set(archive.namelist())
    sources = {
        path.relative_to(package.parent).as_posix()
        for package in ROOT.glob("[a-z]*/evensong_*")
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in packed if ".dist-info/" not in name} == sources
    assert any(name.endswith("/LICENSE") for name in packed)

    command = tmp_path / "venv/bin/evensong"
    apart = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def evensong(*arguments, typed=""):
        done = subprocess.run(
            [command, *arguments], input=typed, capture_output=True, text=True, **outside
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    outside = {"cwd": tmp_path, "env": apart}
    for game, word in (("night", "lamplighter"), ("end", "thistledown")):
        typed = "\n" * 12 + f"/note {word}\n" + "\n" * 3000
        played = evensong(*seeded(["--json", "play", game]), typed=typed)
        end = json.loads(played.splitlines()[-1])
        assert end["finished"]
        hits = json.loads(evensong("--json", "search", word))
        assert end["story"] in [hit["story"] for hit in hits]

    for game in ("night", "end"):
        with (
            SoundServer() as sound,
            subprocess.Popen(
                [command, "play", game, "--voice"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd=tmp_path,
                env=apart | sound.environment,
            ) as playing,
        ):
            try:
                assert until(lambda sound=sound: sound.loud_seconds() > 1, "a second of speech")
            finally:
                playing.kill()

    adding = (
        "from evensong_companion.models.extras import add_extra, has_extra\n"
        "assert not has_extra('piper'); add_extra('piper'); import piper"
    )
    path = os.pathsep.join([str(Path(sys.executable).parent), apart["PATH"]])
    outside["env"] = apart | {"PATH": path}
    subprocess.run([tmp_path / "venv/bin/python", "-c", adding], check=True, **outside)
