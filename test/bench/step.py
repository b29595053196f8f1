"""Times a step of the generated C beside the plain method, with every output computed.

Times are in nanoseconds: the mean of the best round, and the 99.9th percentile of single steps. The last
column is the median difference between the two solvers' node voltages at the end, over the largest voltage.
"""

import argparse
import platform
import sys
import tempfile
from pathlib import Path

import baseline
import circuits
import measure
import numpy as np

USUAL = ["inverter", "ring:8", "ring:40:1", "ladder:250"]
UNSEEN = ["ring:8:2~", "ring:13:3~", "ring:40:4~", "grid:20:5~", "grid:80:8~"]
UNSEEN += ["inverter:20:1~", "inverter:60:2~", "star:20:3~", "ladder:250:6~", "mesh:64:7~", "feeder:100:9~"]
# The plain method errs by up to a part in a thousand. Beyond this, the two solve different circuits.
AGREEMENT = 0.005


def compare(name, folder, variants):
    circuit = circuits.make(name)
    ours, plain = folder / "ours", folder / "plain"
    measure.run(*measure.emit_command(circuit.write(folder), ours))
    baseline.write(circuit, plain)
    probes = [f"v_{node}" for node in range(1, circuit.node_count + 1)]
    programs = [
        measure.build_stopwatch(solver, circuit.name, circuit.stimulus(), probes, flags)
        for flags in variants
        for solver in (ours, plain)
    ]
    timings = measure.race(programs)
    cells = []
    for fast, slow in zip(timings[::2], timings[1::2], strict=True):
        cells += [f"{fast.mean:.1f}", f"{slow.mean:.1f}", f"{slow.mean / fast.mean:.1f}x"]
    right = timings[1].probes
    difference = max(np.median(abs(timing.probes - right)) for timing in timings) / abs(right).max()
    measure.print_row(
        f"`{name}`", *cells, f"{timings[0].slow:.0f}", f"{timings[1].slow:.0f}", f"{difference:.0e}"
    )
    return difference < AGREEMENT


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=circuits.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("circuits", nargs="*", default=USUAL + UNSEEN)
    parser.add_argument("--native-only", action="store_true", help="skip the builds for other processors")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the netlists, C and programs here")
    arguments = parser.parse_args()
    variants, titles = [[]], ["ortis", "Plain", "Ratio"]
    if platform.machine() == "x86_64" and not arguments.native_only:
        variants += [["-march=x86-64"], ["-mno-avx512f"]]
        titles += ["ortis, any x86-64", "Plain, any x86-64", "Ratio", "ortis, AVX2", "Plain, AVX2", "Ratio"]
    measure.print_heading("Circuit", *titles, "ortis, 99.9%", "Plain, 99.9%", "Difference")
    agreed = True
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.circuits:
            folder = (arguments.keep or Path(scratch)).resolve() / name.replace(":", "-")
            folder.mkdir(parents=True, exist_ok=True)
            agreed &= compare(name, folder, variants)
    return None if agreed else "the solvers disagree"


if __name__ == "__main__":
    sys.exit(main())
