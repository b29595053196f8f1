"""The builder."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._builder import Builder
from ._c import Handle, check, decode, encode, ffi, lib, strings
from .catalog import ComponentType, find_type
from .errors import Error, FileError, Mistake, Place, suggest
from .features import features, with_defaults
from .signals import Columns
from .solver import Solver

if TYPE_CHECKING:
    from .custom import CustomComponent


@dataclass(frozen=True)
class Component:
    label: str
    type: str
    nodes: tuple[str, ...]
    parameters: dict[str, float]  # the further ones of a type with any number are named by their index


class Circuit(Builder):
    """Components between named nodes; node 0 is ground, and values are in SI units.

    Each method returns the circuit, so calls chain. There is an `add_*` method for each function
    `ortis_circuit_add_*` of the C API. A call that raises leaves the circuit as it was.
    """

    def __init__(self, name: str = "circuit", time_step: float | None = None) -> None:
        self.name, self.time_step = name, time_step
        self.file = ""  # the netlist that it came from
        self.places: dict[str, Place] = {}  # the line of each label and of each end of a connection
        self._calls: list[Callable[[Handle], object]] = []
        self._handle: Handle = None
        self.apply(lambda handle: None)

    @property
    def handle(self) -> Handle:
        """The `ortis_circuit *`, for reading. Changes go through `apply`."""
        # The library keeps its first error for good, so after one the circuit is built anew.
        if self._handle is None:
            self._handle = ffi.gc(lib.ortis_circuit_create(encode(self.name)), lib.ortis_circuit_destroy)
            for call in self._calls:
                call(self._handle)
        return self._handle

    def apply(self, call: Callable[[Handle], object]) -> Circuit:
        """Calls C functions on the `ortis_circuit *`. The call is kept, and may be repeated."""
        handle, self._handle = self.handle, None
        call(handle)
        if status := lib.ortis_circuit_status(handle):
            check(status, lib.ortis_circuit_message(handle), lib.ortis_circuit_culprit(handle))
        self._handle = handle
        self._calls.append(call)
        return self

    @property
    def components(self) -> list[Component]:
        """In the order in which they were added."""
        count = lib.ortis_circuit_component_count(self.handle)
        return [_component(lib.ortis_circuit_component(self.handle, k)) for k in range(count)]

    def copy(self) -> Circuit:
        other = Circuit(self.name, self.time_step)
        other.file, other.places = self.file, dict(self.places)
        other._calls, other._handle = list(self._calls), None
        return other

    def _add(self, function: Any, arguments: Sequence[Any], named: dict[str, float]) -> Circuit:
        def call(handle: Handle) -> None:
            function(handle, *arguments)
            if named and not lib.ortis_circuit_status(handle):
                kind = _type_of(handle, arguments[0].decode())
                for name, value in named.items():
                    lib.ortis_circuit_set(handle, arguments[0], encode(kind.require(name).name), value)

        return self.apply(call)

    def add(
        self,
        kind: str | ComponentType | type[CustomComponent],
        label: str,
        nodes: Iterable[str | int],
        /,
        *values: float,
        **named: float,
    ) -> Circuit:
        """Adds a component of any type: `add("Capacitor", "c1", ["out", 0], 1e-6)`."""
        described = kind.component_type if isinstance(kind, type) else kind
        found = find_type(described) if isinstance(described, str) else described
        if isinstance(nodes, str):
            raise Error(f"{label}: the nodes must be a list, not the string {nodes!r}", culprit=label)
        try:
            numbers = found.bind(list(values), named)
        except Error as error:
            raise Error(f"{label}: {error}", culprit=label) from None
        names = strings(nodes)
        arguments = (encode(label), names, len(names), numbers, len(numbers))
        return self.apply(lambda handle: lib.ortis_circuit_add(handle, found.handle, *arguments))

    def set(self, label: str, /, **parameters: float) -> Circuit:
        """Changes parameters: `set("load", resistance=5)`. Compiled solvers keep the old values."""
        return self._add(lambda handle, label: None, [encode(label)], parameters)

    def connect(self, output: str, input: str) -> Circuit:
        """Drives an input, such as "inv_sw_ctrl[0]", from an output, such as "pwm_out" or "v_3"."""
        return self.apply(lambda handle: lib.ortis_circuit_connect(handle, encode(output), encode(input)))

    def make_fractional(self, gate: str) -> Circuit:
        """Makes a gate, or an array of gates, a number: the fraction of the step for which it is on."""
        return self.apply(lambda handle: lib.ortis_circuit_make_fractional(handle, encode(gate)))

    def make_tunable(self, label: str, parameter: str, low: float, high: float) -> Circuit:
        """Gives the solver the input <label>_<parameter>_trim, which is added to the parameter."""
        names = encode(label), encode(parameter)
        return self.apply(lambda handle: lib.ortis_circuit_make_tunable(handle, *names, low, high))

    def assign(self, part: str, *labels: str) -> Circuit:
        """Puts components into a named part, which gets a solver of its own."""
        return self.apply(
            lambda handle: [lib.ortis_circuit_assign(handle, encode(label), encode(part)) for label in labels]
        )

    def compile(
        self,
        time_step: float | None = None,
        *,
        probes: Iterable[str] = (),
        tolerance: float = 0,
        **options: Any,
    ) -> Solver:
        """Makes the solver. With `probes` it computes only those outputs.

        `tolerance` is the share below which an indirect coupling is left out of a step; 0 is the default.
        Further options are the command line's, such as `dsp=220`, and become the solver's defaults.
        """
        wanted = [probes] if isinstance(probes, str) else list(probes)
        names = strings(wanted)
        array = ffi.new("const char *[]", names)
        settings = ffi.new("ortis_options *", {"size": ffi.sizeof("ortis_options"), "tolerance": tolerance})
        settings.time_step = (self.time_step or 0) if time_step is None else time_step
        settings.probes, settings.probe_count = array, len(names)
        options = with_defaults(options)
        alive = [feature.configure(self, settings, options) for feature in features()]
        try:
            return Solver(self, settings, options, (names, array, alive))
        except Error as error:
            failure = self.locate(error)
        # A misspelt probe gets a suggestion.
        if wanted and " to probe" in str(failure):
            options["unchecked"] = True
            outputs = Columns(self.compile(time_step, **options).outputs, "output")
            for probe in wanted:
                outputs.indices(probe)
        raise failure

    def locate(self, error: Error) -> Error:
        """The same error, pointing at the netlist's line if the circuit came from one."""
        if not self.file or isinstance(error, FileError):
            return error
        ends = (word for word in re.findall(r"\w+_\w+(?:\[\d+\])?", str(error)) if word in self.places)
        place = self.places.get(error.culprit or next(ends, ""), Place(self.file))
        return FileError([Mistake(place, str(error))], error.kind, error.culprit)

    def __repr__(self) -> str:
        return f"<Circuit {self.name}: {len(self.components)} components>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [
            (c.label, c.type, ", ".join(c.nodes), ", ".join(f"{k}={v:g}" for k, v in c.parameters.items()))
            for c in self.components
        ]
        with pd.option_context("display.max_colwidth", None):
            frame = pd.DataFrame(rows, columns=["label", "type", "nodes", "parameters"])
            return f"<p>{html.escape(self.name)}</p>{frame.to_html(index=False, max_rows=40)}"


def _component(view: Handle) -> Component:
    nodes = (decode(view.nodes[k]) for k in range(view.node_count))
    parameters = {
        decode(view.type.parameters[k].name) if k < view.type.parameter_count else str(k): view.parameters[k]
        for k in range(view.parameter_count)
    }
    return Component(decode(view.label), decode(view.type.name), tuple(nodes), parameters)


def _type_of(circuit: Handle, label: str) -> ComponentType:
    if kind := lib.ortis_circuit_component(circuit, lib.ortis_circuit_find(circuit, encode(label))).type:
        return ComponentType.read(kind)
    count = lib.ortis_circuit_component_count(circuit)
    labels = (decode(lib.ortis_circuit_component(circuit, k).label) for k in range(count))
    raise Error(f"no component has the label {label}{suggest(label, labels)}")
