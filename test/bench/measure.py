"""What the benchmarks share: running commands, timing generated C, and printing tables."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

HERE = Path(__file__).resolve().parent
CC = [*shlex.split(os.environ.get("CC", "cc")), "-O2", "-march=native"]


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(done.args)} failed:\n{done.stderr}")
    return done.stdout


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def children_time():
    return sum(os.times()[2:4])


def cost(*command, rounds=1, clock=time.perf_counter):
    """The best time of a command, and the peak memory of its largest process."""
    seconds = []
    with tempfile.NamedTemporaryFile("r") as report:
        for _ in range(rounds):
            start = clock()
            # A direct child would inherit this process's own peak.
            run("time", "--format=%M", f"--output={report.name}", *command)
            seconds.append(clock() - start)
        return Cost(min(seconds), int(report.read()) / 1024)


def emit_command(netlist, folder, target="c"):
    return ["ortis", "emit", netlist, "--target", target, "--output", folder]


def build_stopwatch(folder, name, stimulus, probes, flags=()):
    """Builds stopwatch.c around NAME.c of the folder. The stimulus maps input fields to C expressions."""
    (folder / "subject.h").write_text(
        f'#include "{name}.h"\n#define SOLVER(part) {name}_##part\n'
        f"#define STIMULUS {' '.join(f'in->{field} = {value};' for field, value in stimulus.items())}\n"
        f"#define PROBES {', '.join(f'out.{probe}' for probe in probes)}\n"
    )
    program = folder / "".join(["stopwatch", *flags])
    sources = [HERE / "stopwatch.c", *folder.glob(f"{name}*.c")]
    run(*CC, *flags, f"-I{folder}", f"-I{HERE.parent / 'cases'}", *sources, "-lm", "-o", program)
    return program


class Timing(NamedTuple):
    mean: float
    slow: float
    probes: np.ndarray


def race(programs, rounds=7):
    """Runs stopwatches in turn, so that all meet the same machine, and gives each one's best Timing."""
    results = np.array([[run(program).split() for program in programs] for _ in range(rounds)], float)
    return [Timing(best[0], best[1], best[2:]) for best in results.min(axis=0)]


def print_heading(*titles):
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
