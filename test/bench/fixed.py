"""Measures the hardware path as circuits grow, in processor time.

sizing   the time and memory from a netlist to Verilog, and the error against double precision
engines  the uncached start and the step of each fixed-point engine
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import circuits
import measure
import numpy as np

import ortis

STEPS, CARRIER, REPEATS = 10000, 200, 10
PAIRS = [
    *("grid:8:12~", "grid:80:13~", "ring:8:1~", "ring:80:1~", "ladder:250", "ladder:2500"),
    *("mmc:20", "mmc:200", "mesh:64:7~", "mesh:640:7~"),
]
ENGINES = ("fixed", "hls", "cycle", "verilog")


def processor_time():
    return time.process_time() + measure.children_time()


def stimulus(solver):
    """Sine PWM with a phase for each array of gates, and a sine on analog inputs."""
    k, dice, phases = np.arange(STEPS), np.random.default_rng(1), {}
    rows = np.ones((STEPS, len(solver.inputs)))
    for column, port in zip(rows.T, solver.inputs, strict=True):
        phase = phases.setdefault(port.field, dice.random())
        duty = 0.5 + 0.4 * np.sin(2 * np.pi * (k // CARRIER / 10 + port.index / 3 + phase))
        if not port.is_bit:
            column[:] = 100 * np.sin(2 * np.pi * (k + 1) / (10 * CARRIER))
        elif port.length:
            column[:] = (k / CARRIER + phase) % 1 < duty
    return rows


def size(netlist, **options):
    solver = ortis.load(netlist).compile()
    rows = stimulus(solver)
    return ortis.Hardware(solver, inputs=rows, **options), rows


def error_far_beyond(hardware, rows):
    """The worst RMS error, over the larger of the output's range and 1e-5 of the largest signal."""
    runs = []
    for simulation in (hardware.start("fixed"), hardware.solver.start("native")):
        try:
            runs.append(np.vstack([simulation.run(inputs=rows, every=97).values for _ in range(REPEATS)]))
        except ortis.Error as error:
            return error.kind
    got, right = runs
    # As in the library, the jump with which the sources come on counts for 1/256.
    ranges = np.maximum(np.ptp(right, axis=0), abs(right).max(axis=0) / 256).clip(1e-5 * abs(right).max())
    return f"{(np.sqrt(((got - right) ** 2).mean(axis=0)) / ranges).max():.1e}"


def sizing(names, folder):
    titles = ("States", "Multipliers", "To Verilog (s)", "Peak (MB)", "Error")
    measure.print_heading("Circuit", *titles, f"Over {REPEATS} times the run, with a headroom of 16")
    for name in names or PAIRS:
        netlist = circuits.make(name).write(folder)
        script = f"import sys; sys.path.append({str(measure.HERE)!r}); import fixed\n"
        script += f"fixed.size({str(netlist)!r})[0].emit('verilog', {str(folder)!r})"
        cost = measure.cost(sys.executable, "-c", script, clock=measure.children_time)
        hardware, _ = size(netlist)
        measure.print_row(
            *(f"`{name}`", str(len(hardware.solver.states)), str(hardware.summary["multipliers"])),
            *(f"{cost.seconds:.1f}", f"{cost.megabytes:.0f}", f"{hardware.summary['worst_error']:.1e}"),
            error_far_beyond(*size(netlist, headroom=16)),
        )


def engines(names, folder):
    os.environ["XDG_CACHE_HOME"] = str(folder)
    measure.print_heading("Circuit", *(f"`{engine}`: start (s), step (µs)" for engine in ENGINES))
    for name in names or ("inverter:1:11~", *PAIRS[:2]):
        hardware, rows = size(circuits.make(name).write(folder))
        cells, results = [], []
        for engine in ENGINES:
            start = processor_time()
            simulation = hardware.start(engine)
            started, runs = processor_time() - start, []
            for _ in range(3):
                simulation.reset()
                start = processor_time()
                results.append(simulation.run(inputs=rows, every=STEPS).values)
                runs.append(processor_time() - start)
            cells.append(f"{started:.1f}, {min(runs) / STEPS * 1e6:.3g}")
        assert (np.array(results) == results[0]).all(), "the engines differ"
        measure.print_row(f"`{name}`", *cells)


def main():
    topics = {topic.__name__: topic for topic in (sizing, engines)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topic", nargs="?", choices=topics, help="by default, both")
    parser.add_argument("circuits", nargs="*", help="of circuits.py")
    arguments = parser.parse_args()
    for name in [arguments.topic] if arguments.topic else topics:
        with tempfile.TemporaryDirectory() as folder:
            topics[name](arguments.circuits, Path(folder))
        print()


if __name__ == "__main__":
    main()
