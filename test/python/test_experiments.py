"""The two published experiments of examples/paper."""

import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def test_the_shipboard_system_delivers_40_mw_and_follows_its_step_down(tmp_path):
    example = runpy.run_path(ROOT / "examples" / "paper" / "ship.py")
    whole, windows = example["simulate"]()
    amplitude = np.sqrt((whole.v_a1**2 + whole.v_b1**2 + whole.v_c1**2) * 2 / 3)
    before, after = (whole.time > 0.02) & (whole.time < 0.05), whole.time > 0.06
    assert 6 * 1.5 * np.mean(amplitude[before] ** 2) / 6.8 == pytest.approx(40e6, rel=0.005)
    assert amplitude[after].mean() == pytest.approx(4000, rel=0.002)
    assert (whole.v_zone1_p - whole.v_zone1_n) == pytest.approx(12e3, rel=0.02)
    for window in windows:
        duty = 0.5 + window.v_a1.mean() / 12e3
        assert np.ptp(window.inv1_la_current) == pytest.approx(
            12e3 * duty * (1 - duty) * 1e-5 / 1e-4, rel=0.1
        )
    example["draw"](whole, windows, tmp_path / "ship.png")
    assert (tmp_path / "ship.png").stat().st_size > 50000


def test_the_fault_matches_ngspice_at_35_ns_and_not_at_1_us(tmp_path):
    example = runpy.run_path(ROOT / "examples" / "paper" / "fault.py")
    spice, runs = example["run_ngspice"](), example["simulate"]()
    errors = {name: example["error"](run, spice) for name, run in runs.items()}
    # A plain gate's edge is up to half a step off: 0.2 % of a period at 35 ns, and 5 % at 1 us.
    assert errors["35 ns"] < 1e-3 < 1e-2 < errors["1 µs"]
    assert errors["35 ns, fractional gates"] < 3e-5
    example["draw"](runs, spice, tmp_path / "fault.png")
    assert (tmp_path / "fault.png").stat().st_size > 50000
