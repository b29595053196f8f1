"""Reads users' text files, and writes files whole or not at all."""

import codecs
import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from .errors import Error

MEBIBYTE = 1 << 20
# The first that can read a file counts: rows of numbers are too unlike prose to guess from.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "latin_1"]
NOT_ASCII = bytes(range(128, 256))

_draft_folders: set[str] = set()


def _decoder(sample: bytes) -> codecs.IncrementalDecoder:
    import charset_normalizer

    readings = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    encoding = min((reading.encoding for reading in readings), key=ENCODINGS.index, default="latin_1")
    return codecs.getincrementaldecoder(encoding)("replace")


def read_text(path: str | os.PathLike[str], largest: int, block: int) -> Iterator[str]:
    """The text of each `block` bytes in turn. The first of them tell the encoding."""
    too_large = Error(f"{path} is larger than {largest // MEBIBYTE} MiB", "limit")
    try:
        with Path(path).open("rb") as stream:
            if os.fstat(stream.fileno()).st_size > largest:
                raise too_large
            data, total = stream.read(block), 0
            decoder = _decoder(data if len(data) < block else data.rstrip(NOT_ASCII))  # no half character
            while data:
                if (total := total + len(data)) > largest:  # a pipe has no size to look up
                    raise too_large
                if "\0" in (text := decoder.decode(data, final=len(data) < block)):
                    raise Error(f"{path} is not plain text: save it as text or CSV, in UTF-8")
                yield text
                data = stream.read(block)
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}", "file") from None


def discard_drafts() -> None:
    """For a process that must end in the middle of `replacing`."""
    for folder in list(_draft_folders):
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".ortis-", dir=folder) as scratch:
        _draft_folders.add(scratch)
        try:
            yield Path(scratch, "draft")
        finally:
            _draft_folders.discard(scratch)


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str], follow: bool = True) -> Iterator[BinaryIO]:
    """A stream whose content takes the file's place once the block has ended well.

    A link is followed only with `follow`, which is for paths that the user gave in full.
    """
    target = Path(path)
    try:
        if follow and target.exists() and not target.is_file():  # a pipe or a device must stay what it is
            with target.open("wb") as stream:
                yield stream
            return
        target = target.resolve() if follow else target
        if target.exists() and not os.access(target, os.W_OK):
            raise Error(f"cannot write {path}: it is write-protected", "file")
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft_in(target.parent) as draft:
            with draft.open("wb") as stream:
                yield stream
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}", "file") from None
