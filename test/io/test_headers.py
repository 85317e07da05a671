"""Tables and edge lists as pandas, R, NetworkX and public collections write them."""

import numpy as np
import pytest
from support.files import CSR, MATRIX, assert_same, convert, read_all, read_texts, refusals
from support.values import Sparse

VECTOR = "tensor<?xf64>"
PATTERN = "!sparse.pattern<csr, ?x?>"


def edges(entries, shape):
    return Sparse.of(entries, shape, np.float64)


def assert_all_read_as(sparse_run, texts, type_, want):
    jobs = [(f"{i}.txt", text, type_) for i, text in enumerate(texts)]
    for text, got in zip(texts, read_texts(sparse_run, jobs), strict=True):
        assert_same(got, want, text)


@pytest.mark.parametrize("type_", [CSR, PATTERN])
def test_row_labels_are_no_sources(sparse_run, type_):
    texts = [
        "\ta\tb\n0\t3\t1\n1\t2\t3\n",
        "\tsource\ttarget\n17\t3\t1\n4\t2\t3\n",
        " a b\n0 3 1\n1 2 3\n",
        " 0 1\n7 3 1\n5 2 3\n",
        "first id\tsecond id\n1\t3\t1\n2\t2\t3\n",
        ",0,1\n0,3,1\n1,2,3\n",
        "\t0\t1\n0\t3\t1\n1\t2\t3\n",
        ",target,source\nfirst,1,3\nsecond,3,2\n",
        '"from" "to"\n"1" 3 1\n"2" 2 3\n',
        '"a"\t"b"\n"8"\t3\t1\n"5"\t2\t3\n',
        "from to\n1 3 1\n2 2 3\n",
        "V1 V2\n1 3 1\n2 2 3\n",
        "a\tb\n1\t3\t1\n2\t2\t3\n",
        '"","a","b"\n"1",3,1\n"2",2,3\n',
        '""\t"a"\t"b"\n"0"\t"3"\t"1"\n"1"\t"2"\t"3"\n',
        "Unnamed: 0,a,b\n0,3,1\n1,2,3\n",
        "Unnamed: 0\ta\tb\n0\t3\t1\n1\t2\t3\n",
        ",Unnamed: 0.1,Unnamed: 0,a,b\n0,0,0,3,1\n1,1,1,2,3\n",
        "Unnamed: 0,0,1\n0,3,1\n1,2,3\n",
        "...1,a,b\n1,3,1\n2,2,3\n",
        "id,source,target\n0,3,1\n1,2,3\n",
    ]
    assert_all_read_as(sparse_run, texts, type_, edges({(3, 1): 1, (2, 3): 1}, (4, 4)))


def test_row_labels_are_no_column_of_a_table(sparse_run):
    texts = [
        ",0,1,2\n0,1.5,2.0,3.0\n1,4.0,5.0,6.5\n",
        ";0;1;2\n0;1,5;2,0;3,0\n1;4,0;5,0;6,5\n",
        "\t0\t1\t2\n7\t1.5\t2.0\t3.0\n3\t4.0\t5.0\t6.5\n",
        "0,1,2\n0,1.5,2.0,3.0\n1,4.0,5.0,6.5\n",
        "     0    1    2\n0  1.5  2.0  3.0\n1  4.0  5.0  6.5\n",
        ",a,b,c\n2024-01-01 10:00:00,1.5,2.0,3.0\n2024-01-02 10:00:00,4.0,5.0,6.5\n",
        "\ta a\tb\tc\nNew York\t1.5\t2.0\t3.0\nSan Luis Obispo\t4.0\t5.0\t6.5\n",
        ',a,b,c\n"say ""a"", b",1.5,2.0,3.0\nc|d,4.0,5.0,6.5\n',
        ",,a,b,c\nx,1,1.5,2.0,3.0\nx,2,4.0,5.0,6.5\n",
        ",2019,2020,2021\nnorth,1.5,2.0,3.0\nsouth,4.0,5.0,6.5\n",
        '"V1" "V2" "V3"\n"1" 1.5 2 3\n"2" 4 5 6.5\n',
        "a b c\nnorth 1.5 2 3\nsouth 4 5 6.5\n",
    ]
    assert_all_read_as(sparse_run, texts, MATRIX, np.array([[1.5, 2, 3], [4, 5, 6.5]]))


