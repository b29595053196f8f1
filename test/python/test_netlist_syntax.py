import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ortis

CLEAN = """#name divider
#const DT 2e-6
VoltageSource src (12, 50) {1, 0}
Resistor r1 (1000) {1, 2}
Capacitor c1 (DT, 4.7e-6) {2, 0}
"""


def mistakes(text):
    with pytest.raises(ortis.FileError) as caught:
        ortis.parse(text, "x.netlist").compile()
    return [(mistake.place.line, mistake.message) for mistake in caught.value.mistakes]


def value(text):
    return ortis.parse(f"#const X 3\nCurrentSource i ({text}) {{1, 0}}").components[0].parameters["current"]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *[
            (text, 4.7e-6)
            for text in ("4.7u", "4.7U", "4.7\u00b5", "4.7 \u03bcA", "4u7", "4700n", "4.7D-6", "4.7e -6")
        ],
        *[(f"4.7e{dash}6", 4.7e-6) for dash in "\u2212\u2013\u2010\u00ad"],
        *[(text, 4.7e-6) for text in ("4.7\u00d710\u207b\u2076", "4.7*10^-6", "4.7 * 10**(-6)")],
        *[(text, 2.2e6) for text in ("2.2meg", "2.2MEG", "2.2M", "2200k", "2200K", "2M2", "0.0022G")],
        ("2.2m", 2.2e-3),
        ("5-2", 3),
        ("-x^2", -9),
        ("2^3^2", 512),
        ("(1 + X) / 2k", 0.002),
        ("1/(2*pi*sqrt(X))", 1 / (2 * math.pi * math.sqrt(3))),
        ("\uff11\uff12", 12),
        ("1\u200b2", 12),
    ],
)
def test_value(text, number):
    assert value(text) == pytest.approx(number, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1.2.3", "not a number"),
        ("1 000", "comma or an operator"),
        ("1,000", "decimal point"),
        ("2X", "not a number"),
        ("0x10", "not a number"),
        ("inf", "neither a number nor a constant"),
        ("1e999", "not a finite number"),
        ("1/0", "not a finite number"),
        ("9^9^9", "not a finite number"),
        ("(-1)^0.5", "not a finite number"),
        ("5V", "must be in A"),
        ("100f", "farad or in femto"),
        ("(" * 300 + "1" + ")" * 300, "100 pairs of parentheses"),
        ("1+" * 600 + "1", "at most 1000 characters"),
        ("open('made', 'w')", "cannot read"),
        ("X.real", "cannot read"),
        ("1 if X else 2", "cannot read"),
    ],
)
def test_bad_value(text, words):
    [(line, message)] = mistakes(f"#const X 3\nCurrentSource i ({text}) {{1, 0}}")
    assert line == 2
    assert words in message


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("\n", "\r"),
        ("\n", "\r\r\n"),
        ("\n", "; // remark (unclosed\n"),
        ("\n", "\n* remark\n; remark\n# remark\n/* one\ntwo */\n"),
        ("0}", "0} remark as ORTiS allows..."),
        ("0}", "GND}"),
        ("{1,", "{01.0,"),
        ("{1, 2}", "{1 2}"),
        (", ", ", % why\n   "),
        (", ", ",\n+ "),
        (", ", ", \\\n"),
        (", ", ", ...\n"),
        (") {", ")\n{"),
        (" (", "\n("),
        ("Capacitor ", "Capacitor\n"),
        ("(1000)", "(10\n * 100)"),
        ("(1000)", "(10\n + 990)"),
        ("(1000)", "(Resistance = 1 k\u03a9,)"),
        ("(DT,", "(dt,"),
        ("(DT,", "(2us,"),
        ("DT 2e-6", "DT = 4 us / 2"),
        ("DT 2e-6", "DT 2e-6 # seconds\n#const UNUSED 1.2.3"),
        ("#", "# "),
        ("VoltageSource", "voltage_source"),
        ("{1, 2}", "{A, a + 1}\n#const A 1"),
    ],
)
def test_other_spelling_gives_the_same_circuit(clean, typed):
    right, got = ortis.parse(CLEAN), ortis.parse(CLEAN.replace(clean, typed))
    assert (got.name, got.time_step, got.components) == (right.name, right.time_step, right.components)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("remark", ["", "% f\u00fcr 25 \u00b0C \u2026"])
def test_encoding(encoding, remark, tmp_path):
    (tmp_path / "x").write_text(CLEAN.replace("4.7e-6", "4.7\u00b5") + remark, encoding)
    assert ortis.load(tmp_path / "x").components == ortis.parse(CLEAN).components


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "cp1251"])
def test_comments_in_any_code_page(encoding, tmp_path):
    (tmp_path / "x").write_text(f"% \u0444\u0438\u043b\u044c\u0442\u0440\n{CLEAN}", encoding)
    assert ortis.load(tmp_path / "x").components == ortis.parse(CLEAN).components


