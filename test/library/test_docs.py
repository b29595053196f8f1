"""Builds the manual's C examples, and runs those that are programs.

An example is a block that includes <ortis/ortis.h>, or a solver that an earlier one on its page emitted.
"""

import re

import pytest
from build_tree import CC, LIB, ROOT, STRICT, run

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]


def c_blocks(page):
    return re.findall(r"^```c\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if c_blocks(page)], ids=lambda page: page.name)
def test_c_examples_work(page, tmp_path):
    for block in c_blocks(page):
        names = re.findall(r'#include "(\w+)\.h"', block)
        solvers = [path for name in names for path in tmp_path.rglob(f"{name}.c")]
        if "<ortis/ortis.h>" not in block and not solvers:
            continue
        (tmp_path / "example.c").write_text(block)
        command = [*CC, "-std=c11", *STRICT, f"-I{ROOT / 'include'}", *(f"-I{s.parent}" for s in solvers)]
        if "int main" in block:
            run(*command, "example.c", *solvers, f"-L{LIB}", "-lortis", "-lm", "-o", "example", cwd=tmp_path)
            run("./example", cwd=tmp_path, LD_LIBRARY_PATH=LIB)
        else:
            run(*command, "-Wno-unused", "-fsyntax-only", "example.c", cwd=tmp_path)
