"""Cuts a netlist's text into statements: no comments, no line wraps, no typographic characters."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import FileError, Place

MOST_LINES = 1_000_000
SUPERSCRIPT = re.compile("[\u207a\u207b]?[\u2070\u00b9\u00b2\u00b3\u2074-\u2079]+")
# A soft hyphen is a minus sign that a PDF has mangled, unless it is inside a word.
INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff\x1a]|(?<=[a-z])\u00ad(?=[a-z])")
TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00ad\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u00b7\u00d7\u2217\u22c5", "*")
    | {"\u00f7": "/", "\u2215": "/", "\u02c6": "^", "\u2192": "->", "\u2028": "\n", "\u2029": "\n"}
)
COMMENT = re.compile(r"(?:%|//|^[^\S\n]*#(?![a-zA-Z]))[^\n]*|/\*(?s:.*?)(?:(\*/)|\Z)", re.M)
# These start a comment too, but not in the middle of a value.
FOREIGN_COMMENTS = ("*", ";", "!", "--")
SPACED_DIRECTIVE = re.compile(
    r"^([^\S\n]*#)[^\S\n]+(?=(?:name|const[^\S\n]+\w+)[^\S\n]+\S+[^\S\n]*(?:%|$))", re.M | re.I
)
WRAP_MARKS = ("\\", "...")
LABEL = re.compile(r"\w+ ?\(")
NEW_STATEMENT = re.compile(r"#|[A-Za-z]\w* \w+ ?[({]")


@dataclass
class Statement:
    place: Place
    text: str


def plain(text: str) -> str:
    """The same text as a keyboard would give it."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.isascii():
        return text.replace("\x1a", "")
    text = SUPERSCRIPT.sub(lambda power: f"^({power[0]})", INVISIBLE.sub("", text))
    return unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)


def _blank(comment: re.Match[str]) -> str:
    unclosed = comment[0].startswith("/*") and not comment[1]
    return ("\0" if unclosed else " ") + "\n" * comment[0].count("\n")


def _continues(previous: str, depth: int, line: str) -> bool:
    if "}" in previous or NEW_STATEMENT.match(line):
        return False
    if line.startswith(FOREIGN_COMMENTS) and (not depth or previous[-1] in ",({"):
        return previous.endswith(WRAP_MARKS)
    if previous.isidentifier() and LABEL.match(line):  # a long type has a line to itself
        return True
    return depth > 0 or line[0] in "({+" or previous.endswith(WRAP_MARKS)


def statements(text: str, file: str) -> Iterator[Statement]:
    """A comment that is never closed shows as a zero byte."""
    text = plain(text)
    if text.count("\n", 0, -1) >= MOST_LINES:
        raise FileError.at(Place(file), f"a netlist has at most {MOST_LINES} lines", kind="limit")
    originals = text.split("\n")
    pieces, first, last, depth = list[str](), 0, 0, 0

    def finished() -> Statement:
        shown = " ".join(line.strip() for line in originals[first : last + 1])
        return Statement(Place(file, first + 1, shown), " ".join(filter(None, pieces)))

    for index, raw in enumerate(COMMENT.sub(_blank, SPACED_DIRECTIVE.sub(r"\1", text)).split("\n")):
        if not (line := " ".join(raw.split())):
            continue
        if pieces and _continues(pieces[-1], depth, line):
            pieces[-1] = pieces[-1].removesuffix("\\").removesuffix("...").rstrip()
            # Between two items, + is SPICE's mark of a continued line.
            if pieces[-1].endswith((",", "(", "{")) or not (depth or pieces[0].startswith("#")):
                line = line.removeprefix("+").lstrip() or "..."
        elif line.startswith(FOREIGN_COMMENTS):
            continue
        else:
            if pieces:
                yield finished()
            pieces, first, depth = [], index, 0
        pieces.append(line)
        last, depth = index, depth + sum(map(line.count, "({")) - sum(map(line.count, ")}"))
    if pieces:
        yield finished()
