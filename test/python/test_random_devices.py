"""Circuits of free-standing devices agree with an implicit solver, however their devices are grouped."""

import numpy as np
import pytest
from implicit import Implicit, Part
from random_devices import STEP, STEPS, Drawing, compiled, score

import ortis
import ortis.switches

# An event that lands anywhere in a step is wrong by a step's change, and the runs have 1,500 steps.
ONE_STEP = 2 / STEPS
K = np.arange(STEPS)


def drawn(*rows):
    return [Part(kind, label, values, nodes) for kind, label, values, *nodes in rows]


def rounds(parts):
    return max(group["rounds"] for group in ortis.switches.groups(compiled(parts)))


def test_the_implicit_solver_matches_a_closed_form():
    parts = drawn(
        ("VoltageSource", "v", [10, 0.5], 1, 0),
        ("Diode", "d", [0.5, 1], 1, 2),
        ("Inductor", "l", [1e-4], 2, 3),
        ("Capacitor", "c", [1e-6], 3, 0),
    )
    decay = 1 / 2e-4
    half_period = np.pi / np.sqrt(1e10 - decay**2)
    assert Implicit(parts, STEP).run({}, STEPS)["c"][-1] == pytest.approx(
        9 * (1 + np.exp(-decay * half_period)), rel=1e-5
    )


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(407, id="an interrupted inductor among eleven devices"),
        pytest.param(830, id="a diode leg beside a group of 256 modes"),
        pytest.param(483, id="a blocked diode beside a shoot-through"),
        pytest.param(772, id="a closed switch shares with the opposite diode"),
        pytest.param(1077, id="a switch shares with a diode in parallel"),
        pytest.param(3792, id="diodes to two rails share on an empty bus"),
        pytest.param(769, id="legs clamp a reversed capacitor"),
        pytest.param(630, id="a diode shorts the source through one switch"),
    ],
)
def test_hard_circuits_err_by_no_more_than_a_step(seed):
    drawing = Drawing(seed)
    error, flagged = score(drawing.parts, drawing.gates)
    assert error < ONE_STEP
    assert not flagged


@pytest.mark.parametrize("seed", range(20_000, 20_060))
def test_any_larger_error_falls_with_the_step(seed):
    if not (drawing := Drawing(seed)).is_dynamic():
        return
    error, flagged = score(drawing.parts, drawing.gates)
    if error > ONE_STEP and not flagged:
        assert score(drawing.parts, drawing.gates, 8)[0] < error / 2


def legs_on_a_star(count):
    """Some legs are off for long, so they block while the others switch."""
    parts, gates = drawn(("VoltageSource", "v", [100, 0.01], 1, 0)), {}
    for k in range(count):
        parts += drawn(
            ("Transistor", f"up{k}", [0.03, 0.7], 1, k + 3),
            ("Transistor", f"down{k}", [0.03, 0.7], k + 3, 0),
            ("Inductor", f"l{k}", [5e-5 * (1 + k % 3)], k + 3, 2),
        )
        phase = (K + 53 * k) % 500
        gates |= {f"up{k}_sw": phase < 120, f"down{k}_sw": (phase >= 250) & (phase < 370)}
    return parts, gates


def ladder_of_switches(count):
    """Each switch interrupts an inductor that only other inductors feed."""
    parts, gates = drawn(("VoltageSource", "v", [100, 1], 1, 0)), {}
    for k in range(count):
        parts += drawn(
            ("Inductor", f"along{k}", [2e-5], 2 * k + 1, 2 * k + 3),
            ("Inductor", f"down{k}", [2e-4], 2 * k + 3, 2 * k + 2),
            ("Switch", f"s{k}", [0.1], 2 * k + 2, 0),
        )
        gates[f"s{k}_sw"] = (K + 71 * k) % 400 < 300
    return parts, gates


@pytest.mark.parametrize(
    ("parts", "gates"), [legs_on_a_star(11), ladder_of_switches(18)], ids=["star", "ladder"]
)
def test_groups_that_take_turns_err_by_no_more_than_a_step(parts, gates):
    assert rounds(parts) > 1
    assert score(parts, gates)[0] < ONE_STEP


def test_legs_share_and_clamp_as_cells_on_a_bus_that_starts_empty():
    parts, gates = legs_on_a_star(3)
    parts[0] = Part("Capacitor", "bus", [1e-4], (1, 0))
    parts += drawn(("VoltageSource", "v", [-30, 1], 6, 0), ("Inductor", "feed", [5e-5], 6, 2))
    assert [group["cells"] for group in ortis.switches.groups(compiled(parts))] == [3]
    error, flagged = score(parts, gates)
    assert error < ONE_STEP
    assert not flagged


def test_a_switch_in_a_cell_shares_with_its_own_diode():
    parts, gates = drawn(("VoltageSource", "v", [100, 0.01], 1, 0)), {}
    for k in range(3):
        parts += drawn(
            ("Switch", f"up{k}", [0.3], 1, k + 3),
            ("Diode", f"above{k}", [0.05, 0.7], k + 3, 1),
            ("Switch", f"down{k}", [0.3], k + 3, 0),
            ("Diode", f"below{k}", [0.05, 0.7], 0, k + 3),
            ("Inductor", f"l{k}", [5e-5], k + 3, 2),
        )
        phase = (K + 200 * k) % 600
        gates |= {f"up{k}_sw": phase < 295, f"down{k}_sw": (phase >= 300) & (phase < 595)}
    assert [group["cells"] for group in ortis.switches.groups(compiled(parts))] == [3]
    assert score(parts, gates)[0] < ONE_STEP


def test_a_shoot_through_in_a_leg_divides_the_bus():
    parts, _ = legs_on_a_star(3)
    parts[0] = Part("VoltageSource", "v", [100, 0.2], (1, 0))
    results = compiled(parts).run(400, inputs={"up0_sw": 1, "down0_sw": 1}, engine="interpreter")
    assert results.v_1[-1] == pytest.approx(100 * 0.06 / 0.26, rel=1e-6)
    assert results.v_3[-1] == pytest.approx(100 * 0.03 / 0.26, rel=1e-6)
    assert results.devices_unsettled[-1]


def test_a_multiplier_whose_turns_would_not_settle_is_refused_with_a_hint_that_works():
    parts = drawn(("VoltageSource", "v", [100, 0.01], 1, 0))
    for k in range(40):
        parts += drawn(("Capacitor", f"c{k}", [1e-6], k, k + 2), ("Diode", f"d{k}", [0.1, 0.7], k + 1, k + 2))
    with pytest.raises(ortis.Error, match=r"the 40 devices d0, d1, .* a shorter step"):
        compiled(parts)
    assert len(list(ortis.switches.groups(compiled(parts, STEP / 100)))) > 1


def test_thousands_of_legs_share_one_flag():
    parts = drawn(("VoltageSource", "v", [100, 0.01], 1, 0))
    for k in range(2, 2500):
        parts += drawn(
            ("Transistor", f"up{k}", [0.03, 0.7], 1, k),
            ("Transistor", f"down{k}", [0.03, 0.7], k, 0),
            ("Inductor", f"l{k}", [1e-3], k, 0),
        )
    results = compiled(parts).run(1, inputs={"up2000_sw": 1, "down2000_sw": 1}, engine="interpreter")
    assert results.devices_unsettled[-1]
