// The graph attention network of Velickovic et al. (2018): 8 heads of 8 features, then one head.
// Its attention is written out as scores, softmax, dropout and matmul, which the compiler fuses.
//
//   sparse-run train.mlir --input=adjacency.mtx --input=features.npz --input=labels.npy \
//       --input=train.npy --input=val.npy --input=test.npy --input=SEED
//
// The result is the accuracy on the test nodes, at the epoch of the lowest loss on the validation
// nodes. ../gcn/make_communities.py writes such files.

!matrix = !sparse.csr<?x?xf32>
// A number for each edge and head.
!edges = !sparse.csr<?x?x?xf32, dense_dims = 1>
!dense = tensor<?x?xf32>
// Nodes by heads by features.
!heads = tensor<?x?x?xf32>
!nodes = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>
!flag = tensor<i1>

// Each node's share of a score: for each head, its features times that head's part of `%a[%row]`.
func.func private @score_term(%z: !heads, %a: !dense, %row: !int) -> !dense {
  %count = sparse.dim %z {axis = 1} : (!heads) -> !int
  %width = sparse.dim %z {axis = 2} : (!heads) -> !int
  %flat = sparse.gather %a, %row : (!dense, !int) -> tensor<?xf32>
  %vectors = sparse.reshape %flat, %count, %width : (tensor<?xf32>, !int, !int) -> !dense
  %products = sparse.multiply %z, %vectors : (!heads, !dense) -> !heads
  %term = sparse.sum %products {axes = [2]} : (!heads) -> !dense
  return %term : !dense
}

// Mixes the features `%xw` of each node's neighbours, with the heads side by side.
func.func private @attend(%graph: !matrix, %xw: !dense, %a: !dense, %count: !int, %seed: !int,
                          %training: !flag) -> !dense {
  %zero = arith.constant dense<0> : !int
  %one = arith.constant dense<1> : !int
  %rest = arith.constant dense<-1> : !int
  %n = sparse.dim %xw {axis = 0} : (!dense) -> !int
  %z = sparse.reshape %xw, %n, %count, %rest : (!dense, !int, !int, !int) -> !heads
  %own = call @score_term(%z, %a, %zero) : (!heads, !dense, !int) -> !dense
  %other = call @score_term(%z, %a, %one) : (!heads, !dense, !int) -> !dense
  %by_row = sparse.reshape %own, %n, %count : (!dense, !int, !int) -> tensor<?x1x?xf32>

  %left = sparse.mask_as %by_row, %graph : (tensor<?x1x?xf32>, !matrix) -> !edges
  %sums = sparse.add %left, %other : (!edges, !dense) -> !edges
  %scores = sparse.leaky_relu %sums {slope = 0.2} : !edges
  %weights = sparse.softmax %scores : !edges
  %kept = sparse.dropout %weights, %seed, %training {rate = 0.6, stream = 1} : !edges
  %mixed = sparse.matmul %kept, %z : (!edges, !heads) -> !heads

  %shape = sparse.shape %xw : (!dense) -> tensor<2xi64>
  %joined = sparse.reshape %mixed, %shape : (!heads, tensor<2xi64>) -> !dense
  return %joined : !dense
}

// The logits of all nodes.
func.func private @model(%w1: !dense, %a1: !dense, %w2: !dense, %a2: !dense, %graph: !matrix,
                         %x: !matrix, %seed: !int, %training: !flag) -> !dense {
  %eight = arith.constant dense<8> : !int
  %one = arith.constant dense<1> : !int
  %x1 = sparse.dropout %x, %seed, %training {rate = 0.6} : !matrix
  %xw = sparse.matmul %x1, %w1 : (!matrix, !dense) -> !dense
  %z = call @attend(%graph, %xw, %a1, %eight, %seed, %training)
      : (!matrix, !dense, !dense, !int, !int, !flag) -> !dense
  %h = sparse.elu %z : !dense
  %next = sparse.fold_seed %seed, 1 : !int
  %h1 = sparse.dropout %h, %next, %training {rate = 0.6} : !dense
  %hw = sparse.matmul %h1, %w2 : !dense
  %logits = call @attend(%graph, %hw, %a2, %one, %next, %training)
      : (!matrix, !dense, !dense, !int, !int, !flag) -> !dense
  return %logits : !dense
}

