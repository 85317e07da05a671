// The two-layer graph convolutional network of Kipf and Welling (2017), trained with Adam.
//
//   sparse-run train.mlir --input=adjacency.mtx --input=features.npz --input=labels.npy \
//       --input=train.npy --input=test.npy --input=SEED
//
// The result is the accuracy on the test nodes. `@fit` gives the trained weights instead, and
// `@predict` classifies the nodes with them.

!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>
!column = tensor<?x1xf32>
!nodes = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

// D^-1/2 (A + I) D^-1/2
func.func private @normalize_graph(%a: !matrix) -> !matrix {
  %n = sparse.dim %a {axis = 0} : (!matrix) -> !int
  %identity = sparse.eye %n, %n : !matrix
  %looped = sparse.add %a, %identity : !matrix
  %degree = sparse.sum %looped {axes = [1]} : (!matrix) -> tensor<?xf32>
  %scale = sparse.rsqrt %degree : tensor<?xf32>
  %rows = sparse.multiply %looped, %scale {axis = 0} : (!matrix, tensor<?xf32>) -> !matrix
  %both = sparse.multiply %rows, %scale : (!matrix, tensor<?xf32>) -> !matrix
  return %both : !matrix
}

func.func private @normalize_rows(%x: !matrix) -> !matrix {
  %size = sparse.abs %x : !matrix
  %sum = sparse.sum %size {axes = [1], keep_dims} : (!matrix) -> !column
  %safe = sparse.maximum %sum, 1e-12 : !column
  %scaled = sparse.divide %x, %safe : (!matrix, !column) -> !matrix
  return %scaled : !matrix
}

func.func private @glorot(%seed: !int, %in: !int, %out: !int) -> !dense {
  %unit = sparse.random_uniform %seed, %in, %out {low = -1.0, high = 1.0} : !dense
  %fan = sparse.add %in, %out : !int
  %real = sparse.cast %fan : (!int) -> !real
  %variance = sparse.divide 6.0, %real : !real
  %limit = sparse.sqrt %variance : !real
  %w = sparse.multiply %unit, %limit : (!dense, !real) -> !dense
  return %w : !dense
}

// The logits of some nodes: A relu(A X W1) W2, with dropout before each layer.
func.func private @model(%w1: !dense, %w2: !dense, %a: !matrix, %x: !matrix, %nodes: !nodes,
                         %seed: !int, %training: tensor<i1>) -> !dense {
  %x1 = sparse.dropout %x, %seed, %training {rate = 0.5, stream = 0} : !matrix
  %xw = sparse.matmul %x1, %w1 : (!matrix, !dense) -> !dense
  %z = sparse.matmul %a, %xw : (!matrix, !dense) -> !dense
  %h = sparse.relu %z : !dense
  %h1 = sparse.dropout %h, %seed, %training {rate = 0.5, stream = 1} : !dense
  %hw = sparse.matmul %h1, %w2 : !dense
  %all = sparse.matmul %a, %hw : (!matrix, !dense) -> !dense
  %logits = sparse.gather %all, %nodes : (!dense, !nodes) -> !dense
  return %logits : !dense
}

func.func private @loss(%w1: !dense, %w2: !dense, %a: !matrix, %x: !matrix, %nodes: !nodes,
                        %labels: !nodes, %seed: !int) -> !real {
  %on = arith.constant dense<true> : tensor<i1>
  %logits = call @model(%w1, %w2, %a, %x, %nodes, %seed, %on)
      : (!dense, !dense, !matrix, !matrix, !nodes, !int, tensor<i1>) -> !dense
  %wanted = sparse.gather %labels, %nodes : !nodes
  %error = sparse.cross_entropy %logits, %wanted : (!dense, !nodes) -> !real
  // Weight decay of 5e-4 on the first layer.
  %squares = sparse.square %w1 : !dense
  %norm = sparse.sum %squares : (!dense) -> !real
  %decay = sparse.multiply %norm, 2.5e-4 : !real
  %loss = sparse.add %error, %decay : !real
  return %loss : !real
}

// One step at a rate of 0.01. `%step` counts from 1.
func.func private @adam(%w: !dense, %m: !dense, %v: !dense, %g: !dense, %step: !real)
    -> (!dense, !dense, !dense) {
  %m_old = sparse.multiply %m, 0.9 : !dense
  %m_new = sparse.multiply %g, 0.1 : !dense
  %m1 = sparse.add %m_old, %m_new : !dense
  %squares = sparse.square %g : !dense
  %v_old = sparse.multiply %v, 0.999 : !dense
  %v_new = sparse.multiply %squares, 0.001 : !dense
  %v1 = sparse.add %v_old, %v_new : !dense
  %m_lost = sparse.pow 0.9, %step : !real
  %v_lost = sparse.pow 0.999, %step : !real
  %m_kept = sparse.subtract 1.0, %m_lost : !real
  %v_kept = sparse.subtract 1.0, %v_lost : !real
  %rate = sparse.divide 0.01, %m_kept : !real
  %variance = sparse.divide %v1, %v_kept : (!dense, !real) -> !dense
  %spread = sparse.sqrt %variance : !dense
  %safe = sparse.add %spread, 1e-8 : !dense
  %direction = sparse.divide %m1, %safe : !dense
  %change = sparse.multiply %direction, %rate : (!dense, !real) -> !dense
  %w1 = sparse.subtract %w, %change : !dense
  return %w1, %m1, %v1 : !dense, !dense, !dense
}

