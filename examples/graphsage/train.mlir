// GraphSAGE (Hamilton et al., 2017) with two layers, trained by Adam on sampled batches.
//
//   sparse-run train.mlir --input=adjacency.npz --input=features.npy --input=labels.npy \
//       --input=train.npy --input=test.npy --input=BATCH --input=EPOCHS --input=SEED
//
// The result is the accuracy on the test nodes. Under `mpirun` the ranks share out each batch.

!graph = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>
!nodes = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

// The weights have a part for a node's own features, and below it one for its neighbours' mean.
func.func private @layer(%block: !graph, %h: !dense, %w: !dense) -> !dense {
  %count = sparse.dim %block : (!graph) -> !int
  %own = sparse.slice %h, 0, %count : (!dense, !int) -> !dense
  %mean = sparse.matmul %block, %h {reduce = "mean"} : (!graph, !dense) -> !dense
  %both = sparse.concat %own, %mean {axis = 1} : !dense
  %y = sparse.matmul %both, %w : !dense
  return %y : !dense
}

// The logits of some nodes. Sampling goes outwards from them, and the layers come back in.
func.func private @model(%w1: !dense, %w2: !dense, %a: !graph, %x: !dense, %nodes: !nodes,
                         %seed: !int, %training: tensor<i1>) -> !dense {
  %inner, %near = sparse.sample_neighbors %a, %nodes, %seed {k = 15, stream = 1}
      : (!graph, !nodes, !int) -> (!graph, !nodes)
  %outer, %far = sparse.sample_neighbors %a, %near, %seed {k = 10, stream = 2}
      : (!graph, !nodes, !int) -> (!graph, !nodes)
  %features = sparse.gather %x, %far : (!dense, !nodes) -> !dense
  %z = call @layer(%outer, %features, %w1) : (!graph, !dense, !dense) -> !dense
  %h = sparse.relu %z : !dense
  %thinned = sparse.dropout %h, %seed, %training {rate = 0.5} : !dense
  %logits = call @layer(%inner, %thinned, %w2) : (!graph, !dense, !dense) -> !dense
  return %logits : !dense
}

func.func private @loss(%w1: !dense, %w2: !dense, %a: !graph, %x: !dense, %labels: !nodes,
                        %batch: !nodes, %seed: !int) -> !real {
  %wanted = sparse.gather %labels, %batch : !nodes
  %training = arith.constant dense<true> : tensor<i1>
  %logits = call @model(%w1, %w2, %a, %x, %batch, %seed, %training)
      : (!dense, !dense, !graph, !dense, !nodes, !int, tensor<i1>) -> !dense
  %loss = sparse.cross_entropy %logits, %wanted : (!dense, !nodes) -> !real
  return %loss : !real
}

func.func private @weights(%seed: !int, %inputs: !int, %outputs: !int) -> !dense {
  %rows = sparse.multiply %inputs, 2 : !int
  %normal = sparse.random_normal %seed, %rows, %outputs : !dense
  %fan = sparse.cast %rows : (!int) -> !real
  %scale = sparse.rsqrt %fan : !real
  %w = sparse.multiply %normal, %scale : (!dense, !real) -> !dense
  return %w : !dense
}

// A step of Adam, with a weight decay of 0.01.
func.func private @adam(%w: !dense, %m: !dense, %v: !dense, %dw: !dense, %rate: !real)
    -> (!dense, !dense, !dense) {
  %decay = sparse.multiply %w, 0.01 : !dense
  %g = sparse.add %dw, %decay : !dense
  %m_error = sparse.subtract %m, %g : !dense
  %m_rest = sparse.multiply %m_error, 0.9 : !dense
  %mean = sparse.add %g, %m_rest : !dense
  %square = sparse.square %g : !dense
  %v_error = sparse.subtract %v, %square : !dense
  %v_rest = sparse.multiply %v_error, 0.999 : !dense
  %moment = sparse.add %square, %v_rest : !dense
  %safe = sparse.maximum %moment, 1e-16 : !dense
  %scale = sparse.rsqrt %safe : !dense
  %direction = sparse.multiply %mean, %scale : !dense
  %change = sparse.multiply %direction, %rate : (!dense, !real) -> !dense
  %next = sparse.subtract %w, %change : !dense
  return %next, %mean, %moment : !dense, !dense, !dense
}

// A rate of 0.005, corrected for the start of Adam's moments at zero. `%step` counts from 1.
func.func private @rate(%step: !real) -> !real {
  %m_lost = sparse.pow 0.9, %step : !real
  %m_kept = sparse.subtract 1.0, %m_lost : !real
  %v_lost = sparse.pow 0.999, %step : !real
  %v_kept = sparse.subtract 1.0, %v_lost : !real
  %root = sparse.sqrt %v_kept : !real
  %correction = sparse.divide %root, %m_kept : !real
  %rate = sparse.multiply %correction, 0.005 : !real
  return %rate : !real
}

