import json
import math
import os
import pty
import re
import select
import shlex
import signal
import subprocess
import sys
import termios
import time
import tracemalloc
from pathlib import Path

import psutil
import pytest

import ortis
from ortis import cli

RC = "#name rc\nVoltageSource s (10, 1k) {out, 0}\nCapacitor c (1us, 1uF) {out, 0}\n"
ORTIS = [sys.executable, "-m", "ortis"]
ENDLESS = ["simulate", "rc.netlist", "--steps", "1e13", "--every", "1e9", "-o", "kept.csv"]


@pytest.fixture(autouse=True)
def files(command):
    Path("rc.netlist").write_text(RC)
    Path("kept.csv").write_text("earlier")


def assert_nothing_changed():
    assert sorted(path.name for path in Path().iterdir()) == ["kept.csv", "rc.netlist"]
    assert (Path("kept.csv").read_text(), Path("rc.netlist").read_text()) == ("earlier", RC)


def test_simulate_prints_a_row_for_every_nth_step(command):
    status, text, _ = command("simulate", "rc.netlist", "--time", "1ms", "--every", 500)
    header, *rows = (line.split(",") for line in text.splitlines())
    assert (status, header, [row[0] for row in rows]) == (0, ["time", "v_out"], ["0.0005", "0.001"])
    assert float(rows[1][1]) == pytest.approx(10 * (1 - 1 / math.e))


def test_a_plot_does_not_change_the_rows(command):
    run = ["simulate", "rc.netlist", "--steps", 5000, "--every", 7]
    assert command(*run, "-o", "new/a.csv", "--plot", "a.png")[0] == 0
    assert Path("new/a.csv").read_text() == command(*run)[1]
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("result", ["r.csv", "r.npz"])
def test_memory_does_not_grow_with_the_run(command, result):
    peaks = []
    for steps in (300_000, 1_500_000):
        tracemalloc.start()
        assert command("simulate", "rc.netlist", "--steps", steps, "-o", result)[0] == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 2e6


def test_check_as_text_and_json(command):
    status, text, _ = command("check", "rc.netlist")
    assert status == 0
    assert "a time step of 1 us" in text
    report = json.loads(command("check", "rc.netlist", "--json")[1])
    assert (report["sound"], report["circuit"]["outputs"]) == (True, ["v_out"])
    assert report["cpu"]["seconds_per_step"] > 0


def test_check_reports_stability_and_a_refusal_points_at_its_line(command):
    lines = ["#step 1u", "BridgeConverter3LegIdealSwitches inv (1u, 1u, 0) {1, 0, 2, 0, 0, 0}"]
    Path("fast.netlist").write_text("\n".join(lines))
    status, _, errors = command("simulate", "fast.netlist", "--steps", 1)
    assert status == 1
    assert "fast.netlist:2: inv: is too fast for a step of 1e-06 s" in errors
    assert command("simulate", "fast.netlist", "--steps", 1, "--unchecked")[0] == 0
    assert "stable in 12 trials" in str(ortis.load("fast.netlist").compile(1e-9).report())


def test_emitting_hardware_tells_its_cost(command):
    status, text, _ = command("emit", "rc.netlist", "--target", "verilog", "--dsp", 1)
    assert status == 0
    assert re.search(r"\d clocks? a step", text)


def test_check_gives_mistakes_as_json(command):
    Path("rc.netlist").write_text(RC.replace("1k", "-1k"))
    status, text, message = command("check", "rc.netlist", "--json")
    report = json.loads(text)
    assert (status, report["sound"], report["errors"][0]["line"]) == (1, False, 2)
    assert report["errors"][0]["message"] in message


def test_components_lists_the_signals_of_every_type(command):
    status, text, _ = command("components")
    assert status == 0
    assert all(f"{kind.name} label (" in text for kind in ortis.component_types())
    assert "signals:" not in text
    assert re.search(r"inputs: +sw_ctrl\[3\] \(bit\), sw_en \(bit\)", text)
    assert "Sa[...]" in command("components", "modularmultilevelconverter_halfbridgemodules")[1]


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("", "examples:"),
        ("-help", "a netlist:"),
        ("-about", "GPL"),
        ("--version", ortis.__version__),
        ("emit -h", "ortis-cpp"),
    ],
)
def test_help(command, words, shown):
    status, text, _ = command(*words.split())
    assert status == 0
    assert shown in text


