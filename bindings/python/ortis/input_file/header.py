"""Finds the row that names the inputs, and the units of the columns."""

import functools
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Error, FileError, Place
from ..netlist.numbers import scale_of
from ..signals import Columns
from .blocks import Block, split_cells

LONGEST_PREAMBLE, MOST_FAULTS, LONGEST_HEADING = 100, 20, 400
DELIMITERS = ";,\t| "  # a lone column takes the first, so that its commas are decimal
TIME = ("time", "t", "x_axis", "seconds", "second")
HEADING = re.compile(r"[#%\s]*(.*?)\s*(?:\((\D*)\)|\[(\D*)\]|/\s*(\D+))?", re.S)
LETTER = re.compile(r"[^\W\deE]|(?<![\d.])[eE]")  # but not that of an exponent
UNIT = re.compile(
    r"|bit|bool(ean)?|(nano|micro|milli|kilo|[num\u03bck])?(s|sec(ond)?s?|v(olts?)?|a(mp(ere)?s?)?|w)", re.I
)


@dataclass(frozen=True)
class Heading:
    text: str
    written_unit: str
    name: str | None  # of the input, or "time"; None if there is no such input
    unit: str | None  # of the input; None for a gate, or if there is no such input


@dataclass(frozen=True)
class Header:
    place: Place
    delimiter: str
    headings: list[Heading]
    scales: list[float]  # to SI units


class Names:
    """Tells which input a cell names."""

    def __init__(self, columns: Columns) -> None:
        self.most_cells = len(columns) + LONGEST_PREAMBLE
        self.known = {port.name.casefold(): port.name for port in columns.ports}
        self.known |= dict.fromkeys(TIME, "time") | {port.name: port.name for port in columns.ports}
        self.units = {port.name: port.unit for port in columns.ports if not port.is_bit} | {"time": "s"}
        self.heading = functools.cache(self._heading)

    def _heading(self, cell: str) -> Heading:
        match = HEADING.fullmatch(" ".join(cell.strip(" \t'")[:LONGEST_HEADING].split()))
        assert match
        word = re.sub(r"[\s.-]+", "_", match[1])
        name = self.known.get(word) or self.known.get(word.casefold())
        return Heading(match[1], "".join(match.groups("")[1:]).strip(), name, self.units.get(name or ""))

    def merit(self, choice: tuple[Place, str]) -> tuple[int, int, int]:
        """As a header: how many inputs a line names, when it is cut at a delimiter."""
        names = [self.heading(cell).name for cell in split_cells(*choice)[: self.most_cells]]
        known = [name for name in names if name]
        return len(set(known) - {"time"}), len(known), 0 if known or choice[1] == " " else len(names) > 1


def _faults(headings: list[Heading], columns: Columns) -> Iterator[str]:
    seen = set()
    for heading in headings:
        if heading.name is None and heading.text:
            try:
                size = len(columns.indices(heading.text))
                yield f"{heading.text} is an array: name its columns [0] to [{size - 1}]"
            except Error as error:
                yield str(error)
        elif heading.name and heading.name in seen:
            yield f"two columns are for {heading.name}"
        seen.add(heading.name)


def _scales(headings: list[Heading], place: Place, units_below: list[str]) -> list[float]:
    below = itertools.chain(units_below, itertools.repeat(""))
    try:
        return [scale_of(h.written_unit or word, h.unit) for h, word in zip(headings, below, strict=False)]
    except Error as error:
        raise FileError.at(place, str(error)) from None


def find_header(file: str, blocks: Iterator[Block], columns: Columns) -> tuple[Header, Iterator[Block]]:
    """The header, and the blocks below it and its row of units."""
    names, read, preamble = Names(columns), list[Block](), list[Place]()
    while len(preamble) <= LONGEST_PREAMBLE and (block := next(blocks, None)):
        read.append(block)
        preamble += itertools.islice(block.lines(), LONGEST_PREAMBLE + 1 - len(preamble))
    if not (worded := [place for place in preamble if LETTER.search(place.text)]):
        raise FileError.at(Place(file), "there is no row that names the inputs")
    place, delimiter = max(itertools.product(worded, DELIMITERS), key=names.merit)
    headings = list(map(names.heading, split_cells(place, delimiter)))
    if faults := list(itertools.islice(_faults(headings, columns), MOST_FAULTS)):
        raise FileError.at(place, *faults)

    body = (block.below(place) for block in itertools.chain(read, blocks))
    for block in body:
        if row := next(block.rows(), None):
            words = [cell.strip(" ()[]-") for cell in split_cells(row, delimiter)]
            has_units = any(words) and all(map(UNIT.fullmatch, words))
            scales = _scales(headings, row, words) if has_units else _scales(headings, place, [])
            rest = itertools.chain([block.below(row) if has_units else block], body)
            return Header(place, delimiter, headings, scales), rest
    return Header(place, delimiter, headings, []), body
