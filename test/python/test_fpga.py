"""Word lengths and engines: accuracy on stimuli that sized nothing, equal bits, and the command line."""

import json
from pathlib import Path

import numpy as np
import pytest

import ortis

CASES = Path(__file__).parents[1] / "cases"
RINGING = """#name ring
#step 1u
VoltageSource vs (100, 1) {2, 0}
Inductor l (1m) {2, 3}
Capacitor c (10u) {3, 0}
"""
REGULATOR = """#name regulator
#step 100n
VoltageSource vin (48, 0.01) {in, 0}
Transistor hi (0.01, 0.7, sw=pwm_upper) {in, sw}
Transistor lo (0.01, 0.7, sw=pwm_lower) {sw, 0}
Inductor l (47u) {sw, out}
Capacitor c (100u) {out, 0}
Resistor load (2) {out, 0}
Sine ref (2, 300, offset=12)
PI pi (0.005, 40, 0, 0.9, reference=ref_out, feedback=v_out)
PWM pwm (100k, dead_time=200n, duty=pi_out)
"""


def modulated(solver, steps, period, ratio, depth, off=slice(0, 0)):
    """Sine PWM for every bridge, which is disabled during `off`. A DC/DC stage keeps its duties."""
    k = np.arange(steps)
    rows = np.ones((steps, len(solver.inputs)))
    for column, port in enumerate(solver.inputs):
        if port.signal == "sw_en":
            rows[off, column] = port.name.startswith("dcdc")
        elif port.name.startswith("dcdc"):
            rows[:, column] = k % period < period * (0.8, 0.2, 0.5)[port.index]
        else:
            turns = k // period / ratio + port.index / 3 + column // 4 / 7
            rows[:, column] = k % period < period / 2 * (1 + depth * np.sin(2 * np.pi * turns))
    return rows


def table(results, solver):
    return np.array([results[port.name] for port in solver.outputs], float)


def worst_error(hardware, steps, rows=None):
    solver = hardware.solver
    got = table(hardware.start().run(steps, inputs=rows), solver)
    right = table(solver.run(steps, inputs=rows, engine="interpreter"), solver)
    moving = np.ptp(right, axis=1) > 0
    return (np.sqrt(np.mean((got - right) ** 2, axis=1))[moving] / np.ptp(right, axis=1)[moving]).max()


