"""Writes a folder of seeds for each fuzz target: `seeds.py FOLDER`."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

MATRIX = np.array([[1.5, 0, 2], [0, 0, -3e-7], [2, -3e-7, 4]])
# A reader's last three bytes choose the type, the element type and the options; see Reader.cpp.
CHOICES = [bytes([form, element, 0]) for form, element in [(0, 0), (1, 1), (2, 10), (18, 0)]]
TYPES = [
    "coo<?x3x?xf32>",
    "csr<2x?x?x16xcomplex<f64>, dense_dims = 1>",
    "pattern<csr, ?x0>",
    "pattern<coo, 9223372036854775807>",
    'plan<"neighbours">',
    "tape",
]


def saved(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def as_people_save(text):
    windows = text.replace("\n", "\r\n")
    return [text.encode(), windows.encode("utf-8-sig"), windows.encode("utf-16")]


def matrix_market():
    sparse = scipy.sparse.coo_array(MATRIX)
    for value in (MATRIX, sparse, sparse * 1j, sparse.astype(int), MATRIX - MATRIX.T):
        yield from as_people_save(saved(scipy.io.mmwrite, value).decode())
    yield gzip.compress(saved(scipy.io.mmwrite, sparse, field="pattern"))
    yield b"%%MatrixMarket vector coordinate complex general\n3 1\n2 1D+00 -1\n"
    yield b"%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 1 2\n"


def npy():
    for value in (MATRIX, MATRIX.T, MATRIX.astype(">f2"), MATRIX > 0, MATRIX[None] * 1j, 3):
        yield saved(np.save, value)


def npz():
    for layout in ("csr", "csc", "coo", "bsr", "dia"):
        matrix = scipy.sparse.coo_array(MATRIX).asformat(layout)
        for compressed in (False, True):
            yield saved(scipy.sparse.save_npz, matrix, compressed=compressed)
    yield saved(np.savez, format=b"coo", coords=[[0, 2]], data=MATRIX[:2], shape=[3, 3])
    yield saved(np.savez, MATRIX)


def members(archive):
    """An archive as its names and contents, which Reader.cpp packs again with right checksums."""
    with zipfile.ZipFile(io.BytesIO(archive)) as file:
        return b"".join(b"<>%s<>%s" % (name.encode(), file.read(name)) for name in file.namelist())


def tables():
    yield from as_people_save("# size: 3x3\nsource,target,weight\n0,1,2.5\n2,2,+1e3\n")
    yield b'Title\n\n"a";"b";"c"\n1;2;"1.234,5"\n0;1;NA;\n'
    yield b",x,y\n0\t1\t1+2j\n1|0|true // comment\n"


def safetensors():
    for name, data in (("F64", MATRIX.tobytes()), ("BF16", bytes(18)), ("BOOL", bytes(9))):
        tensor = {"dtype": name, "shape": [3, 3], "data_offsets": [0, len(data)]}
        header = json.dumps({"__metadata__": {"a": "b"}, "w": tensor}).encode()
        yield len(header).to_bytes(8, "little") + header + data


def main(folder):
    files = {
        "mtx": matrix_market(),
        "npy": npy(),
        "npz": [*npz(), *map(members, npz())],
        "csv": tables(),
        "tns": [b"1 1 1.5\n3 2 -2\n", b"# comment\n2 2\n3 3\n1 1 1.5\n3 2 -2\n"],
        "safetensors": safetensors(),
        "literal": [b"[[1, 2], [nan, 1-2j]]", b"2x3{(0, 1): 5}", b"4x2{(1): [5, 7]}", b"0x3[]"],
    }
    seeds = {name: [a + b for a in found for b in CHOICES] for name, found in files.items()}
    seeds["type"] = [text.encode() for text in TYPES]
    for name, contents in seeds.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, content in enumerate(contents):
            (folder / name / f"seed{number}").write_bytes(content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
