"""`einsum`. test_einsum.py has random equations."""

import numpy as np
from support.values import Sparse

from ops.operands import blank, coo, csr, dense, hub_rows, sparse, uneven, wide
from ops.record import ALL, COO, CSR, DENSE, INEXACT, Accuracy, Op, Refusal, Result, Sample
from ops.reference import full, presence

HYBRID = Result("coo", dense_dims=1)


def einsum(*operands, equation, result):
    values = np.einsum(equation, *map(full, operands))
    if result.layout in (None, "dense"):
        return values
    reached = np.einsum(equation, *map(presence, operands))
    return Sparse.at(reached.any(tuple(range(-result.dense_dims, 0))), values)


ONE_OPERAND = [
    Sample(dense(3, 4, 5), equation="ijk->ki"),
    Sample(dense(4, 3, 4), equation="iji->j"),
    Sample(uneven(3, 4), equation="bij->ji", result=CSR),
    Sample(sparse(6, 6), equation="ii->i", result=COO),
    Sample(sparse(6, 6), equation="ii->", result=DENSE),
    Sample(sparse(5, 4, block=(5,)), equation="iji->ji", result=COO),
    Sample(sparse(5, block=(3, 3)), equation="ijj->ij", result=HYBRID),
    Sample(sparse(5, 4, block=(3,)), equation="ijk->kji", result=HYBRID),
]

DENSE_OPERANDS = [
    Sample(dense(5, 7), dense(7, 3), equation="ij,jk->ik"),
    Sample(dense(7, 5), dense(3, 7), equation="ji,kj->ki"),
    Sample(dense(2, 5, 3, 4), dense(2, 6, 3, 4), equation="bqhd,bkhd->bhqk"),
    Sample(dense(2, 1, 5, 7), dense(3, 7, 4), equation="...ij,...jk->...ik"),
    Sample(dense(5, 1), dense(7, 3), equation="ij,jk->ik"),
    Sample(dense(5), dense(), dense(3), equation="i,,j->ji"),
    Sample(dense(4, 5), dense(5, 6), dense(6), equation="ij,jk,k->i"),
    Sample(dense(5, 0), dense(0, 3), equation="ij,jk->ik"),
]

ONE_SPARSE = [
    Sample(csr(5, 7), dense(7), equation="ij,j->i", result=DENSE),
    Sample(csr(5, 7), dense(7, 16), equation="ij,jk->ik", result=DENSE),
    Sample(dense(3, 5), coo(5, 7), equation="ij,jk->ik", result=DENSE),
    Sample(sparse(5, 7), dense(7, 3), equation="ij,jk->ik", result=HYBRID),
    Sample(sparse(5, 7), dense(7, 3), equation="ij,jk->ik", result=CSR),
    Sample(csr(4, 5), dense(2, 4, 5), equation="ij,kij->ikj", result=DENSE),
    Sample(uneven(3, 4), dense(2, 4, 6), equation="bij,bjk->bik", result=DENSE),
    Sample(sparse(5, 7, block=(3,)), dense(7, 3, 4), equation="ijh,jhf->ihf", result=DENSE),
    Sample(dense(5), sparse(5, 7), dense(1), equation="i,ij,j->ij", result=CSR),
    Sample(csr(5, 7), dense(5, 3), dense(3, 7), equation="ij,ik,kj->ij", result=CSR),
    Sample(coo(5, 7), dense(7, 2, 3), dense(5, 2, 3), equation="ij,jhf,ihf->ijh", result=HYBRID),
    Sample(sparse(4, 5, 6), dense(6, 3), equation="ijk,kr->ijr", result=HYBRID),
    *(
        Sample(coo(4, 5, 6), dense(5, rank), dense(6, rank), equation="ijk,jr,kr->ir", result=DENSE)
        for rank in (3, 16, 37)
    ),
    Sample(coo(4, 5, 6), dense(4, 3), dense(5, 3), equation="ijk,ir,jr->kr", result=DENSE),
    Sample(blank(4, 5, 6), dense(5, 3), dense(6, 3), equation="ijk,jr,kr->ir", result=DENSE),
    Sample(sparse(0, 5, 6), dense(6, 3), equation="ijk,kr->ijr", result=HYBRID),
    Sample(wide(), dense(150, 16), dense(4000, 16), equation="ij,ik,jk->ij", result=CSR),
    Sample(
        *(sparse(3, 3000, 6, fill=hub_rows), dense(3000, 20), dense(6, 20)),
        equation="ijk,jr,kr->ir",
        result=DENSE,
        types=INEXACT,
    ),
]

SEVERAL_SPARSE = [
    Sample(csr(5, 7), csr(7, 6), equation="ij,jk->ik", result=CSR),
    Sample(sparse(5, 7), sparse(7, 5), equation="ij,ji->", result=DENSE),
    Sample(sparse(5, 7), sparse(7), equation="ij,j->ij", result=CSR),
    Sample(sparse(3, 4), sparse(5), equation="ij,k->kij", result=COO),
    Sample(sparse(3, 4, 5), sparse(6, 5, 4), equation="ijk,lkj->il", result=COO),
    Sample(sparse(6, 6), sparse(6, 6), sparse(6, 6), equation="ij,jk,ik->ik", result=CSR),
    Sample(sparse(5, block=(4,)), sparse(4, 6, block=(2,)), equation="ij,jkl->ikl", result=HYBRID),
    Sample(blank(3, 4), sparse(5, 6), equation="ij,kl->kl", result=COO),
]

MATRIX = "tensor<?x?xf32>"


def product_refusal(a, b, *message):
    return Refusal(Sample(a, b, equation="ij,jk->ik"), MATRIX, ("einsum", *message))


RECORDS = [
    Op(
        "einsum",
        einsum,
        ALL,
        ONE_OPERAND + DENSE_OPERANDS + ONE_SPARSE + SEVERAL_SPARSE,
        Accuracy.SUMMED,
        only_moves=True,
        refusals=(
            product_refusal(dense(5, 7), dense(6, 3), "6x3", "7x3"),
            product_refusal(csr(5, 7), dense(6, 3), "6x3", "7x3"),
            product_refusal(csr(5, 1), dense(6, 3), "6x3", "1x3"),
            product_refusal(csr(5, 7), csr(1, 3), "operand 1", "1x3", "7x3"),
            # The two labels together have as many positions in either operand.
            Refusal(Sample(csr(4, 2, 3), csr(5, 3, 2), equation="ijk,ljk->il"), MATRIX, ("5x3x2",)),
            Refusal(Sample(dense(1, 3, 2), equation="iij->ij"), MATRIX, ("diagonal", "1x3x2")),
            Refusal(Sample(csr(4, 3, 2), equation="iij->ij"), MATRIX, ("4x3x2",)),
            Refusal(Sample(dense(2, 3), equation="ij"), MATRIX, ("explicit output",)),
        ),
    )
]