func.func private @error(%logits: !dense, %labels: !nodes, %nodes: !nodes) -> !real {
  %found = sparse.gather %logits, %nodes : (!dense, !nodes) -> !dense
  %wanted = sparse.gather %labels, %nodes : !nodes
  %error = sparse.cross_entropy %found, %wanted : (!dense, !nodes) -> !real
  return %error : !real
}

func.func private @loss(%w1: !dense, %a1: !dense, %w2: !dense, %a2: !dense, %graph: !matrix,
                        %x: !matrix, %labels: !nodes, %nodes: !nodes, %seed: !int) -> !real {
  %on = arith.constant dense<true> : !flag
  %logits = call @model(%w1, %a1, %w2, %a2, %graph, %x, %seed, %on)
      : (!dense, !dense, !dense, !dense, !matrix, !matrix, !int, !flag) -> !dense
  %loss = call @error(%logits, %labels, %nodes) : (!dense, !nodes, !nodes) -> !real
  return %loss : !real
}

// Normal weights of variance 2 / (rows + columns), and zeros for their moments.
func.func private @initial(%seed: !int, %number: index, %rows: !int, %columns: !int)
    -> (!dense, !dense) {
  %own = sparse.fold_seed %seed, %number : (!int, index) -> !int
  %unit = sparse.random_normal %own, %rows, %columns : !dense
  %fans = sparse.add %rows, %columns : !int
  %sum = sparse.cast %fans : (!int) -> !real
  %mean = sparse.multiply %sum, 0.5 : !real
  %deviation = sparse.rsqrt %mean : !real
  %w = sparse.multiply %unit, %deviation : (!dense, !real) -> !dense
  %zeros = sparse.full_like %w, 0.0 : !dense
  return %w, %zeros : !dense, !dense
}

// `%old + %share * (%new - %old)`
func.func private @blend(%old: !dense, %new: !dense, %share: !real) -> !dense {
  %gap = sparse.subtract %new, %old : !dense
  %move = sparse.multiply %gap, %share : (!dense, !real) -> !dense
  %blend = sparse.add %old, %move : !dense
  return %blend : !dense
}

// Adam at a rate of 0.005, with a weight decay of 5e-4. The moments are kept free of their bias
// towards zero, so the newest gradient's share of each is `(1 - beta) / (1 - beta^step)`.
func.func private @adam(%w: !dense, %m: !dense, %v: !dense, %gradient: !dense, %step: !real)
    -> (!dense, !dense, !dense) {
  %decay = sparse.multiply %w, 5.0e-4 : !dense
  %g = sparse.add %gradient, %decay : !dense
  %squares = sparse.square %g : !dense
  %m_power = sparse.pow 0.9, %step : !real
  %v_power = sparse.pow 0.999, %step : !real
  %m_total = sparse.subtract 1.0, %m_power : !real
  %v_total = sparse.subtract 1.0, %v_power : !real
  %m_share = sparse.divide 0.1, %m_total : !real
  %v_share = sparse.divide 0.001, %v_total : !real
  %m1 = call @blend(%m, %g, %m_share) : (!dense, !dense, !real) -> !dense
  %v1 = call @blend(%v, %squares, %v_share) : (!dense, !dense, !real) -> !dense
  %root = sparse.sqrt %v1 : !dense
  %size = sparse.add %root, 1.0e-8 : !dense
  %unit = sparse.divide %m1, %size : !dense
  %move = sparse.multiply %unit, 0.005 : !dense
  %moved = sparse.subtract %w, %move : !dense
  return %moved, %m1, %v1 : !dense, !dense, !dense
}

