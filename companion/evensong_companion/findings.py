"""What `evensong doctor` finds."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    part: str
    """An id such as "microphone", named by the line `doctor.part.<part>`."""
    state: Literal["ok", "absent", "failed"]
    """An optional part that the player has not asked for is absent, and that is no failure."""
    text: str
    fix: str = ""
