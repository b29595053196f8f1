"""Component types that users write as Python classes."""

from __future__ import annotations

import dataclasses
import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from ._c import Handle, encode, ffi, keep_for_check, lib, strings
from .catalog import ComponentType, register_type
from .errors import Error, FileError, Place
from .features import Feature, Option, Options
from .model import Model

DOMAINS = {"any": lib.ORTIS_ANY, "positive": lib.ORTIS_POSITIVE, "non-negative": lib.ORTIS_NON_NEGATIVE}


@dataclasses.dataclass(frozen=True)
class _Row:
    unit: str
    about: str
    default: float | None
    domain: Literal["any", "positive", "non-negative"] | tuple[float, float] | range

    def fields(self, name: str) -> dict[str, Any]:
        fields: dict[str, Any] = dict(
            zip(("name", "unit", "about"), strings((name, self.unit, self.about)), strict=True)
        )
        fields |= {"optional": self.default is not None, "fallback": self.default or 0}
        if isinstance(self.domain, range):
            return fields | {"domain": lib.ORTIS_WHOLE, "low": self.domain[0], "high": self.domain[-1]}
        if isinstance(self.domain, tuple):
            return fields | {"domain": lib.ORTIS_BOUNDED, "low": self.domain[0], "high": self.domain[1]}
        if self.domain not in DOMAINS:
            raise Error(
                f"the domain of {name} must be a range, a pair of limits or one of: {', '.join(DOMAINS)}"
            )
        return fields | {"domain": DOMAINS[self.domain]}


def parameter(
    unit: str = "",
    about: str = "",
    *,
    default: float | None = None,
    domain: Literal["any", "positive", "non-negative"] | tuple[float, float] | range = "any",
) -> Any:
    """Declares a parameter of a `CustomComponent`. Limits are inclusive, and a range gives an int."""
    return _Row(unit, about, default, domain)


@dataclasses.dataclass(frozen=True)
class _OwningType(ComponentType):
    owned: list[object] = dataclasses.field(default_factory=list, repr=False, compare=False)


class CustomComponent:
    """A subclass is a component type, which netlists and `Circuit.add` can name once it is defined.

    It lists its `terminals`, declares each parameter with `parameter`, and has a method
    `build(self, m, *terminals)`, in which the parameters are attributes. `build` may run several times, and
    must do the same each time.
    """

    terminals: ClassVar[Sequence[str]] = ()
    component_type: ClassVar[ComponentType]
    build: Callable[..., None]

    def __init_subclass__(cls) -> None:
        if hasattr(cls, "build"):
            cls.component_type = _describe(cls)
            register_type(cls.component_type)


def _rows(cls: type[CustomComponent]) -> dict[str, _Row]:
    members = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
    rows = [(name, value) for name, value in members.items() if isinstance(value, _Row)]
    return dict(sorted(rows, key=lambda row: row[1].default is not None))


def _explain(error: BaseException, file: str | None) -> tuple[Place, str]:
    """The last line of the user's file that the exception passed through, and what it says."""
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    place = Place(str(file), frames[-1].lineno or 0, frames[-1].line or "") if frames else Place(str(file))
    return place, str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"


def _describe(cls: type[CustomComponent]) -> ComponentType:
    if isinstance(cls.terminals, str):
        raise Error(f"the terminals of {cls.__name__} must be a list, not the string {cls.terminals!r}")
    rows, count = _rows(cls), len(cls.terminals)

    def build(handle: Handle, terminals: Handle, values: Handle) -> None:
        model = Model(handle)
        try:
            component = cls()
            for k, (name, row) in enumerate(rows.items()):
                setattr(component, name, int(values[k]) if isinstance(row.domain, range) else values[k])
            component.build(model, *((terminals[k].id,) for k in range(count)))
        except BaseException as error:
            place, message = _explain(error, inspect.unwrap(cls.build).__code__.co_filename)
            where = f" ({place.file}:{place.line})" if place.line else ""
            lib.ortis_model_refuse(
                handle, b"%s", ffi.new("char[]", encode(message.replace("\0", "") + where))
            )
            if not isinstance(error, Exception):
                raise
        finally:
            model.close()

    table = [row.fields(name) for name, row in rows.items()]
    names = strings(cls.terminals)
    name, about = strings((cls.__name__, " ".join((cls.__doc__ or "").split())))
    fields = {
        "size": ffi.sizeof("ortis_component_type"),
        "name": name,
        "about": about,
        "terminals": ffi.new("const char *[]", [*names, ffi.NULL]),
        "parameters": ffi.new("ortis_parameter[]", table),
        "parameter_count": len(table),
        "parameter_size": ffi.sizeof("ortis_parameter"),
        "build": ffi.callback(
            "void(ortis_model *, const ortis_node *, const double *)", build, onerror=keep_for_check
        ),
    }
    read = ComponentType.read(ffi.new("ortis_component_type *", fields))
    return _OwningType(**vars(read), owned=[fields, table, names])


def load_components(path: str | Path) -> None:
    """Runs a Python file, so that the component types which it defines can be named."""
    import runpy

    try:
        runpy.run_path(str(path))
    except Exception as error:
        raise FileError.at(*_explain(error, str(path))) from error


class CustomComponents(Feature):
    options = (
        Option(
            "components",
            "run a Python file that defines component types; may be repeated",
            {"action": "append", "metavar": "FILE.py"},
            commands=("emit", "simulate", "check", "components"),
        ),
    )

    def prepare(self, options: Options) -> None:
        for path in options["components"] or ():
            load_components(path)


FEATURE = CustomComponents()
