"""The manual's examples work as typed, and its links and references are whole.

A page's blocks run in order, in one folder. test/library/test_docs.py builds those that link the library.
"""

import re
import runpy
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import ortis

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# For a page that names a circuit and does not show it: its file's name, and one that stands in for it.
STAND_INS = {
    "command-line.md": ("buck.netlist", "examples/hosts/buck.netlist"),
    "fpga.md": ("inverter.netlist", "test/cases/inverter.netlist"),
    "parts.md": ("grid.netlist", "test/cases/inverter.netlist"),
}


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def stand_in(name, source):
    solver = ortis.load(shutil.copy(ROOT / source, name)).compile()
    steps = np.arange(2000)
    gates = [(steps + 5 * port.index) % 10 < (5 if port.length else 10) for port in solver.inputs]
    header = ",".join(port.name for port in solver.inputs)
    for file in ("gates.csv", "other_gates.csv"):
        np.savetxt(file, np.transpose(gates), "%d", ",", header=header, comments="")
    return {"ortis": ortis, "solver": solver}


@every_page
def test_examples_run(page, command):
    names = {"__name__": "manual"} | (stand_in(*STAND_INS[page.name]) if page.name in STAND_INS else {})
    for language, text in blocks(page):
        if language == "netlist":
            names["solver"] = ortis.parse(text).compile()
            Path(f"{names['solver'].name}.netlist").write_text(text, "utf-8")
        elif language == "csv":
            Path("shown.csv").write_text(text, "utf-8")
            names["solver"].run(10, inputs="shown.csv", engine="interpreter")
        elif language == "python":
            exec(text, names)
        elif language == "c":
            Path("host.c").write_text(text, "utf-8")
        elif language == "sh":
            for line in text.splitlines():
                if line.startswith("ortis "):
                    status, _, message = command(*shlex.split(line, comments=True)[1:])
                    assert status == 0, f"{line}\n{message}"
                elif page.name == "tutorial.md":  # other pages' tools have tests of their own
                    subprocess.run(line, shell=True, check=True)


def first_netlist(page):
    return ortis.parse(next(text for _, text in blocks(ROOT / page) if "#step" in text)).compile()


def test_the_converters_settle_where_they_should():
    # The mean of the switched node, less the drops of the diode and the resistances.
    open_loop = (0.25 * 48 - 0.75 * 0.5) * 2 / (2 + 0.01 + 0.25 * 0.01)
    assert first_netlist("README.md").run(time=2e-3).v_out[-200:].mean() == pytest.approx(open_loop, rel=1e-3)
    assert first_netlist("docs/blocks.md").run(time=5e-3).v_out[-2000:].mean() == pytest.approx(12, abs=0.05)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_the_component_reference_is_current():
    page = runpy.run_path(ROOT / "docs/make_components.py")["page"]()
    assert page == (ROOT / "docs/components.md").read_text("utf-8"), "run python docs/make_components.py"


def test_the_c_reference_has_every_function():
    sections = (ROOT / "docs/c-reference.md").read_text("utf-8").split("\n## [`")[1:]
    listed = {text.split("`")[0] + word for text in sections for word in re.findall(r"`(\w+)`", text)}
    assert {name for name in dir(ortis._c.lib) if name.startswith("ortis_")} - listed == set()


def test_the_python_reference_has_every_name():
    listed = set(re.findall(r"`(\w+)", (ROOT / "docs/python-reference.md").read_text("utf-8")))
    classes = (ortis.Circuit, ortis.Solver, ortis.Simulation, ortis.Results, ortis.Hardware, ortis.Model)
    members = {name for kind in classes for name in vars(kind) if not name.startswith("_")}
    for_features = {"apply", "check", "close", "locate", "write"}
    assert (set(ortis.__all__) | members) - for_features - listed == set()
