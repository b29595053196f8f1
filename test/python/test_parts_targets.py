"""The generated parts in users' own programs: alone, on slow or broken links, and on MPI ranks."""

import functools
import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from test_parts import TWO_PORTS, assert_same_to_rounding, stimulus

import ortis

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
CC = ["cc", "-std=c11", *STRICT]
# Open MPI's settings for one machine: shared memory alone, and no busy waiting on shared cores.
ON_THIS_MACHINE = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_oob_tcp_if_include": "lo",
}
OTHER_GENERATION = TWO_PORTS.replace("load (6)", "load (6.1)")


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*command, expect=0):
    done = subprocess.run(
        command, capture_output=True, text=True, env=ON_THIS_MACHINE, timeout=200, check=False
    )
    assert bool(done.returncode) == bool(expect), done.stdout + done.stderr
    return done.stderr if expect else done.stdout


def host(source, *sources):
    Path("host.c").write_text(f"#include <assert.h>\n#include <stdio.h>\n{source}")
    run(*CC, "host.c", *sources, "-lm", "-o", "host")
    return run("./host")


@functools.cache
def hardware_of(netlist):
    solver = ortis.parse(netlist).compile()
    return ortis.Hardware(solver, inputs=stimulus(solver))


def in_hardware(netlist=TWO_PORTS, **options):
    return ortis.Parts(hardware_of(netlist).solver, hardware=hardware_of(netlist), **options)


@pytest.mark.parametrize("target", ["c", "cycle", "hls", "verilog"])
def test_a_part_builds_alone_from_its_own_files(target):
    solver = ortis.parse(TWO_PORTS).compile()
    solver.emit(target, "all", inputs=stimulus(solver))
    for path in Path("all").glob("grid_right*"):
        shutil.copy(path, ".")
    if target == "verilog":
        run("verilator", "--lint-only", "-Wall", "grid_right.v")
        run("verilator", "--lint-only", "-Wall", "-y", "all", "all/grid.v")
    else:
        run(*CC, "-c", *Path().glob("*.c"))
        run("c++", "-std=c++11", *STRICT, "-fsyntax-only", "-xc++", *Path().glob("*.h"))


def test_the_drop_in_header_comes_with_the_parts():
    ortis.parse(TWO_PORTS).compile().emit("ortis-cpp")
    run("c++", "-fsyntax-only", "-xc++", "grid.hpp", "grid_left.h", "grid_right.h")


def test_a_part_in_c_waits_for_this_steps_message_and_refuses_a_foreign_one():
    ortis.parse(TWO_PORTS).compile().emit("c")
    ortis.parse(OTHER_GENERATION).compile().emit("c", "other")
    source = """#include "grid.h"
    #include <string.h>
    static grid_state s;
    int main(void) {
        grid_left_state *left = &s.part_left;
        grid_right_state *right = &s.part_right;
        static grid_left_inputs left_in;
        static grid_right_inputs right_in;
        static grid_left_outbox sent;
        static grid_right_inbox inbox;
        static grid_right_outputs out;
        grid_init(&s);
        assert(grid_right_finish(right, &right_in, &inbox, &out) == ORTIS_PART_LATE);
        assert(right->overrun && right->steps == 0);
        grid_left_send(left, &left_in, &sent);
        inbox.from_left = sent.to_right;
        if (grid_right_finish(right, &right_in, &inbox, &out) == ORTIS_PART_FOREIGN)
            return printf("foreign %d %d", right->mismatch, (int)right->steps) < 0;
        const grid_right_state before = *right;
        assert(grid_right_finish(right, &right_in, &inbox, &out) == ORTIS_PART_LATE);
        assert(!memcmp(&before.core, &right->core, sizeof before.core));
        printf("done %d %d", right->mismatch, (int)right->steps);
    }"""
    assert host(source, "grid.c", "grid_left.c", "grid_right.c") == "done 0 1"
    assert host(source, "grid.c", "other/grid_left.c", "grid_right.c") == "foreign 1 0"
    shutil.copy("other/grid_left.h", ".")
    assert "another generation" in run(*CC, "-c", "grid.c", expect=1)


def expected_units(steps, units):
    """v_d after so many steps of a constant input, both in the integers of the ports."""
    hardware = hardware_of(TWO_PORTS)
    drive = units * 2.0 ** hardware.inputs["drive_v_in"].exponent
    volts = hardware.start("fixed").run(steps, inputs={"drive_v_in": drive}).v_d[-1]
    assert volts > 1
    return round(volts / 2.0 ** hardware.outputs["v_d"].exponent)


def drive_units():
    return 2 ** (hardware_of(TWO_PORTS).inputs["drive_v_in"].bits - 4)


