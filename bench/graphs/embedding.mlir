// Steps of SGD on a matrix factorisation. Filling the two tables is timed with them.
!table = tensor<?x16xf32>
!rows = !sparse.coo<?x16xf32, dense_dims = 1>
!batches = tensor<?x?xi64>
!ids = tensor<?xi64>
!vector = tensor<?xf32>
!real = tensor<f32>
!int = tensor<i64>

func.func private @loss(%p: !table, %q: !table, %users: !ids, %items: !ids, %ratings: !vector)
    -> !real {
  %u = sparse.gather %p, %users : (!table, !ids) -> !table
  %v = sparse.gather %q, %items : (!table, !ids) -> !table
  %products = sparse.multiply %u, %v : !table
  %predicted = sparse.sum %products {axes = [1]} : (!table) -> !vector
  %errors = sparse.subtract %predicted, %ratings : !vector
  %squares = sparse.square %errors : !vector
  %loss = sparse.sum %squares : (!vector) -> !real
  return %loss : !real
}

func.func private @descend(%table: !table, %g: !rows) -> !table {
  %change = sparse.multiply %g, 0.01 : !rows
  %next = sparse.subtract %table, %change : (!table, !rows) -> !table
  return %next : !table
}

// The results are the rows of the first batch.
func.func @main(%start: tensor<16xf32>, %user_count: !int, %item_count: !int, %users: !batches,
                %items: !batches, %ratings: tensor<?x?xf32>) -> (!table, !table) {
  %p0 = sparse.broadcast %start, %user_count : (tensor<16xf32>, !int) -> !table
  %q0 = sparse.broadcast %start, %item_count : (tensor<16xf32>, !int) -> !table
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %steps = tensor.dim %users, %c0 : !batches
  %trained:2 = scf.for %step = %c0 to %steps step %c1 iter_args(%p = %p0, %q = %q0)
      -> (!table, !table) {
    %at = sparse.cast %step : (index) -> !int
    %u = sparse.gather %users, %at : (!batches, !int) -> !ids
    %i = sparse.gather %items, %at : (!batches, !int) -> !ids
    %r = sparse.gather %ratings, %at : (tensor<?x?xf32>, !int) -> !vector
    %loss, %gp, %gq = sparse.grad @loss(%p, %q, %u, %i, %r) {wrt = [0, 1]}
        : (!table, !table, !ids, !ids, !vector) -> (!real, !rows, !rows)
    %p1 = func.call @descend(%p, %gp) : (!table, !rows) -> !table
    %q1 = func.call @descend(%q, %gq) : (!table, !rows) -> !table
    scf.yield %p1, %q1 : !table, !table
  }
  %first = arith.constant dense<0> : !int
  %u = sparse.gather %users, %first : (!batches, !int) -> !ids
  %i = sparse.gather %items, %first : (!batches, !int) -> !ids
  %p = sparse.gather %trained#0, %u : (!table, !ids) -> !table
  %q = sparse.gather %trained#1, %i : (!table, !ids) -> !table
  return %p, %q : !table, !table
}