func.func @fit(%adjacency: !matrix {sparse.shard = 0}, %features: !matrix {sparse.shard = 0},
               %labels: !nodes {sparse.shard = 0}, %train: !nodes,
               %seed: !int) -> (!dense, !dense) {
  %a = call @normalize_graph(%adjacency) : (!matrix) -> !matrix
  %x = call @normalize_rows(%features) : (!matrix) -> !matrix
  %inputs = sparse.dim %x {axis = 1} : (!matrix) -> !int
  %hidden = arith.constant dense<16> : !int
  %highest = sparse.max %labels : (!nodes) -> !int
  %classes = sparse.add %highest, 1 : !int
  %seed1 = sparse.fold_seed %seed, -1 : !int
  %seed2 = sparse.fold_seed %seed, -2 : !int
  %w1 = call @glorot(%seed1, %inputs, %hidden) : (!int, !int, !int) -> !dense
  %w2 = call @glorot(%seed2, %hidden, %classes) : (!int, !int, !int) -> !dense
  %zeros1 = sparse.full_like %w1, 0.0 : !dense
  %zeros2 = sparse.full_like %w2, 0.0 : !dense

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c20 = arith.constant 20 : index
  %c201 = arith.constant 201 : index
  %trained:6 = scf.for %epoch = %c1 to %c201 step %c1
      iter_args(%p1 = %w1, %m1 = %zeros1, %v1 = %zeros1, %p2 = %w2, %m2 = %zeros2, %v2 = %zeros2)
      -> (!dense, !dense, !dense, !dense, !dense, !dense) {
    %noise = sparse.fold_seed %seed, %epoch : (!int, index) -> !int
    %loss, %g1, %g2 = sparse.grad @loss(%p1, %p2, %a, %x, %train, %labels, %noise) {wrt = [0, 1]}
        : (!dense, !dense, !matrix, !matrix, !nodes, !nodes, !int) -> (!real, !dense, !dense)
    %step = sparse.cast %epoch : (index) -> !real
    %first:3 = func.call @adam(%p1, %m1, %v1, %g1, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %second:3 = func.call @adam(%p2, %m2, %v2, %g2, %step)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %phase = arith.remui %epoch, %c20 : index
    %reports = arith.cmpi eq, %phase, %c0 : index
    scf.if %reports {
      sparse.print %loss {label = "loss"} : !real
    }
    scf.yield %first#0, %first#1, %first#2, %second#0, %second#1, %second#2
        : !dense, !dense, !dense, !dense, !dense, !dense
  }
  return %trained#0, %trained#3 : !dense, !dense
}

func.func @predict(%adjacency: !matrix, %features: !matrix, %w1: !dense, %w2: !dense,
                   %nodes: !nodes) -> !nodes {
  %a = call @normalize_graph(%adjacency) : (!matrix) -> !matrix
  %x = call @normalize_rows(%features) : (!matrix) -> !matrix
  %unused = arith.constant dense<0> : !int
  %off = arith.constant dense<false> : tensor<i1>
  %logits = call @model(%w1, %w2, %a, %x, %nodes, %unused, %off)
      : (!dense, !dense, !matrix, !matrix, !nodes, !int, tensor<i1>) -> !dense
  %classes = sparse.argmax %logits {axis = 1} : (!dense) -> !nodes
  return %classes : !nodes
}

func.func @main(%adjacency: !matrix {sparse.shard = 0}, %features: !matrix {sparse.shard = 0},
                %labels: !nodes {sparse.shard = 0}, %train: !nodes,
                %test: !nodes, %seed: !int) -> !real {
  %w1, %w2 = call @fit(%adjacency, %features, %labels, %train, %seed)
      : (!matrix, !matrix, !nodes, !nodes, !int) -> (!dense, !dense)
  %guess = call @predict(%adjacency, %features, %w1, %w2, %test)
      : (!matrix, !matrix, !dense, !dense, !nodes) -> !nodes
  %truth = sparse.gather %labels, %test : !nodes
  %right = sparse.compare %guess, %truth {predicate = "eq"} : (!nodes, !nodes) -> tensor<?xi1>
  %accuracy = sparse.mean %right : (tensor<?xi1>) -> !real
  return %accuracy : !real
}
