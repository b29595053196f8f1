"""Every function of the public headers is called with each argument wrong in turn, and must refuse.

The calls come from the prototypes, so a new function is covered once it is declared.
"""

import math
import re
from pathlib import Path

import pytest

from ortis._c import ffi, lib

HEADERS = "".join(path.read_text() for path in (Path(__file__).parents[2] / "include/ortis").glob("*.h"))
PARAMETERS = {
    name: re.findall(r"(\w+)\s*(?:,|$)", parameters)
    for name, parameters in re.findall(r"^ORTIS_API[^(;]*?(\w+)\((?!void\))([^)]*)\)", HEADERS, re.M)
}
MAY_BE_NULL = {"engine", "options", "unit", "weights", "open", "close"}
ALSO_ALLOWED = {
    ("ortis_simulation_step", "outputs"),
    ("ortis_simulation_run", "outputs"),
    ("ortis_simulation_run", "steps"),
    ("ortis_simulation_run", "input_rows"),
    ("ortis_simulation_run", "every"),
    ("ortis_simulation_restore", "steps"),
    ("ortis_model_gates", "length"),  # of the caller's own array, which is filled in
    ("ortis_model_inputs", "length"),
}
SIZE_MAX, STALE = 2**64 - 1, 2**32 - 1


def spelling(kind):
    return kind.cname.removeprefix("struct ").removeprefix("enum ")


def owned(kind, handle):
    return ffi.gc(handle, getattr(lib, f"ortis_{kind}_destroy"))


def sized(kind, **fields):
    return ffi.new(f"{kind} *", {"size": ffi.sizeof(kind), **fields})


def objects(resistance):
    """One of each kind, by C type. They have all failed if the resistance is negative."""
    circuit = owned("circuit", lib.ortis_circuit_create(b"rc"))
    lib.ortis_circuit_add_series_rl_switch(circuit, b"s", b"a", b"b", 1e-3, 1)
    lib.ortis_circuit_add_voltage_source(circuit, b"v", b"a", b"0", 1, resistance)
    lib.ortis_circuit_add_capacitor(circuit, b"c", b"b", b"0", 1e-6)
    solver = owned("solver", lib.ortis_circuit_compile(circuit, sized("ortis_options", time_step=1e-6)))
    hardware = lib.ortis_hardware_create(solver, sized("ortis_hardware_options", steps=200))
    parts = lib.ortis_parts_create(circuit, solver, sized("ortis_parts_options", count=2))
    simulation = lib.ortis_simulation_create(solver, lib.ortis_engine_interpreter())
    return {
        "ortis_simulation *": owned("simulation", simulation),
        "ortis_parts *": owned("parts", parts),
        "ortis_hardware *": owned("hardware", hardware),
        "ortis_switch_groups *": owned("switch_groups", lib.ortis_switch_groups_create(circuit, 1e-6)),
        "ortis_ir *": lib.ortis_solver_ir(solver),
        "ortis_solver *": solver,
        "ortis_circuit *": circuit,
    }


@pytest.fixture(scope="module")
def world():
    good, failed = objects(1), objects(-1)
    assert lib.ortis_parts_status(good["ortis_parts *"]) == lib.ORTIS_OK
    assert lib.ortis_hardware_status(good["ortis_hardware *"]) == lib.ORTIS_OK
    yield good, failed
    for handle in [*good.values(), *failed.values()]:  # each before those that it needs
        if spelling(ffi.typeof(handle)) != "ortis_ir *":
            ffi.release(handle)


def right_value(function, kind, name, given):
    """One with which most functions succeed, so that the wrong argument is what they refuse."""
    texts = {"name": "cycle", "label": "new" if "_add" in function else "r", "parameter": "resistance"}
    values = given | {
        "char *": texts.get(name, name).encode(),
        "double *": ffi.new("double[64]", list(range(1, 65))),
        "double": 2 if name == "high" else 1,
        "size_t": {"index": 0, "parameter_count": 1}.get(name, 2),
        "ortis_component_type *": lib.ortis_component_type_find(b"Resistor"),
        "ortis_emitter *": lib.ortis_emitter_ir(),
    }
    return values.get(spelling(kind), ffi.NULL if kind.kind == "pointer" else 0)


def wrong_values(function, kind, name, failed):
    if (function, name) in ALSO_ALLOWED:
        return []
    if spelling(kind).endswith("options *"):
        return [ffi.new(kind)]  # with no size
    if kind.kind == "pointer":
        return [ffi.NULL] * (name not in MAY_BE_NULL) + [
            failed[key] for key in failed if key == spelling(kind)
        ]
    if kind.kind == "struct":
        return [(STALE,), (10**6,)]
    if kind.kind == "enum":
        return [10**6]
    return {"double": [math.nan], "size_t": [SIZE_MAX]}.get(spelling(kind), [])


