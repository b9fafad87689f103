"""Fetching one file from the model hub. This is the only code in Evensong that uses the network."""

import os
from collections.abc import Iterator
from typing import Any

from evensong_companion import system
from evensong_engine.refusal import Refusal
from evensong_prompts.book import say

HUB = "https://huggingface.co"

_PATIENCE = 120
"""Seconds to wait for a server that has gone quiet."""
_PIECE = 1 << 17


def hub() -> str:
    return (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")


def pieces(repository: str, revision: str, path: str, start: int) -> Iterator[bytes]:
    """The file, from so many bytes in."""
    from http.client import HTTPException
    from ssl import SSLCertVerificationError

    # A mirror may hold only the latest commit. The digest shows whether that will do.
    url, latest = (f"{hub()}/{repository}/resolve/{each}/{path}" for each in (revision, "main"))
    try:
        with _opened(start, url, latest) as response:
            unwanted = 0 if response.status == 206 else start  # It may send the whole regardless.
            while piece := response.read1(_PIECE):
                yield piece[unwanted:]
                unwanted = max(unwanted - len(piece), 0)
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", error)
        if isinstance(cause, SSLCertVerificationError):
            fix = say(f"models.fix_certificate.{system.NAME}")
            facts = {"hub": hub(), "cause": cause.verify_message.rstrip("."), "fix": fix}
            raise Refusal("models.untrusted", **facts) from error
        cause = getattr(cause, "strerror", None) or cause
        raise Refusal("models.unreachable", url=url, cause=cause) from error


def _opened(start: int, url: str, otherwise: str = "") -> Any:
    from urllib.error import HTTPError
    from urllib.request import Request, urlopen

    request = Request(url, headers={"Range": f"bytes={start}-"} if start else {})
    try:
        return urlopen(request, timeout=_PATIENCE)
    except HTTPError as error:
        if error.code not in (403, 404) or not otherwise:
            raise
    return _opened(start, otherwise)
