"""The model API, with which a component states its physics. include/ortis/model.h is its reference."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from ._c import Handle, encode, ffi, lib, shared_length
from .catalog import find_type
from .errors import Error
from .expression import Expression, Operand

if TYPE_CHECKING:
    from .custom import CustomComponent

Node: TypeAlias = Handle
Branch: TypeAlias = Handle


class Model:
    """What `CustomComponent.build` builds in. A branch's current runs from p through it to n."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @property
    def handle(self) -> Handle:
        """The `ortis_model *`."""
        if self._handle is None:
            raise Error("a model and its signals can be used only until build returns")
        return self._handle

    def close(self) -> None:
        self._handle = None

    def signal(self, value: Operand) -> Handle:
        """The `ortis_signal` of an expression, a number or a bool."""
        if isinstance(value, Expression):
            if value.model is not self:
                raise Error("uses a signal of another component, or of an earlier build")
            return value.handle
        if isinstance(value, bool):
            return lib.ortis_model_bit(self.handle, value)
        return lib.ortis_model_constant(self.handle, value)

    def apply(self, function: Callable[..., Handle], *operands: Operand) -> Expression:
        """Calls a function of the C API that makes a signal out of signals."""
        return Expression(self, function(self.handle, *map(self.signal, operands)))

    @property
    def time_step(self) -> float:
        """In seconds, for signals that count time."""
        return float(lib.ortis_model_time_step(self.handle))

    @property
    def ground(self) -> Node:
        return lib.ortis_model_ground(self.handle)

    def node(self, name: str) -> Node:
        """A new inner node; the name is for messages."""
        return lib.ortis_model_node(self.handle, encode(name))

    def resistor(self, p: Node, n: Node, resistance: float) -> Branch:
        return lib.ortis_model_resistor(self.handle, p, n, resistance)

    def capacitor(self, p: Node, n: Node, capacitance: float, *, initial: float = 0) -> Branch:
        branch = lib.ortis_model_capacitor(self.handle, p, n, capacitance)
        lib.ortis_model_initial(self.handle, branch, initial)
        return branch

    def inductor(
        self, p: Node, n: Node, inductance: float, resistance: float = 0, *, initial: float = 0
    ) -> Branch:
        branch = lib.ortis_model_inductor(self.handle, p, n, inductance, resistance)
        lib.ortis_model_initial(self.handle, branch, initial)
        return branch

    def couple(self, first: Branch, second: Branch, inductance: float) -> None:
        """A mutual inductance between two inductors, each dotted at its p."""
        lib.ortis_model_couple(self.handle, first, second, inductance)

    def voltage_source(self, p: Node, n: Node, voltage: Operand, resistance: float = 0) -> Branch:
        """v(p) - v(n) = voltage + resistance * current."""
        return lib.ortis_model_voltage_source(self.handle, p, n, self.signal(voltage), resistance)

    def current_source(self, p: Node, n: Node, current: Operand) -> None:
        """Takes the current out of node p and delivers it to node n."""
        lib.ortis_model_current_source(self.handle, p, n, self.signal(current))

    def cell(self, inductor: Branch, low: Operand, high: Operand) -> None:
        """Switches and diodes that drive the inductor: with `low` if its current is positive, else `high`."""
        lib.ortis_model_cell(self.handle, inductor, self.signal(low), self.signal(high))

    def device(
        self, anode: Node, cathode: Node, resistance: float, drop: float, closed: Operand, armed: Operand
    ) -> Expression:
        """The current of a resistance while `closed`; otherwise, while `armed`, of a diode with this drop."""
        bits = self.signal(closed), self.signal(armed)
        return Expression(self, lib.ortis_model_device(self.handle, anode, cathode, resistance, drop, *bits))

    def transformer(self, p1: Node, n1: Node, p2: Node, n2: Node, ratio: float) -> None:
        """v(p1) - v(n1) = ratio * (v(p2) - v(n2)), with no loss and no storage."""
        lib.ortis_model_transformer(self.handle, p1, n1, p2, n2, ratio)

    def voltage(self, p: Node, n: Node) -> Expression:
        return Expression(self, lib.ortis_model_voltage(self.handle, p, n))

    def current(self, branch: Branch) -> Expression:
        return Expression(self, lib.ortis_model_current(self.handle, branch))

    def gate(self, name: str) -> Expression:
        """An input that is a bit."""
        return Expression(self, lib.ortis_model_gate(self.handle, encode(name)))

    def input(self, name: str, unit: str = "") -> Expression:
        return Expression(self, lib.ortis_model_input(self.handle, encode(name), encode(unit)))

    def _array(self, function: Callable[..., None], length: int, *texts: str) -> list[Expression]:
        signals = ffi.new("ortis_signal[]", length)
        function(self.handle, *map(encode, texts), signals, length)
        return [Expression(self, (signal.id,)) for signal in signals]

    def gates(self, name: str, length: int) -> list[Expression]:
        return self._array(lib.ortis_model_gates, length, name)

    def inputs(self, name: str, length: int, unit: str = "") -> list[Expression]:
        return self._array(lib.ortis_model_inputs, length, name, unit)

    def output(self, name: str, value: Operand | Sequence[Operand], unit: str = "") -> None:
        """Publishes a signal, or an array of them, as <label>_<name>."""
        if isinstance(value, Sequence):
            signals = list(map(self.signal, value))
            lib.ortis_model_outputs(self.handle, encode(name), encode(unit), signals, len(signals))
        else:
            lib.ortis_model_output(self.handle, encode(name), encode(unit), self.signal(value))

    def memory(self, name: str, initial: float = 0) -> Expression:
        """A state: what `remember` stored in the step before. It is a bit if `initial` is a bool."""
        kind = lib.ORTIS_BIT if isinstance(initial, bool) else lib.ORTIS_REAL
        return Expression(self, lib.ortis_model_memory(self.handle, encode(name), kind, initial))

    def remember(self, memory: Expression, value: Operand) -> None:
        lib.ortis_model_remember(self.handle, self.signal(memory), self.signal(value))

    def sum(self, terms: Iterable[Operand]) -> Expression:
        signals = list(map(self.signal, terms))
        return Expression(self, lib.ortis_model_sum(self.handle, 0, signals, ffi.NULL, len(signals)))

    def min(self, a: Operand, b: Operand) -> Expression:
        return self.apply(lib.ortis_model_min, a, b)

    def max(self, a: Operand, b: Operand) -> Expression:
        return self.apply(lib.ortis_model_max, a, b)

    def limit(self, a: Operand, low: Operand, high: Operand) -> Expression:
        return self.apply(lib.ortis_model_limit, a, low, high)

    def floor(self, a: Operand) -> Expression:
        return self.apply(lib.ortis_model_floor, a)

    def sine(self, turns: Operand) -> Expression:
        """sin(2 pi turns)."""
        return self.apply(lib.ortis_model_sine, turns)

    def select(self, bit: Operand, if_true: Operand, if_false: Operand) -> Expression:
        return self.apply(lib.ortis_model_select, bit, if_true, if_false)

    def lookup(self, a: Operand, x: Iterable[float], y: Iterable[float]) -> Expression:
        """Straight lines between points with rising x, and level beyond the ends."""
        xs, ys = list(x), list(y)
        count = shared_length(x=xs, y=ys)
        return Expression(self, lib.ortis_model_lookup(self.handle, self.signal(a), xs, ys, count))

    def include(
        self,
        kind: str | type[CustomComponent],
        name: str,
        nodes: Sequence[Node],
        /,
        *values: float,
        **named: float,
    ) -> None:
        """Builds a component of any type inside this one. Its ports become this one's, as <name>_<signal>."""
        found = find_type(kind) if isinstance(kind, str) else kind.component_type
        numbers = found.bind(list(values), named)
        lib.ortis_model_include(
            self.handle, found.handle, encode(name), list(nodes), len(nodes), numbers, len(numbers)
        )

    def read(self, output: str) -> Expression:
        """An output that this component has published, such as "choke_l_current"."""
        return Expression(self, lib.ortis_model_read(self.handle, encode(output)))

    def drive(self, input: str, value: Operand) -> None:
        """Drives one of this component's inputs, such as "leg_switch_gates[0]"."""
        lib.ortis_model_drive(self.handle, encode(input), self.signal(value))
