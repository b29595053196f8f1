"""Runs every circuit of test/cases through the command line, and holds it to its error limit."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ortis

CASES = Path(__file__).parents[1] / "cases"
SPECS = {path.stem: json.loads(path.read_text()) for path in sorted(CASES.glob("*.json"))}
RUNS = [
    pytest.param(name, options.split(), limit, id=f"{name} {options}")
    for name, spec in SPECS.items()
    for options, limit in (
        {f"--engine {engine}": spec["tolerance"] for engine in ("native", "interpreter")}
        | spec.get("also", {})
    ).items()
]


def write_stimulus(spec, path):
    """The expressions are C, so a C program prints the rows."""
    cells = "".join(
        f'printf("{"," * bool(k)}%.17g", (double)({x}));' for k, x in enumerate(spec["inputs"].values())
    )
    source = f"""#include "waveforms.h"
        #include <stdio.h>
        int main(void) {{
            puts("{",".join(spec["inputs"])}");
            for (long k = 0; k < {spec["steps"]}; k++) {{ {cells} puts(""); }}
        }}"""
    program = path.with_suffix("")
    subprocess.run(
        ["cc", f"-I{CASES}", "-xc", "-", "-lm", "-o", program], input=source, text=True, check=True
    )
    with path.open("w") as rows:
        subprocess.run([program], stdout=rows, check=True)


@pytest.mark.parametrize(("name", "options", "limit"), RUNS)
def test_case_meets_its_limit(name, options, limit, tmp_path_factory, tmp_path):
    spec, inputs = SPECS[name], tmp_path_factory.getbasetemp() / f"{name}-stimulus.csv"
    if spec["inputs"] and not inputs.exists():
        write_stimulus(spec, inputs)
    command = ["ortis", "simulate", CASES / f"{name}.netlist", *options, "--output", tmp_path / "results.csv"]
    command += ["--steps", str(spec["steps"]), "--every", str(spec["every"])]
    subprocess.run(command + ["--inputs", inputs] * bool(spec["inputs"]), check=True)

    right = pd.read_csv(CASES / f"{name}.csv")
    got = pd.read_csv(tmp_path / "results.csv")[right.columns]
    assert got.shape == right.shape
    errors = np.sqrt(((got - right) ** 2).mean(skipna=False)) / (right.max() - right.min())
    print(f"{name} {' '.join(options)}: error {errors.max():.1e}, limit {limit:.0e}")
    assert (errors <= limit).all(), errors


@pytest.mark.parametrize("name", SPECS)
def test_states_have_names_of_their_own(name):
    states = ortis.load(CASES / f"{name}.netlist").compile(unchecked=True).states
    assert len(set(states)) == len(states)