def test_a_title_is_no_header_that_lacks_a_name(sparse_run):
    texts = [
        "Cora, cleaned\n1, 6, 2\n2, 0, 2\n",
        "Edge list\t\n1\t6\t2\t\n2\t0\t2\t\n",
        "Edge list\n\n1 6 2\n2 0 2\n",
        "a,b,\n1,6,2\n2,0,2\n",
    ]
    assert_all_read_as(sparse_run, texts, MATRIX, np.array([[1, 6, 2], [2, 0, 2]]))


def test_a_column_is_a_vector_however_it_is_spelt(sparse_run):
    texts = [
        "1,5\n2,25\n",
        "Preis\r\n1,5\r\n2,25\r\n",
        "1,500\n2,25\n",
        ",0\n0,1.5\n1,2.25\n",
        '"x"\n"1" 1.5\n"2" 2.25\n',
        "x\n1 1.5\n2 2.25\n",
        'Report\n""\nx\n1.5\n2.25\n',
        "sep=,\n,0\n0,1.5\n1,2.25\n",
        "x1\n1.5\n2.25\n",
        "Results of 2024\n2024-01-31\n1.5\n2.25\n",
        "1.5,2.25\n",
        "1.5,\n2.25,\n",
    ]
    assert_all_read_as(sparse_run, texts, VECTOR, np.array([1.5, 2.25]))


def test_only_a_weight_becomes_the_values(sparse_run):
    ones = [
        "source,target,timestamp\n0,2,1700000000\n1,0,1700000060\n",
        "source,target,timestamp\n0,2,1\n1,0,2\n",
        "Time\tSrc\tDst\n1700000000.5\t0\t2\n1700000060.5\t1\t0\n",
        "from;to;year\n0;2;2019\n1;0;2021\n",
        "source,target,seen\n0,2,2024-01-01 10:00:00\n1,0,2024-01-02 10:00:00\n",
        "Source,Target,Type,Id,Label\n0,2,Directed,7,\n1,0,Directed,8,a b\n",
        "# SRC DST UNIXTS\n0 2 1082040961\n1 0 1082155839\n",
        "0 2 {}\n1 0 {'color': 'red', 'size': {'weight': 3}}\n",
    ]
    assert_all_read_as(sparse_run, ones, CSR, edges({(0, 2): 1, (1, 0): 1}, (3, 3)))
    weighted = [
        "source,target,cost\n0,2,2.5\n1,0,4\n",
        "source,target,timestamp,amount\n0,2,1700000000,2.5\n1,0,1700000060,4\n",
        "weight,target_id,source_id\n2.5,2,0\n4,0,1\n",
        "source\ttarget\tlabel\tweight\n0\t2\t\t2.5\n1\t0\ta b\t4\n",
        "from;to;date;weight\n0;2;01.02.2024;2,5\n1;0;02.02.2024;4\n",
        "% asym posweighted\n% 2 3 3\n0 2 2.5 10\n1 0 4 20\n",
        "0 2 {'weight': 2.5}\n1 0 {'note': \"a, 'weight': 9; }\", 'weight': np.int64(4)}\n",
        "0,2,{'weight': 2.5, 'at': (1, 2)}\n1,0,{'weight': 4}\n",
    ]
    assert_all_read_as(sparse_run, weighted, CSR, edges({(0, 2): 2.5, (1, 0): 4}, (3, 3)))


