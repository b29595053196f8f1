"""The inputs of a run, in whatever form they were given, as rows for the library."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import Error
from .signals import Array, Columns, Port

if TYPE_CHECKING:
    from pandas import DataFrame

Inputs: TypeAlias = "Stimulus | Mapping[str, Any] | DataFrame | NDArray[Any] | str | os.PathLike[str] | None"

# A time that a file gives to a few digits still counts as on the step's edge, within this share of a step.
SLACK = 1e-3
MOST_STEPS = 2**53
TIMES_AT_ONCE = 1 << 16


def instants(steps: NDArray[Any], time_step: float) -> Array:
    """The times after so many steps. The step counts as a decimal, so that 3 * 50 ns prints as 1.5e-7."""
    numerator, denominator = (
        Decimal(repr(time_step)).as_integer_ratio() if time_step > 1e-99 else (time_step, 1)
    )
    times: Array = np.multiply(steps, float(numerator), dtype=float) / float(denominator)
    return times


def _numbers(name: str, values: object) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cmM":
            raise TypeError
        return array if array.dtype.kind in "biuf" else array.astype(float)
    except (TypeError, ValueError):
        raise Error(f"the values of {name} must be real numbers") from None


def _checked(port: Port, values: object) -> NDArray[Any]:
    array = _numbers(port.name, values)
    if array.ndim > 1 or not array.size:
        raise Error(f"{port.name} takes a number or a column of them, but got the shape {array.shape}")
    if port.is_bit and array.dtype != bool:
        if (odd := (array != 0) & (array != 1)).any():
            raise Error(f"{port.name} is a gate, so it is 0 or 1, but got {array[odd][0]:g}")
        array = array != 0
    return np.atleast_1d(array)


def _fill(column: NDArray[Any], values: NDArray[Any]) -> None:
    if len(values) < len(column):
        column[len(values) :] = values[-1]
    column[: len(values)] = values


class Stimulus:
    """False if no input is given. `steps` is how long the values last, or None if they set no length."""

    def __init__(self, ports: Sequence[Port], time_step: float, inputs: Inputs) -> None:
        self.ports, self.time_step = ports, time_step
        self.steps: int | None = None
        self._table: Array | None = None
        self._time: Array | None = None
        self._samples: dict[int, NDArray[Any]] = {}
        self._functions: dict[str, Callable[[Array], object]] = {}
        self._columns = Columns(ports, "input")
        if isinstance(inputs, str | os.PathLike):
            from .input_file import read_inputs

            self._take_columns(read_inputs(inputs, self._columns))
        elif isinstance(inputs, np.ndarray | list | tuple):
            self._take_table(_numbers("the inputs", inputs))
        elif inputs is not None:
            frame: Any = inputs
            indexed_by_time = getattr(getattr(frame, "index", None), "name", None) == "time"
            self._take_columns(dict((frame.reset_index() if indexed_by_time else frame).items()))

    def __bool__(self) -> bool:
        return self._table is not None or bool(self._samples or self._functions)

    def _take_table(self, table: NDArray[Any]) -> None:
        table = table[:, None] if table.ndim == 1 and len(self.ports) == 1 else np.atleast_2d(table)
        if table.shape[1:] != (len(self.ports),) or not len(table):
            wanted = f"a row a step and {len(self.ports)} columns"
            raise Error(f"an array of inputs has {wanted}, but got the shape {table.shape}")
        self._table = table.view(np.uint8) if table.dtype == bool else table  # bytes convert faster
        self.steps = len(table)

    def _spread(self, name: str, values: object) -> dict[int, NDArray[Any]]:
        """An array input takes one item for each element, or a 2-D array with a column for each."""
        indices, items = self._columns.indices(name), [values]
        if isinstance(self._columns[name], slice):
            many = values if isinstance(values, list | tuple) else _numbers(name, values).T
            items = list(many) if isinstance(many, list | tuple) or many.ndim else [many] * len(indices)
            if len(items) != len(indices):
                raise Error(f"{name} has {len(indices)} elements, but got {len(items)}")
        return {k: _checked(self.ports[k], item) for k, item in zip(indices, items, strict=True)}

    def _take_columns(self, given: dict[str, Any]) -> None:
        time = given.pop("time", None)
        taken: set[int] = set()
        for name, values in given.items():
            if twice := taken.intersection(self._columns.indices(name)):
                raise Error(f"{self.ports[min(twice)].name} is given twice")
            taken.update(self._columns.indices(name))
            if callable(values):
                self._functions[name] = values
            else:
                self._samples |= self._spread(name, values)
        if time is None:
            self.steps = max(
                (len(column) for column in self._samples.values() if len(column) > 1), default=None
            )
            return
        times = _numbers("time", time).astype(float, copy=False)
        if not self.time_step:
            raise Error("the inputs have a time column, but the circuit has no time step")
        if (
            times.ndim != 1
            or not times.size
            or not np.isfinite(times).all()
            or (times[1:] < times[:-1]).any()
        ):
            raise Error("time must be a column of finite numbers that never falls")
        for k, column in self._samples.items():
            if len(column) not in (1, len(times)):
                raise Error(f"{self.ports[k].name} has {len(column)} values, but time has {len(times)}")
            self._samples[k] = np.asarray(column, bool if self.ports[k].is_bit else float)
        # In steps, and exactly whole where it is nearly so.
        self._time = times / self.time_step
        for first in range(0, len(times), TIMES_AT_ONCE):
            position = self._time[first : first + TIMES_AT_ONCE]
            np.copyto(position, position.round(), where=abs(position - position.round()) < SLACK)
        self.steps = math.ceil(self._time[-1]) if self._time[-1] > 0 else None

    def length(self, steps: float | None, time: float | None) -> int:
        """The steps of a run that is given in steps, in seconds or by these inputs."""
        if time is not None:
            if steps is not None:
                raise Error("give the steps or the time, not both")
            if not self.time_step:
                raise Error("the circuit has no time step, so give the length of the run in steps")
            if not 0.5 < time / self.time_step < MOST_STEPS:
                raise Error(f"the time is {time:g} s, must be from 1 to 2^53 steps of {self.time_step:g} s")
            return round(time / self.time_step)
        if (count := self.steps if steps is None else steps) is None:
            raise Error("give the length of the run, in steps or as a time")
        if not 0 <= count <= MOST_STEPS or count % 1:
            raise Error(f"the number of steps is {count}, must be a whole number from 0 to 2^53")
        return int(count)

    def rows(self, first: int, count: int, origin: int = 0, others: Array | None = None) -> Array:
        """The rows for `count` steps from step `first`. If there are fewer, the last one holds.

        Values without times start at step `origin`. Inputs without values keep those of `others`, or 0.
        """
        start, count = first - origin, max(count, 1)
        if self._table is not None:
            return np.ascontiguousarray(self._table[min(start, len(self._table) - 1) : start + count], float)
        if not self._functions:
            count = max(1, min(count, (self.steps or 0) - (start if self._time is None else first - 1)))
        parts = {
            k: column[min(start, len(column) - 1) : start + count] for k, column in self._samples.items()
        }
        if self._time is not None:
            parts = self._resampled(self._time, np.arange(first, first + count, dtype=float))
        for name, function in self._functions.items():
            port = self.ports[self._columns.indices(name)[0]]
            delay = not (port.is_bit or port.is_fractional)
            times = instants(np.arange(count) + first + delay, self.time_step)
            for k, column in self._spread(name, function(times)).items():
                if len(column) not in (1, count):
                    raise Error(f"the function for {name} got {count} times, but gave {len(column)} values")
                parts[k] = column
        # Filling columns of doubles one by one is slow, so gates are gathered as bytes and turned at once.
        gates = np.zeros((len(self.ports), count), np.uint8)
        for k, part in parts.items():
            if self.ports[k].is_bit:
                _fill(gates[k].view(bool), part)
        rows = gates.T.astype(float, order="C")
        for k, port in enumerate(self.ports):
            if k in parts and not port.is_bit:
                _fill(rows[:, k], parts[k])
            elif k not in parts and others is not None and others[k]:
                rows[:, k] = others[k]
        return rows

    def _resampled(self, time: Array, steps: Array) -> dict[int, NDArray[Any]]:
        """A gate at the start of each step or, if fractional, on average; other values at the end."""
        low, high = np.searchsorted(time, [steps[0], steps[-1] + 1], "right")
        near = slice(max(low - 1, 0), high + 1)
        latest = np.maximum(np.searchsorted(time[near], steps, "right") - 1, 0)
        parts = {}
        for k, column in self._samples.items():
            if len(column) == 1:
                parts[k] = column
            elif self.ports[k].is_bit:
                parts[k] = column[near][latest]
            elif self.ports[k].is_fractional:
                parts[k] = column[near][latest] + _late_changes(
                    time[near] - steps[0], column[near], len(steps)
                )
            else:
                parts[k] = np.interp(steps + 1, time[near], column[near])
        return parts


def _late_changes(time: Array, held: Array, steps: int) -> NDArray[Any]:
    """What the changes of a held value that fall inside each step add to its average."""
    time, change = time[1:], np.diff(held)
    inside = (time > 0) & (time < steps)
    return np.bincount(time[inside].astype(int), (change * (-time % 1))[inside], steps)
