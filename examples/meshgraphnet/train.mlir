// A small MeshGraphNet (Pfaff et al., 2021) learns how heat spreads over one triangle mesh in a
// time step, and then predicts that on another mesh.
//
//   sparse-run train.mlir --input=train/{source,target,points,before,after}.npy \
//       --input=test/{source,target,points,before}.npy --output=predicted.npy
//
// `source` and `target` list each side of a triangle in both directions. `points` is [nodes, 2],
// and the temperatures are [nodes, 1].
//
// All parameters are rows of one matrix, so that one call of Adam updates them. Each function reads
// its own from the row `%at` on, and also returns the row at which they end.

!dense = tensor<?x?xf32>
!vector = tensor<?xf32>
!index = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

func.func private @row(%p: !dense, %at: !int) -> (!vector, !int) {
  %row = sparse.gather %p, %at : (!dense, !int) -> !vector
  %end = sparse.add %at, 1 : !int
  return %row, %end : !vector, !int
}

func.func private @linear(%p: !dense, %at: !int, %x: !dense) -> (!dense, !int) {
  %inputs = sparse.dim %x {axis = 1} : (!dense) -> !int
  %at1 = sparse.add %at, %inputs : !int
  %weight = sparse.slice %p, %at, %at1 : (!dense, !int, !int) -> !dense
  %bias, %end = call @row(%p, %at1) : (!dense, !int) -> (!vector, !int)
  %product = sparse.matmul %x, %weight : !dense
  %y = sparse.add %product, %bias : (!dense, !vector) -> !dense
  return %y, %end : !dense, !int
}

// Two linear layers and a layer norm. Its scale starts small, so a block at first changes little.
func.func private @mlp(%p: !dense, %at: !int, %x: !dense) -> (!dense, !int) {
  %hidden, %at1 = call @linear(%p, %at, %x) : (!dense, !int, !dense) -> (!dense, !int)
  %active = sparse.silu %hidden : !dense
  %raw, %at2 = call @linear(%p, %at1, %active) : (!dense, !int, !dense) -> (!dense, !int)
  %scale, %at3 = call @row(%p, %at2) : (!dense, !int) -> (!vector, !int)
  %shift, %end = call @row(%p, %at3) : (!dense, !int) -> (!vector, !int)
  %y = sparse.layer_norm %raw, %scale, %shift : (!dense, !vector, !vector) -> !dense
  return %y, %end : !dense, !int
}

// Each edge is updated from its two ends, and then each node from the edges that point to it.
func.func private @block(%p: !dense, %at: !int, %source: !index, %target: !index, %nodes: !dense,
                         %edges: !dense) -> (!dense, !dense, !int) {
  %senders = sparse.gather %nodes, %source : (!dense, !index) -> !dense
  %receivers = sparse.gather %nodes, %target : (!dense, !index) -> !dense
  %triples = sparse.concat %senders, %receivers, %edges {axis = 1} : !dense
  %messages, %at1 = call @mlp(%p, %at, %triples) : (!dense, !int, !dense) -> (!dense, !int)
  %n = sparse.dim %nodes : (!dense) -> !int
  %received = sparse.segment_reduce %messages, %target, %n {reduce = "mean"}
      : (!dense, !index, !int) -> !dense
  %pairs = sparse.concat %nodes, %received {axis = 1} : !dense
  %changes, %end = call @mlp(%p, %at1, %pairs) : (!dense, !int, !dense) -> (!dense, !int)
  %new_nodes = sparse.add %nodes, %changes : !dense
  %new_edges = sparse.add %edges, %messages : !dense
  return %new_nodes, %new_edges, %end : !dense, !dense, !int
}

