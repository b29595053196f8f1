"""Components written in Python. The examples are held to solutions of their own differential equations."""

import gc
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import ortis
from ortis import CustomComponent, parameter

EXAMPLES = Path(__file__).parents[2] / "examples" / "components"


@pytest.fixture(scope="module", autouse=True)
def examples():
    ortis.load_components(EXAMPLES / "nonlinear.py")


def solve(rates, start, times):
    return solve_ivp(rates, (0, times[-1]), start, "LSODA", times, rtol=1e-10, atol=1e-11, max_step=1e-5).y


def error(got, right):
    return np.sqrt(np.mean((got - right) ** 2)) / np.ptp(right)


def pv_string():
    def light(t):
        return np.interp(t, [0, 1e-4, 1e-3, 1.2e-3], [0, 1000, 1000, 300])

    def rates(t, v):
        lead, diode = (v[0] - v[1]) / 3, 9 * np.exp((v[0] - 400) / (600 * 1.3 * 0.025693))
        return [(9 * light(t) / 1000 - diode - v[0] / 1e4 - lead) / 1e-6, (lead - v[1] / 150) / 5e-6]

    circuit = ortis.Circuit().add("PvString", "x", ["out", 0], 9, 400, 600, series_resistance=3)
    circuit.add_capacitor("c", "out", 0, 5e-6).add_resistor("r", "out", 0, 150)
    return circuit, {"x_irradiance": light}, "v_out", lambda times: solve(rates, [0, 0], times)[1]


def saturating_inductor():
    def supply(t):
        return 30 * np.sin(2e3 * np.pi * t)

    def current(flux):
        return np.interp(flux, [-1.006, -0.006, 0.006, 1.006], [-5003, -3, 3, 5003])

    def right(times):
        return current(solve(lambda t, flux: supply(t) - 0.5 * current(flux), [0], times)[0])

    circuit = ortis.Circuit().add("SaturatingInductor", "x", ["out", 0], 2e-3, 0.2e-3, 3)
    return circuit.add_functional_voltage_source("s", "out", 0, 0.5), {"s_v_in": supply}, "x_current", right


def constant_power_load():
    def power(t):
        return np.interp(t, [0, 1e-4, 1e-3, 1.1e-3], [0, 200, 200, 900])

    def rates(t, y):
        drawn = power(t) / y[1] if y[1] > 40 else power(t) * y[1] / 40**2
        return [(100 - y[0] - y[1]) / 1e-4, (y[0] - drawn) / 2e-5]

    circuit = ortis.Circuit().add("ConstantPowerLoad", "x", ["out", 0], 40, 2e-5)
    circuit.add_voltage_source("s", "in", 0, 100, 1).add_inductor("l", "in", "out", 1e-4)
    return circuit, {"x_power": power}, "v_out", lambda times: solve(rates, [0, 0], times)[1]


@pytest.mark.parametrize(("engine", "limit"), [("interpreter", 1e-5), ("native", 1e-5), ("fixed", 1e-4)])
@pytest.mark.parametrize("example", [pv_string, saturating_inductor, constant_power_load])
def test_example_follows_its_equations(example, engine, limit):
    circuit, inputs, output, right = example()
    results = circuit.compile(50e-9).run(time=2e-3, inputs=inputs, every=40, engine=engine)
    assert error(results[output], right(results.time)) < limit


def test_a_netlist_names_a_type_from_a_file(tmp_path):
    command = ["ortis", "simulate", EXAMPLES / "solar.netlist", "--time", "0.02", "--every", "200000"]
    without = subprocess.run(command, capture_output=True, text=True, check=False)
    assert without.returncode == 1
    assert "unknown type PvString" in without.stderr
    command += ["--components", EXAMPLES / "nonlinear.py", "--output", tmp_path / "out.csv"]
    subprocess.run(command, check=True)
    row = np.genfromtxt(tmp_path / "out.csv", delimiter=",", names=True)
    assert row["v_bus"] * row["pv_current"] == pytest.approx(1500, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("import ortis\n1 / 0\n", "parts.py:2: ZeroDivisionError"),
        ("def (:\n", "parts.py, line 1"),
        ("import ortis\nclass Resistor(ortis.CustomComponent):\n  def build(self, m): pass\n", "built-in"),
        (None, "No such file"),
    ],
)
def test_a_faulty_file_gets_a_message(command, text, message):
    if text:
        Path("parts.py").write_text(text)
    status, _, errors = command("components", "--components", "parts.py")
    assert status == 1
    assert message in errors


def test_operators_mean_what_they_do_in_python():
    formulas = [
        lambda a, b: 1 - a / 4 + np.float64(2) * b - 3 / (b + 9) + a * b,
        lambda a, b: abs(-a) ** 3,
        lambda a, b: (a < b) & (b >= 1) | (a > 1.5),
        lambda a, b: 2 * (a <= b) + (a == b) + 4 * (a != 1),
    ]

    class Formulas(CustomComponent):
        def build(self, m):
            a, b = m.inputs("in", 2)
            m.output("out", [formula(a, b) for formula in formulas])

    a, b = np.array([(a, b) for a in range(-2, 3) for b in range(-2, 3)], float).T
    solver = ortis.Circuit().add("Formulas", "x", []).compile()
    results = solver.run(len(a), inputs={"x_in[0]": a, "x_in[1]": b}, engine="interpreter")
    for k, formula in enumerate(formulas):
        assert results[f"x_out[{k}]"] == pytest.approx(formula(a, b).astype(float))


