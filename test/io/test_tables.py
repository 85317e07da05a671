"""Tables, edge lists, FROSTT tensors and literals."""

import numpy as np
import pytest
from support.files import CSR, MATRIX, assert_same, identity, read_texts, refusal
from support.values import Sparse

TABLE = np.array([[0, 2, 1.5], [3, 1, -1234.25]])
CLEAN = "0,2,1.5\n3,1,-1234.25\n"
VARIANTS = [
    CLEAN,
    "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
    "# from, to\n\n" + CLEAN.replace("\n", " # note\n,,\n,,# more\n"),
    "Table 7 of 2024\nsep=,\nrow,column,weight (kg)\n" + CLEAN,
    CLEAN.replace(",", "\t"),
    "  0   2\t1.5\n 3 1 -1234.25 \n",
    CLEAN.replace(",", " , ").replace("\n", ",\n"),
    "von;nach;Gewicht\n0;2;1,5\n3;1;-1.234,25\n",
    "0 2 1,5\n3 1 -1234,25\n",
    '"a","b","c"\n"0","2","1,5"\n"3","1","-1234,25"\n',
    '0,2,1.5\n3,1,"-1,234.25"\n',
    "0.0e+00|+2|15D-1\n3.|1|\u22121234.25\n",
    ",a,b,c\n0,0,2,1.5\n1,3,1,-1234.25\n",
]


def edges(entries, shape):
    return Sparse.of(entries, shape, np.float64)


@pytest.mark.parametrize(
    ("type_", "want"), [(MATRIX, TABLE), (CSR, edges({(0, 2): 1.5, (3, 1): -1234.25}, (4, 3)))]
)
def test_variants_give_the_clean_result(sparse_run, type_, want):
    jobs = [(f"{i}.csv", text, type_) for i, text in enumerate(VARIANTS)]
    for text, got in zip(VARIANTS, read_texts(sparse_run, jobs), strict=True):
        assert_same(got, want, text)


def test_flags_and_types_say_what_a_file_cannot(sparse_run):
    cube = edges({(0, 1, 2): 4}, (2, 3, 4))
    cases = [
        (("0 1\n0 1\n", CSR), edges({(0, 1): 2}, (1, 2))),
        (("0 1\n", "!sparse.coo<5x?xf64>"), edges({(0, 1): 1}, (5, 2))),
        (("1 2\n", CSR, "--base=1", "--size=3x4"), edges({(0, 1): 1}, (3, 4))),
        (("0 2 5\n1 1 7\n", CSR, "--symmetric"), edges({(0, 2): 5, (1, 1): 7, (2, 0): 5}, (3, 3))),
        (("x,0,1,2,2024-01-01\n", CSR, "--columns=2-4"), edges({(0, 1): 2}, (1, 2))),
        (("2,1,0\n", CSR, "--columns=3,2,1"), edges({(0, 1): 2}, (1, 2))),
        (("Weight,Target,Type,Source\n2,1,Directed,0\n", CSR), edges({(0, 1): 2}, (2, 2))),
        (("edges from a to b\n0 1 2\n", CSR), edges({(0, 1): 2}, (1, 2))),
        (("0,1,\n1,0,3\n", CSR, "--fill=9"), edges({(0, 1): 9, (1, 0): 3}, (2, 2))),
        (("0,1,0\n1,0,\n", "!sparse.pattern<csr, ?x?>"), edges({(0, 1): 1, (1, 0): 1}, (2, 2))),
        (("1\t\t3\nNA\t5\t6\n", MATRIX, "--fill=0"), np.array([[1, 0, 3], [0, 5, 6]])),
        (("0,1\n5,6\n", MATRIX, "--skip-rows=1"), np.array([[5, 6]])),
        (("1,500\n2,250\n", "tensor<?xf64>", "--decimal=,"), np.array([1.5, 2.25])),
        (("1,500;2\n", "tensor<?xf64>", "--decimal=."), np.array([1500, 2])),
        (("9007199254740993.0\nTRUE\n", "tensor<?xi64>"), np.array([2**53 + 1, 1])),
        ((" (1e+00+-2e-01j)\n3i\n", "tensor<?xcomplex<f64>>"), np.array([1 - 0.2j, 3j])),
        (("1 2 3 4\n", "!sparse.coo<2x3x4xf64>", "--format=tns"), cube),
        (("# c\n3 1\n2 3 4\n1 2 3 4\n", "!sparse.coo<?x?x?xf64>", "--format=tns"), cube),
    ]
    jobs = [(f"{i}.txt", *job) for i, (job, _) in enumerate(cases)]
    for got, (job, want) in zip(read_texts(sparse_run, jobs), cases, strict=True):
        assert_same(got, want, job)


