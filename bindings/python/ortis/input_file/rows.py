"""Reads and checks the values below the header."""

import contextlib
import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import Error, FileError
from ..signals import Array
from .blocks import Block, split_cells
from .cells import decimal_marks, read_cell
from .header import Header


def _numbers(block: Block, delimiter: str) -> str:
    """The text of the cells alone."""
    if any(mark in block.text for mark in '"#%'):
        return "\n".join(" ".join(split_cells(row, delimiter)) for row in block.rows())
    return block.text.replace(delimiter, " ")


def _with_decimal_mark(blocks: Iterator[Block], delimiter: str) -> Iterator[tuple[Block, str | None]]:
    """Blocks wait while their marks are in doubt, since a later number may settle that."""
    shown, seen, waiting = set[str](), set[str](), list[Block]()
    for block in blocks:
        numbers = _numbers(block, delimiter)
        shown |= decimal_marks(numbers)
        seen |= {mark for mark in ".," if mark in numbers}
        waiting.append(block)
        points_only = not seen or (delimiter == "," and "," not in seen)
        if shown or points_only:
            mark = "." if points_only else min(shown) if len(shown) == 1 else None
            yield from ((block, mark) for block in waiting)
            waiting.clear()
    yield from ((block, None) for block in waiting)


def _read_plain(block: Block, header: Header, decimal_mark: str | None) -> Array | None:
    """The quick way, for numbers as programs write them."""
    text = block.text
    if header.delimiter != ",":
        if any(mark in text for mark in ".," if mark != decimal_mark):
            return None
        text = text.replace(",", ".")
    elif decimal_mark != ".":
        return None
    with contextlib.suppress(ValueError):
        delimiter = header.delimiter.strip(" ") or None
        values = np.loadtxt(text.split("\n"), delimiter=delimiter, comments=None, ndmin=2)
        return values if values.shape[1] == len(header.headings) else None
    return None


def _read_typed(block: Block, header: Header, decimal_mark: str | None) -> Array:
    width, values, read = len(header.headings), list[float](), functools.cache(read_cell)
    for row in block.rows():
        cells = split_cells(row, header.delimiter)
        if any(cell.strip() for cell in cells[width:]):
            hint = "; with decimal commas, use semicolons between cells" if header.delimiter == "," else ""
            raise FileError.at(row, f"the row has {len(cells)} cells, but the header has {width}{hint}")
        for heading, cell in zip(header.headings, cells + [""] * width, strict=False):
            try:
                filled = heading.name or cell.strip()
                values.append(read(cell, heading.unit, decimal_mark) if filled else np.nan)
            except Error as error:
                raise FileError.at(row, f"{heading.name or 'a column with no name'}: {error}") from None
    return np.array(values).reshape(-1, width)


class Table:
    """The values so far. They grow in place, so that they are never in memory twice."""

    def __init__(self, header: Header) -> None:
        self.names = [heading.name or "" for heading in header.headings]
        self.scales = np.array(header.scales)
        self.analog = [k for k, heading in enumerate(header.headings) if heading.unit is not None]
        self.gates = [k for k, heading in enumerate(header.headings) if heading.name and heading.unit is None]
        # Left by a trailing delimiter, or the row numbers of pandas or R.
        self.nameless = [k for k, name in enumerate(self.names) if not name]
        self.time = [k for k, name in enumerate(self.names) if name == "time"]
        self.analog_bytes, self.gate_bytes, self.rows = bytearray(), bytearray(), 0
        self.first_row = self.last_row = np.empty(0)

    def add(self, block: Block, values: Array) -> None:
        def require(good: NDArray[np.bool_], columns: list[int], message: str) -> None:
            if not good.all():
                row, column = np.argwhere(~good)[0]
                place = next(itertools.islice(block.rows(), row, None))
                raise FileError.at(place, message.format(self.names[columns[column]]))

        if not self.rows:
            self.first_row = self.last_row = values[0].copy()
        with np.errstate(all="ignore"):
            nameless, start = values[:, self.nameless], self.first_row[self.nameless]
            counts = np.isin(start, (0, 1)) & (nameless - start == self.rows + np.c_[: len(values)])
            require(np.isnan(nameless) | counts, self.nameless, "a column with values has no name")
            analog, gates = values.take(self.analog, 1) * self.scales[self.analog], values.take(self.gates, 1)
            require(np.isfinite(analog), self.analog, "{} is not a finite number")
            require((gates == 0) | (gates == 1), self.gates, "{} is a gate, so it is 0 or 1")
            rises = np.diff(values[:, self.time], axis=0, prepend=self.last_row[None, self.time]) >= 0
            require(rises, self.time, "the time is less than in the row before")
        self.analog_bytes += analog.tobytes()
        self.gate_bytes += (gates == 1).tobytes()
        self.rows, self.last_row = self.rows + len(values), values[-1].copy()

    def columns(self) -> dict[str, NDArray[Any]]:
        found: dict[str, NDArray[Any]] = {}
        for indices, data, kind in (self.analog, self.analog_bytes, "f8"), (self.gates, self.gate_bytes, "?"):
            table = np.frombuffer(data, kind).reshape(self.rows, len(indices))
            found |= {self.names[k]: column for k, column in zip(indices, table.T, strict=True)}
        return found


def read_rows(header: Header, blocks: Iterator[Block]) -> dict[str, NDArray[Any]]:
    table = Table(header)
    for block, decimal_mark in _with_decimal_mark(blocks, header.delimiter):
        if next(block.rows(), None):
            values = _read_plain(block, header, decimal_mark)
            table.add(block, _read_typed(block, header, decimal_mark) if values is None else values)
    if not table.rows:
        raise FileError.at(header.place, "there are no rows below the header")
    return table.columns()
