"""The real command, with what Wine cannot show. A file in its home stands for each.

`close` closes the window: as on Windows, a new thread is told, and then the process is ended.
`hushed` appears whenever the voice is hushed.
"""

import ctypes
import os
import threading
import time
from pathlib import Path

from evensong_companion import cli
from evensong_companion.speech import Voice

HOME = Path(os.environ["EVENSONG_HOME"])
CLOSE_EVENT = 2


def close_when_asked():
    while not (HOME / "close").exists():
        time.sleep(0.05)
    ctypes.windll.kernelbase.CtrlRoutine(CLOSE_EVENT)
    os._exit(1)


if __name__ == "__main__":
    HOME.mkdir(exist_ok=True)
    hush = Voice.hush
    Voice.hush = lambda voice: ((HOME / "hushed").touch(), hush(voice))[1]
    threading.Thread(target=close_when_asked, daemon=True).start()
    cli.main()