def test_ratings_are_not_made_square(sparse_run):
    texts = [
        "0::2::2.5::978300760\n1::0::4::978302109\n",
        "0::2::2.5\n1::0::4\n",
        "0\t2\t2.5\t881250949\n1\t0\t4\t891717742\n",
        "userId,movieId,rating,timestamp\n0,2,2.5,964982703\n1,0,4.0,964981247\n",
        "index,user,item,stars\n0,0,2,2.5\n1,1,0,4\n",
        "row,col,value\n0,2,2.5\n1,0,4\n",
        "% bip posweighted\n0 2 2.5\n1 0 4\n",
        "Edge list\n0 2 2.5\n1 0 4\n",
        "# sorted by time\n0 2 2.5\n1 0 4\n",
    ]
    assert_all_read_as(sparse_run, texts, CSR, edges({(0, 2): 2.5, (1, 0): 4}, (2, 3)))


def test_a_graph_is_square(sparse_run):
    body = "0 1\n1 3\n"
    texts = [
        "source,target\n" + body.replace(" ", ","),
        "# Directed graph\n# FromNodeId\tToNodeId\n" + body.replace(" ", "\t"),
        "# Nodes: 3 Edges: 2\n" + body,
        "node_1 node_2\n" + body,
        "SRC DST\n" + body,
        "% asym unweighted\n" + body,
    ]
    want = {(0, 1): 1, (1, 3): 1}
    assert_all_read_as(sparse_run, texts, CSR, edges(want, (4, 4)))
    jobs = [
        ("size.csv", texts[0], CSR, "--size=2x5"),
        ("static.csv", texts[0], "!sparse.coo<2x6xf64>"),
        ("picked.csv", "x,source,target\n9,0,1\n9,1,3\n", CSR, "--columns=2-3"),
    ]
    for got, shape in zip(read_texts(sparse_run, jobs), [(2, 5), (2, 6), (4, 4)], strict=True):
        assert_same(got, edges(want, shape))


def test_what_we_write_is_never_taken_for_a_header(sparse_run):
    tables = [[[0, 1, 2], [0.5, 2, 1e-4]], [[0, 1], [1, 5], [2, 1e22]], [[0], [0.1], [2]]]
    lists = [
        {(0, 1): 2, (1, 0): 0.5},
        {(0, 1): 1.7e9},
        {(3, 0): 3, (3, 1): 1, (3, 2): 1, (3, 3): 1},
    ]
    cases = [(str(table), MATRIX, np.array(table)) for table in tables]
    cases += [(str(entries), CSR, edges(entries, np.max([*entries], 0) + 1)) for entries in lists]
    jobs = [
        (literal, type_, f"{i}.{suffix}")
        for suffix in ("csv", "tsv", "txt")
        for i, (literal, type_, _) in enumerate(cases)
    ]
    written = [(path, job[1]) for path, job in zip(convert(sparse_run, jobs), jobs, strict=True)]
    for got, (literal, _, want) in zip(read_all(sparse_run, written), cases * 3, strict=True):
        assert_same(got, want, literal)


def test_flags_settle_a_first_row_of_numbers(sparse_run):
    text = "0,1\n2.0,3.5\n"
    jobs = [(f"{n}.csv", text, MATRIX, f"--skip-rows={n}") for n in (0, 1)]
    jobs += [("labels.csv", "0\r\n1\r\n", VECTOR), ("fill.csv", ",0\n5,6\n", MATRIX, "--fill=7")]
    wanted = [[[0, 1], [2, 3.5]], [[2, 3.5]], [0, 1], [[7, 0], [5, 6]]]
    for got, want in zip(read_texts(sparse_run, jobs), wanted, strict=True):
        assert_same(got, np.array(want))