@pytest.mark.parametrize("example", [example for examples in cli.EXAMPLES.values() for example in examples])
def test_examples_in_the_help_are_valid(example):
    assert cli.build_parser().parse_args(shlex.split(example)[1:]).run


@pytest.mark.parametrize(
    ("words", "status", "shown"),
    [
        ("simulate rc.netlist", 2, "--steps N or --time"),
        ("simulate rc.netlist --steps 1.5", 2, "whole number"),
        ("simulate rc.netlist --time 5V", 2, "must be in s"),
        ("simulat rc.netlist", 2, "did you mean simulate?"),
        ("emit rc.netlist --time 1ms", 2, "unrecognized"),
        ("--frobnicate", 2, "unrecognized"),
        ("--", 2, "COMMAND"),
        ("missing.netlist", 1, "cannot read missing.netlist: No such file"),
        ("check .", 1, "Is a directory"),
        ("components Resister", 1, "did you mean Resistor?"),
        ("simulate rc.netlist --steps 5 --every 6 -o kept.csv", 1, "leaves no row"),
        ("simulate rc.netlist --steps 5 --probe v_ot -o kept.csv", 1, "did you mean v_out?"),
        ("simulate rc.netlist --steps 5 -o r.xlsx", 1, ".csv or .npz"),
        ("simulate rc.netlist --steps 5 -o kept.csv --plot p.bmp", 1, ".png"),
        ("simulate rc.netlist --steps 5 -o kept.csv --inputs ./kept.csv", 1, "would replace"),
        ("simulate rc.netlist --steps 5 -o kept.csv/r.csv", 1, "cannot write kept.csv/r.csv"),
        ("emit rc.netlist -o kept.csv", 1, "kept.csv"),
        ("rc.netlist -o kept.csv", 1, "cannot write"),
    ],
)
def test_fault_gets_a_status_and_a_message(command, words, status, shown):
    got, text, message = command(*words.split())
    assert (got, text) == (status, "")
    assert shown in message
    assert_nothing_changed()


def test_a_run_that_diverges_leaves_the_earlier_result(command, tmp_path_factory):
    huge = tmp_path_factory.mktemp("huge") / "x.netlist"
    huge.write_text("CurrentSource i (1e305) {1, 0}\nCapacitor c (1, 1) {1, 0}")
    status, _, message = command("simulate", huge, "--steps", 10000, "-o", "kept.csv", "--plot", "p.png")
    assert status == 1
    assert "no longer finite" in message
    assert_nothing_changed()


@pytest.mark.parametrize(
    "words", ["simulate rc.netlist --steps 1e5 --engine interpreter -o kept.csv", "rc.netlist"]
)
def test_a_full_disk_is_an_error(words):
    # A plain exit would write coverage counters, and cut them short too.
    limit = "import os, ortis.cli, resource as r; r.setrlimit(r.RLIMIT_FSIZE, (500, 500))"
    program = f"{limit}; os._exit(ortis.cli.main())"
    done = subprocess.run([sys.executable, "-c", program, *words.split()], capture_output=True, text=True)
    assert done.returncode == 1
    assert "File too large" in done.stderr
    assert_nothing_changed()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_terminal_shows_progress_and_an_interrupt_leaves_the_earlier_result(number):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80)) if hasattr(termios, "tcsetwinsize") else None
    with subprocess.Popen([*ORTIS, *ENDLESS], stderr=terminal) as run:
        shown, end = b"", time.monotonic() + 60
        while b"steps" not in shown and run.poll() is None and time.monotonic() < end:
            shown += os.read(screen, 1000) if select.select([screen], [], [], 0.1)[0] else b""
        run.send_signal(number)
        try:
            run.wait(5)
        finally:
            run.kill()
    os.close(screen), os.close(terminal)
    assert b"steps/s" in shown
    assert run.returncode == 128 + number
    assert_nothing_changed()


