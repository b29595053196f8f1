"""Times each feature from C, Python and the shell, beside the plain method, ngspice and Verilator."""

import argparse
import os
import re
import tempfile
import time
import timeit
from collections import defaultdict
from pathlib import Path

import baseline
import circuits
import measure
import numpy as np
import spice

import ortis

CIRCUITS = ["inverter:1:11~", "grid:8:12~", "grid:80:13~"]
STEPS = 10000
ROOT = measure.HERE.parents[1]


def best(job, budget=1.0):
    """The shortest time of as many calls as fit into the budget, and of one at least."""
    times = []
    while sum(times) < budget and len(times) < 20:
        times.append(timeit.timeit(job, number=1))
    return min(times)


def gate_rows(solver):
    """The stimulus that spice.py gives ngspice."""
    legs = [re.search(r"sw_ctrl\[(\d)", port.name) for port in solver.inputs]
    widths = [spice.duty(int(leg[1])) if leg else spice.CARRIER for leg in legs]
    return (np.arange(STEPS)[:, None] % spice.CARRIER < widths).astype(float)


def from_c(circuit, folder):
    rows = [
        f'{{"{p.kind}", "{p.label}", {len(p.nodes)}, {len(p.values)}, '
        f"""{{{", ".join(f'"{node}"' for node in p.nodes)}}}, {{{str(p.values)[1:-1]}}}}}"""
        for p in circuit.parts
    ]
    (folder / "subject.h").write_text(f"#define PARTS {', '.join(rows)}\n")
    library = ROOT / os.environ.get("ORTIS_BUILD", "build") / "lib/libortis.a"
    sources = [measure.HERE / "host.c", library, *measure.run("pkg-config", "--libs", "gsl").split()]
    measure.run(*measure.CC, f"-I{folder}", f"-I{ROOT / 'include'}", *sources, "-o", folder / "host")
    jobs = ["Build the circuit", "Compile it", "Emit `c`", "One call of `ortis_simulation_step`"]
    for job, seconds in zip(jobs, measure.run(folder / "host", folder).split(), strict=True):
        yield "C", job, float(seconds)


def from_python(circuit, folder):
    def build():
        built = ortis.Circuit(circuit.name, time_step=circuits.TIME_STEP)
        for part in circuit.parts:
            built.add(part.kind, part.label, part.nodes, *part.values)
        return built

    yield "Python", "Build the circuit", best(build)
    yield "Python", "Read the netlist", best(lambda: ortis.load(folder / f"{circuit.name}.netlist"))
    yield "Python", "Compile it", best(build().compile)
    solver = build().compile()
    rows = gate_rows(solver)
    for target in ["c", "ortis-cpp", "hls", "cycle", "verilog"]:
        emit = lambda target=target: build().compile().emit(target, folder / target, inputs=rows)  # noqa: E731
        yield "Python", f"Build, compile and emit `{target}`", best(emit)
    for engine in ["native", "interpreter", "fixed", "hls", "cycle", "verilog"]:
        start = time.perf_counter()
        simulation = solver.start(engine, inputs=rows)
        yield "Python", f"Start `{engine}`, uncached", time.perf_counter() - start

        def run(simulation=simulation):
            simulation.reset()
            simulation.run(STEPS, inputs=rows, every=STEPS)

        yield "Python", f"A step in a run of `{engine}`", best(run) / STEPS
    results = solver.run(inputs=rows)
    cells = STEPS * len(solver.outputs)
    yield "Python", "Write a CSV value", best(lambda: results.save(folder / "results.csv")) / cells
    heading = ",".join(port.name for port in solver.inputs)
    np.savetxt(folder / "inputs.csv", rows, "%d", ",", header=heading, comments="")
    yield (
        "Python",
        "Read a CSV value, with its share of the run",
        best(lambda: solver.run(inputs=folder / "inputs.csv", every=STEPS)) / rows.size,
    )


def from_the_shell(circuit, folder):
    netlist, inputs = folder / f"{circuit.name}.netlist", ["--inputs", folder / "inputs.csv"]
    commands = {
        "`ortis check`": ["ortis", "check", netlist],
        "`ortis emit --target c`": measure.emit_command(netlist, folder),
        "`cc -O2 -c` on that": [*measure.CC, "-c", netlist.with_suffix(".c"), "-o", folder / "solver.o"],
        f"`ortis simulate`, {STEPS} rows in and out": [
            "ortis",
            "simulate",
            netlist,
            *inputs,
            "-o",
            folder / "out.csv",
        ],
    }
    for job, command in commands.items():
        yield "Shell", job, best(lambda command=command: measure.run(*command))


def rivals(circuit, folder):
    baseline.write(circuit, folder / "plain")
    programs = [
        measure.build_stopwatch(place, circuit.name, circuit.stimulus(), ["v_1"])
        for place in (folder, folder / "plain")
    ]
    for name, timing in zip(("Generated C", "Plain method"), measure.race(programs, 3), strict=True):
        yield name, "A step", timing.mean * 1e-9
        yield name, "A step, 99.9th percentile", timing.slow * 1e-9

    steps = STEPS // 5 - 10  # between two gate edges
    (folder / "deck.cir").write_text(spice.deck(circuit, steps))
    start = time.perf_counter()
    printed = measure.run("ngspice", "-b", folder / "deck.cir")
    yield "ngspice", "The time of one step", (time.perf_counter() - start) / steps
    solver = ortis.load(folder / f"{circuit.name}.netlist").compile()
    results = solver.run(steps, inputs=gate_rows(solver), every=steps)
    ours = np.array([results[f"v_{node}"][-1] for node in range(1, circuit.node_count + 1)])
    theirs = np.array(re.findall(r"^last = (\S+)", printed, re.MULTILINE), float)
    assert abs(ours - theirs).max() < 0.01 * abs(ours).max(), "ngspice solves another circuit"


def shown(seconds):
    unit, size = next(
        (u, s) for u, s in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9), ("ns", 0)) if seconds >= s
    )
    return f"{seconds / (size or 1e-9):.3g} {unit}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=circuits.__doc__)
    parser.add_argument("circuits", nargs="*", default=CIRCUITS)
    arguments = parser.parse_args()
    table = defaultdict(dict)
    for name in arguments.circuits:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_CACHE_HOME"], folder = scratch, Path(scratch)
            circuit = circuits.make(name)
            circuit.write(folder)
            for source in (
                from_c(circuit, folder),
                from_python(circuit, folder),
                from_the_shell(circuit, folder),
                rivals(circuit, folder),
            ):
                for interface, job, seconds in source:
                    table[interface, job][name] = shown(seconds)
    measure.print_heading("From", "Job", *(f"`{name}`" for name in arguments.circuits))
    for key, cells in table.items():
        measure.print_row(*key, *(cells[name] for name in arguments.circuits))


if __name__ == "__main__":
    main()
