"""A solver that is being stepped."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ._c import Handle, check, decode, ffi, lib
from .errors import Error
from .results import Results
from .signals import Array, Columns, Signals
from .stimulus import Inputs, Stimulus, instants

if TYPE_CHECKING:
    from .solver import Solver

# A run is cut into calls of the library: short enough for Ctrl-C, and small enough for the processor's cache.
FIRST_STRETCH, STRETCH_SECONDS, STRETCH_VALUES = 256, 0.02, 1 << 19
SPARE_VALUES = 8  # a step, for its time and for what a stimulus works with
UNCHECKED_VALUES = 1 << 24


@dataclass(frozen=True)
class State:
    """All that a simulation remembers. It pickles, and moves between engines."""

    steps: int
    values: dict[str, float]
    inputs: dict[str, float]


class Simulation:
    """`Solver.start` makes it, from an `ortis_engine *`, which must outlive it."""

    def __init__(self, solver: Solver, engine: Handle, keep_alive: object = None) -> None:
        def destroy(handle: Handle, needs: object = (solver, engine, keep_alive)) -> None:
            lib.ortis_simulation_destroy(handle)

        self.solver = solver
        self.started_with: dict[str, Any] = {}  # the arguments of `Solver.start`
        self.handle = ffi.gc(lib.ortis_simulation_create(solver.handle, engine), destroy)
        self.check(lib.ortis_simulation_status(self.handle))
        self._input_columns = Columns(solver.inputs, "input")
        self._output_columns = Columns(solver.outputs, "output")
        self._inputs = np.zeros(len(solver.inputs))
        self._input_row = ffi.from_buffer("double[]", self._inputs)
        self._output_row_type = ffi.typeof(f"double[{len(solver.outputs)}]")
        self.lock = threading.Lock()  # the library runs without the GIL

    def check(self, status: int) -> None:
        """Raises the simulation's latest error, unless the status is ORTIS_OK."""
        check(status, lib.ortis_simulation_message(self.handle))

    @property
    def engine(self) -> str:
        return decode(lib.ortis_simulation_engine(self.handle))

    @property
    def fallback_reason(self) -> str:
        """Why the interpreter stands in for the native engine, if it does."""
        return decode(lib.ortis_simulation_fallback_reason(self.handle))

    @property
    def steps(self) -> int:
        return int(lib.ortis_simulation_steps(self.handle))

    @property
    def time(self) -> float:
        return self.steps * self.solver.time_step

    @property
    def inputs(self) -> Signals:
        """The values that the inputs have now."""
        return Signals(self._input_columns, ffi.new("double[]", self._inputs.tolist()))

    def step(self, inputs: dict[str, Any] | None = None, /, **named: Any) -> Signals:
        """One step: `out = simulation.step(leg_sw=True)`. An input keeps its value until it gets another."""
        row, columns, outputs = self._input_row, self._input_columns, ffi.new(self._output_row_type)
        with self.lock:
            for name, value in (inputs | named if inputs else named).items():
                try:
                    row[columns[name]] = value
                except (TypeError, ValueError):
                    count = len(columns.indices(name))
                    wanted = "a number" if isinstance(columns[name], int) else f"{count} numbers"
                    raise Error(f"{name} takes {wanted}, but got {value!r}") from None
            if status := lib.ortis_simulation_step(self.handle, row, outputs):
                self.check(status)
        return Signals(self._output_columns, outputs)

    def run(
        self, steps: int | None = None, *, time: float | None = None, inputs: Inputs = None, every: int = 1
    ) -> Results:
        """Goes on for so many steps or seconds, or as long as the inputs last. Keeps every `every`-th step.

        `inputs` is a CSV file, an array with a row a step and a column for each of `solver.inputs`, or a
        dict or DataFrame by name. A value there is a number, a column, or a function of an array of times.
        Columns have a row a step, and their last row holds, unless there is a column "time".
        """
        stimulus = self.solver.stimulus(inputs)
        count, first = stimulus.length(steps, time), self.steps
        values = _allocate(count // _spacing(every), len(self.solver.outputs))
        for _ in self._stretches(count, stimulus, int(every), values):
            pass
        return self._results(first, int(every), values)

    def stream(
        self, steps: int | None = None, *, time: float | None = None, inputs: Inputs = None, every: int = 1
    ) -> Iterator[Results]:
        """The same run in pieces, so that memory does not grow with it. A piece may have no rows."""
        stimulus = self.solver.stimulus(inputs)
        first = self.steps
        for values in self._stretches(stimulus.length(steps, time), stimulus, _spacing(every), None):
            yield self._results(first, int(every), values)
            first += len(values) * int(every)

    def _results(self, first: int, every: int, values: Array) -> Results:
        steps = np.arange(1, len(values) + 1) * every + first
        return Results(
            self.solver.name, self._output_columns, steps, instants(steps, self.solver.time_step), values
        )

    def _stretches(self, steps: int, stimulus: Stimulus, every: int, whole: Array | None) -> Iterator[Array]:
        if stimulus.ports != self.solver.inputs or stimulus.time_step != self.solver.time_step:
            raise Error("the stimulus was made for a solver with other inputs or another time step")
        origin, width, done, size = self.steps, len(self.solver.outputs), 0, FIRST_STRETCH
        values_a_step = SPARE_VALUES + len(self._inputs) * bool(stimulus) + width // every
        largest = max(FIRST_STRETCH, STRETCH_VALUES // values_a_step)
        while done < steps:
            count, until_row = min(size, steps - done), every - done % every
            count = count - count % every if until_row == every <= count else min(count, until_row)
            kept = slice(done // every, (done + count) // every)
            values = np.empty((kept.stop - kept.start, width)) if whole is None else whole[kept]
            began = perf_counter()
            rows = stimulus.rows(origin + done, count, origin, self._inputs)
            given, results = ffi.from_buffer("double[]", rows), ffi.from_buffer("double[]", values)
            with self.lock:
                self._inputs[:] = rows[-1]
                wanted = results if len(values) else ffi.NULL
                self.check(lib.ortis_simulation_run(self.handle, count, given, len(rows), wanted, until_row))
            if perf_counter() - began < STRETCH_SECONDS and count * 2 > size:
                size = min(2 * size, largest)
            done += count
            yield values

    def set(self, label: str, /, **parameters: float) -> Simulation:
        """Changes parameters, and goes on from the same currents and voltages: `set("load", resistance=2)`.

        The circuit is compiled again. For a value that changes often, use `Circuit.make_tunable`.
        """
        other = self.solver.changed(label, **parameters).start(**self.started_with)
        with self.lock:
            other.check(lib.ortis_simulation_hand_over(self.handle, other.handle))
            held = dict(self.inputs)
            other._inputs[:] = [held.get(port.name, 0) for port in other.solver.inputs]
            vars(self).update(vars(other), lock=self.lock)
        return self

    def reset(self) -> Simulation:
        """Goes back to t = 0, with all inputs 0."""
        with self.lock:
            self.check(lib.ortis_simulation_reset(self.handle))
            self._inputs[:] = 0
        return self

    def save(self) -> State:
        names = self.solver.states
        values = ffi.new("double[]", len(names))
        with self.lock:
            self.check(lib.ortis_simulation_save(self.handle, values, len(names)))
            return State(self.steps, dict(zip(names, values, strict=True)), dict(self.inputs))

    def restore(self, state: State) -> Simulation:
        """Takes a state of this circuit, which may have had other parameters."""
        names = self.solver.states
        if missing := [name for name in names if name not in state.values]:
            raise Error(f"the state is from another circuit, or other probes: it lacks {missing[0]}")
        values = [state.values[name] for name in names]
        with self.lock:
            self.check(lib.ortis_simulation_restore(self.handle, values, len(values), state.steps))
            self._inputs[:] = [state.inputs.get(port.name, 0) for port in self.solver.inputs]
        return self

    def __repr__(self) -> str:
        return f"<Simulation of {self.solver.name} at t = {self.time:g} s, engine {self.engine}>"


def _available_memory() -> int:
    import psutil  # slow to load, and only large runs need it

    return psutil.virtual_memory().available


def _allocate(rows: int, outputs: int) -> Array:
    """The system grants more than it has, and would kill the process once that is used."""
    values = rows * (outputs + 2)  # with each row's step and time
    with contextlib.suppress(MemoryError):
        if values < UNCHECKED_VALUES or values * np.dtype(float).itemsize < _available_memory():
            return np.empty((rows, outputs))
    raise Error(
        f"{rows} rows of {outputs} outputs do not fit in memory: use `every`, probes or `stream`", "memory"
    )


def _spacing(every: int) -> int:
    if not every >= 1 or every % 1:
        raise Error(f"`every` is {every}, must be a whole number above 0")
    return int(every)
