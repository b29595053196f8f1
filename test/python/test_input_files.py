import contextlib
import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ortis
from ortis.input_file import blocks

SOLVER = ortis.parse(
    """#step 1us
    FunctionalVoltageSource f (1) {1, 0}
    BridgeConverter3LegIdealSwitches inv (1m, 1m, 1) {1, 0, 0, 2, 2, 2}
    Resistor r (1) {2, 0}"""
).compile()
CLEAN = "time,f_v_in,inv_sw_en\n0,0,0\n0.000002,1250.5,1\n0.000004,-2.25,0\n"
# A gate is taken at the start of a step, and an analog value at its end.
ROWS = [[625.25, 0], [1250.5, 0], [624.125, 1], [-2.25, 1], [-2.25, 0]]


@pytest.fixture(scope="module", params=[blocks.BLOCK, 16], ids=["whole", "in_blocks"])
def read(tmp_path_factory, request):
    def rows(text, encoding="utf-8"):
        path = tmp_path_factory.getbasetemp() / "in.csv"
        path.write_bytes(text.encode(encoding))
        with mock.patch.object(blocks, "BLOCK", request.param):
            return SOLVER.stimulus(path).rows(0, 5)[:, [0, -1]]

    return rows


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.upper(),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n,,\n\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("-", "\u2212"),
        CLEAN.replace("1250.5", '"1,250.50"'),
        "# " + CLEAN,
        "sep=,\nBench run\nTime,12:30\n\n" + CLEAN + "# end\n",
        "time;f_v_in;inv_sw_en\n0;0;FALSCH\n2,0E-06;1.250,5;WAHR\n4,0E-06;-2,25;FALSCH",
        '"time","f_v_in","inv_sw_en"\n"0","0","FALSE"\n"2e-6","1250,5","TRUE"\n"4e-6","-2,25","FALSE"',
        "Time (\u00b5s),f_v_in [kV],inv_sw_en\n0,0,0\n2,1.2505,1\n4,-0.00225,0",
        "x-axis,f_v_in,inv_sw_en\n(ms),Volt,\n0,0,0\n0.002,1250.5,1\n0.004,-2.25,0",
        "t,f_v_in,inv_sw_en\n0,0 V,off\n2us,1.2505kV,on\n4us,-2.25 V,off",
        ",time,f_v_in,inv_sw_en\n0,0,0,False\n1,2e-6,1250.5,True\n2,4e-6,-2.25,False",
        "time,f_v_in,inv_sw_en\n-2e-6,-1250.5,0\n1.9999999e-6,1250.5,1\n4.0000001e-6,-2.25,0",
        "f_v_in,inv_sw_en\n" + "".join(f"{volts},{gate}\n" for volts, gate in ROWS),
    ],
)
def test_other_form_gives_the_same_rows(text, read):
    np.testing.assert_allclose(read(text), ROWS, rtol=1e-12)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encoding(encoding, read):
    np.testing.assert_allclose(
        read("Pr\u00fcfstand\n" + CLEAN.replace("0.000002", "2\u00b5s"), encoding), ROWS
    )


def test_a_workbook_is_not_taken_for_text(read):
    with pytest.raises(ortis.Error, match="not plain text"):
        read("PK\x03\x04\x14\0\0\0")


def test_a_lone_column_with_decimal_commas(read):
    assert read("f_v_in\n1,5\n2,125\n")[:, 0].tolist() == [1.5, 2.125]


@pytest.mark.parametrize(("last", "first"), [("2,5", 1.5), ("2.5", 1500)])
def test_a_late_number_settles_the_decimal_mark(last, first, read):
    assert read("f_v_in;inv_sw_en\n" + "1,500;1\n" * 9 + f"{last};1\n")[0, 0] == first


def test_memory_holds_only_the_values(tmp_path):
    peaks = []
    for rows in (200_000, 600_000):
        (tmp_path / "in.csv").write_text("f_v_in,inv_sw_en\n" + "-0.1234567890123456,1\n" * rows)
        tracemalloc.start()
        assert SOLVER.stimulus(tmp_path / "in.csv").steps == rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[1] - peaks[0]) / 400_000 < 12  # a row has 9 bytes of values, and 22 of text


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 0, "no row that names the inputs"),
        ("0,1\n1,0\n", 0, "no row that names the inputs"),
        ("time,f_v_in\n", 1, "no rows below"),
        ("time,f_vin\n0,1\n", 1, "did you mean f_v_in?"),
        ("volts,amps\n0,1\n", 1, "no input volts"),
        ("inv_sw_ctrl\n1\n", 1, "[0] to [2]"),
        ("f_v_in,F_V_IN\n1,2\n", 1, "two columns"),
        ("time (min),f_v_in\n1,2\n", 1, "unit min"),
        ("f_v_in,\n1,7\n", 2, "no name"),
        ("f_v_in;inv_sw_en\n1,500;1\n", 2, "1500 or 1.5000"),
        ("f_v_in;inv_sw_en\n1.500;1\n", 2, "group thousands"),
        ("f_v_in,inv_sw_en\n1,5,1\n", 2, "decimal commas"),
        ("f_v_in,inv_sw_en\n1,1\n\n,1\n", 4, "empty"),
        ("f_v_in,inv_sw_en\n1,1\n2\n", 3, "empty"),
        ('f_v_in\n""\n1\n', 2, "empty"),
        ("f_v_in\r\n" + "1\r\n" * 20 + "x\r\n", 22, "not a number"),
        ("f_v_in\n1\n#DIV/0!\n", 3, "not a number"),
        ("f_v_in\n1\n-\n", 3, "f_v_in: - is not a number"),
        ("inv_sw_en\nn/a\n1\n", 2, "not a number"),
        ("f_v_in\n1\n\nnan\n", 4, "not a finite number"),
        ("inv_sw_en\n0\n4.98\n", 3, "0 or 1"),
        ("time,f_v_in\n0,1\n2,1\n1,1\n", 4, "less than in the row before"),
    ],
)
def test_fault_names_its_line_and_cause(text, line, words, read):
    with pytest.raises(ortis.FileError) as caught:
        read(text)
    assert caught.value.mistakes[0].place.line == line
    assert words in str(caught.value)


@given(
    start=st.integers(0, len(CLEAN)), length=st.integers(0, 6), typed=st.text(',;"\t\n .-e01#%(', max_size=4)
)
def test_a_damaged_file_is_read_or_refused(start, length, typed, read):
    with contextlib.suppress(ortis.Error):
        assert np.isfinite(read(CLEAN[:start] + typed + CLEAN[start + length :])).all()
