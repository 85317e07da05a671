// Predicts a rating as the dot product of a user's and an item's embeddings, trained with Adagrad.
//
//   sparse-run train.mlir --input=ratings.txt --input=SEED
//
// Each line of the file is `user item rating`. Every tenth rating is held out, and the result is
// the root mean square error on those. A step reads and writes only the rows of its batch.

!ratings = !sparse.coo<?x?xf32>
!table = tensor<?x16xf32>
!rows = !sparse.coo<?x16xf32, dense_dims = 1>
!ids = tensor<?xi64>
!vector = tensor<?xf32>
!real = tensor<f32>
!int = tensor<i64>

// The users, the items and the ratings at some places in the list.
func.func private @pick(%ratings: !ratings, %places: !ids) -> (!ids, !ids, !vector) {
  %first = arith.constant dense<0> : !int
  %second = arith.constant dense<1> : !int
  %coords = sparse.indices %ratings : (!ratings) -> tensor<2x?xi64>
  %pairs = sparse.gather %coords, %places {axis = 1} : (tensor<2x?xi64>, !ids) -> tensor<2x?xi64>
  %users = sparse.gather %pairs, %first : (tensor<2x?xi64>, !int) -> !ids
  %items = sparse.gather %pairs, %second : (tensor<2x?xi64>, !int) -> !ids
  %values = sparse.values %ratings : (!ratings) -> !vector
  %given = sparse.gather %values, %places : (!vector, !ids) -> !vector
  return %users, %items, %given : !ids, !ids, !vector
}

// The penalised loss, and the mean squared error. The tables hold each embedding's distance from
// `centre`, at which all predictions are the mean rating.
func.func private @loss(%p: !table, %q: !table, %centre: !real, %users: !ids, %items: !ids,
                        %given: !vector) -> (!real, !real) {
  %du = sparse.gather %p, %users : (!table, !ids) -> !table
  %dv = sparse.gather %q, %items : (!table, !ids) -> !table
  %u = sparse.add %du, %centre : (!table, !real) -> !table
  %v = sparse.add %dv, %centre : (!table, !real) -> !table
  %products = sparse.multiply %u, %v : !table
  %predicted = sparse.sum %products {axes = [1]} : (!table) -> !vector
  %errors = sparse.subtract %predicted, %given : !vector
  %squares = sparse.square %errors : !vector
  %error = sparse.mean %squares : (!vector) -> !real
  %du2 = sparse.square %du : !table
  %dv2 = sparse.square %dv : !table
  %distances = sparse.add %du2, %dv2 : !table
  %distance = sparse.mean %distances : (!table) -> !real
  %penalty = sparse.multiply %distance, 1.5 : !real
  %loss = sparse.add %error, %penalty : !real
  return %loss, %error : !real, !real
}

// `history` holds the sums of squared gradients. Both tables are updated in place.
func.func private @adagrad(%table: !table, %history: !table, %g: !rows) -> (!table, !table) {
  %squares = sparse.square %g : !rows
  %history1 = sparse.add %history, %squares : (!table, !rows) -> !table
  %own = sparse.mask_as %history1, %g : (!table, !rows) -> !rows
  %scale = sparse.rsqrt %own : !rows
  %direction = sparse.multiply %g, %scale : !rows
  %change = sparse.multiply %direction, 0.2 : !rows
  %table1 = sparse.subtract %table, %change : (!table, !rows) -> !table
  return %table1, %history1 : !table, !table
}

func.func @main(%ratings: !ratings, %seed: !int) -> !real {
  %user_count = sparse.dim %ratings {axis = 0} : (!ratings) -> !int
  %item_count = sparse.dim %ratings {axis = 1} : (!ratings) -> !int
  %p0 = sparse.random_uniform %seed, %user_count {low = -0.1, high = 0.1, stream = 1} : !table
  %q0 = sparse.random_uniform %seed, %item_count {low = -0.1, high = 0.1, stream = 2} : !table
  %hp0 = sparse.full_like %p0, 1e-4 : !table
  %hq0 = sparse.full_like %q0, 1e-4 : !table

  // Rating 0, 10, 20, ... is for the test; rating i + i / 9 + 1 is the i-th for training.
  %count = sparse.nnz %ratings : (!ratings) -> !int
  %test_count = sparse.divide %count, 10 : !int
  %train_count = sparse.multiply %test_count, 9 : !int
  %tests = sparse.iota %test_count : !ids
  %test_places = sparse.multiply %tests, 10 : !ids
  %trains = sparse.iota %train_count : !ids
  %skipped = sparse.divide %trains, 9 : !ids
  %before = sparse.add %trains, %skipped : !ids
  %train_places = sparse.add %before, 1 : !ids
  %train:3 = call @pick(%ratings, %train_places) : (!ratings, !ids) -> (!ids, !ids, !vector)
  %mean = sparse.mean %train#2 : (!vector) -> !real
  %share = sparse.divide %mean, 16.0 : !real
  %centre = sparse.sqrt %share : !real
  %range = sparse.cast %train_count : (!int) -> tensor<f64>

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c250 = arith.constant 250 : index
  %c1001 = arith.constant 1001 : index
  %trained:4 = scf.for %step = %c0 to %c1001 step %c1
      iter_args(%p = %p0, %hp = %hp0, %q = %q0, %hq = %hq0) -> (!table, !table, !table, !table) {
    %noise = sparse.fold_seed %seed, %step : (!int, index) -> !int
    %unit = sparse.random_uniform %noise : tensor<256xf64>
    %spread = sparse.multiply %unit, %range : (tensor<256xf64>, tensor<f64>) -> tensor<256xf64>
    %drawn = sparse.cast %spread : (tensor<256xf64>) -> !ids
    %users = sparse.gather %train#0, %drawn : !ids
    %items = sparse.gather %train#1, %drawn : !ids
    %given = sparse.gather %train#2, %drawn : (!vector, !ids) -> !vector
    // Declaring the gradients as `!rows` is what keeps them to the batch.
    %loss, %error, %gp, %gq = sparse.grad @loss(%p, %q, %centre, %users, %items, %given)
        {wrt = [0, 1]} : (!table, !table, !real, !ids, !ids, !vector) -> (!real, !real, !rows, !rows)
    %p1, %hp1 = func.call @adagrad(%p, %hp, %gp) : (!table, !table, !rows) -> (!table, !table)
    %q1, %hq1 = func.call @adagrad(%q, %hq, %gq) : (!table, !table, !rows) -> (!table, !table)
    %phase = arith.remui %step, %c250 : index
    %reports = arith.cmpi eq, %phase, %c0 : index
    scf.if %reports {
      sparse.print %loss {label = "loss"} : !real
    }
    scf.yield %p1, %hp1, %q1, %hq1 : !table, !table, !table, !table
  }

  %test:3 = call @pick(%ratings, %test_places) : (!ratings, !ids) -> (!ids, !ids, !vector)
  %judged:2 = call @loss(%trained#0, %trained#2, %centre, %test#0, %test#1, %test#2)
      : (!table, !table, !real, !ids, !ids, !vector) -> (!real, !real)
  %rmse = sparse.sqrt %judged#1 : !real
  return %rmse : !real
}