def in_build(call):
    """Whether a component that makes the call is refused."""

    @ffi.callback("void(ortis_model *, const ortis_node *, const double *)")
    def build(model, terminals, values):
        bit, ends = lib.ortis_model_gate(model, b"gate"), [(terminals[0].id,), (terminals[1].id,)]
        coil = lib.ortis_model_inductor(model, *ends, 1, 1)
        signals = ffi.new("ortis_signal[]", [bit, bit])
        handles = {"ortis_node": ends[0], "ortis_node *": ends, "ortis_branch": coil, "ortis_signal": bit}
        call({"ortis_model *": model, "ortis_signal *": signals, **handles})

    texts = [ffi.new("char[]", text) for text in (b"Custom", b"a", b"0")]
    kind = sized("ortis_component_type", name=texts[0], variadic=True, build=build)
    circuit = owned("circuit", lib.ortis_circuit_create(b"one"))
    lib.ortis_circuit_add(circuit, kind, b"x", texts[1:], 2, [1], 1)
    solver = lib.ortis_circuit_compile(circuit, sized("ortis_options", time_step=1e-6))
    return has_failed("solver", owned("solver", solver))


def in_emit(call, solver):
    """Whether an emitter that makes the call fails."""

    @ffi.callback(dict(ffi.typeof("ortis_emitter").fields)["emit"].type)
    def emit(ir, writer, user):
        lib.ortis_writer_file(writer, b"first")
        call({"ortis_writer *": writer})

    name = ffi.new("char[]", b"test")
    return bool(lib.ortis_solver_emit(solver, sized("ortis_emitter", name=name, emit=emit), b"out"))


def has_failed(kind, handle):
    status, message = (getattr(lib, f"ortis_{kind}_{what}")(handle) for what in ("status", "message"))
    return status not in (lib.ORTIS_OK, lib.ORTIS_ERROR_INTERNAL) and bool(ffi.string(message))


def is_refusal(function, result, solver):
    kind = spelling(ffi.typeof(getattr(lib, function)).result)
    if function.endswith(("_create", "_compile")):
        return has_failed(kind[len("ortis_") : -2], owned(kind[len("ortis_") : -2], result))
    match kind:
        case "ortis_circuit *":
            return has_failed("circuit", result)
        case "ortis_status":
            return result != lib.ORTIS_OK
        case "ortis_emitter *":
            return lib.ortis_solver_emit(solver, result, b"out") != lib.ORTIS_OK
        case "ortis_engine *":
            return has_failed("simulation", owned("simulation", lib.ortis_simulation_create(solver, result)))
        case "char *":  # a message, or nothing
            return not result or ffi.string(result).decode().isprintable()
        case "ortis_component_view":
            return not result.type
        case "ortis_stability *":
            return not result.trials
    return not result or result == lib.ORTIS_NONE


@pytest.mark.parametrize("function", PARAMETERS)
def test_each_wrong_argument_is_refused(function, world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good, failed = world
    kinds, names = ffi.typeof(getattr(lib, function)).args, PARAMETERS[function]
    if function.endswith("_destroy") or spelling(kinds[0]) == "ortis_circuit *":
        failed = {key: value for key, value in failed.items() if key != spelling(kinds[0])}
    nodes = [ffi.new("char[]", b"n%d" % k) for k in range(8)]

    def is_refused(place, wrong):
        def call(given):
            given = good | {"char * *": nodes} | given
            arguments = [
                right_value(function, *parameter, given) for parameter in zip(kinds, names, strict=True)
            ]
            return getattr(lib, function)(*arguments[:place], wrong, *arguments[place + 1 :])

        # With no model or writer there is nothing to keep the error, so the call must do nothing.
        if spelling(kinds[0]) == "ortis_model *":
            return in_build(call) == bool(place)
        if spelling(kinds[0]) == "ortis_writer *":
            return in_emit(call, good["ortis_solver *"]) == bool(place)
        fresh = {"ortis_circuit *": owned("circuit", lib.ortis_circuit_create(b"fresh"))}
        lib.ortis_circuit_add_resistor(fresh["ortis_circuit *"], b"r", b"1", b"0", 1)
        builds = spelling(ffi.typeof(getattr(lib, function)).result) == "ortis_circuit *"
        return is_refusal(function, call(fresh if builds else {}), good["ortis_solver *"])

    accepted = [
        (name, wrong)
        for place, (kind, name) in enumerate(zip(kinds, names, strict=True))
        for wrong in wrong_values(function, kind, name, failed)
        if not is_refused(place, wrong)
    ]
    assert accepted == []