// The temperatures after the step. The network sees only where a node's neighbours lie from it.
func.func private @model(%p: !dense, %source: !index, %target: !index, %points: !dense,
                         %before: !dense) -> !dense {
  %from = sparse.gather %points, %source : (!dense, !index) -> !dense
  %to = sparse.gather %points, %target : (!dense, !index) -> !dense
  %offsets = sparse.subtract %from, %to : !dense
  %lengths = sparse.norm %offsets {axes = [1], keep_dims} : !dense
  %geometry = sparse.concat %offsets, %lengths {axis = 1} : !dense

  // The encoders.
  %start = arith.constant dense<0> : !int
  %nodes, %at1 = call @linear(%p, %start, %before) : (!dense, !int, !dense) -> (!dense, !int)
  %edges, %at2 = call @linear(%p, %at1, %geometry) : (!dense, !int, !dense) -> (!dense, !int)

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %blocks = arith.constant 3 : index
  %last:3 = scf.for %block = %c0 to %blocks step %c1 iter_args(%x = %nodes, %e = %edges, %at = %at2)
      -> (!dense, !dense, !int) {
    %next:3 = func.call @block(%p, %at, %source, %target, %x, %e)
        : (!dense, !int, !index, !index, !dense, !dense) -> (!dense, !dense, !int)
    scf.yield %next#0, %next#1, %next#2 : !dense, !dense, !int
  }

  // The decoder.
  %hidden, %at3 = call @linear(%p, %last#2, %last#0) : (!dense, !int, !dense) -> (!dense, !int)
  %active = sparse.silu %hidden : !dense
  %outputs, %end = call @linear(%p, %at3, %active) : (!dense, !int, !dense) -> (!dense, !int)
  %after = sparse.mean %outputs {axes = [1], keep_dims} : !dense
  return %after : !dense
}

func.func private @loss(%p: !dense, %source: !index, %target: !index, %points: !dense,
                        %before: !dense, %after: !dense) -> !real {
  %predicted = call @model(%p, %source, %target, %points, %before)
      : (!dense, !index, !index, !dense, !dense) -> !dense
  %errors = sparse.subtract %predicted, %after : !dense
  %squares = sparse.square %errors : !dense
  %loss = sparse.mean %squares : (!dense) -> !real
  return %loss : !real
}

// One step of Adam, without the correction of its first steps.
func.func private @adam(%w: !dense, %m: !dense, %v: !dense, %g: !dense, %rate: !real)
    -> (!dense, !dense, !dense) {
  %m_old = sparse.multiply %m, 0.9 : !dense
  %m_new = sparse.multiply %g, 0.1 : !dense
  %m1 = sparse.add %m_old, %m_new : !dense
  %squares = sparse.square %g : !dense
  %v_old = sparse.multiply %v, 0.99 : !dense
  %v_new = sparse.multiply %squares, 0.01 : !dense
  %v1 = sparse.add %v_old, %v_new : !dense
  %spread = sparse.sqrt %v1 : !dense
  %safe = sparse.add %spread, 1e-8 : !dense
  %direction = sparse.divide %m1, %safe : !dense
  %change = sparse.multiply %direction, %rate : (!dense, !real) -> !dense
  %w1 = sparse.subtract %w, %change : !dense
  return %w1, %m1, %v1 : !dense, !dense, !dense
}

func.func @main(%source: !index {sparse.shard = 0}, %target: !index {sparse.shard = 0},
                %points: !dense {sparse.shard = 0}, %before: !dense {sparse.shard = 0},
                %after: !dense {sparse.shard = 0},
                %test_source: !index {sparse.shard = 0}, %test_target: !index {sparse.shard = 0},
                %test_points: !dense {sparse.shard = 0}, %test_before: !dense {sparse.shard = 0})
    -> !dense {
  // With 16 features, the encoders take 6 rows, each block 120, and the decoder 34.
  %rows = arith.constant dense<400> : !int
  %features = arith.constant dense<16> : !int
  %seed = arith.constant dense<0> : !int
  %initial = sparse.random_uniform %seed, %rows, %features {low = -0.3, high = 0.3} : !dense
  %zeros = sparse.full_like %initial, 0.0 : !dense

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c50 = arith.constant 50 : index
  %steps = arith.constant 300 : index
  %trained:3 = scf.for %step = %c0 to %steps step %c1
      iter_args(%p = %initial, %m = %zeros, %v = %zeros) -> (!dense, !dense, !dense) {
    %loss, %g = sparse.grad @loss(%p, %source, %target, %points, %before, %after) {wrt = [0]}
        : (!dense, !index, !index, !dense, !dense, !dense) -> (!real, !dense)
    // The rate falls evenly to 0.
    %steps_left = arith.subi %steps, %step : index
    %left = sparse.cast %steps_left : (index) -> !real
    %rate = sparse.multiply %left, 6e-5 : !real
    %next:3 = func.call @adam(%p, %m, %v, %g, %rate)
        : (!dense, !dense, !dense, !dense, !real) -> (!dense, !dense, !dense)
    %phase = arith.remui %step, %c50 : index
    %reports = arith.cmpi eq, %phase, %c0 : index
    scf.if %reports {
      sparse.print %loss {label = "loss"} : !real
    }
    scf.yield %next#0, %next#1, %next#2 : !dense, !dense, !dense
  }
  %predicted = call @model(%trained#0, %test_source, %test_target, %test_points, %test_before)
      : (!dense, !index, !index, !dense, !dense) -> !dense
  return %predicted : !dense
}