def check_sweep(text, latencies, **options):
    """Each row is a latency, the stalls, the clocks of 100 steps, the flags and v_d."""
    rows = np.array(re.findall(r"^row (.*) (.*) (.*) (.*) (.*)$", text, re.MULTILINE), int)
    assert sorted(rows[:, 0]) == sorted([*latencies] * 2)
    assert (rows[:, 3:] == [0, expected_units(100, drive_units())]).all()
    for latency, stalls, clocks in rows[:, :3].tolist():
        planned = 100 * in_hardware(link_latency=latency, **options).clocks
        assert clocks > planned if stalls else clocks == planned


@pytest.mark.parametrize("options", [{}, {"dsp": 3, "link_width": 64}], ids=["direct", "folded and narrow"])
def test_the_cycle_model_gives_the_same_bits_on_any_link_in_the_planned_clocks(options):
    in_hardware(**options).emit("cycle")
    source = f"""#include "grid_cycle.h"
    int main(void) {{
        for (uint32_t k = 0; k < 2 * 21; k++) {{
            grid_cycle_state s;
            grid_cycle_outputs out = {{.ready = true}};
            int clocks = 0;
            grid_cycle_init(&s);
            s.latency = k / 2, s.stalls = k % 2 * 160;
            for (int steps = 0; steps < 100; steps += out.done, clocks++)
                grid_cycle_edge(&s, &(grid_cycle_inputs){{false, out.ready, {drive_units()}}}, &out);
            printf("row %u %u %d %d %lld\\n", s.latency, s.stalls, clocks, out.overrun | out.mismatch,
                   (long long)out.v_d);
        }}
    }}"""
    check_sweep(host(source, *Path().glob("grid*.c")), range(21), **options)


def test_the_verilog_gives_the_same_bits_on_any_link_in_the_planned_clocks():
    in_hardware().emit("verilog")
    Path("sweep.v").write_text(f"""`timescale 1ns / 1ps
    module sweep;
        reg clk = 0, rst = 1;
        always #5 clk = !clk;
        initial begin #12 rst = 0; #100000 $finish; end
        for (genvar k = 0; k < 2 * 3; k++) begin : each
            localparam LATENCY = k < 4 ? k / 2 : 20;
            integer steps = 0, clocks = 0;
            wire ready, done, overrun, mismatch;
            wire signed [{hardware_of(TWO_PORTS).outputs["v_d"].bits - 1}:0] v_d;
            grid #(LATENCY, k % 2 * 160) top (.clk, .rst, .start(ready), .ready, .done, .overrun, .mismatch,
                .drive_v_in({drive_units()}), .v_d);
            always @(posedge clk) if (!rst) begin
                clocks <= clocks + 1;
                steps <= steps + done;
                if (done && steps == 99)
                    $display("row %0d %0d %0d %0d %0d", LATENCY, k % 2, clocks, overrun | mismatch, v_d);
            end
        end
    endmodule""")
    quick = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0", "-j", "2"]
    run("verilator", "--binary", "-Wno-fatal", "-Wno-lint", *quick, "-y", ".", "sweep.v")
    check_sweep(run("obj_dir/Vsweep"), [0, 1, 20])


def test_the_verilog_engine_runs_the_parts():
    inputs = stimulus(hardware_of(TWO_PORTS).solver)
    split = in_hardware(dsp=3, link_latency=5, link_stalls=0.3).start("verilog").run(inputs=inputs)
    assert (split.values == hardware_of(TWO_PORTS).start("fixed").run(inputs=inputs).values).all()


def test_each_hls_part_passes_the_bench_of_the_whole():
    in_hardware(link_latency=2).emit("hls")
    assert "grid_left_vitis_tb.cpp" in Path("grid_left_run_hls.tcl").read_text()
    # With no ap_int.h here, the words are 64-bit integers.
    run("c++", "-Dgrid_USES_AP_INT", "grid_left_vitis_tb.cpp", "-xc++", "grid_left_hls.c", "-o", "bench")
    assert run("./bench").startswith("PASS")


def test_a_hardware_part_stalls_and_flags_a_missing_stale_or_foreign_message():
    in_hardware(link_timeout=10).emit("cycle")
    source = """#include "grid_cycle.h"
    static grid_right_cycle_state s;
    static grid_right_cycle_inputs in = {.to_left_ready = true};
    static grid_right_cycle_outputs out;
    static int step(int clocks) {
        int done = 0;
        for (in.start = true; clocks--; in.start = false, done += out.done)
            grid_right_cycle_edge(&s, &in, &out);
        return done;
    }
    static int wait_for(int clocks) {
        int done = 0;
        for (; clocks--; done += out.done)
            grid_right_cycle_edge(&s, &in, &out);
        return done;
    }
    int main(void) {
        grid_right_cycle_init(&s);
        assert(!step(grid_CLOCKS + 10) && !out.overrun && !wait_for(1) && out.overrun && !out.ready);
        in.from_left_valid = true, in.from_left_tag = out.to_left_tag;
        assert(wait_for(3) == 1 && out.ready); /* late, but right */
        assert(!step(500) && !out.from_left_ready && !out.mismatch); /* the same message again */

        grid_right_cycle_init(&s);
        in.from_left_tag++; /* the one before is lost */
        assert(!step(3) && out.overrun && !out.mismatch);

        grid_right_cycle_init(&s);
        in.from_left_valid = false;
        assert(!step(3) && !out.overrun && !step(1) && out.overrun); /* the next step is due */
    }"""
    host(source, "grid_right_cycle.c")


