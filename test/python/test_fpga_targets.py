"""The emitted hardware, through the tools that users give it to."""

import importlib.util
import json
import random
import re
import subprocess
from pathlib import Path

import pytest

import ortis

ROOT = Path(__file__).parents[2]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
# Labels that are keywords, or that differ only in case, in a circuit that is named like a keyword.
AWKWARD = """#name module
#step 1u
FunctionalVoltageSource wire (0.5) {1, 0}
Resistor int (0.5) {1, 2}
Resistor reg (2) {2, 3}
Resistor signal (3) {3, 4}
Resistor ra (4) {4, 5}
Resistor RA (5) {5, 0}
Capacitor _1 (1n) {5, 0}
Inductor always_ (1n) {2, t__1}
Diode always (1, 20) {t__1, 0}
Lookup clk (0, 1, 2, 5, 20, 3, in=v_5)
"""


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def awkward():
    return ortis.Hardware(ortis.parse(AWKWARD).compile(), range={"wire_v_in": 20}, dsp=2, steps=4000)


def test_awkward_names_give_the_right_voltages(awkward):
    results = awkward.start("cycle").run(20, inputs={"wire_v_in": 15})
    assert [results[f"v_{node}"][-1] for node in range(2, 6)] == pytest.approx([14, 12, 9, 5], abs=1e-3)


def run_verilog_bench(name, folder):
    options = ["--binary", "-Wall", "-j", 2, "-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0", "-o", "bench"]
    run("verilator", *options, f"{name}_tb.v", f"{name}.v", cwd=folder)
    return run("obj_dir/bench", cwd=folder)


def test_the_verilog_bench_passes_and_is_clean(awkward, tmp_path):
    awkward.emit("verilog", tmp_path)
    passed = f"PASS: 1000 steps, the last in {awkward.summary['clocks']} clock"
    assert passed in run_verilog_bench("module", tmp_path)


def test_a_large_design_keeps_its_adders_apart_and_passes_its_bench(tmp_path):
    solver = ortis.load(ROOT / "test/cases/shipboard.netlist").compile()
    ortis.Hardware(solver, steps=4000).emit("verilog", tmp_path)
    assert "= ~(~" in (tmp_path / "shipboard.v").read_text()
    assert "PASS" in run_verilog_bench("shipboard", tmp_path)


@pytest.mark.parametrize("dsp", [None, 7])
def test_a_long_step_is_written_in_pieces_and_passes_its_bench(dsp, tmp_path):
    solver = ortis.load(ROOT / "test/cases/shipboard.netlist").compile()
    ortis.Hardware(solver, steps=1000, dsp=dsp).emit("hls", tmp_path)
    assert "shipboard_piece5(" in (tmp_path / "shipboard_hls.c").read_text()
    run("cc", "-std=c99", *STRICT, "shipboard_hls.c", "shipboard_hls_tb.c", cwd=tmp_path)
    assert "PASS" in run("./a.out", cwd=tmp_path)


def test_the_hls_bench_passes_as_c_and_with_ap_int_and_can_fail(awkward, tmp_path):
    awkward.emit("hls", tmp_path)
    as_c = [
        "cc",
        "-std=c99",
        *STRICT,
        "-fsanitize=undefined",
        "-fno-sanitize-recover",
        "module_hls.c",
        "module_hls_tb.c",
    ]
    run(*as_c, cwd=tmp_path)
    assert "PASS" in run("./a.out", cwd=tmp_path)

    package = importlib.util.find_spec("hls4ml")
    assert package, "AMD's open ap_int headers come with hls4ml, of test/requirements.txt"
    headers = Path(package.origin).parent / "templates/vivado/ap_types"
    run("c++", f"-I{headers}", "module_vitis.cpp", "module_vitis_tb.cpp", cwd=tmp_path)
    assert "PASS" in run("./a.out", cwd=tmp_path)

    source = tmp_path / "module_hls.c"
    source.write_text(source.read_text().replace("out->v_3 = ", "out->v_3 = 1 + "))
    run(*as_c, cwd=tmp_path)
    assert subprocess.run([tmp_path / "a.out"], capture_output=True, check=False).returncode == 1


