"""Splitting as users ask for it: the reference circuits in parts, #part lines and the report."""

import functools
import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ortis

CASES = Path(__file__).parents[1] / "cases"
STEPS = 600
# Two lines join the halves, so the cut has two ports, and the right half has no source.
TWO_PORTS = """#name grid
#step 50n
#part left
FunctionalVoltageSource drive (1) {a, 0}
Capacitor ca (1u) {a, 0}
Resistor rab (3) {a, b}
Capacitor cb (2u) {b, 0}
#part right
Inductor l1 (5u) {a, c}
Inductor l2 (7u) {b, d}
Capacitor cc (1u) {c, 0}
Capacitor cd (1u) {d, 0}
Resistor rcd (2) {c, d}
Resistor load (6) {d, 0}
"""


def stimulus(solver):
    """Each gate has its own duty and phase."""
    step, random, width = np.arange(STEPS)[:, None], np.random.default_rng(1), len(solver.inputs)
    gates = (step + random.integers(0, 200, width)) % 200 < random.integers(60, 160, width)
    gates[:, [port.signal == "sw_en" for port in solver.inputs]] = True
    return np.where([port.is_bit for port in solver.inputs], gates, 100 * np.sin(step / 40))


def assert_same_to_rounding(split, whole):
    ranges = np.ptp(np.vstack([whole, np.zeros(whole.shape[1])]), axis=0)
    assert (abs(split - whole) <= 1e-12 * ranges).all()


@functools.cache
def case(name):
    solver = ortis.load(CASES / f"{name}.netlist").compile()
    return solver, stimulus(solver)


@functools.cache
def hardware_of(name):
    solver, inputs = case(name)
    return ortis.Hardware(solver, inputs=inputs, accuracy=1e-4 if name != "ladder" else 1e-2)


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("name", ["shipboard", "microgrid", "ladder"])
def test_parts_equal_the_whole(name, count):
    (solver, inputs), hardware = case(name), hardware_of(name)
    run = functools.partial(solver.run, inputs=inputs, engine="interpreter")
    assert_same_to_rounding(run(parts=count).values, run().values)
    split = ortis.Parts(solver, count, hardware).start("fixed").run(inputs=inputs)
    assert (split.values == hardware.start("fixed").run(inputs=inputs).values).all()


@pytest.mark.parametrize("name", ["dab", "mmc_blocked", "rectifier", "breaker", "linear"])
def test_tightly_coupled_circuits_can_be_halved_too(name):
    solver, inputs = case(name)
    run = functools.partial(solver.run, STEPS, inputs=inputs, engine="interpreter")
    labels = [component.label for component in solver.circuit.components]
    text = (CASES / f"{name}.netlist").read_text()
    text += f"\n#part even: {', '.join(labels[::2])}\n#part odd: {', '.join(labels[1::2])}\n"
    split = ortis.parse(text).compile().run(STEPS, inputs=inputs, engine="interpreter")
    assert abs(split.values - run().values).max() <= 1e-12 * abs(run().values).max()


@pytest.mark.parametrize(
    ("engine", "options"),
    [("native", ""), ("cycle", "--dsp 50 --link-latency 20 --link-width 16 --link-stalls 0.5")],
)
def test_the_command_line_gives_the_undivided_run(engine, options, command):
    solver, inputs = case("shipboard")
    pd.DataFrame(inputs, columns=[port.name for port in solver.inputs]).to_csv("in.csv", index=False)
    words = ["simulate", CASES / "shipboard.netlist", "--inputs", "in.csv", "--output"]
    assert command(*words, "split.csv", "--engine", engine, "--parts", 3, *options.split())[0] == 0
    assert command(*words, "whole.csv", "--engine", "interpreter" if engine == "native" else "fixed")[0] == 0
    split, whole = (np.loadtxt(f"{name}.csv", delimiter=",", skiprows=1) for name in ("split", "whole"))
    assert_same_to_rounding(split, whole)
    assert engine == "native" or (split == whole).all()


def test_four_parts_of_the_microgrid_share_its_multipliers_evenly():
    hardware = hardware_of("microgrid")
    used = [part.multipliers for part in ortis.Parts(hardware.solver, 4, hardware).parts]
    assert max(used) <= 1.15 * np.mean(used)
    assert sum(used) <= 1.15 * hardware.summary["multipliers"]


