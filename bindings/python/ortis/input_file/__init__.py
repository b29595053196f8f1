"""Reads a CSV file of inputs, as programs, spreadsheets and oscilloscopes save it.

It is read a block at a time, so memory holds only its values: a byte for a gate, and eight for any other.
"""

import os
from typing import Any

from numpy.typing import NDArray

from ..signals import Columns
from .blocks import read_blocks
from .header import find_header
from .rows import read_rows

__all__ = ["read_inputs"]


def read_inputs(path: str | os.PathLike[str], columns: Columns) -> dict[str, NDArray[Any]]:
    """The file's columns, under the names of the inputs and "time", in SI units."""
    return read_rows(*find_header(os.fspath(path), read_blocks(os.fspath(path)), columns))
