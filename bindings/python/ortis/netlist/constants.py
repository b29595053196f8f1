"""A netlist's constants, which may be defined in any order."""

import math
import re

from ..errors import Error, FileError, Place, suggest
from .numbers import Quantity, evaluate

DEEPEST = 100


class Constants:
    def __init__(self) -> None:
        self._definitions: dict[str, tuple[str, Place]] = {}
        self._spellings: dict[str, list[str]] = {}
        self._results: dict[str, Quantity | FileError] = {}
        self._pending: list[str] = []

    def __contains__(self, name: str) -> bool:
        return name in self._definitions

    def is_used(self, name: str) -> bool:
        return name in self._results

    def define(self, text: str, place: Place) -> None:
        if not (match := re.fullmatch(r"([^\W\d]\w*)(?: ?[=:] ?| )(.+)", text)):
            raise Error("write #const NAME VALUE, with a name of letters, digits and underscores")
        name, value = match.groups()
        if name in self._definitions:
            raise Error(f"the constant {name} is already defined on line {self._definitions[name][1].line}")
        self._definitions[name] = value, place
        self._spellings.setdefault(name.casefold(), []).append(name)

    def evaluate(self, text: str) -> Quantity:
        """A fault in a constant is a `FileError` that points at its definition."""
        return evaluate(text, self._value)

    def _value(self, word: str) -> Quantity:
        names = [word] if word in self._definitions else self._spellings.get(word.casefold(), [])
        if len(names) > 1:
            raise Error(f"{word} may be the constant {' or '.join(names)}")
        if not names and word.casefold() in ("pi", "\u03c0"):
            return Quantity(math.pi)
        if not names:
            hint = suggest(word, self._definitions, f"; define it with #const {word} VALUE")
            raise Error(f"{word} is neither a number nor a constant{hint}")
        if names[0] not in self._results:
            self._results[names[0]] = self._resolve(names[0])
        if isinstance(result := self._results[names[0]], FileError):
            raise result.with_traceback(None)
        return result

    def _resolve(self, name: str) -> Quantity | FileError:
        text, place = self._definitions[name]
        if name in self._pending:
            circle = [*self._pending[self._pending.index(name) :], name]
            raise Error(f"the constants are defined in a circle: {' -> '.join(circle)}")
        if len(self._pending) == DEEPEST:
            raise Error(f"constants are defined through more than {DEEPEST} others")
        self._pending.append(name)
        try:
            return self.evaluate(text)
        except FileError as error:
            return error
        except Error as error:
            return FileError.at(place, f"{name}: {error}")
        finally:
            self._pending.pop()
