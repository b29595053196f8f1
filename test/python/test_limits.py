"""Past a limit ortis refuses at once, and below it no job takes quadratic time. Children run under caps."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RC = "#step 1u\nFunctionalVoltageSource s (1k) {a, 0}\nCapacitor c (1u) {a, 0}\n"
MEBIBYTE = 1 << 20
# The seconds count from when Python has started; the kernel takes only whole ones.
CAPS = """
import resource, time, ortis, ortis.cli
seconds = round(time.process_time() + {seconds} + 0.5)
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))
"""


@pytest.fixture(autouse=True)
def files(command):
    Path("x.netlist").write_text(RC)


def capped(program, *words, seconds=1):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread takes address space
    command = [sys.executable, "-c", CAPS.format(seconds=seconds) + program, *words]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def assert_command_refuses(options, message):
    done = capped("exit(ortis.cli.main())", "simulate", "x.netlist", "--engine=interpreter", *options.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert len(done.stderr) < 2000


def lines(form, count):
    return "".join(form.format(k=k, next=k + 1) + "\n" for k in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (lambda: "Resistor r (1) {a, 0}\n" * 1_000_000, "at most 1000000 lines"),
        (lambda: "%" * 32 * MEBIBYTE, "larger than 32 MiB"),
        (lambda: f"Resistor r ({'1+' * MEBIBYTE}1) {{a, 0}}", "at most 1000 characters"),
        (lambda: f"Resistor r ({'(' * 400}1{')' * 400}) {{a, 0}}", "at most 100 pairs"),
        (lambda: f"Resistor {'r' * MEBIBYTE} (1) {{a, 0}}", "at most 120 characters"),
        (lambda: f"Gain g (1, in={'a_' * MEBIBYTE}!)", "has no parameter in"),
        (lambda: lines("#const K{k} K{next}", 5000) + "Resistor r (K0) {a, 0}", "more than 100 others"),
        (
            lambda: "ModularMultilevelConverter_HalfBridgeModules m (1, 1, 1, 1, 1, 1e9) {a, 0, 1, 2, 3}",
            "5001",
        ),
        (
            lambda: lines("Diode d{k} (1, 1) {{{k}, {next}}}", 100) + "Resistor r (1) {100, a}",
            "modes; the limit is",
        ),
    ],
    ids=["lines", "size", "value", "parentheses", "name", "signal", "constants", "modules", "modes"],
)
def test_a_netlist_past_a_limit_is_refused(text, message):
    Path("x.netlist").write_text(RC + text())
    assert_command_refuses("--steps 1", message)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--steps 1e16", "from 0 to 2^53"),
        ("--time 1e30", "from 1 to 2^53 steps"),
        ("--steps 1e15 -o out.csv", "rows take at least 8000 TB"),
        ("--steps 1e15 -o out.npz", "rows take at least"),
        ("--steps 1 --parts 1025", "parts"),
    ],
)
def test_a_run_past_a_limit_is_refused(options, message):
    assert_command_refuses(options, message)
    assert [path.name for path in Path().iterdir()] == ["x.netlist"]


def test_an_input_file_past_a_limit_is_refused():
    Path("in.csv").write_text("s_v_in\n" + "1" * 18 * MEBIBYTE)
    assert_command_refuses("--inputs in.csv", "in.csv:2: a line has at most 16 MiB")
    os.truncate("in.csv", 2049 * MEBIBYTE)
    assert_command_refuses("--inputs in.csv", "larger than 2048 MiB")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        ("m.include(type(self), 'inner', [])", "nest at most 32 deep"),
        (
            "v = m.input('v'); m.output('out', sum(abs(v - k) for k in range(2000)) * v)",
            "more than 1000 deep",
        ),
    ],
)
def test_a_component_past_a_limit_is_refused(build, message):
    program = f"class Deep(ortis.CustomComponent):\n    def build(self, m): {build}\n"
    done = capped(program + "ortis.Circuit().add(Deep, 'x', []).compile()")
    assert "ortis.errors.Error: x: " in done.stderr
    assert message in done.stderr


def test_results_that_do_not_fit_in_memory_are_refused():
    done = capped("ortis.load('x.netlist').compile().run(10**12, engine='interpreter')")
    assert "do not fit in memory" in done.stderr


def test_many_constants_parameters_probes_and_columns():
    """A look-up that scanned them would take minutes."""
    count = 10_000
    Path("x.netlist").write_text(lines("#const K{k} {next}\nGain g{k} (K{k})", count))
    names = ",".join(f"g{k}_in" for k in range(count))
    Path("in.csv").write_text(f"{names}\n" + (",".join(["5e-1"] * count) + "\n") * 100)
    program = """
circuit = ortis.load("x.netlist")
for part in circuit.components:
    circuit.set(part.label, gain=2 * part.parameters["gain"])
solver = circuit.compile(probes=[f"{part.label}_out" for part in circuit.components])
print(solver.run(inputs="in.csv", engine="interpreter").values[-1].sum())"""
    assert float(capped(program, seconds=10).stdout) == count * (count + 1) / 2


def test_a_long_line():
    count = 30_000
    wires = ", ".join(f"in[{k}]=one_out" for k in range(count))
    Path("x.netlist").write_text(f"Constant one (1)\nSum total ({'1, ' * count}{wires})")
    program = "print(ortis.load('x.netlist').compile().run(1, engine='interpreter').total_out[0])"
    assert float(capped(program, seconds=5).stdout) == count