def test_doubt_is_an_error_that_names_the_line(sparse_run):
    numbers = ":1: '0,1,2' may be data or a header of numbers"
    refusals(
        sparse_run,
        ("0,1,2\n1.5,2.0,3.5\n", MATRIX, numbers),
        ("0,1,2\n" + "1.5,2.5,3.5\n" * 200 + "1.5,2.0,3.5\n", MATRIX, numbers),
        ("0,1,2\n1,0,3.0\n", CSR, numbers),
        ("0;1;2\n1,5;2,5;3,5\n", MATRIX, ":1: '0;1;2' may be data or a header"),
        ("0\n1.5\n2.0\n", VECTOR, ":1: '0' may be data or a header"),
        (",10,20\n0,1.5,2\n1,3,4\n", MATRIX, "give --skip-rows=1 --columns=2-3"),
        ("4 3\n0 1\n1 2\n2 3\n", CSR, ":1: '4 3' may be data or a line of sizes"),
        ("a b\n1 5 6\n2 7 8\n", CSR, ":1: 'a b' has one name fewer"),
        ("from\tto\n9\t5\t6\n4\t7\t8\n", CSR, "give --columns=2-3"),
        ("source,target,time\n0,1,12\n", CSR, ":1: the column 'time' may not be meant"),
        ("source,target,edge_type\n0,1,2\n", CSR, ":1: the column 'edge_type' may not be meant"),
        ("source,target,Zeit\n0,1,1700000000\n", CSR, ":1: the column 'Zeit' may not be meant"),
        ("source,target,a,b\n0,1,2,3\n", CSR, ":1: the header does not say which column"),
        ("timestamp,user,item\n1700000000,1,2\n", CSR, "'timestamp' stands where an index"),
        ("index,a,b\n0,5,6\n1,7,8\n", CSR, ":1: the column 'index' may number the rows"),
        ("0,5\n1,7\n2,9\n", VECTOR, ":1: the comma in '0,5' may mark decimals or follow"),
        ("1,234\n2,500\n", VECTOR, ":1: the comma in '1,234' may mark decimals or thousands"),
        ("a,b\n1,5\n2,25\n", VECTOR, "found the shape 2x2"),
    )


def test_a_faulty_row_is_not_dropped(sparse_run):
    refusals(
        sparse_run,
        *(
            (f"{cell}\n2\n3\n", VECTOR, ":1: expected a number")
            for cell in ("1.O", "l.5", "1O", "\uff11", "12x", "$5", "#DIV/0!")
        ),
        ("1.5 kg\n2\n", VECTOR, ":1: expected a number"),
        ("x\nabout 1\n2\n", VECTOR, ":2: expected a number, found 'about'"),
        ('x\n""\n2\n', VECTOR, ":2: a value is missing"),
        ("x\n1.O\n2\n", VECTOR, ":2: expected a number, found '1.O'"),
        ("1.O,2.O\n3,4\n", MATRIX, ":1: expected a number, found '1.O'"),
        ("source,target,weight\nann,bob,1\n1,2,3\n", CSR, ":2: expected an integer"),
        ('x\n1.5\n""\n2.5\n', VECTOR, ":3: a value is missing"),
        ("1\t\t3\n\t5\t6\n", MATRIX, ":1: a value is missing"),
        (",a,b\n0,1,2\n1,3,4,5\n", MATRIX, ":3: expected 3 columns, found 4"),
        ("0 1 {}\n1 2 {'weight': 2\n", CSR, ":2: expected attributes"),
    )


def test_a_long_list_is_read_by_its_header(sparse_run):
    rng = np.random.default_rng(0)
    want = Sparse.at(rng.random((300, 300)) < 0.3, rng.normal(size=(300, 300)))
    rows = enumerate(zip(*want.coords, want.values, strict=True))
    body = "".join(f"{n},{j},{n % 7},{value},{i}\n" for n, (i, j, value) in rows)
    jobs = [("a.csv", ",target,timestamp,weight,source\n" + body, CSR)]
    jobs += [("b.dat", body.replace(",", "::"), CSR, "--columns=5,2,4")]
    for got in read_texts(sparse_run, jobs):
        assert_same(got, want)
