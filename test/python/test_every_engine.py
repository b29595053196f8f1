"""Signal blocks and awkward labels give the same results on the other engines."""

import numpy as np
import pytest

import ortis


@pytest.mark.parametrize("engine", ["native", "fixed", "hls", "verilog"])
def test_keywords_and_labels_that_differ_in_case_reach_every_target(engine):
    circuit = ortis.Circuit().add_ideal_voltage_source("module", 1, 0, 15)
    for k, label in enumerate(["int", "reg", "signal", "ra", "RA"], 1):
        circuit.add_resistor(label, k, (k + 1) % 6, k)
    for label in ("a", "eq_a", "A"):
        circuit.add_inductor(label, 5, f"{label}_end", 1e-6).add_capacitor(
            f"{label}_c", f"{label}_end", 0, 1e-7
        )
    results = circuit.compile(1e-6).run(300, engine=engine)
    assert [results[f"v_{k}"][-1] for k in range(2, 6)] == pytest.approx([14, 12, 9, 5], abs=1e-3)


BLOCKS = """
#step 1u
Sine wave (0.8, 437, phase=1)
Step late (3m, before=0.5, after=1)
PiecewiseLinear ramp (0, 0, 4m, 0.3, 6m, -0.3)
Product scaled (a=wave_out, b=late_out)
Sum total (1, -1, in[0]=scaled_out, in[1]=ramp_out)
Limiter limited (-0.7, 0.7, in=total_out)
SampleHold held (20k, in=limited_out)
PI loop (0.5, 2k, -1, 1, reference=held_out, feedback=loop_out)
DqToAbc abc (d=loop_out, q=ramp_out, angle=wave_angle)
AbcToDq dq (a=abc_a, b=abc_b, c=abc_c, angle=wave_angle)
Constant duty (0.3719)
PWM pwm (23.456k, dead_time=2u, duty=duty_out)
PWM fine (23.456k, dead_time=1.5u, fractional=1, duty=duty_out)
Comparator sign (0.1, a=wave_out, b=ramp_out)
"""


@pytest.mark.parametrize("engine", ["native", "fixed"])
def test_blocks_give_the_same_in_compiled_code_and_in_fixed_point(engine):
    solver = ortis.parse(BLOCKS).compile()
    right, got = solver.run(8000, engine="interpreter"), solver.run(8000, engine=engine)
    for port in solver.outputs:
        difference = np.sqrt(np.mean((1.0 * got[port.name] - right[port.name]) ** 2))
        assert difference <= 1e-4 * max(np.ptp(1.0 * right[port.name]), 1), port.name
