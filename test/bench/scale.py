"""Measures processor time and memory from netlist to object file, for circuits and ten-times ones."""

import argparse
import tempfile
from pathlib import Path

import circuits
import measure

CIRCUITS = [
    *("ring:8", "ring:80", "ring:40:1~", "ring:400:1~", "grid:20:2~", "grid:200:2~"),
    *("ladder:250", "ladder:2500", "ladder:250:3~", "ladder:2500:3~", "mesh:64:4~", "mesh:640:4~"),
    *("inverter:20:6~", "inverter:200:6~"),
    *("feeder:250:5~", "feeder:2500:5~", "mmc:20", "mmc:200"),
]


def report(name, folder, rounds):
    circuit = circuits.make(name)
    source = folder / f"{circuit.name}.c"
    how = {"rounds": rounds, "clock": measure.children_time}
    emitting = measure.cost(*measure.emit_command(circuit.write(folder), folder), **how)
    compiling = measure.cost(*measure.CC, "-c", source, "-o", source.with_suffix(".o"), **how)
    seconds = [emitting.seconds, compiling.seconds, emitting.seconds + compiling.seconds]
    sizes = [max(emitting.megabytes, compiling.megabytes), source.stat().st_size / 1024]
    measure.print_row(
        f"`{name}`", str(circuit.node_count), *(f"{x:.2f}" for x in seconds), *(f"{x:.0f}" for x in sizes)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=circuits.__doc__)
    parser.add_argument("circuits", nargs="*", default=CIRCUITS)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    measure.print_heading("Circuit", "Nodes", "Emit (s)", "Compile (s)", "In all (s)", "Peak (MB)", "C (kB)")
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.circuits:
            report(name, Path(folder), arguments.rounds)


if __name__ == "__main__":
    main()
