"""The generated cffi layer, and the conversions that every caller of it needs."""

import threading
from collections.abc import Iterable, Sized
from typing import Any, TypeAlias

from ._ortis import ffi, lib
from .errors import Error

__all__ = ["Handle", "check", "decode", "encode", "ffi", "keep_for_check", "lib", "shared_length", "strings"]

Handle: TypeAlias = Any

_kept = threading.local()


def encode(text: object) -> bytes:
    if "\0" in str(text):
        raise Error(f"{text!r} holds a zero byte")
    return str(text).encode(errors="surrogateescape")


def decode(pointer: Handle) -> str:
    return str(ffi.string(pointer), errors="replace") if pointer else ""


def strings(items: Iterable[object]) -> list[Handle]:
    """Passes as an array of C strings, which live as long as the list."""
    return [ffi.new("char[]", encode(item)) for item in items]


def shared_length(**arrays: Sized) -> int:
    lengths = {len(array) for array in arrays.values()}
    if len(lengths) > 1:
        raise Error(f"{' and '.join(arrays)} must have the same length")
    return lengths.pop()


def keep_for_check(kind: type, error: BaseException, traceback: object) -> None:
    """As a callback's `onerror`. An exception cannot pass through C, so the next `check` raises it."""
    _kept.error = error


def check(status: int, message: Handle, culprit: Handle = None) -> None:
    """Raises the library's error, if there is one."""
    if error := vars(_kept).pop("error", None):
        raise error
    if status:
        kind = ffi.string(ffi.cast("ortis_status", status)).removeprefix("ORTIS_ERROR_").lower()
        raise Error(decode(message), kind, decode(culprit))