@pytest.mark.parametrize(
    ("text", "type_", "message"),
    [
        ("1,2\n3\n", MATRIX, ":2: expected 2 columns, found 1"),
        ("1,2,x\n4,5,6\n", MATRIX, ":1: expected a number, found 'x'"),
        ("1 2 about 3\n4 5 6\n", MATRIX, ":1: expected a number, found 'about'"),
        ("1,2\n3,(4)\n", MATRIX, ":2: expected a number, found '(4)'"),
        ("sign,from,to\n1,2,3\n", CSR, ":1: the header does not say which column"),
        ("1\n#N/A\n", MATRIX, ":2: a value is missing"),
        ("1;1,234\n", MATRIX, ":1: the comma in '1,234' may mark decimals or thousands"),
        ("0,5;0.25\n", MATRIX, ":1: expected a number with a decimal comma, found '0.25'"),
        ("ann,bob\nbob,eve\n", CSR, ":1: found no row of numbers"),
        ("0,1\n-1,1\n", CSR, ":2: the index -1 is out of range"),
        ("0,1.5\n", CSR, ":1: expected an integer for the index, found '1.5'"),
        ("0,1,2,3\n", CSR, ":1: expected 2 indices and at most 1 value in a row, found 4 columns"),
    ],
)
def test_faults_in_a_table_are_named(sparse_run, text, type_, message):
    (sparse_run.folder / "bad.csv").write_text(text)
    assert f"bad.csv{message}" in refusal(sparse_run, "bad.csv", type_)


def test_literals_are_converted_and_printed(sparse_run):
    cases = [
        ("0.1", "tensor<f32>", "0.1"),
        ("0.1", "tensor<f16>", "0.1"),
        ("-9223372036854775808", "tensor<i64>", "-9223372036854775808"),
        ("[1-2i, 3j, -inf]", "tensor<?xcomplex<f32>>", "[1-2j, 0+3j, -inf+0j]"),
        ("[True, false, 1]", "tensor<3xi1>", "[1, 0, 1]"),
        (" [[1, 2.0], [3e0, 4,],]", "tensor<?x?xi8>", "[[1, 2], [3, 4]]"),
        ("[]", "tensor<?x3xf32>", "0x3[]"),
        ("[[0, 5], [0, 0]]", CSR, "2x2{(0, 1): 5}"),
        ("{(1, 0): 1, (0, 2): 0, (1, 0): 2}", CSR, "2x3{(0, 2): 0, (1, 0): 3}"),
        ("2x2{(0, 1): 5}", MATRIX, "[[0, 5], [0, 0]]"),
        ("[[0, 0], [0, 7]]", "!sparse.coo<?x?xf32, dense_dims = 1>", "2x2{(1): [0, 7]}"),
        ("[0, 0.5, 7]", "!sparse.pattern<coo, ?>", "3{(1), (2)}"),
    ]
    literals, types, printed = zip(*cases, strict=True)
    done = sparse_run(identity(*types), *(f"--input={literal}" for literal in literals))
    assert tuple(done.stdout.splitlines()) == printed


@pytest.mark.parametrize(
    ("literal", "type_", "message"),
    [
        ("[[1, 2], [3]]", MATRIX, "differ in shape: 2 and 1"),
        ("[[1, 2]", MATRIX, "expected ',' or ']', found the end"),
        ("[" * 10_000, MATRIX, "nested deeper than the highest rank"),
        ("[[1, 256]]", "tensor<?x?xui8>", "element (0, 1): 256 does not fit ui8"),
        ("nan", "tensor<i32>", "nan does not fit i32"),
        ("2x2{(0, 2): 1}", CSR, "(0, 2) is outside the shape 2x2"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_in_a_literal_are_named(sparse_run, literal, type_, message):
    assert message in refusal(sparse_run, literal, type_)
