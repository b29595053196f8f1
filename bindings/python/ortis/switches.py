"""How free-standing switches and diodes are grouped."""

from collections.abc import Iterator
from typing import Any

from ._c import check, decode, ffi, lib
from .errors import listing
from .features import Feature, Options, Section
from .solver import Solver

GROUPS_SHOWN = 20


def groups(solver: Solver) -> Iterator[dict[str, Any]]:
    """The devices that are decided together, with the size of each group."""
    made = lib.ortis_switch_groups_create(solver.circuit.handle, solver.time_step)
    found = ffi.gc(made, lib.ortis_switch_groups_destroy)
    check(lib.ortis_switch_groups_status(found), lib.ortis_switch_groups_message(found))
    index = 0
    while group := lib.ortis_switch_groups_at(found, index):
        labels = dict.fromkeys(decode(group.labels[k]) for k in range(group.label_count))
        yield {
            "devices": list(labels),
            "cells": group.cells,
            "modes": group.modes,
            "coefficients": group.coefficients,
            "rounds": group.rounds,
        }
        index += 1


def _line(group: dict[str, Any]) -> str:
    sizes = "{cells} cells, {modes} modes, {coefficients} coefficients".format_map(group)
    rounds = f", {group['rounds']} rounds" if group["rounds"] > 1 else ""
    return f"{listing(group['devices'], 12)}: {sizes}{rounds}"


class Switches(Feature):
    def report(self, solver: Solver, options: Options) -> list[Section]:
        listed = list(groups(solver))
        lines = [_line(group) for group in listed[:GROUPS_SHOWN]]
        if len(listed) > GROUPS_SHOWN:
            lines.append(f"and {len(listed) - GROUPS_SHOWN} more groups")
        return [Section("switches", {"groups": listed}, lines)] if listed else []


FEATURE = Switches()