@pytest.mark.parametrize("name", ["inverter", "inverter_trip", "unequal_bridges", "shipboard"])
def test_words_hold_on_another_stimulus_and_through_a_trip(name):
    steps = 20000
    probes = (CASES / f"{name}.csv").read_text().partition("\n")[0].split(",")
    solver = ortis.load(CASES / f"{name}.netlist").compile(probes=probes)
    hardware = ortis.Hardware(solver, inputs=modulated(solver, steps, 200, 20, 0.8))
    summary = hardware.summary
    # The prediction takes each rounding for a steady bias, so it errs on the high side.
    assert 1 / 5 < summary["measured_error"] / summary["predicted_error"] < 2
    other = modulated(solver, steps, 250, 27, 0.9, off=slice(steps // 2, 3 * steps // 4))
    assert worst_error(hardware, steps, other) < 1e-4


def test_words_from_no_stimulus_hold_on_a_real_one():
    solver = ortis.load(CASES / "inverter.netlist").compile()
    assert worst_error(ortis.Hardware(solver), 20000, modulated(solver, 20000, 200, 20, 0.9)) < 1e-4


def test_a_closed_loop_keeps_its_edges():
    hardware = ortis.Hardware(ortis.parse(REGULATOR).compile(), steps=40000)
    assert worst_error(hardware, 40000) < 1e-4


def test_accuracy_and_probes_set_the_cost():
    def bits(accuracy, probes=()):
        solver = ortis.load(CASES / "unequal_bridges.netlist").compile(probes=probes)
        rows = modulated(solver, 5000, 200, 10, 0.8)
        hardware = ortis.Hardware(solver, inputs=rows, accuracy=accuracy)
        assert worst_error(hardware, 5000, rows) < accuracy
        return hardware.summary["register_bits"]

    assert bits(1e-2, ["v_3"]) < bits(1e-2) < bits(1e-4) < bits(1e-8)


def test_the_four_engines_write_identical_files(command):
    netlist = CASES / "inverter_trip.netlist"
    solver = ortis.load(netlist).compile()
    rows = modulated(solver, 6000, 200, 10, 0.8, off=slice(3000, 5000))
    np.savetxt("in.csv", rows, "%d", ",", header=",".join(port.name for port in solver.inputs), comments="")
    runs = {"fixed": [], "hls": [], "cycle": ["--dsp", 3], "verilog": ["--dsp", 8]}
    for engine, options in runs.items():
        words = ["simulate", netlist, "--inputs", "in.csv", "--engine", engine, "--output", f"{engine}.csv"]
        assert command(*words, *options)[0] == 0
    files = {Path(f"{engine}.csv").read_text() for engine in runs}
    assert len(files) == 1
    assert files.pop().count("\n") == 6001


@pytest.mark.parametrize("name", ["inverter_trip", "dab", "llc", "mmc_blocked"])
def test_a_state_moves_between_fixed_point_and_double(name):
    solver = ortis.load(CASES / f"{name}.netlist").compile()
    phases = np.random.default_rng(1).integers(0, 2, len(solver.inputs))
    rows = ((np.arange(3000)[:, None] // 170 + phases) % 2).astype(float)
    right = solver.run(inputs=rows, engine="interpreter")
    hardware = ortis.Hardware(solver, inputs=rows)
    engines = [hardware.start(), solver.start("interpreter"), hardware.start(), hardware.start()]
    state, got = engines[-1].save(), []
    for k, stretch in enumerate(np.split(rows, 40)):
        simulation = engines[k % len(engines)]
        simulation.restore(state)
        got.append(simulation.run(inputs=stretch).values)
        state = simulation.save()
    errors = np.sqrt(((np.vstack(got) - right.values) ** 2).mean(axis=0))
    assert (errors <= 1e-4 * abs(right.values).max(axis=0).clip(1e-2)).all()


def test_a_state_beyond_a_word_is_refused_and_changes_nothing():
    solver = ortis.parse(RINGING).compile()
    fixed, far = (
        solver.start("fixed"),
        ortis.parse(RINGING.replace("(100,", "(9000,")).compile().start("interpreter"),
    )
    far.run(200)
    before = fixed.run(50).values
    fixed.reset()
    with pytest.raises(ortis.Error, match="outside its fixed-point range"):
        fixed.restore(far.save())
    assert (fixed.run(50).values == before).all()


def test_an_overflow_fails_the_run_with_name_and_time(command):
    Path("ring.netlist").write_text(RINGING)
    words = ["simulate", "ring.netlist", "--steps", 400, "--engine", "fixed", "--output", "out.csv"]
    status, _, message = command(*words, "--range", "v_3=128V")
    assert status == 1
    assert "v_3 left its fixed-point range, -128 to 128, at t = 0.000194 s" in message
    assert not Path("out.csv").exists()
    assert command(*words, "--range", "v_3=0:200")[0] == 0


def test_an_input_larger_than_the_sizing_run_is_an_overflow(command):
    Path("rc.netlist").write_text(
        "#name rc\nFunctionalVoltageSource vs (1) {1, 0}\nCapacitor c (1u, 1u) {1, 0}"
    )
    Path("small.csv").write_text("vs_v_in\n1\n")
    Path("large.csv").write_text("vs_v_in\n1\n1\n100\n")
    words = ["simulate", "rc.netlist", "--steps", 50, "--engine", "fixed"]
    assert "--range vs_v_in=LOW:HIGH" in command(*words)[2]
    words += ["--inputs", "large.csv"]
    assert command(*words)[0] == 0
    assert "vs_v_in left its fixed-point range, -4 to" in command(*words, "--size-on", "small.csv")[2]
    assert command(*words, "--size-on", "small.csv", "--headroom", 100)[0] == 0


@pytest.mark.parametrize(
    ("words", "status", "part"),
    [
        ("--dsp 0", 1, "dsp is 0, must be positive"),
        ("--accuracy 1e-18", 1, "cannot be met"),
        ("--range v_3", 2, "NAME=LOW:HIGH"),
        ("--range v_3=a:b", 2, "--range"),
        ("--device x;y", 1, "must be letters"),
    ],
)
def test_bad_options_are_refused(command, words, status, part):
    Path("ring.netlist").write_text(RINGING)
    got, _, message = command("emit", "ring.netlist", "--target", "hls", "--output", "out", *words.split())
    assert (got, part in message, Path("out").exists()) == (status, True, False)


def test_check_reports_the_cost_and_the_clocks(command):
    status, text, _ = command("check", CASES / "inverter.netlist", "--dsp", 4, "--json")
    cost = json.loads(text)["fpga"]
    assert status == 0
    assert cost["multipliers"] <= 4 < cost["products"]
    assert cost["clocks"] == -(-cost["products"] // 4)