def test_a_subcircuit_carries_its_own_control_and_state():
    class Buck(CustomComponent):
        terminals = ("supply", "out")
        phases = parameter(default=2, domain=range(1, 5))
        duty = parameter(domain=(0, 1))

        def build(self, m, supply, out):
            for k in range(self.phases):
                nodes = [supply, m.ground, m.ground, out]
                m.include(
                    "BridgeConverter_1LegIdealSwitchesAntiParallelDiodes", f"leg{k}", nodes, 1e-3, 1e-4, 1, 0
                )
                m.include("PWM", f"pwm{k}", [], 1e5, shift=k / self.phases, fractional=1)
                m.drive(f"pwm{k}_duty", self.duty)
                m.drive(f"leg{k}_switch_gates[0]", m.read(f"pwm{k}_upper"))
                m.drive(f"leg{k}_switch_gates[1]", m.read(f"pwm{k}_lower"))
            peak = m.memory("peak")
            m.remember(peak, m.max(peak, m.voltage(out, m.ground)))
            m.output("peak", peak, "V")

    class Supply(CustomComponent):
        terminals = ("out",)

        def build(self, m, out):
            supply = m.node("supply")
            m.voltage_source(supply, m.ground, 100, 1e-4)
            m.capacitor(out, m.ground, 1e-5)
            m.include(Buck, "buck", [supply, out], 0.333, phases=3)

    circuit = ortis.Circuit().add("Supply", "x", ["out"]).add_resistor("r", "out", 0, 3)
    results = circuit.compile(1e-7).run(time=2e-3, engine="interpreter")
    assert results.v_out[-100:].mean() == pytest.approx(33.3 * 0.9, rel=1e-4)
    assert results.x_buck_peak[-1] == results.v_out.max() > 32


def test_a_device_and_a_transformer_rectify():
    class Rectifier(CustomComponent):
        terminals = ("ac", "dc")

        def build(self, m, ac, dc):
            secondary = m.node("secondary")
            m.transformer(ac, m.ground, secondary, m.ground, 2)
            m.output("current", m.device(secondary, dc, 1, 0.5, closed=False, armed=True), "A")

    circuit = ortis.Circuit().add(Rectifier, "x", [1, 2]).add_resistor("r", 2, 0, 8)
    solver = circuit.add_ideal_functional_voltage_source("s", 1, 0).compile(1e-6)
    results = solver.run(inputs={"s_v_in": [10] * 5 + [-10] * 5}, every=5, engine="interpreter")
    assert results.x_current == pytest.approx([(10 / 2 - 0.5) / 9, 0], abs=1e-9)


def test_ctrl_c_in_build_is_not_taken_for_a_mistake():
    class Interrupted(CustomComponent):
        def build(self, m):
            signal.raise_signal(signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        ortis.Circuit().add(Interrupted, "x", []).compile()
    signal.signal(signal.SIGINT, handler)


def test_a_circuit_keeps_its_type_when_the_class_is_defined_again():
    circuits = []
    for volts in (1, 2):

        class Battery(CustomComponent):
            terminals = ("p",)
            voltage = parameter("V", default=volts)

            def build(self, m, p):
                m.voltage_source(p, m.ground, self.voltage)

        circuits.append(ortis.Circuit().add("Battery", "x", [1]))
    gc.collect()
    assert [circuit.compile().run(1, engine="interpreter").v_1[0] for circuit in circuits] == [1, 2]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda m, p, v: max(v, 1), "x: a signal has no value yet: use select"),
        (lambda m, p, v: v**0.5, "use a look-up table"),
        (lambda m, p, v: m.resistor(p, v, 1), r"x: TypeError: .*test_custom_components.py:\d+"),
        (lambda m, p, v: m.lookup(v, [0, 1], [0]), "x and y must have the same length"),
        (lambda m, p, v: m.select(v, 1, 2), "uses a number where a bit is needed"),
        (lambda m, p, v: m.include("Resister", "r", [p, p], 1), "did you mean Resistor"),
        (lambda m, p, v: m.capacitor(p, m.ground, -1), "a capacitance is -1 F"),
    ],
)
def test_a_mistake_in_build_names_the_component(mistake, message):
    class Faulty(CustomComponent):
        terminals = ("p",)

        def build(self, m, p):
            mistake(m, p, m.voltage(p, m.ground))

    with pytest.raises(ortis.Error, match=message):
        ortis.Circuit().add("Faulty", "x", [1]).compile(1e-6)


def test_parameters_are_checked_and_signals_end_with_their_build():
    kept = []

    class Keeper(CustomComponent):
        size = parameter("m", domain="positive")

        def build(self, m):
            kept.append(m.input("in"))
            m.output("out", kept[0])

    with pytest.raises(ortis.Error, match="x: size is 0 m, must be positive"):
        ortis.Circuit().add("Keeper", "x", [], 0)
    with pytest.raises(ortis.Error, match="y: uses a signal of another component"):
        ortis.Circuit().add("Keeper", "x", [], 1).add("Keeper", "y", [], 1).compile()
    with pytest.raises(ortis.Error, match="only until build returns"):
        kept[0] + 1
