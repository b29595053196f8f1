"""What makes the library safe to embed, read from its symbols and its includes."""

import re

import pytest
from build_tree import CC, CXX, LIB, ROOT, STRICT, run

HEADERS = sorted((ROOT / "include/ortis").glob("*.h"))
SOURCES = sorted((ROOT / "lib").rglob("*.[ch]"))


def symbols(*arguments):
    """Each symbol's object file, name and section."""
    rows = re.findall(
        r"^(.*):([^\s|]+) *\|.*\|(\S*)$", run("nm", "-A", "--format=sysv", *arguments), re.MULTILINE
    )
    assert rows
    return [(place.rsplit(":")[-1], name.split("@")[0], section) for place, name, section in rows]


def users_of(pattern):
    undefined = symbols("--undefined-only", LIB / "libortis.a")
    return {(place, name) for place, name, _ in undefined if re.fullmatch(f"_*({pattern})(_chk)?", name)}


def test_exports_are_exactly_the_functions_of_the_headers():
    text = "".join(header.read_text() for header in HEADERS)
    declared = set(re.findall(r"^ORTIS_API[^(;]*?(\w+)\(", text, re.MULTILINE))
    assert {name for _, name, _ in symbols("--dynamic", "--defined-only", LIB / "libortis.so")} == declared


def test_the_static_library_keeps_to_its_prefix():
    names = [name for _, name, _ in symbols("--extern-only", "--defined-only", LIB / "libortis-internal.a")]
    assert [name for name in names if not name.startswith("ortis_")] == []


def test_there_are_no_mutable_globals():
    writable = re.compile(r"\*COM\*|\.t?bss.*|\.t?data(?!\.rel\.ro).*")
    found = [
        row for row in symbols("--defined-only", LIB / "libortis-internal.a") if writable.fullmatch(row[2])
    ]
    assert found == []


def test_nothing_prints_or_ends_the_process():
    assert not users_of(
        "stdout|stderr|v?printf|puts|putchar|perror|(quick_)?exit|Exit|abort|assert_fail|raise"
    )


def test_nothing_changes_or_keeps_process_wide_state():
    assert not users_of(
        "setlocale|setenv|putenv|chdir|umask|signal|sigaction|s?rand|strtok|strerror|system|popen"
    )
    assert not users_of(r"gsl_set_\w+|gsl_\w+_c?alloc")


def test_calloc_is_the_only_allocator():
    """So test/library/memory.c reaches every allocation."""
    assert users_of("calloc")
    assert not users_of(
        "malloc|realloc|strn?dup|aligned_alloc|posix_memalign|v?asprintf|open_memstream|getline"
    )


def test_includes_point_one_way():
    stages = re.findall(r"'(\w+)'", (ROOT / "lib/meson.build").read_text().split("]")[0])
    wrong = []
    for source in SOURCES:
        stage = source.relative_to(ROOT / "lib").parts[0]
        allowed = ["ortis", "sys", *stages[: stages.index(stage) + 1], *["gsl"] * (stage == "numeric")]
        included = re.findall(r'^#include [<"](?:\.\./)*(\w+)/', source.read_text(), re.MULTILINE)
        wrong += [f"{source} includes {folder}" for folder in included if folder not in allowed]
    assert wrong == []


def test_built_in_components_need_only_the_public_headers():
    for source in (ROOT / "lib/components").glob("*.[ch]"):
        assert not re.search(r'#include "(?!components/)\w+/', source.read_text()), source


def test_netlists_can_name_every_built_in_type():
    defined = symbols("--extern-only", "--defined-only", LIB / "libortis-internal.a")
    types = {name for _, name, section in defined if name.endswith("_type") and "data" in section}
    listed = {name for place, name, _ in symbols("--undefined-only", LIB / "libortis.a") if "types" in place}
    assert types and types - listed == set()


@pytest.mark.parametrize(
    "compiler", [[*CC, "-std=c11", "-xc"], [*CXX, "-std=c++11", "-xc++"]], ids=["c", "c++"]
)
def test_each_header_stands_alone(compiler):
    run(*compiler, *STRICT, "-fsyntax-only", f"-I{ROOT / 'include'}", *HEADERS)


def test_ortis_h_includes_every_header():
    included = re.findall(r"<ortis/(.*)>", (ROOT / "include/ortis/ortis.h").read_text())
    assert {*included, "ortis.h"} == {header.name for header in HEADERS}