def stop_when(ready, number, *words):
    """The exit status of a command that gets a signal, and must then end soon."""
    with subprocess.Popen([*ORTIS, *words]) as run:
        try:
            end = time.monotonic() + 60
            while not ready() and run.poll() is None and time.monotonic() < end:
                time.sleep(0.01)
            run.send_signal(number)
            return run.wait(5)
        finally:
            run.kill()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_long_call_into_the_library(number):
    def sizing():  # it starts just after the result's draft
        return any(Path().glob(".ortis-*")) and not time.sleep(0.2)

    words = ["simulate", "rc.netlist", "--engine", "fixed", "--steps", "1e11", "--every", "1e9"]
    assert stop_when(sizing, number, *words, "-o", "kept.csv") == 128 + number
    assert_nothing_changed()


def test_a_signal_ends_the_compiler_and_leaves_the_cache_clean(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("slow")
    (folder / "cc").write_text(f"echo $$ > {folder}/new; mv {folder}/new {folder}/pid; exec sleep 60")
    monkeypatch.setenv("CC", f"sh {folder / 'cc'}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    assert stop_when((folder / "pid").exists, signal.SIGTERM, *ENDLESS) == 128 + signal.SIGTERM
    assert not psutil.pid_exists(int((folder / "pid").read_text()))
    assert not any((folder / "ortis").iterdir())
    assert_nothing_changed()


def test_paths_may_hold_spaces(command, monkeypatch):
    folder = Path("my results (1); it's $new").absolute()
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "a cache"))
    monkeypatch.setenv("TMPDIR", str(folder))
    folder.mkdir()
    netlist = Path("rc.netlist").rename(folder / "r c.netlist")
    for engine in ("native", "hls", "verilog"):
        result = folder / f"{engine} run.csv"
        assert command("simulate", netlist, "--steps", 1000, "--engine", engine, "-o", result) == (0, "", "")
        assert float(result.read_text().split(",")[-1]) == pytest.approx(10 * (1 - 1 / math.e), rel=1e-4)
    for target in ("c", "ortis-cpp", "verilog"):
        assert command("emit", netlist, "--target", target, "-o", folder / "the code")[0] == 0
    assert {"rc.c", "rc.hpp", "rc.v"} <= {path.name for path in (folder / "the code").iterdir()}


def test_a_closed_pipe_ends_the_run_quietly():
    words = [*ORTIS, "simulate", "rc.netlist", "--steps", "1e12"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        assert run.stdout.readline() == b"time,v_out\n"
        run.stdout.close()
        assert run.stderr.read() == b""


def test_without_a_compiler_the_interpreter_runs(command, monkeypatch):
    monkeypatch.setenv("CC", "/no/such/compiler")
    status, text, message = command("simulate", "rc.netlist", "--steps", 3)
    assert (status, len(text.splitlines())) == (0, 4)
    assert "interpreter" in message


@pytest.mark.parametrize("text", ["../up", "=1+1", "a*/b", "a b", "$x", "[exit]", 'a"b', "-1"])
@pytest.mark.parametrize("place", ["rc", " c ", "out"])
def test_names_that_are_not_identifiers_reach_no_file(command, tmp_path_factory, place, text):
    netlist = tmp_path_factory.mktemp("names") / "x.netlist"
    netlist.write_text(
        RC.replace(f"name {place}", f"name {text}") if place == "rc" else RC.replace(place, f" {text} ")
    )
    assert command(netlist)[0] == 1
    assert_nothing_changed()


def test_the_header_does_not_follow_a_link_out_of_its_folder(command):
    Path("out").mkdir()
    Path("out/rc.hpp").symlink_to("../kept.csv")
    assert command("rc.netlist", "-o", "out")[0] == 0
    assert Path("kept.csv").read_text() == "earlier"


def test_a_short_run_imports_nothing_heavy():
    program = "import sys, ortis.cli as c; c.main(); exit(bool({'matplotlib', 'pandas'} & set(sys.modules)))"
    subprocess.run(
        [sys.executable, "-c", program, "simulate", "rc.netlist", "--steps", "5", "-o", "r.csv"], check=True
    )
