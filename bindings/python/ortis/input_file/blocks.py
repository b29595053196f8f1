"""Cuts a file into blocks of lines, and lines into cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import FileError, Place
from ..files import MEBIBYTE, read_text
from ..netlist.statements import plain

LARGEST_FILE, LONGEST_LINE, BLOCK = 2048 * MEBIBYTE, 16 * MEBIBYTE, MEBIBYTE
# Empty cells or a comment; but #N/A is a cell.
NO_ROW = re.compile(r"""(?:[\s;,|]|""(?=[;,|\t])|(?<=[;,|\t])"")*|\s*(?:%|#(?![A-Z#])).*""")


def split_cells(place: Place, delimiter: str) -> list[str]:
    line = place.text.strip(" ")
    if '"' not in line and delimiter != " ":
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise FileError.at(place, str(error)) from None


@dataclass(frozen=True)
class Block:
    file: str
    first: int  # the number of its first line
    text: str

    def lines(self) -> Iterator[Place]:
        """Those that are not blank."""
        numbered = enumerate(self.text.split("\n"), self.first)
        return (Place(self.file, number, line) for number, line in numbered if line.strip())

    def rows(self) -> Iterator[Place]:
        return (place for place in self.lines() if not NO_ROW.fullmatch(place.text))

    def below(self, place: Place) -> Block:
        if (dropped := place.line + 1 - self.first) <= 0:
            return self
        return Block(self.file, place.line + 1, "".join(self.text.split("\n", dropped)[dropped:]))


def read_blocks(file: str) -> Iterator[Block]:
    """Each has whole lines, and none is blank."""
    first, rest = 1, ""
    for piece in read_text(file, LARGEST_FILE, BLOCK):
        text = rest + piece
        ended = text.rstrip("\r") or text  # a \n may follow in the next piece
        cut = 1 + max(ended.rfind("\n"), ended.rfind("\r"))
        whole, rest = plain(text[:cut]), text[cut:]
        if whole and not whole.isspace():
            yield Block(file, first, whole)
        first += whole.count("\n")
        if len(rest) > LONGEST_LINE:
            message = f"a line has at most {LONGEST_LINE // MEBIBYTE} MiB"
            raise FileError.at(Place(file, first), message, kind="limit")
    if rest.strip():
        yield Block(file, first, plain(rest))
