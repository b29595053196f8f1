"""The atheris target for the readers: any file gives a circuit, or inputs, or an ortis.Error."""

import contextlib
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ortis"]):
    import ortis
    import ortis.input_file

SOLVER = ortis.parse(
    "#step 1u\nFunctionalVoltageSource f (1) {1, 0}\nSeriesRLIdealSwitch s (1m, 1) {1, 0}"
).compile()


def read(data):
    path.write_bytes(data)
    with contextlib.suppress(ortis.Error):
        if b"f_v_in" in data:
            SOLVER.stimulus(path)
        else:
            ortis.load(path)


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "fuzzed.netlist"
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
