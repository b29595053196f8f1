"""Reads one component line, as the type's descriptor says."""

import re
from dataclasses import dataclass, field

from .._c import lib
from ..catalog import ComponentType, find_type
from ..errors import Error, Place, counted
from .constants import Constants
from .statements import Statement

FORM = "Type label (parameters) {nodes}"
HEAD = re.compile(r"(\w+) ([^\s(){}]+) ?")
NAMED = re.compile(r"(\w+(?:\[\d+\])?) ?= ?(.*)")
SIGNAL = re.compile(r"(?=\w+?_\w)\w+(?:\[\d+\])?")
SECOND_COMPONENT = re.compile(r"[;, ]*(\w+) \w+ ?\(.*\) ?\{")
SPICE = re.compile(r"\.[a-z]+\b|[RLCVIDQMXEFGHKS]\w* \w+ \w+( [^{]*)?$", re.I)


@dataclass
class Line:
    place: Place
    kind: ComponentType
    label: str
    arguments: str
    nodes: list[str]
    time_step: float | None = None
    values: list[float] = field(default_factory=list)
    named: dict[str, float] = field(default_factory=dict)
    connections: dict[str, str] = field(default_factory=dict)  # an input of its own, and what drives it


def _not_a_component(text: str) -> Error:
    first = re.split(r"\W", text)[0]
    try:
        kind = find_type(first)
    except Error as unknown:
        if "{" in text and "(" in text:
            return unknown if first else Error(f"a component is written {FORM}")
        if SPICE.match(text) and (text[0] == "." or re.search(r"\d", text)):
            return Error(f"this looks like SPICE, which ortis does not read: a component is written {FORM}")
        return Error(f"this is no component, which is written {FORM}; start a title or a comment with %")
    return Error(f"a component has one label and brackets: write {usage(kind)}")


def usage(kind: ComponentType, label: str = "label", timed: bool = True) -> str:
    """How a line of this type is written."""
    names = ["dt"] * (kind.timed and timed) + [p.name for p in kind.parameters if p.default is None]
    more = ["..."] * kind.variadic
    nodes = f" {{{', '.join([*kind.terminals, *more])}}}" if kind.terminals else ""
    return f"{kind.name} {label} ({', '.join(names + more)}){nodes}"


def _check_trailer(kind: ComponentType, trailer: str) -> None:
    """What follows the nodes is a remark, as in ORTiS, unless it is likely meant to count."""
    if SECOND_COMPONENT.match(trailer):
        raise Error("a line has one component: put the second on its own line, or % before it")
    named = NAMED.match(trailer.lstrip(" ,"))
    if named and (kind.parameter(named[1]) or named[1].casefold() == "ic"):
        raise Error(f"{named[1]} follows the nodes: put it inside the parentheses, or % before it")


def split(statement: Statement) -> Line:
    """The parts of the line, still as text."""
    text = statement.text
    head = HEAD.match(text)
    if not head or text[head.end() : head.end() + 1] not in ("(", "{"):
        raise _not_a_component(text)
    kind, label = find_type(head[1]), head[2]
    if len(label) > lib.ORTIS_MAX_NAME:
        raise Error(f"a label has at most {lib.ORTIS_MAX_NAME} characters")
    arguments, opened, rest = text[head.end() :].partition("{")
    nodes, closed, trailer = rest.partition("}")
    arguments = arguments.rstrip(" ;") or "()"
    if opened and not closed:
        raise Error(f"{label}: the list of nodes lacks its closing }}")
    if arguments.count("(") != arguments.count(")"):
        raise Error(f"{label}: the parentheses do not match")
    if not arguments.endswith(")") or (kind.terminals and not opened):
        raise Error(f"{label}: write {usage(kind, label)}")
    _check_trailer(kind, trailer)
    nodes = nodes.strip().replace(" ", ",") if re.fullmatch(r"[\w ]+", nodes) else nodes
    return Line(statement.place, kind, label, arguments[1:-1], _items(nodes))


def _items(text: str) -> list[str]:
    items = [item.strip() for item in text.replace(";", ",").split(",")]
    return items if items[-1] else items[:-1]


def _check_count(line: Line, given: int, timed: bool) -> None:
    kind = line.kind
    required = [p for p in kind.parameters if p.default is None]
    fewest = timed + sum(p.name not in line.named for p in required)
    # Where a time step may lead, one value too many is more likely a slip than an initial condition.
    by_name = (k for k, p in enumerate(kind.parameters) if p not in required and p.name.startswith("initial"))
    most = timed + next(by_name, len(kind.parameters)) if kind.timed else len(kind.parameters)
    comma = given > fewest and re.search(r"(?<![\w.])\d+,\d[\w.+-]*", line.arguments)
    if comma and (", " in line.arguments or given > most) and not kind.variadic:
        raise Error(f"{comma[0]} reads as two values: write a decimal point, and no commas inside a number")
    if given < fewest or (given > most and not kind.variadic):
        hint = (
            "; with #step, no line gives the time step" if kind.timed and not timed and given > most else ""
        )
        raise Error(f"{counted(given, 'value')} given: write {usage(kind, line.label, timed)}{hint}")


def read_arguments(line: Line, constants: Constants, has_step_directive: bool) -> None:
    kind, texts = line.kind, list[str]()
    for item in _items(line.arguments):
        if not (match := NAMED.fullmatch(item)):
            if line.named or line.connections:
                raise Error(f"{item or 'an empty value'} follows a named value, and so needs a name too")
            texts.append(item)
            continue
        name, text = match.groups()
        row = kind.parameter(name)
        if (row and row.name in line.named) or name in line.connections:
            raise Error(f"{name} is given twice")
        if not row and SIGNAL.fullmatch(text) and text not in constants:
            line.connections[name] = text
        else:
            row = kind.require(name)
            line.named[row.name] = constants.evaluate(text).to(row.unit)
    quantities = [constants.evaluate(text) for text in texts]
    timed = kind.timed and not has_step_directive
    _check_count(line, len(quantities), timed)
    units = ["s"] * timed + [p.unit for p in kind.parameters] + [""] * len(quantities)
    line.values = [quantity.to(unit) for quantity, unit in zip(quantities, units, strict=False)]
    line.time_step = line.values.pop(0) if timed else None
