"""The compilers get the shuffles of the generated C right. GCC 12 has a fault there, which the C avoids."""

import random
import subprocess
from pathlib import Path

import pytest

import ortis

CHECK = """
#define CHECK(k, T, kind, second, ...) \\
    __attribute__((noinline)) static T shuffle##k(T a, T b) { return kind(a, second, __VA_ARGS__); }
%s
int main(void)
{
    int wrong = 0;
    %s
    return wrong;
}
#else
int main(void) { return 77; }
#endif
"""


def picks_near_the_identity(width, count, seed):
    """Those are the ones that a compiler has special instructions for."""
    rng = random.Random(seed)
    yield [0, 1, 2, 5, 4, 5, 6, 7][:width]
    for _ in range(count):
        picks = [lane ^ rng.choice((0, 0, 1)) for lane in range(width)]
        for _ in range(rng.randrange(1, 4)):
            picks[rng.randrange(width)] = rng.randrange(2 * width)
        yield picks


def check_shuffles(compiler, width, all_picks):
    circuit = ortis.load(Path(__file__).parents[1] / "cases/shipboard.netlist")
    circuit.compile().emit("c", ".")
    functions, calls = [], []
    for picks in all_picks:
        for kind, second in (("R", "a"), ("R", "b"), ("W", "a"), ("W", "b")):
            k, listed = len(calls), ", ".join(map(str, picks))
            a, b = (f"OV_{kind}_MAKE({str(list(range(n, n + width)))[1:-1]})" for n in (0, width))
            right = [pick % width if second == "a" else pick for pick in picks]
            differs = " || ".join(f"r[{lane}] != {value}" for lane, value in enumerate(right))
            functions.append(f"CHECK({k}, OV_{kind}, OV_{kind}_SHUFFLE, {second}, {listed})")
            calls.append(
                f"{{ volatile OV_{kind} a = {a}, b = {b}, r = shuffle{k}(a, b); wrong |= {differs}; }}"
            )
    macros = Path("shipboard.c").read_text().partition(f"OV_STEP({width})(")[0]
    Path("check.c").write_text(macros + CHECK % ("\n".join(functions), "\n".join(calls)))
    flags = ["-O2", "-march=native", *["-mno-avx512f"] * (width == 4)]
    subprocess.run([compiler, *flags, "check.c", "-lm", "-o", "check"], check=True)
    return subprocess.run(["./check"], check=False).returncode


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_shuffles_of_eight_lanes_are_right(compiler, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status = check_shuffles(compiler, 8, picks_near_the_identity(8, 40, seed=1))
    if status == 77:
        pytest.skip("this processor has no AVX-512")
    assert status == 0
