"""Reads the number in one cell, as people and spreadsheets write it."""

import re

from ..errors import Error
from ..netlist.numbers import LONGEST, number

TRUTH = dict.fromkeys(("true", "on", "yes", "y", "high", "wahr", "vrai", "verdadero", "vero", "waar"), 1.0)
TRUTH |= dict.fromkeys(("false", "off", "no", "n", "low", "falsch", "faux", "falso", "onwaar"), 0.0)
# Where a mark cannot be one that groups thousands.
DECIMAL = r"""{0}(?:
    (?!\d\d\d(?![\deE]))\d                        # 1.5 and 1.500e3
  | (?<=\d\d\d\d{0}) | (?<!\d{0})\d | (?<=\b0{0})  # 1000.500, .500 and 0.500
  | (?<=[.,]\d\d\d{0})(?<!{0}\d\d\d{0})           # 1,000.500
)"""
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '\u2019](?=\d\d\d(?!\d))")
GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d\d\d((?:\1\d\d\d)+|(?:\1\d\d\d)*[.,]\d+)?(\D*)")


def decimal_marks(numbers: str) -> set[str]:
    """Those that some number shows to be decimal, as 1,500 does not."""
    return {m for m in ".," if m in numbers and re.search(DECIMAL.format(re.escape(m)), numbers, re.X)}


def read_cell(cell: str, unit: str | None, decimal_mark: str | None) -> float:
    text = cell.strip(" \t'")
    if not text:
        raise Error("the cell is empty")
    if len(text) > LONGEST:
        raise Error(f"a value has at most {LONGEST} characters")
    if text.casefold() in TRUTH:
        return TRUTH[text.casefold()]
    digits = SPACED_THOUSANDS.sub("", text.lstrip("+-").lstrip().removesuffix("%"))
    if not digits or len(text) - len(text.lstrip("+-")) > 1:
        raise Error(f"{text} is not a number")
    if match := GROUPED.fullmatch(digits):
        mark, further_marks = match[1], match[2]
        if not further_marks and not decimal_mark:
            plain_forms = f"{digits.replace(mark, '')} or {digits.replace(',', '.')}0"
            raise Error(f"{text} may have a decimal mark or group thousands: write {plain_forms}")
        digits = digits.replace(mark, "") if further_marks or mark != decimal_mark else digits
    value = number(digits.replace(",", ".").strip()).to(unit or "")
    return (-value if text[0] == "-" else value) / (100 if text[-1] == "%" else 1)
