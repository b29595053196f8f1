"""Measures solvers in parts.

ranks     a step on one MPI rank and on two, and what the exchange costs
thread    a step of all parts in one thread, beside the undivided solver
cutting   the time and memory from a netlist to its parts
hardware  the multipliers and words of parts on FPGAs
area      the area and logic delay of a half, from $YOSYS or the yosys on the PATH
equality  the parts against the whole, on every engine
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import circuits
import fpga
import measure
import numpy as np

import ortis

CASES = measure.HERE.parent / "cases"
# Open MPI's settings for one machine: shared memory alone, and no refusal of root.
ON_THIS_MACHINE = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}


def build_ranks(circuit, solver, count, folder):
    parts = ortis.Parts(solver, count).emit("mpi", folder)
    lines = [f'#include "{circuit.name}_mpi.h"', '#include "waveforms.h"']
    lines.append(f"#define SOLVER(name) {circuit.name}_##name")
    for part in parts.parts:
        prefix, own = f"{circuit.name}_{part.name}", set(part.components)
        lines.append(f"static void {prefix}_stimulus(long k, {prefix}_inputs *in) {{")
        lines += [f"in->{label}_{name} = {x};" for (label, name), x in circuit.inputs.items() if label in own]
        lines.append("}")
    (folder / "subject.h").write_text("\n".join(lines) + "\n")
    sources = [path for path in folder.glob("*.c") if not path.name.endswith("_main.c")]
    compiler = ["mpicc", "-O2", "-march=native", f"-I{folder}", f"-I{CASES}"]
    measure.run(*compiler, "-O0", "-c", measure.HERE / "ranks.c", "-o", folder / "ranks.o")
    measure.run(*compiler, folder / "ranks.o", *sources, "-lm", "-o", folder / "ranks")
    return parts, ["mpirun", "-n", count, "--bind-to", "core", folder / "ranks"]


def ranks(names, folder, rounds):
    os.environ.update(ON_THIS_MACHINE)
    titles = ("One rank (ns)", "Two ranks (ns)", "Speed-up", "Slower part's work (ns)", "Exchange (ns)")
    measure.print_heading("Circuit", "Operations", "Words each way", *titles)
    for name in names or ("ring:40:1~", "ring:200:1~", "ring:1000:1~"):
        circuit = circuits.make(name)
        solver = ortis.load(circuit.write(folder)).compile()
        built = [build_ranks(circuit, solver, count, Path(tempfile.mkdtemp(dir=folder))) for count in (1, 2)]
        timings = [[measure.run(*command).split() for _, command in built] for _ in range(rounds)]
        (one, _), (two, work) = np.array(timings, float).min(axis=0)
        sizes = (built[0][0].parts[0].operations, max(link.words for link in built[1][0].links))
        times = (f"{one:.0f}", f"{two:.0f}", f"{one / two:.2f}", f"{work:.0f}", f"{two - work:.0f}")
        measure.print_row(f"`{name}`", *map(str, sizes), *times)


def build_thread(circuit, solver, count, folder):
    solver.emit("c", folder, parts=count)
    return measure.build_stopwatch(folder, circuit.name, circuit.stimulus(), ["v_1"])


def thread(names, folder, rounds):
    counts = (1, 2, 4)
    measure.print_heading("Circuit", "Undivided (ns)", *(f"{count} parts (ns)" for count in counts[1:]))
    for name in names or ("ring:8", "ring:40:1~", "grid:80:13~", "ladder:250", "mesh:64:7~"):
        circuit = circuits.make(name)
        solver = ortis.load(circuit.write(folder)).compile()
        programs = [build_thread(circuit, solver, n, Path(tempfile.mkdtemp(dir=folder))) for n in counts]
        whole, *split = (timing.mean for timing in measure.race(programs, rounds))
        measure.print_row(f"`{name}`", f"{whole:.0f}", *(f"{ns:.0f} ({ns / whole:.1f}x)" for ns in split))


def cutting(names, folder, rounds):
    measure.print_heading(
        "Circuit", "Parts", "To the cut (s)", "To C (s)", "Peak (MB)", "Largest / mean", "Most words"
    )
    for name in names or ("ring:1000:1~", "grid:1000:2~", "mesh:400:4~"):
        netlist = circuits.make(name).write(folder)
        for count in (1, 2, 16):
            script = f"import ortis; ortis.Parts(ortis.load({str(netlist)!r}).compile(), {count})"
            cut = measure.cost(sys.executable, "-c", script, rounds=rounds)
            emitted = measure.cost(*measure.emit_command(netlist, folder), "--parts", count, rounds=rounds)
            parts = ortis.Parts(ortis.load(netlist).compile(), count)
            work = np.array([part.operations for part in parts.parts])
            costs = (f"{cut.seconds:.1f}", f"{emitted.seconds:.1f}", f"{emitted.megabytes:.0f}")
            words = max((link.words for link in parts.links), default=0)
            measure.print_row(f"`{name}`", str(count), *costs, f"{work.max() / work.mean():.3f}", str(words))


def load_case(name, folder, probed=False):
    """The solver of a circuit in test/cases, and the stimulus that it has there."""
    spec, probes = fpga.read_case(name)
    solver = ortis.load(CASES / f"{name}.netlist").compile(probes=probes if probed else ())
    return solver, solver.stimulus(fpga.write_stimulus(spec, folder))


def area(names, folder, _):
    """The half with more multipliers, probed as in fpga.py. Paths from its ports start at time 0."""
    if not (yosys := fpga.find_yosys()):
        return
    measure.print_heading("Circuit", "Clocks", "DSP48E1", "LUT", "FF", "Logic (ns)")
    for name in names or ("shipboard",):
        solver, stimulus = load_case(name, folder, probed=True)
        parts = ortis.Parts(solver, 2, ortis.Hardware(solver, inputs=stimulus)).emit("verilog", folder)
        half = max(parts.parts, key=lambda part: part.multipliers)
        measure.print_row(
            f"half of `{name}`", str(parts.clocks), *fpga.synthesize(yosys, f"{name}_{half.name}", folder)
        )


def hardware(names, folder, _):
    titles = ("Multipliers", "Largest / mean", "All / undivided", "Most words", "Most bits", "Clocks")
    measure.print_heading("Circuit", "Parts", *titles, "Most words in double")
    for name in names or ("shipboard", "microgrid", "ladder"):
        solver, stimulus = load_case(name, folder)
        whole = ortis.Hardware(solver, inputs=stimulus)
        for count in (2, 4):
            parts = ortis.Parts(solver, count, whole)
            used = np.array([part.multipliers for part in parts.parts])
            ratios = (used.max() / used.mean(), used.sum() / whole.summary["multipliers"])
            loads = (max(link.words for link in parts.links), max(link.bits for link in parts.links))
            in_double = max(link.words for link in ortis.Parts(solver, count).links)
            cells = (count, " + ".join(map(str, used)), *(f"{x:.3f}" for x in ratios), *loads, parts.clocks)
            measure.print_row(f"`{name}`", *map(str, cells), str(in_double))


def equality(names, folder, _):
    """In double, the largest difference as a share of the range. In hardware, how many values differ."""
    in_double, in_hardware = ("interpreter", "native"), ("fixed", "cycle", "verilog")
    measure.print_heading("Circuit", "Parts", *in_double, *in_hardware)
    for name in names or ("shipboard", "microgrid", "ladder"):
        solver, stimulus = load_case(name, folder)
        steps, whole = stimulus.steps, ortis.Hardware(solver, inputs=stimulus)
        exact = {engine: solver.run(steps, inputs=stimulus, engine=engine).values for engine in in_double}
        ranges = np.ptp(np.vstack([exact["native"], 0 * exact["native"][:1]]), axis=0).clip(1e-30)
        bits = whole.start("fixed").run(steps, inputs=stimulus).values
        for count in (2, 3, 5):
            cells = []
            for engine in in_double:
                values = ortis.Parts(solver, count).start(engine).run(steps, inputs=stimulus).values
                cells.append(f"{(abs(values - exact[engine]) / ranges).max():.1e}")
            for engine in in_hardware:
                values = ortis.Parts(solver, count, whole).start(engine).run(steps, inputs=stimulus).values
                cells.append(str((values != bits).sum()))
            measure.print_row(f"`{name}`", str(count), *cells)


def main():
    topics = {topic.__name__: topic for topic in (ranks, thread, cutting, hardware, area, equality)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topic", nargs="?", choices=topics, help="by default, all but equality")
    parser.add_argument(
        "circuits", nargs="*", help="of circuits.py or, for the last three topics, of test/cases"
    )
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for name in [arguments.topic] if arguments.topic else [*topics][:-1]:
        with tempfile.TemporaryDirectory() as folder:
            topics[name](arguments.circuits, Path(folder), arguments.rounds)
        print()


if __name__ == "__main__":
    main()