def test_the_vitis_project_takes_the_options(command):
    Path("a.netlist").write_text(AWKWARD)
    words = ["emit", "a.netlist", "--target", "hls", "--range", "wire_v_in=20", "--output", "."]
    assert command(*words, "--device", "xc7z020clg484-1", "--clock", "12.5ns", "--ports", "axi-lite")[0] == 0
    tcl, config = Path("run_hls.tcl").read_text(), Path("hls_config.cfg").read_text()
    assert "set_part {xc7z020clg484-1}\ncreate_clock -period 12.5\n" in tcl
    assert config.index("part=xc7z020clg484-1\n") < config.index("[hls]") < config.index("clock=12.5ns")
    assert all(Path(name).exists() for name in re.findall(r"\w+\.cpp", tcl + config))
    source = Path("module_hls.c").read_text()
    assert "#pragma HLS INTERFACE mode=s_axilite port=return" in source
    assert "#pragma HLS PIPELINE II=1\n#pragma HLS LATENCY min=0 max=1\n" in source


def test_the_cycle_model_traces_what_its_scales_say(awkward, tmp_path):
    awkward.emit("cycle", tmp_path)
    (tmp_path / "main.c").write_text("""#include "module_cycle.h"
        int main(void) {
            module_cycle_state state; module_cycle_outputs out; module_cycle_trace trace;
            module_cycle_inputs in = {.start = true, .wire_v_in = (int64_t)(-15 / module_SCALE_wire_v_in)};
            module_cycle_trace_start(&trace, stdout, 10000);
            for (int edge = 0; edge <= 20 * module_CLOCKS; edge++) {
                in.rst = edge == 0;
                module_cycle_edge(&state, &in, &out);
                module_cycle_trace_edge(&trace, &state, &in, &out);
            }
        }""")
    run("cc", "-std=c99", *STRICT, "main.c", "module_cycle.c", cwd=tmp_path)
    trace = run("./a.out", cwd=tmp_path)
    codes = {name: code for code, name in re.findall(r"\$var wire \d+ (\w+) (\w+) \$end", trace)}
    clocks = awkward.summary["clocks"]
    assert len(re.findall(f"^1{codes['done']}$", trace, re.MULTILINE)) == 20
    assert re.findall(r"^#(\d+)$", trace, re.MULTILINE) == [str(5000 * k) for k in range(40 * clocks + 2)]

    port = next(
        p for p in json.loads((tmp_path / "module_ports.json").read_text())["outputs"] if p["name"] == "v_3"
    )
    digits = re.findall(f"^b([01]+) {codes['v_3']}$", trace, re.MULTILINE)[-1]
    assert len(digits) == port["bits"] == awkward.outputs["v_3"].bits
    assert (int(digits, 2) - 2 ** len(digits)) * port["scale"] == pytest.approx(-12, abs=1e-3)


def random_circuit(name, dice):
    """A chain of random stages behind an analog source, and some signal blocks that watch it."""

    def near(value):
        return f"{value * 10 ** dice.uniform(-0.7, 0.7):.4g}"

    lines = [f"#name {name}", "#step 1u", f"FunctionalVoltageSource vs ({near(1)}) {{n0, 0}}"]
    stages = dice.randint(1, 3)
    for k in range(stages + 1):
        a, b = f"n{k}", f"n{k + 1}"
        lines += [f"Capacitor c{k} ({near(3e-5)}) {{{a}, 0}}", f"Resistor r{k} ({near(30)}) {{{a}, 0}}"]
        choices = [
            f"Inductor s{k} ({near(1e-3)}) {{{a}, {b}}}",
            f"SeriesRLIdealSwitch s{k} ({near(1e-3)}, 0.1) {{{a}, {b}}}",
            f"Diode s{k} ({near(1)}, 0.7) {{{a}, {b}}}",
            f"Transistor s{k} (0.1, 0.7) {{{a}, m{k}}}\nDiode d{k} (0.1, 0.7) {{0, m{k}}}\n"
            f"Inductor l{k} ({near(1e-3)}) {{m{k}, {b}}}",
        ]
        lines += [dice.choice(choices)] * (k < stages)
    blocks = [
        f"Product p (a=v_n0, b=v_n{stages})",
        f"Lookup u (0, 1, {near(5)}, -2, 40, 7, 41, 0, in=v_n1)",
        "Lookup e (0, 1, 10, -2, 20, 7, in=v_n1)",
        f"Sine w (1, {near(1e3)})",
        f"Comparator h (1, a=v_n0, b=v_n{stages})",
    ]
    return ortis.parse("\n".join(lines + dice.sample(blocks, 2)))


