"""Exceptions, and the wording that their messages share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MOST_COMPARED = 1000


class Error(Exception):
    """Something that ortis refuses or fails to do.

    `kind` is the library's status, such as "argument", "circuit" or "unstable", and `culprit` is the label
    of the component at fault, if there is one.
    """

    def __init__(self, message: str, kind: str = "argument", culprit: str = "") -> None:
        super().__init__(message)
        self.kind, self.culprit = kind, culprit


@dataclass(frozen=True)
class Place:
    """A line of a file, or the whole file if `line` is 0."""

    file: str
    line: int = 0
    text: str = ""

    def describe(self, message: str) -> str:
        head = f"{self.file}:{self.line}" if self.line else self.file
        return f"{head}: {printable(message, 1000)}" + (f"\n    {printable(self.text)}" if self.text else "")


@dataclass(frozen=True)
class Mistake:
    place: Place
    message: str


class FileError(Error):
    """The mistakes in a netlist or an input file, in the order of their lines."""

    def __init__(self, mistakes: Sequence[Mistake], kind: str = "argument", culprit: str = "") -> None:
        self.mistakes = sorted(mistakes, key=lambda mistake: mistake.place.line)
        super().__init__("\n".join(m.place.describe(m.message) for m in self.mistakes), kind, culprit)

    @classmethod
    def at(cls, place: Place, *messages: str, kind: str = "argument") -> "FileError":
        return cls([Mistake(place, message) for message in messages], kind)

    def __reduce__(self) -> tuple[object, ...]:
        return FileError, (self.mistakes, self.kind, self.culprit)


def printable(text: str, limit: int = 200) -> str:
    """A user's text, cut short and with nothing that a terminal would act on."""
    shown = "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text[:limit])
    return shown + "..." * (len(text) > limit)


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """The end of a message: a question that names the nearest known word, if one is near."""
    import difflib

    word, folded = word[:200].casefold(), {name.casefold(): name for name in known}
    candidates = list(folded)
    if len(candidates) > MOST_COMPARED:  # comparing is slow, and a slip leaves one half of a word intact
        start, end = word[: len(word) // 2], word[len(word) // 2 :]
        candidates = [name for name in folded if name.startswith(start) or name.endswith(end)]
    near = difflib.get_close_matches(word, candidates[:MOST_COMPARED], 1)
    return f": did you mean {folded[near[0]]}?" if near else otherwise


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listing(names: Iterable[str], limit: int = 12) -> str:
    every = list(names)
    rest = f" and {len(every) - limit} more" if len(every) > limit else ""
    return ", ".join(every[:limit]) + rest if every else "none"
