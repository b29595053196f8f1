"""Splits a solver into parts, for several processors or FPGAs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from ._c import Handle, check, decode, encode, ffi, lib
from .errors import Error, listing
from .features import Feature, Option, Options, Section, with_defaults
from .files import replacing
from .fpga import FEATURE as FPGA
from .fpga import Hardware, is_asked, sized_section
from .report import engineering
from .simulation import Simulation
from .solver import Solver
from .stimulus import Stimulus

if TYPE_CHECKING:
    from .netlist import Directive

CPU_TARGETS, CPU_ENGINES = ("c", "mpi", "ir"), (None, "native", "interpreter")
MOST_LINES = 24  # of parts, and of links, in a report's text
ROWS_AT_ONCE = 1 << 22  # in values


@dataclass(frozen=True)
class Part:
    """In hardware, `operations` counts products. Otherwise `multipliers` and `clocks` are 0."""

    name: str
    components: tuple[str, ...]
    outputs: tuple[str, ...]
    states: int
    operations: int
    multipliers: int
    clocks: int


@dataclass(frozen=True)
class Link:
    """One message a step: a tag, and then the words."""

    sender: str
    receiver: str
    words: int
    bits: int
    tag_bits: int


def _whole(options: Options, name: str, least: int) -> int:
    """The library reads 0 as "the default"."""
    given = options[name]
    if given is not None and not (given >= least and given % 1 == 0):
        raise Error(f"{name.replace('_', ' ')} is {given}, must be a whole number from {least} up")
    return int(min(given or 0, 2**31 - 1))


class Parts:
    """A solver in `count` parts, or in those that its circuit assigns. The options are those of `emit`.

    With `hardware`, the parts are of that fixed-point design, and `dsp` limits each part's multipliers.
    """

    def __init__(
        self, solver: Solver, count: int | None = None, hardware: Hardware | None = None, **options: Any
    ) -> None:
        def destroy(handle: Handle, needs: object = (solver, hardware)) -> None:
            lib.ortis_parts_destroy(handle)

        self.solver, self.hardware = solver, hardware
        self.options = with_defaults(
            {**solver.options, **options, **({} if count is None else {"parts": count})}
        )
        self.handle = handle = ffi.gc(
            lib.ortis_parts_create(solver.circuit.handle, solver.handle, self._settings()), destroy
        )
        check(
            lib.ortis_parts_status(handle), lib.ortis_parts_message(handle), lib.ortis_parts_culprit(handle)
        )
        self.parts = self._read_parts()
        links = (lib.ortis_parts_link(handle, k) for k in range(lib.ortis_parts_link_count(handle)))
        self.links = [
            Link(
                self.parts[link.sender].name,
                self.parts[link.receiver].name,
                link.words,
                link.bits,
                link.tag_bits,
            )
            for link in links
        ]
        self.clocks: int = lib.ortis_parts_clocks(handle)  # of the shortest step in hardware

    def _settings(self) -> Handle:
        settings = ffi.new("ortis_parts_options *", {"size": ffi.sizeof("ortis_parts_options")})
        settings.count = _whole(self.options, "parts", 1)
        settings.hardware = self.hardware.handle if self.hardware else ffi.NULL
        settings.multipliers = _whole(self.options, "dsp", 1)
        settings.link_latency = _whole(self.options, "link_latency", 0)
        settings.link_width = _whole(self.options, "link_width", 1)
        settings.link_timeout = _whole(self.options, "link_timeout", 1)
        settings.link_stalls = self.options["link_stalls"] or 0
        return settings

    def _read_parts(self) -> list[Part]:
        handle, ir = self.handle, self.solver.ir
        costs = [lib.ortis_parts_part(handle, k) for k in range(lib.ortis_parts_count(handle))]
        labels: list[list[str]] = [[] for _ in costs]
        outputs: list[list[str]] = [[] for _ in costs]
        for k in range(lib.ortis_ir_component_count(ir)):
            labels[lib.ortis_parts_of_component(handle, k)].append(
                decode(lib.ortis_ir_component_label(ir, k))
            )
        for k, port in enumerate(self.solver.outputs):
            outputs[lib.ortis_parts_of_output(handle, k)].append(port.name)
        return [
            Part(
                decode(c.name),
                tuple(labels[k]),
                tuple(outputs[k]),
                c.states,
                c.operations,
                c.multipliers,
                c.clocks,
            )
            for k, c in enumerate(costs)
        ]

    def emit(self, target: str, folder: str | Path = ".") -> Parts:
        """Writes each part's files and the top level: "c", "mpi" or "ir", or "hls", "cycle" or "verilog"."""
        emitter = lib.ortis_parts_emitter(self.handle, encode(target))
        if not emitter:
            raise Error(
                f"unknown target {target}; those of parts are {listing([*CPU_TARGETS, *FPGA.targets])}"
            )
        self.solver.write(emitter, Path(folder))
        if self.hardware:
            with replacing(Path(folder, f"{self.solver.name}_report.txt"), follow=False) as stream:
                stream.write("\n".join([*self.lines(), "", "Undivided:", self.hardware.report]).encode())
        if target == "mpi" and (stimulus := self.solver.stimulus(self.options["inputs"])):
            _write_inputs(self.solver, stimulus, self.options["steps"], Path(folder))
        return self

    def start(self, engine: str | None = None) -> Simulation:
        """A simulation at t = 0. The default engine is "fixed" for hardware, or else as for a solver."""
        name = engine or ("fixed" if self.hardware else "native")
        try:
            return Simulation(self.solver, lib.ortis_parts_engine(self.handle, encode(name)), keep_alive=self)
        except Error as error:
            if engine or error.kind not in ("tool", "file"):
                raise
            return _Fallback(self, str(error))

    def lines(self, most: int | None = None) -> list[str]:
        """Each part's cost, each link's load and, for hardware, the shortest step."""
        cost = (
            "{operations} products on {multipliers} multipliers"
            if self.hardware
            else "{operations} operations"
        )
        parts = [
            f"{p.name}: {len(p.components)} components, {p.states} states, {cost.format_map(vars(p))}"
            for p in self.parts
        ]
        links = [
            "{sender} -> {receiver}: {words} words, {bits} bits and a tag of {tag_bits}".format_map(
                vars(link)
            )
            for link in self.links
        ]
        lines = []
        for entries in (parts, links):
            lines += entries[:most] + [f"and {len(entries[most:])} more"] * bool(most and entries[most:])
        if self.hardware:
            width, step = self.options["link_width"], self.solver.time_step
            carried = f"{width} bits" if width else "a whole message"
            pace = f", so real time needs {engineering(self.clocks / step, 'Hz')}" if step else ""
            latency = self.options["link_latency"] or 0
            lines.append(f"links with a latency of {latency} clocks carry {carried} a clock")
            lines.append(f"the shortest step is {self.clocks} clocks{pace}")
        return lines

    def section(self, name: str) -> Section:
        data: dict[str, Any] = {"parts": [*map(asdict, self.parts)], "links": [*map(asdict, self.links)]}
        return Section(
            name, data | ({"clocks": self.clocks} if self.hardware else {}), self.lines(MOST_LINES)
        )


