"""The netlist reader."""

import os

from ..circuit import Circuit
from ..files import MEBIBYTE, read_text
from .reader import Directive, Reader

__all__ = ["Directive", "load", "parse"]

LARGEST_FILE = 32 * MEBIBYTE


def parse(text: str, file: str = "<netlist>") -> Circuit:
    """The circuit of a netlist's text. A `FileError` lists all its mistakes."""
    return Reader(file).read(text)


def load(path: str | os.PathLike[str]) -> Circuit:
    """The circuit of a netlist file. A `FileError` lists all its mistakes."""
    return parse("".join(read_text(path, LARGEST_FILE, LARGEST_FILE + 1)), os.fspath(path))