def test_all_mistakes_are_listed_with_line_text_and_suggestion():
    text = """#nmae x
    #const R_LOAD 5
    Resister r1 (1) {1, 0}
    Resistor r2 (RLOAD) {1, 0}
    Resistor r3 (-1) {1, 0}
    Resistor r4 (1 {1, 0}
    Resistor r5 (1) {1, 0, 2}
    Resistor r6 (1) {1, 0}
    Resistor r6 (resistence=1) {1, 0}
    Resistor r6 (1) {1, 0}"""
    with pytest.raises(ortis.FileError) as caught:
        ortis.parse(text, "x.netlist")
    assert [mistake.place.line for mistake in caught.value.mistakes] == [1, 3, 4, 5, 6, 7, 9, 10]
    message = str(caught.value)
    assert "x.netlist:3: unknown type Resister: did you mean Resistor?\n    Resister r1 (1) {1, 0}" in message
    for words in ("#name?", "R_LOAD?", "must be positive", "2 terminals", "resistance?", "line 8 already"):
        assert words in message


@pytest.mark.parametrize(
    ("clean", "typed", "line", "words"),
    [
        ("DT 2e-6", "DT A\n#const A 2*DT", 3, "DT -> A -> DT"),
        ("DT 2e-6", "DT 2,5e-6", 2, "decimal point"),
        ("DT 2e-6", "DT 2e-6\n#const DT 1", 3, "line 2"),
        ("DT 2e-6", "DT 2e-6\n#step 2u", 6, "with #step"),
        ("DT 2e-6", "DT 0", 5, "must be positive"),
        ("4.7e-6", "4.7M", 5, "mega"),
        ("4.7e-6", "4.7uH", 5, "must be in F"),
        ("4.7e-6", "4.7e-6, 5", 5, "3 values given"),
        ("{2, 0}", "{2, 0} initial=5", 5, "inside the parentheses"),
        ("{1, 2}", "{1, 2}; Resistor r2 (1) {1, 2}", 4, "its own line"),
        ("{1, 2}", "{1, 2", 4, "closing }"),
        ("{1, 2}", "{1, -2}", 4, "whole number"),
        ("{1, 2}", "{a, A}", 4, "letter case"),
        ("{1, 2}", "{1, 2} /* never closed", 4, "never closed"),
        ("{2, 0}", "{2, 0}\nResistor island (1) {7, 8}", 6, "ground"),
        ("{2, 0}", "{2, 0}\nCurrentSource open (1) {7, 0}", 6, "ground"),
        ("{2, 0}", "{2, 0}\n#connect v_2 -> src_nothing", 6, "src_nothing"),
        ("divider", "two words", 1, "letters, digits"),
    ],
)
def test_mistake_points_at_its_line(clean, typed, line, words):
    [(got, message)] = mistakes(CLEAN.replace(clean, typed))
    assert got == line
    assert words in message


def test_a_constant_that_is_a_value_leaves_a_node_its_name():
    circuit = ortis.parse("#const vin 12\nVoltageSource s (vin, 1) {vin, 0}\nResistor r (1) {vin, out}")
    assert circuit.components[1].nodes == ("vin", "out")


def test_step_directive_and_initial_condition():
    text = "#step 1us\nCapacitor c (1uF, initial=5) {top, 0}\nResistor r (1k) {top, 0}"
    assert ortis.parse(text).compile().run(time=1e-3, engine="interpreter").v_top[-1] == pytest.approx(
        5 / math.e
    )


@pytest.mark.parametrize("source", ["(1, v_in=v_1) {2, 0}", "(1) {2, 0}\n#connect v_1 -> f_v_in"])
def test_connection(source):
    text = "#step 1us\nVoltageSource s (6, 1) {1, 0}\nResistor r (2) {2, 0}\nFunctionalVoltageSource f "
    solver = ortis.parse(text + source).compile()
    assert not solver.inputs
    assert solver.run(5, engine="interpreter").v_2[-1] == pytest.approx(4)


@pytest.mark.parametrize(("file", "name"), [("a/My buck.v2.net", "My_buck_v2"), ("3ph.net", "circuit_3ph")])
def test_name_comes_from_the_file(file, name):
    assert ortis.parse("Resistor r (1) {1, 0}", file).name == name


def test_a_flood_of_mistakes_is_cut_short():
    assert len(mistakes("nonsense\n" * 10000)) == 51


def test_messages_hold_no_control_characters():
    with pytest.raises(ortis.FileError) as caught:
        ortis.parse("Resistor r\x1b[2J (1) {1, 0}")
    assert "\x1b" not in str(caught.value)


@given(
    st.lists(
        st.tuples(
            st.integers(0, len(CLEAN)),
            st.integers(0, 4),
            st.text("(){},;=#%*/+-.\\ \n0e1kD", max_size=4) | st.text(max_size=2),
        ),
        max_size=3,
    )
)
def test_a_damaged_netlist_is_read_or_refused(edits):
    text = CLEAN
    for start, length, typed in edits:
        text = text[:start] + typed + text[start + length :]
    with contextlib.suppress(ortis.FileError):
        ortis.parse(text).compile()