class _Fallback(Simulation):
    def __init__(self, parts: Parts, reason: str) -> None:
        super().__init__(parts.solver, lib.ortis_parts_engine(parts.handle, b"interpreter"), keep_alive=parts)
        self._reason = reason

    @property
    def fallback_reason(self) -> str:
        return self._reason


def _write_inputs(solver: Solver, stimulus: Stimulus, steps: int | None, folder: Path) -> None:
    """For the MPI program: each input's name on a line, and then a row of doubles a step."""
    count, at_once = steps or (stimulus.steps or 0) + 1, max(ROWS_AT_ONCE // len(solver.inputs), 1)
    with replacing(folder / f"{solver.name}_inputs.bin", follow=False) as stream:
        stream.write("".join(f"{port.name}\n" for port in solver.inputs).encode())
        for first in range(0, count, at_once):
            stream.write(stimulus.rows(first, min(at_once, count - first)).tobytes())


def _part(directive: Directive) -> None:
    name, *listed = re.split(r"[ ,:]+", directive.text)
    if not name:
        raise Error("write #part NAME above the part's components, or #part NAME: LABEL, LABEL")
    if not (labels := [*filter(None, listed)] or directive.labels):
        raise Error(f"the part {name} is empty: no component follows this line")
    directive.circuit.assign(name, *labels)


def _is_assigned(solver: Solver) -> bool:
    circuit = solver.circuit.handle
    return any(
        lib.ortis_circuit_assignment(circuit, k) for k in range(lib.ortis_circuit_component_count(circuit))
    )


def _is_split(solver: Solver, options: Options) -> bool:
    split = _is_assigned(solver) if options["parts"] is None else _whole(options, "parts", 1) > 1
    for option in LINK_OPTIONS:
        if not split and options["parts"] is None and options[option.name] is not None:
            raise Error(f"{option.name.replace('_', ' ')} is given, but the circuit is not split into parts")
    return split


def _in_hardware(solver: Solver, options: Options) -> Parts:
    return Parts(solver, None, Hardware(solver, **{**options, "dsp": None}), **options)


LINK_OPTIONS = (
    Option("link_latency", "of a link between FPGAs (default: 0)", {"type": int, "metavar": "CLOCKS"}),
    Option(
        "link_width",
        "what such a link carries in a clock (default: a whole message)",
        {"type": int, "metavar": "BITS"},
    ),
    Option(
        "link_timeout",
        "a step that lasts this much longer than planned is an overrun (default: 256)",
        {"type": int, "metavar": "CLOCKS"},
        commands=("emit",),
    ),
    Option(
        "link_stalls",
        "the chance that a simulated link holds a message up for another clock",
        {"type": float, "metavar": "CHANCE"},
        commands=("emit", "simulate"),
    ),
)


class Splitting(Feature):
    targets = MappingProxyType({"mpi": "the parts in C, and a program that runs one on each MPI rank"})
    options = (
        Option(
            "parts", "split into N cooperating solvers; 1 ignores #part lines", {"type": int, "metavar": "N"}
        ),
        *LINK_OPTIONS,
    )
    directives = MappingProxyType({"part": _part})

    def emit(self, solver: Solver, target: str, folder: Path, options: Options) -> bool:
        if not (_is_split(solver, options) or target == "mpi"):
            return False
        if target in FPGA.targets:
            _in_hardware(solver, options).emit(target, folder)
        elif target in CPU_TARGETS:
            Parts(solver, **options).emit(target, folder)
        elif target == "ortis-cpp":
            # That header is one function, so it stays whole, and C++ takes the parts' headers as they are.
            Parts(solver, **options).emit("c", folder)
        return target in (*FPGA.targets, *CPU_TARGETS)

    def start(self, solver: Solver, engine: str | None, options: Options) -> Simulation | None:
        if not _is_split(solver, options):
            return None
        if engine in FPGA.engines:
            return _in_hardware(solver, options).start(engine)
        return Parts(solver, **options).start(engine) if engine in CPU_ENGINES else None

    def report(self, solver: Solver, options: Options) -> Sequence[Section]:
        if not _is_split(solver, options):
            return []
        asked = is_asked(options, (*FPGA.options, *LINK_OPTIONS))
        return [
            Parts(solver, **options).section("parts"),
            sized_section(
                "fpga_parts", solver, asked, lambda: _in_hardware(solver, options).section("fpga_parts")
            ),
        ]


FEATURE = Splitting()
