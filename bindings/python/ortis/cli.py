"""The command line's arguments and exit status."""

import argparse
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import __version__, commands
from .errors import Error, FileError, suggest
from .features import all_options, engines, targets
from .netlist.numbers import evaluate
from .netlist.statements import plain
from .stopping import Stopped, stoppable

SUMMARY = "Turns a power-electronics circuit into a real-time solver for a CPU or an FPGA."
ABOUT = f"""ortis {__version__}
{SUMMARY}
It builds on the LB-LMC method, and reads the netlists of ORTiS Solver Codegen by Matthew Milton.
ortis is free software under the GNU GPL, version 3. The files that it generates are yours to use freely."""
NETLIST = """a netlist:
  % An RC filter
  #name filter
  #const DT 1us
  VoltageSource supply (12, 50) {in, 0}
  Resistor r1 (1k) {in, out}
  Capacitor c1 (DT, 4.7uF) {out, 0}"""
EXAMPLES = {
    "emit": [
        "ortis emit buck.netlist --target c --output generated",
        "ortis emit buck.netlist --target verilog --inputs gates.csv --probe v_out --output rtl",
    ],
    "simulate": [
        "ortis simulate buck.netlist --time 2ms --plot buck.png",
        "ortis simulate buck.netlist --steps 1e6 --every 100 --inputs gates.csv --output results.csv",
    ],
    "check": ["ortis check buck.netlist", "ortis check buck.netlist --json"],
    "components": ["ortis components", "ortis components Capacitor Inductor"],
}


def seconds(text: str) -> float:
    try:
        if (value := evaluate(plain(text)).to("s")) <= 0:
            raise Error(f"{text} must be above 0")
    except Error as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return value


def count(text: str) -> int:
    try:
        if (value := evaluate(plain(text).replace("_", "")).value) < 1 or value % 1:
            raise Error(f"{text} must be a whole number above 0")
    except Error as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return int(value)


def _table(title: str, rows: Mapping[str, str]) -> str:
    return "\n".join([f"{title}:", *(f"  {name:13}{about}" for name, about in rows.items()), "", ""])


def _add_command(
    group: "argparse._SubParsersAction[argparse.ArgumentParser]", name: str, about: str, table: str = ""
) -> argparse.ArgumentParser:
    parser = group.add_parser(
        name,
        prog=f"ortis {name}",
        help=about,
        description=f"{about[0].upper()}{about[1:]}.",
        epilog=table + "\n  ".join(["examples:", *EXAMPLES[name]]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # or --time would pass for --time-step
    )
    parser.set_defaults(run=getattr(commands, name))
    if name != "components":
        parser.add_argument("netlist", metavar="NETLIST")
    return parser


def _add_shared_options(parser: argparse.ArgumentParser, command: str) -> None:
    if command != "components":
        add = parser.add_argument
        add(
            "--inputs",
            metavar="FILE.csv",
            help="the stimulus; for fixed point, also the run that sizes the words",
        )
        add(
            "--probe",
            action="append",
            default=[],
            metavar="FIELD",
            help="compute only this output; repeatable",
        )
        add("--time-step", type=seconds, metavar="SECONDS", help="in place of the netlist's")
    for option in all_options():
        if command in option.commands:
            flag = f"--{option.name.replace('_', '-')}"
            parser.add_argument(flag, help=option.about, default=option.default, **option.arguments)


def _add_simulate_options(parser: argparse.ArgumentParser) -> None:
    add, length = parser.add_argument, parser.add_mutually_exclusive_group()
    length.add_argument(
        "--steps", type=count, metavar="N", help="how long to run; by default as long as --inputs"
    )
    length.add_argument(
        "--time", type=seconds, metavar="SECONDS", help="the same in seconds, such as 0.02 or 20ms"
    )
    add("--every", type=count, default=1, metavar="N", help="write a row for every Nth step")
    add("-o", "--output", metavar="FILE", help="a .csv or .npz file; without this or --plot, CSV is printed")
    add("--plot", metavar="FILE", help="a .png, .svg or .pdf file")
    add(
        "--engine",
        choices=engines(),
        metavar="ENGINE",
        help="by default native, if there is a compiler",
    )


def build_parser() -> argparse.ArgumentParser:
    firsts = [examples[0] for examples in EXAMPLES.values()]
    parser = argparse.ArgumentParser(
        prog="ortis",
        usage="ortis COMMAND [-h] ...\n       ortis NETLIST    (writes NAME.hpp, as ORTiS does)",
        description=SUMMARY,
        epilog="\n  ".join([f"{NETLIST}\n\nexamples:", *firsts]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
        allow_abbrev=False,
    )
    parser.add_argument("-h", "-help", "--help", action="help", help="show this text")
    parser.add_argument(
        "--version", action="version", version=f"ortis {__version__}", help="show the version"
    )
    parser.add_argument("-about", "--about", action="version", version=ABOUT, help="show credits and terms")
    group = parser.add_subparsers(title="commands", metavar="COMMAND")

    about = "run a circuit, and write or plot its outputs"
    _add_simulate_options(_add_command(group, "simulate", about, _table("engines", engines())))

    add = _add_command(
        group, "emit", "write a solver's source files", _table("targets", targets())
    ).add_argument
    add("--target", choices=targets(), default="c", metavar="TARGET", help="by default c")
    add("-o", "--output", default=".", metavar="DIR", help="by default the current folder")

    add = _add_command(group, "check", "report a circuit's size, stability and cost").add_argument
    add("--json", action="store_true", help="print the figures as JSON")

    add = _add_command(
        group, "components", "list the types, with their parameters, terminals and signals"
    ).add_argument
    add("types", nargs="*", metavar="TYPE", help="by default all")

    for name, command in group.choices.items():
        _add_shared_options(command, name)
    return parser


def _parse(words: list[str]) -> argparse.Namespace:
    parser = build_parser()
    if not words:
        words = ["--help"]
    elif not words[0].startswith("-") and (
        words[0] not in EXAMPLES or (len(words) == 1 and Path(words[0]).is_file())
    ):
        if not Path(words[0]).exists() and words[0].isalpha() and (hint := suggest(words[0], EXAMPLES)):
            parser.error(f"there is no command or file {words[0]}{hint}")
        words = ["emit", "--target", "ortis-cpp", *words]
    arguments = parser.parse_args(words)
    if "run" not in arguments:
        parser.error("give a COMMAND or a NETLIST")
    if arguments.run is commands.simulate and not (arguments.steps or arguments.time or arguments.inputs):
        parser.error("simulate needs --steps N or --time SECONDS")
    return arguments


def main(words: Sequence[str] | None = None) -> int:
    try:
        with stoppable():
            arguments = _parse(list(sys.argv[1:] if words is None else words))
            status: int = arguments.run(arguments)
            sys.stdout.flush()
        return status
    except Error as error:
        print(error if isinstance(error, FileError) else f"ortis: {error}", file=sys.stderr)
    except MemoryError:
        print("ortis: out of memory", file=sys.stderr)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        print(f"ortis: {error.filename or 'standard output'}: {error.strerror}", file=sys.stderr)
    except Stopped as stop:
        return stop.status
    return 1
