"""Writes results piece by piece, as CSV or for NumPy."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import BinaryIO, TypeAlias

import numpy as np
import orjson

from .errors import Error
from .files import replacing
from .report import engineering
from .results import Results
from .signals import Array, Port

Write: TypeAlias = Callable[[Results], None]
BLOCK_VALUES = 1 << 14


def _blocks(results: Results) -> Iterator[Array]:
    size = 1 + BLOCK_VALUES // (1 + len(results.ports))
    for first in range(0, len(results), size):
        yield np.column_stack((results.time[first : first + size], results.values[first : first + size]))


def csv_writer(stream: BinaryIO, ports: Sequence[Port]) -> Write:
    """Names are identifiers, so none needs quotes and none is a formula."""
    stream.write(",".join(["time", *(port.name for port in ports)]).encode() + b"\n")

    def write(results: Results) -> None:
        # orjson is quick to print the shortest exact digits. Its "[a,b,c,d]" becomes "a,b\nc,d\n" in place.
        for block in _blocks(results):
            printed = orjson.dumps(block.ravel(), option=orjson.OPT_SERIALIZE_NUMPY)
            text, width = np.frombuffer(printed, np.uint8, offset=1).copy(), block.shape[1]
            text[np.flatnonzero(text == ord(","))[width - 1 :: width]] = text[-1] = ord("\n")
            stream.write(text.data)

    return write


@contextlib.contextmanager
def _npz_writer(stream: BinaryIO, ports: Sequence[Port], rows: int) -> Iterator[Write]:
    import zipfile

    texts = {
        "columns": ["time", *(port.name for port in ports)],
        "units": ["s", *(port.unit for port in ports)],
    }
    with zipfile.ZipFile(stream, "w") as archive:
        for name, items in texts.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, items)
        with archive.open("data.npy", "w", force_zip64=True) as member:
            header = {"descr": np.dtype(float).str, "fortran_order": False, "shape": (rows, 1 + len(ports))}
            np.lib.format.write_array_header_1_0(member, header)
            yield lambda results: member.writelines(block.tobytes() for block in _blocks(results))


def _require_room(path: str | os.PathLike[str], stream: BinaryIO, rows: int, least_row_bytes: int) -> None:
    """Refuses at the start what would fail only after it had filled the disk."""
    if Path(stream.name).is_file() and rows * least_row_bytes > (free := shutil.disk_usage(stream.name).free):
        needed = f"{rows} rows take at least {engineering(rows * least_row_bytes, 'B')}"
        hint = "write fewer with `every`, or choose probes"
        raise Error(f"cannot write {path}: {needed}, but {engineering(free, 'B')} is free; {hint}", "limit")


@contextlib.contextmanager
def writing(path: str | os.PathLike[str], ports: Sequence[Port], rows: int) -> Iterator[Write]:
    """The file appears once the block has ended well."""
    suffix = PurePath(path).suffix.lower()
    if suffix not in (".csv", ".npz", ".txt", ".dat", ".out", ".tmp", ""):
        raise Error(f"cannot write {path}: results are written as .csv or .npz")
    with replacing(path) as stream:
        _require_room(path, stream, rows, (1 + len(ports)) * (8 if suffix == ".npz" else len("0.0,")))
        if suffix == ".npz":
            with _npz_writer(stream, ports, rows) as write:
                yield write
        else:
            yield csv_writer(stream, ports)