def test_the_halves_of_the_shipboard_system_send_few_words():
    hardware = hardware_of("shipboard")
    for parts in (ortis.Parts(hardware.solver, 2), ortis.Parts(hardware.solver, 2, hardware)):
        assert len(parts.links) == 2
        assert all(link.words <= 16 for link in parts.links)


def test_the_example_fits_the_microgrid_onto_boards(tmp_path, capsys):
    runpy.run_path(CASES.parents[1] / "examples/microgrid_boards.py")["main"](tmp_path)
    boards = [json.loads(path.read_text()) for path in tmp_path.glob("microgrid_part*_ports.json")]
    assert len(boards) > 1
    assert all(board["multipliers"] <= 220 for board in boards)
    assert "\n0 of " in capsys.readouterr().out
    assert (tmp_path / "cut.png").read_bytes().startswith(b"\x89PNG")


def test_part_lines_cut_where_they_stand():
    solver = ortis.parse(TWO_PORTS).compile()
    left, right = ortis.Parts(solver).parts
    assert (left.name, left.components) == ("left", ("drive", "ca", "rab", "cb"))
    assert {"v_c", "v_d", "l1_l_current"} <= set(right.outputs)
    run = functools.partial(solver.run, inputs=stimulus(solver), engine="interpreter")
    assert_same_to_rounding(run().values, run(parts=1).values)


@pytest.mark.parametrize("engine", ["interpreter", "native"])
def test_a_state_moves_between_the_parts_and_the_whole(engine):
    solver = ortis.parse(TWO_PORTS).compile()
    whole, split = solver.start("interpreter", parts=1), solver.start(engine)
    whole.run(50, inputs={"drive_v_in": 10})
    split.restore(whole.save())
    assert_same_to_rounding(split.run(50).values, whole.run(50).values)
    assert split.engine == engine
    assert split.save().values == pytest.approx(whole.save().values, rel=1e-12)


def test_without_a_compiler_the_parts_are_interpreted(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    simulation = ortis.parse(TWO_PORTS).compile().start()
    assert simulation.engine == "interpreter"
    assert "no-such-compiler" in simulation.fallback_reason


def test_a_part_needs_a_multiplier_for_each_half_of_its_step():
    hardware = hardware_of("ladder")
    with pytest.raises(ortis.Error, match="needs at least 2 multipliers"):
        ortis.Parts(hardware.solver, 2, hardware, dsp=1)


def test_the_report_gives_costs_links_and_the_shortest_step(command):
    Path("grid.netlist").write_text(TWO_PORTS)
    words = ["check", "grid.netlist", "--range", "drive_v_in=100", "--link-latency", 7, "--link-width", 32]
    report = json.loads(command(*words, "--json")[1])
    assert [part["name"] for part in report["parts"]["parts"]] == ["left", "right"]
    assert all(link["bits"] == 64 * link["words"] > 0 for link in report["parts"]["links"])
    beats = max(-(-(link["bits"] + link["tag_bits"]) // 32) for link in report["fpga_parts"]["links"])
    assert report["fpga_parts"]["clocks"] == 1 + 7 + beats
    assert f"the shortest step is {1 + 7 + beats} clocks" in command(*words)[1]


@pytest.mark.parametrize(
    ("netlist", "options", "message"),
    [
        (TWO_PORTS + "#part spare\n", "", "grid.netlist:15: the part spare is empty"),
        (TWO_PORTS + "#part\n", "", "grid.netlist:15: write #part NAME"),
        (TWO_PORTS + "#part left: l2\n", "", "l2: is in the part right, and cannot be in left as well"),
        (TWO_PORTS + "#part left: l9\n", "", "l9: there is no such component"),
        (TWO_PORTS.replace("#part left\n", ""), "", "grid.netlist:3: drive: is in no part"),
        (TWO_PORTS, "--parts 3", "3 parts are asked for, but the circuit assigns its components to 2"),
        (TWO_PORTS.replace("#part", "%"), "--parts 9", "cannot fill 9 parts"),
        (TWO_PORTS.replace("#part", "%"), "--parts 0", "parts is 0, must be a whole number from 1 up"),
        (TWO_PORTS.replace("#part", "%"), "--link-latency 3", "the circuit is not split"),
        (TWO_PORTS, "--link-width -1", "link width is -1"),
    ],
    ids=lambda text: text[-30:],
)
def test_an_impossible_request_says_why(netlist, options, message, command):
    Path("grid.netlist").write_text(netlist)
    status, _, error = command("emit", "grid.netlist", "--target", "c", "--output", "out", *options.split())
    assert (status, Path("out").exists()) == (1, False)
    assert message in error
