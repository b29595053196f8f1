"""Builds a circuit from a netlist's statements, and gathers all mistakes on the way."""

import contextlib
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PurePath

from ..circuit import Circuit
from ..errors import Error, FileError, Mistake, Place, suggest
from ..features import features
from .components import Line, read_arguments, split
from .constants import Constants
from .nodes import Nodes
from .statements import Statement, statements

MOST_MISTAKES = 50
DIRECTIVE = re.compile(r"#(\w+)(?: ?[=:])? ?(.*)")
REMARK = re.compile(r"(?: ?;| #).*")


@dataclass(frozen=True)
class Directive:
    """A line `#word text`, as a feature gets it."""

    circuit: Circuit
    text: str
    place: Place
    labels: list[str]  # of the components below it, up to the next directive with the same word
    constants: Constants

    def number(self, text: str, unit: str = "") -> float:
        return self.constants.evaluate(text).to(unit)


def _connect(directive: Directive) -> None:
    output, *inputs = re.split(r" ?-> ?| ?, ?| ", directive.text)
    if not inputs or not all(re.fullmatch(r"\w+(\[\d+\])?", name) for name in (output, *inputs)):
        raise Error("write #connect OUTPUT -> INPUT, with commas between several inputs")
    for name in inputs:
        directive.circuit.connect(output, name)
    for name in (output, *inputs):
        directive.circuit.places.setdefault(name, directive.place)


def _fractional(directive: Directive) -> None:
    for gate in re.split(r" ?, ?| ", directive.text):
        directive.circuit.make_fractional(gate).places.setdefault(gate, directive.place)


def _tunable(directive: Directive) -> None:
    if len(words := re.split(r" ?, ?| ", directive.text)) != 4:
        raise Error("write #tunable LABEL PARAMETER LOW HIGH, with no spaces inside a value")
    directive.circuit.make_tunable(words[0], words[1], *map(directive.number, words[2:]))


class Reader:
    def __init__(self, file: str) -> None:
        self.file = file
        self.mistakes: dict[Mistake, None] = {}
        self.constants = Constants()
        self.hooks: dict[str, Callable[[Directive], None]] = {
            "connect": _connect,
            "fractional": _fractional,
            "tunable": _tunable,
        }
        for feature in features():
            self.hooks |= feature.directives
        self.settings: dict[str, Statement] = {}
        self.directives: list[tuple[str, Statement, list[str]]] = []
        self.open_lists: dict[str, list[str]] = {}
        self.lines: list[Line] = []

    @contextlib.contextmanager
    def at(self, place: Place, prefix: str = "") -> Iterator[None]:
        """Notes a mistake and goes on, so that all are listed at once."""
        try:
            yield
        except FileError as error:
            self.mistakes |= dict.fromkeys(error.mistakes)
        except Error as error:
            self.mistakes[Mistake(place, prefix + str(error).removeprefix(prefix))] = None
        if len(self.mistakes) >= MOST_MISTAKES:
            last = Place(self.file, max(mistake.place.line for mistake in self.mistakes))
            raise FileError([*self.mistakes, Mistake(last, f"stopped after {MOST_MISTAKES} mistakes")])

    def take(self, statement: Statement) -> None:
        if "\0" in statement.text:
            raise Error("a comment that starts with /* is never closed, or the line holds a zero byte")
        if not (match := DIRECTIVE.fullmatch(statement.text.rstrip("; "))):
            self.lines.append(split(statement))
            for labels in self.open_lists.values():
                labels.append(self.lines[-1].label)
            return
        word = match[1].casefold()
        rest = Statement(statement.place, match[2] if word in self.hooks else REMARK.sub("", match[2]))
        if word == "const":
            self.constants.define(rest.text, rest.place)
        elif word in self.settings:
            raise Error(f"#{word} is already given on line {self.settings[word].place.line}")
        elif word in ("name", "step"):
            self.settings[word] = rest
        elif word in self.hooks:
            self.open_lists[word] = []
            self.directives.append((word, rest, self.open_lists[word]))
        else:
            known = [f"#{name}" for name in ("name", "const", "step", *self.hooks)]
            hint = suggest(f"#{word}", known, f"; there are {', '.join(known)}, and a comment starts with %")
            raise Error(f"unknown directive #{match[1]}{hint}")

    def new_circuit(self) -> Circuit:
        if given := self.settings.get("name"):
            with self.at(given.place):
                return Circuit(given.text.strip("\"'"))
        stem = re.sub(r"[\W_]+", "_", PurePath(self.file).stem, flags=re.A).strip("_")[:100]
        return Circuit(stem if stem[:1].isalpha() else f"circuit_{stem}".rstrip("_"))

    def time_step(self, lines: list[Line]) -> float | None:
        if given := self.settings.get("step"):
            with self.at(given.place):
                return _positive(self.constants.evaluate(given.text).to("s"))
        timed = [(line, line.time_step) for line in lines if line.time_step is not None]
        if not timed:
            return None
        usual = Counter(step for _, step in timed if step > 0).most_common(1) or [(timed[0][1], 0)]
        model, common = next((line, step) for line, step in timed if step == usual[0][0])
        for line, step in timed:
            with self.at(line.place, f"{line.label}: "):
                if not math.isclose(_positive(step), common, rel_tol=1e-9):
                    other = f"{model.label} on line {model.place.line} has {common:.10g} s"
                    raise Error(f"the time step is {step:.10g} s, but {other}; a circuit has one")
        return common

    def add(self, circuit: Circuit, line: Line, nodes: Nodes) -> None:
        if earlier := circuit.places.get(line.label):
            raise Error(f"line {earlier.line} already uses this label")
        circuit.places[line.label] = line.place
        names = [nodes.name(text, line.place) for text in line.nodes]
        circuit.add(line.kind, line.label, names, *line.values, **line.named)

    def read(self, text: str) -> Circuit:
        for statement in statements(text, self.file):
            with self.at(statement.place):
                self.take(statement)
        if not self.lines and not self.mistakes:
            raise FileError.at(Place(self.file), "the netlist has no components")
        sound = []
        for line in self.lines:
            with self.at(line.place, f"{line.label}: "):
                read_arguments(line, self.constants, "step" in self.settings)
                sound.append(line)
        circuit = self.new_circuit()
        nodes = Nodes({text for line in self.lines for text in line.nodes}, self.constants)
        circuit.file, circuit.time_step = self.file, self.time_step(sound)
        for line in sound:
            with self.at(line.place, f"{line.label}: "):
                self.add(circuit, line, nodes)
        for line in sound:
            for name, output in line.connections.items():
                _connect(Directive(circuit, f"{output} {line.label}_{name}", line.place, [], self.constants))
        # A directive may name a component that was refused, and would only repeat that mistake.
        for word, rest, labels in [] if self.mistakes else self.directives:
            with self.at(rest.place):
                self.hooks[word](Directive(circuit, rest.text, rest.place, labels, self.constants))
        if self.mistakes:
            raise FileError(list(self.mistakes))
        return circuit


def _positive(time_step: float) -> float:
    if time_step <= 0:
        raise Error(f"the time step is {time_step:g} s, must be positive")
    return time_step
