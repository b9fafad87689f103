"""What can be tested only from inside Windows Python."""

import os
import struct

import pytest

from evensong_companion.models.downloads import Model, install
from evensong_journals.store.scratch import try_writing
from tests.support import WINDOWS

pytestmark = pytest.mark.skipif(not WINDOWS, reason="run by .ci/wine")

ALT, LEFT, SHIFT, ALT_HELD = 0x12, 0x25, 0x10, 0x2


def key(character="\0", code=0, *, down=True, repeats=1, shifts=0):
    return struct.pack("<HxxiHHHHI", 1, down, repeats, code, 0, ord(character), shifts)


def test_the_records_of_a_real_console_become_keys():
    """Wine's console sends no repeats, and no characters by their number."""
    from evensong_companion.system.windows_keys import typed_in

    focus = struct.pack("<Hxxi12x", 0x10, 1)
    letter = key(code=SHIFT) + key("A") + key("A", down=False)
    by_number = key(code=LEFT, shifts=ALT_HELD) + key("é", ALT, down=False)
    records = focus + letter + key("à", repeats=2) + key(code=LEFT) + by_number
    assert typed_in(records) == "Aàà\x1b[Dé"


@pytest.mark.parametrize(
    "write",
    [try_writing, lambda folder: install(Model("none", "", "", ()), folder / "none")],
    ids=["doctor", "download"],
)
def test_a_folder_that_refuses_is_not_tried_again_and_again(tmp_path, monkeypatch, write):
    """As under an access list, os.access still says yes. Wine run by root is never refused."""
    tries = []

    def refuse(path, *_, **__):
        tries.append(path)
        assert len(tries) < 5
        raise PermissionError(13, "Access is denied", path)

    with monkeypatch.context() as refusing, pytest.raises(PermissionError):
        refusing.setattr(os, "open", refuse)
        refusing.setattr(os, "mkdir", refuse)
        write(tmp_path)
