"""The component types, as the library's descriptors state them."""

import functools
import itertools
from dataclasses import dataclass, field

from ._c import Handle, decode, ffi, lib
from .errors import Error, listing, suggest


@dataclass(frozen=True)
class Parameter:
    name: str
    unit: str
    about: str
    default: float | None  # None if it is required


@dataclass(frozen=True)
class ComponentType:
    name: str
    about: str
    terminals: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    timed: bool
    variadic: bool
    handle: Handle = field(repr=False)

    @classmethod
    def read(cls, handle: Handle) -> "ComponentType":
        """From an `ortis_component_type *`, which must outlive the result."""
        names = (handle.terminals[k] if handle.terminals else ffi.NULL for k in itertools.count())
        rows = (handle.parameters[k] for k in range(handle.parameter_count))
        return cls(
            decode(handle.name),
            decode(handle.about),
            tuple(map(decode, itertools.takewhile(bool, names))),
            tuple(
                Parameter(decode(r.name), decode(r.unit), decode(r.about), r.fallback if r.optional else None)
                for r in rows
            ),
            handle.timed,
            handle.variadic,
            handle,
        )

    def parameter(self, name: str) -> Parameter | None:
        """The one with this name, in any letter case. "initial" will do if only one starts with it."""
        folded = name.casefold()
        found = (
            [p for p in self.parameters if p.name == name]
            or [p for p in self.parameters if p.name.casefold() == folded]
            or [p for p in self.parameters if folded == "initial" and p.name.startswith("initial_")]
        )
        return found[0] if len(found) == 1 else None

    def require(self, name: str) -> Parameter:
        if row := self.parameter(name):
            return row
        names = [p.name for p in self.parameters]
        raise Error(
            f"{self.name} has no parameter {name}{suggest(name, names, f'; it has {listing(names)}')}"
        )

    def bind(self, values: list[float], named: dict[str, float]) -> list[float]:
        """Every parameter in order, from those given by position and by name."""
        given = {p.name: value for p, value in zip(self.parameters, values, strict=False)}
        for name, value in named.items():
            if (row := self.require(name)).name in given:
                raise Error(f"{row.name} is given twice")
            given[row.name] = value
        if missing := [p.name for p in self.parameters if p.name not in given and p.default is None]:
            raise Error(f"{self.name} lacks its {' and '.join(missing)}")
        return [given.get(p.name, p.default or 0.0) for p in self.parameters] + values[len(self.parameters) :]


def _key(name: str) -> str:
    return name.casefold().replace("_", "")


@functools.cache
def _types() -> dict[str, ComponentType]:
    handles = itertools.takewhile(bool, map(lib.ortis_component_type_at, itertools.count()))
    return {_key(kind.name): kind for kind in map(ComponentType.read, handles)}


def component_types() -> list[ComponentType]:
    """The built-in types, and those that have been registered."""
    return list(_types().values())


def register_type(kind: ComponentType) -> None:
    """Lets netlists and `Circuit.add` name a type. It replaces a registered one of the same name."""
    known = _types().get(_key(kind.name))
    if known and lib.ortis_component_type_find(known.handle.name):
        raise Error(f"{known.name} is a built-in type")
    _types()[_key(kind.name)] = kind


def find_type(name: str) -> ComponentType:
    """The type with this name, whatever its letter case and underscores."""
    if kind := _types().get(_key(name)):
        return kind
    hint = suggest(name, (kind.name for kind in component_types()), "; `ortis components` lists the types")
    raise Error(f"unknown type {name}{hint}")