// Sorting random numbers gives a random order.
func.func private @shuffle(%nodes: !nodes, %seed: !int) -> !nodes {
  %count = sparse.dim %nodes : (!nodes) -> !int
  %noise = sparse.random_uniform %seed, %count : tensor<?xf64>
  %sorted, %order = sparse.sort %noise : (tensor<?xf64>) -> (tensor<?xf64>, !nodes)
  %shuffled = sparse.gather %nodes, %order : !nodes
  return %shuffled : !nodes
}

func.func private @as_index(%count: !int) -> index {
  %integer = tensor.extract %count[] : !int
  %index = arith.index_cast %integer : i64 to index
  return %index : index
}

func.func @main(%a: !graph, %x: !dense, %labels: !nodes, %train: !nodes {sparse.shard = 0},
                %test: !nodes {sparse.shard = 0}, %batch_size: !int, %epoch_count: !int,
                %seed: !int) -> !real {
  %inputs = sparse.dim %x {axis = 1} : (!dense) -> !int
  %hidden = arith.constant dense<64> : !int
  %highest = sparse.max %labels : (!nodes) -> !int
  %classes = sparse.add %highest, 1 : !int
  %other_seed = sparse.fold_seed %seed, -1 : !int
  %start1 = call @weights(%seed, %inputs, %hidden) : (!int, !int, !int) -> !dense
  %start2 = call @weights(%other_seed, %hidden, %classes) : (!int, !int, !int) -> !dense
  %zeros1 = sparse.full_like %start1, 0.0 : !dense
  %zeros2 = sparse.full_like %start2, 0.0 : !dense
  %zero = arith.constant dense<0.0> : !real

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = tensor.dim %train, %c0 : !nodes
  %size = call @as_index(%batch_size) : (!int) -> index
  %epochs = call @as_index(%epoch_count) : (!int) -> index
  %trained:7 = scf.for %epoch = %c0 to %epochs step %c1 iter_args(%earlier = %zero,
      %ew1 = %start1, %em1 = %zeros1, %ev1 = %zeros1, %ew2 = %start2, %em2 = %zeros2, %ev2 = %zeros2)
      -> (!real, !dense, !dense, !dense, !dense, !dense, !dense) {
    %epoch_seed = sparse.fold_seed %seed, %epoch : (!int, index) -> !int
    %order = func.call @shuffle(%train, %epoch_seed) : (!nodes, !int) -> !nodes
    %end:8 = scf.for %first = %c0 to %count step %size iter_args(%previous = %zero, %steps = %earlier,
        %w1 = %ew1, %m1 = %em1, %v1 = %ev1, %w2 = %ew2, %m2 = %em2, %v2 = %ev2)
        -> (!real, !real, !dense, !dense, !dense, !dense, !dense, !dense) {
      // Arithmetic on indices stays on the host, so a GPU need not be asked for the bounds.
      %last = arith.addi %first, %size : index
      %from = sparse.cast %first : (index) -> !int
      %to = sparse.cast %last : (index) -> !int
      %batch = sparse.slice %order, %from, %to : (!nodes, !int, !int) -> !nodes
      %noise = sparse.fold_seed %epoch_seed, %first : (!int, index) -> !int
      %loss, %g1, %g2 = sparse.grad @loss(%w1, %w2, %a, %x, %labels, %batch, %noise) {wrt = [0, 1]}
          : (!dense, !dense, !graph, !dense, !nodes, !nodes, !int) -> (!real, !dense, !dense)
      %step = sparse.add %steps, 1.0 : !real
      %rate = func.call @rate(%step) : (!real) -> !real
      %one:3 = func.call @adam(%w1, %m1, %v1, %g1, %rate)
          : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
      %two:3 = func.call @adam(%w2, %m2, %v2, %g2, %rate)
          : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
      scf.yield %loss, %step, %one#0, %one#1, %one#2, %two#0, %two#1, %two#2
          : !real, !real, !dense, !dense, !dense, !dense, !dense, !dense
    }
    sparse.print %end#0 {label = "loss of the epoch's last batch"} : !real
    scf.yield %end#1, %end#2, %end#3, %end#4, %end#5, %end#6, %end#7
        : !real, !dense, !dense, !dense, !dense, !dense, !dense
  }

  %testing = arith.constant dense<false> : tensor<i1>
  %logits = call @model(%trained#1, %trained#4, %a, %x, %test, %other_seed, %testing)
      : (!dense, !dense, !graph, !dense, !nodes, !int, tensor<i1>) -> !dense
  %truth = sparse.gather %labels, %test : !nodes
  %guess = sparse.argmax %logits {axis = 1} : (!dense) -> !nodes
  %right = sparse.compare %guess, %truth {predicate = "eq"} : (!nodes, !nodes) -> tensor<?xi1>
  %accuracy = sparse.mean %right : (tensor<?xi1>) -> !real
  return %accuracy : !real
}