def test_hardware_parts_of_different_generations_refuse_each_other():
    in_hardware().emit("cycle")
    in_hardware(OTHER_GENERATION).emit("cycle", "other")
    for path in Path("other").glob("grid_left_*"):
        shutil.copy(path, ".")
    source = """#include "grid_cycle.h"
    int main(void) {
        grid_cycle_state s;
        grid_cycle_outputs out;
        grid_cycle_init(&s);
        for (int clock = 0; clock < 100; clock++) {
            grid_cycle_edge(&s, &(grid_cycle_inputs){.start = clock == 0}, &out);
            assert(!out.done);
        }
        assert(out.mismatch);
    }"""
    host(source, *Path().glob("grid*.c"))


def test_an_overflow_in_a_part_has_the_name_that_it_has_in_the_whole():
    messages = set()
    for design, engine in (
        (hardware_of(TWO_PORTS), "fixed"),
        (in_hardware(), "fixed"),
        (in_hardware(), "cycle"),
    ):
        limit = 0.99 * hardware_of(TWO_PORTS).inputs["drive_v_in"].high
        with pytest.raises(ortis.Error) as caught:
            design.start(engine).run(inputs={"drive_v_in": limit * np.sign(np.sin(np.arange(3000) / 20))})
        assert caught.value.kind == "overflow"
        messages.add(str(caught.value))
    assert len(messages) == 1


def build_ranks(netlist, folder, **options):
    solver = ortis.parse(netlist).compile()
    solver.emit("mpi", folder, inputs=stimulus(solver), **options)
    run("mpicc", "-std=c11", *STRICT, *Path(folder).glob("*.c"), "-lm", "-o", folder / "program")
    return folder / "program"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_ranks(TWO_PORTS, tmp_path_factory.mktemp("ranks"))


def test_mpi_ranks_give_the_undivided_run(program):
    inputs = program.with_name("grid_inputs.bin")
    run(
        "mpirun",
        "-n",
        "2",
        program,
        "--steps",
        "700",
        "--every",
        "7",
        "--inputs",
        inputs,
        "--output",
        "x.csv",
    )
    solver, got = ortis.parse(TWO_PORTS).compile(parts=1), pd.read_csv("x.csv")
    whole = solver.run(700, inputs=stimulus(solver), every=7, engine="interpreter")
    assert list(got) == ["time", *(port.name for port in solver.outputs)]
    assert_same_to_rounding(got.to_numpy(), np.column_stack([whole.time, whole.values]))


def test_mpi_refuses_the_wrong_ranks_and_inputs(program, tmp_path):
    other, steps = build_ranks(OTHER_GENERATION, tmp_path / "other"), ("--steps", "5")
    assert "mpirun -n 2" in run("mpirun", "-n", "1", program, *steps, expect=1)
    assert "different generations" in run(
        "mpirun", "-n", "1", program, *steps, ":", "-n", "1", other, *steps, expect=1
    )
    Path("in.csv").write_text("time,drive_v_in\n0,1\n")
    assert "not this circuit's inputs" in run(
        "mpirun", "-n", "2", program, *steps, "--inputs", "in.csv", expect=1
    )


def test_a_rank_that_dies_ends_the_run_and_spares_older_results(program):
    Path("x.csv").write_text("older")
    endless = [program, "--steps", "1e12", "--every", "1e12", "--output", "x.csv"]
    victim = ["sh", "-c", 'echo $$ > victim; exec "$@"', "sh", *endless]
    with subprocess.Popen(
        ["mpirun", "-n", "1", *endless, ":", "-n", "1", *victim], env=ON_THIS_MACHINE
    ) as job:
        try:
            deadline = time.monotonic() + 60
            while not Path("x.csv.partial").exists() and time.monotonic() < deadline:
                time.sleep(0.01)
            os.kill(int(Path("victim").read_text()), signal.SIGKILL)
            assert job.wait(60) != 0
        finally:
            job.terminate()
    assert Path("x.csv").read_text() == "older"