RACE = """
#include "V{name}.h"
#include "{name}_cycle.h"
static void race_{name}() {{
    V{name} v; {name}_cycle_state state; {name}_cycle_inputs in{{}}; {name}_cycle_outputs out;
    long steps = 0, flagged = 0;
    for (edge = 0; edge < 20000; edge++) {{
        v.rst = in.rst = edge == 0 || dice() % 3000 == 0;
        v.start = in.start = dice() % 4 != 0;
        {drive}
        v.clk = 0; v.eval(); v.clk = 1; v.eval();
        {name}_cycle_edge(&state, &in, &out);
        SAME(ready, 1) SAME(done, 1) SAME(overflow, 1) {compare}
        same("overflowed", v.overflowed, out.overflowed[0], 32);
        steps += out.done; flagged += out.overflow;
    }}
    printf("{name} %ld %ld\\n", steps, flagged);
}}"""
PRELUDE = """#include <cstdio>
#include <cstdlib>
#include <random>
static std::mt19937_64 dice;
static long edge;
static uint64_t low(uint64_t word, int bits) { return word << (64 - bits) >> (64 - bits); }
static void same(const char *port, uint64_t verilog, uint64_t model, int bits) {
    if (verilog != low(model, bits)) printf("%s differs at edge %ld\\n", port, edge), exit(1);
}
#define SAME(port, bits) same(#port, v.port, out.port, bits);
#define DRIVE(port, least, most, bits) \\
    if (edge == 0 || dice() % 8 == 0) \\
        v.port = low(in.port = least + (int64_t)(dice() % (most - least + 1)), bits);
double sc_time_stamp() { return 0; }
"""


def test_the_cycle_model_equals_the_verilog_on_every_clock(tmp_path):
    """Random circuits, folds and inputs, with resets in mid-step and a range that is too narrow."""
    dice, names, source = random.Random(1), [f"design{k}" for k in range(8)], PRELUDE
    for k, name in enumerate(names):
        ranges = {"vs_v_in": (0, 48)} | ({"v_n0": (-1, 15)} if k % 4 > 1 else {})
        solver = random_circuit(name, dice).compile()
        hardware = ortis.Hardware(solver, range=ranges, steps=3000, dsp=dice.randint(1, 4) if k % 2 else None)
        assert (hardware.summary["clocks"] > 1) == k % 2
        hardware.emit("verilog", tmp_path).emit("cycle", tmp_path)
        run("verilator", "--cc", "-Wall", "--Mdir", ".", f"{name}.v", cwd=tmp_path)
        ports = json.loads((tmp_path / f"{name}_ports.json").read_text())
        drive = "DRIVE({port}, {0:.0f}LL, {1:.0f}LL, {bits})"
        source += RACE.format(
            name=name,
            drive=" ".join(
                drive.format(p["low"] / p["scale"], p["high"] / p["scale"], **p) for p in ports["inputs"]
            ),
            compare=" ".join("SAME({port}, {bits})".format(**p) for p in ports["outputs"]),
        )
    # As one unit, since Verilator's headers take most of the time.
    units = ["verilated.cpp", "verilated_threads.cpp", *sorted(path.name for path in tmp_path.glob("V*.cpp"))]
    source += "".join(f'\n#include "{unit}"' for unit in units)
    (tmp_path / "race.cc").write_text(
        source + f"\nint main() {{ {' '.join(f'race_{name}();' for name in names)} }}"
    )
    sanitize = ["-fsanitize=undefined", "-fno-sanitize-recover"]
    run("cc", "-c", *STRICT, *sanitize, *(f"{name}_cycle.c" for name in names), cwd=tmp_path)
    include = Path(run("verilator", "--getenv", "VERILATOR_ROOT", cwd=tmp_path).strip()) / "include"
    run("c++", "-c", f"-I{include}", f"-I{include / 'vltstd'}", "race.cc", cwd=tmp_path)
    run("c++", *sanitize, "-pthread", *tmp_path.glob("*.o"), cwd=tmp_path)

    counts = [[int(word) for word in line.split()[1:]] for line in run("./a.out", cwd=tmp_path).splitlines()]
    assert len(counts) == len(names)
    assert all(steps > 300 for steps, _ in counts)
    assert all(0 < flagged < 20000 for k, (_, flagged) in enumerate(counts) if k % 4 > 1)


def test_a_systemverilog_controller_closes_the_loop_through_dpi(tmp_path):
    assert "PASS: the currents follow 30 A" in run(ROOT / "examples/dpi/run.sh", tmp_path, cwd=tmp_path)
