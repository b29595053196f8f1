"""NAME.hpp with the interface of ORTiS Solver Codegen, around the text of the C target."""

import re
import tempfile
import textwrap
from collections.abc import Iterable
from pathlib import Path
from string import Template
from types import MappingProxyType

from ..features import Feature, Options
from ..files import replacing
from ..solver import Solver
from . import copies
from .interface import Interface

# With up to this many outputs, the step is worth a copy in each caller.
SMALL = 300


def _embedded(name: str, header: str, source: str) -> dict[str, str]:
    """The C target, cut up so that it can stand in namespaces of a header."""
    includes = {
        "#include <stdint.h>",
        "#include <string.h>",
        *re.findall(r"#include <(?!stdbool).*>", header + source),
    }
    function = rf"^(?=\w+ {name}_\w+\()"
    prototype = rf"(?:^/\*(?:(?!\*/)[\s\S])*\*/\n)?{function}.*\);\n+"
    linkage = r'^#ifdef __cplusplus\n(?:extern "C" \{|\})\n#endif\n'
    notice, _, types = re.sub(rf"^#include .*\n|{linkage}|{prototype}", "", header, flags=re.M).partition(
        "\n"
    )
    code = re.sub(r"^#include .*\n", "", "".join(re.findall(prototype, header, re.M)) + source, flags=re.M)
    code = re.sub(function, "inline ", code, flags=re.M)
    return {
        "notice": notice,
        "includes": "\n".join(sorted(includes)),
        "widest": re.findall(r"#define OV_WIDEST (\d)", source)[0],
        "types": types.replace("ORTIS_GENERATED_", "ORTIS_EMBEDDED_"),
        "code": code.replace("OV_STEP(width) void", "OV_STEP(width) ORTIS_STEP void"),
    }


def _block(statements: Iterable[str]) -> str:
    return textwrap.indent("\n".join(statements), "    ")


def _header(solver: Solver) -> str:
    name, interface = solver.name, Interface(solver)
    with tempfile.TemporaryDirectory() as folder:
        solver.emit("c", folder, parts=1)
        header, source = (Path(folder, f"{name}.{kind}").read_text("utf-8") for kind in "hc")
    inputs, outputs = copies.offsets(header, f"{name}_inputs"), copies.offsets(header, f"{name}_outputs")
    return Template(Path(__file__).with_name("header.hpp.in").read_text("utf-8")).substitute(
        _embedded(name, header, source),
        name=name,
        small=int(len(solver.outputs) <= SMALL),
        size=interface.size,
        parameters=",\n    ".join(interface.parameters()),
        copy_inputs=_block(copies.copy_inputs(interface)),
        pack_inputs=_block(copies.pack_inputs(interface, inputs)),
        gather_inputs=_block(copies.gather_inputs(interface, inputs)),
        copy_nodes=_block(copies.store_nodes(interface, None)),
        shuffle_nodes=_block(copies.store_nodes(interface, outputs)),
        store_signals=_block(copies.store_signals(interface)),
    )


class DropIn(Feature):
    targets = MappingProxyType({"ortis-cpp": "NAME.hpp, with the function of ORTiS Solver Codegen"})

    def emit(self, solver: Solver, target: str, folder: Path, options: Options) -> bool:
        if target not in self.targets:
            return False
        text = _header(solver)
        with replacing(folder / f"{solver.name}.hpp", follow=False) as stream:
            stream.write(text.encode())
        return True


FEATURE = DropIn()
