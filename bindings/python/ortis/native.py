"""The targets and engines that run on a processor."""

import math
import time
from collections.abc import Sequence
from pathlib import Path
from types import MappingProxyType

from ._c import ffi, lib
from .errors import counted, listing
from .features import Feature, Options, Section
from .report import engineering
from .signals import Port
from .simulation import Simulation
from .solver import Solver

TIMED_STEPS, TIMED_SECONDS = 2000, 0.1


class Native(Feature):
    targets = MappingProxyType({"c": "NAME.h and NAME.c, in plain C11", "ir": "NAME.ir, the step as text"})
    engines = MappingProxyType(
        {"native": "the generated C, built by $CC", "interpreter": "slower, and needs no compiler"}
    )

    def emit(self, solver: Solver, target: str, folder: Path, options: Options) -> bool:
        if target in self.targets:
            solver.write(getattr(lib, f"ortis_emitter_{target}")(), folder)
        return target in self.targets

    def start(self, solver: Solver, engine: str | None, options: Options) -> Simulation | None:
        if engine is None:
            return Simulation(solver, ffi.NULL)
        return (
            Simulation(solver, getattr(lib, f"ortis_engine_{engine}")()) if engine in self.engines else None
        )

    def report(self, solver: Solver, options: Options) -> list[Section]:
        return [_size(solver), _speed(solver, options)]


def _size(solver: Solver) -> Section:
    values = (lib.ortis_ir_value(solver.ir, k) for k in range(lib.ortis_ir_value_count(solver.ir)))
    data = {
        "name": solver.name,
        "time_step": solver.time_step,
        "components": lib.ortis_ir_component_count(solver.ir),
        "states": len(solver.states),
        "operations": sum(
            value.arity if value.op == lib.ORTIS_OP_SUM else value.arity > 0 for value in values
        ),
        "inputs": [port.name for port in solver.inputs],
        "outputs": [port.name for port in solver.outputs],
    }
    step = f"a time step of {engineering(solver.time_step, 's')}" if solver.time_step else "no time step"
    lines = [
        f"{solver.name}, with {step}",
        ", ".join(counted(data[f"{noun}s"], noun) for noun in ("component", "state", "operation"))
        + " a step",
        *(
            f"{counted(len(ports), what)}: {_fields(ports)}"
            for what, ports in (("input", solver.inputs), ("output", solver.outputs))
        ),
    ]
    return Section("circuit", data, lines)


def _fields(ports: Sequence[Port]) -> str:
    return listing(dict.fromkeys(f"{p.field}[{p.length}]" if p.length else p.field for p in ports), 8)


def _speed(solver: Solver, options: Options) -> Section:
    """The best of many short runs, which leaves out what else the machine is doing."""
    simulation, best = Simulation(solver, ffi.NULL), math.inf
    rows = solver.stimulus(options["inputs"]).rows(0, TIMED_STEPS)
    given, end = ffi.from_buffer("double[]", rows), time.perf_counter() + TIMED_SECONDS
    while (began := time.perf_counter()) < end:
        status = lib.ortis_simulation_run(simulation.handle, TIMED_STEPS, given, len(rows), ffi.NULL, 1)
        best = min(best, (time.perf_counter() - began) / TIMED_STEPS)
        simulation.check(status)
        simulation.reset()
    data = {
        "engine": simulation.engine,
        "seconds_per_step": best,
        "real_time_factor": solver.time_step / best,
    }
    pace = f", {solver.time_step / best:.3g} times as fast as real time" if solver.time_step else ""
    lines = [f"{engineering(best, 's')} a step on this machine ({simulation.engine}){pace}"]
    return Section("cpu", data, lines + [simulation.fallback_reason] * bool(simulation.fallback_reason))


FEATURE = Native()