func.func @main(%adjacency: !matrix {sparse.shard = 0}, %features: !matrix {sparse.shard = 0},
                %labels: !nodes {sparse.shard = 0}, %train: !nodes,
                %validation: !nodes, %test: !nodes, %seed: !int) -> !real {
  %n = sparse.dim %adjacency {axis = 0} : (!matrix) -> !int
  %loops = sparse.eye %n, %n : !matrix
  %graph = sparse.add %adjacency, %loops : !matrix
  %words = sparse.sum %features {axes = [1]} : (!matrix) -> tensor<?xf32>
  %x = sparse.divide %features, %words {axis = 0} : (!matrix, tensor<?xf32>) -> !matrix

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %two = arith.constant dense<2> : !int
  %hidden = arith.constant dense<64> : !int
  %inputs = sparse.dim %x {axis = 1} : (!matrix) -> !int
  %last_class = sparse.max %labels : (!nodes) -> !int
  %classes = sparse.add %last_class, 1 : !int
  %start = sparse.fold_seed %seed, 0 : !int
  %i1:2 = call @initial(%start, %c0, %inputs, %hidden)
      : (!int, index, !int, !int) -> (!dense, !dense)
  %j1:2 = call @initial(%start, %c1, %two, %hidden)
      : (!int, index, !int, !int) -> (!dense, !dense)
  %i2:2 = call @initial(%start, %c2, %hidden, %classes)
      : (!int, index, !int, !int) -> (!dense, !dense)
  %j2:2 = call @initial(%start, %c3, %two, %classes)
      : (!int, index, !int, !int) -> (!dense, !dense)

  %off = arith.constant dense<false> : !flag
  %worst = arith.constant dense<1.0e30> : !real
  %guesses = sparse.full_like %labels, 0 : !nodes
  %period = arith.constant 100 : index
  %end = arith.constant 501 : index
  %last:14 = scf.for %epoch = %c1 to %end step %c1 iter_args(%kept = %guesses, %lowest = %worst,
      %w1 = %i1#0, %mw1 = %i1#1, %vw1 = %i1#1, %a1 = %j1#0, %ma1 = %j1#1, %va1 = %j1#1,
      %w2 = %i2#0, %mw2 = %i2#1, %vw2 = %i2#1, %a2 = %j2#0, %ma2 = %j2#1, %va2 = %j2#1)
      -> (!nodes, !real, !dense, !dense, !dense, !dense, !dense, !dense,
          !dense, !dense, !dense, !dense, !dense, !dense) {
    %noise = sparse.fold_seed %seed, %epoch : (!int, index) -> !int
    %loss, %g:4 = sparse.grad @loss(%w1, %a1, %w2, %a2, %graph, %x, %labels, %train, %noise)
        {wrt = [0, 1, 2, 3]}
        : (!dense, !dense, !dense, !dense, !matrix, !matrix, !nodes, !nodes, !int)
        -> (!real, !dense, !dense, !dense, !dense)
    %step = sparse.cast %epoch : (index) -> !real
    %p:3 = func.call @adam(%w1, %mw1, %vw1, %g#0, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %q:3 = func.call @adam(%a1, %ma1, %va1, %g#1, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %r:3 = func.call @adam(%w2, %mw2, %vw2, %g#2, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %s:3 = func.call @adam(%a2, %ma2, %va2, %g#3, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)

    %logits = func.call @model(%p#0, %q#0, %r#0, %s#0, %graph, %x, %seed, %off)
        : (!dense, !dense, !dense, !dense, !matrix, !matrix, !int, !flag) -> !dense
    %error = func.call @error(%logits, %labels, %validation) : (!dense, !nodes, !nodes) -> !real
    %now = sparse.argmax %logits {axis = 1} : (!dense) -> !nodes
    %improves = sparse.compare %error, %lowest {predicate = "lt"} : (!real, !real) -> !flag
    %best = sparse.select %improves, %now, %kept : (!flag, !nodes, !nodes) -> !nodes
    %least = sparse.minimum %error, %lowest : !real
    %since = arith.remui %epoch, %period : index
    %is_due = arith.cmpi eq, %since, %c0 : index
    scf.if %is_due {
      sparse.print %error {label = "validation loss"} : !real
    }
    scf.yield %best, %least, %p#0, %p#1, %p#2, %q#0, %q#1, %q#2, %r#0, %r#1, %r#2, %s#0, %s#1, %s#2
        : !nodes, !real, !dense, !dense, !dense, !dense, !dense, !dense,
          !dense, !dense, !dense, !dense, !dense, !dense
  }

  %truth = sparse.gather %labels, %test : !nodes
  %chosen = sparse.gather %last#0, %test : !nodes
  %hits = sparse.compare %chosen, %truth {predicate = "eq"} : (!nodes, !nodes) -> tensor<?xi1>
  %accuracy = sparse.mean %hits : (tensor<?xi1>) -> !real
  return %accuracy : !real
}
