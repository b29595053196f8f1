"""Scores random circuits of free-standing devices against the implicit solver of the tests.

A circuit that errs by more than 1e-2 of a signal's range is run again at a sixteenth of the step.
"""

import argparse
import sys

import measure
import numpy as np

import ortis

sys.path.insert(0, str(measure.HERE.parent / "python"))
from random_devices import Drawing, score

LARGE = 1e-2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=10_000, help="the first seed")
    parser.add_argument("--count", type=int, default=1400)
    options = parser.parse_args()
    errors, refused, large = [], 0, {False: [], True: []}
    for seed in range(options.first, options.first + options.count):
        if not (drawing := Drawing(seed)).is_dynamic():
            continue
        try:
            error, flagged = score(drawing.parts, drawing.gates)
        except ortis.Error:
            refused += 1
            continue
        errors.append(error)
        if error > LARGE:
            large[flagged].append((seed, error, score(drawing.parts, drawing.gates, 16)[0]))
    measure.print_heading("Circuits", "Refused", "Median error", "90th percentile", "99th percentile")
    measure.print_row(
        str(len(errors)), str(refused), *(f"{x:.1e}" for x in np.percentile(errors, [50, 90, 99]))
    )
    print()
    measure.print_heading(
        "Above 1e-2", "Circuits", "Worst", "Seeds that a sixteenth of the step does not cut to a quarter"
    )
    for flagged, rows in large.items():
        stuck = ", ".join(str(seed) for seed, error, finer in rows if finer > error / 4)
        worst = max((error for _, error, _ in rows), default=0)
        measure.print_row(
            "With the flag" if flagged else "With no flag", str(len(rows)), f"{worst:.1e}", stuck or "none"
        )


if __name__ == "__main__":
    sys.exit(main())
