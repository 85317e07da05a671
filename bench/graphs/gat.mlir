// Training steps of a two-layer graph attention network, as PyG's GATConv and PyTorch's Adam take
// them. Gives the last loss and both weight matrices.

!graph = !sparse.csr<?x?xf32>
!labels = tensor<?xi64>
// What the layers compute in. Parameters, the loss and Adam stay in f32.
!hidden = tensor<?x?xf32>
!bias = tensor<1x?xf32>
!heads = tensor<?x?x?xf32>
!column = tensor<?x1x?xf32>
!edges = !sparse.csr<?x?x?xf32, dense_dims = 1>
// Every parameter is a matrix, so that one @adam serves all.
!m = tensor<?x?xf32>
!scalar = tensor<f32>
!int = tensor<i64>

// `%sources` and `%targets` are heads by features, and `%bias` is one row.
func.func private @layer(%graph: !graph, %x: !hidden, %weight: !m, %sources: !m, %targets: !m,
                         %bias: !m) -> !hidden {
  %w = sparse.cast %weight : (!m) -> !hidden
  %source = sparse.cast %sources : (!m) -> !hidden
  %target = sparse.cast %targets : (!m) -> !hidden
  %row = sparse.cast %bias : (!m) -> !bias
  %nodes = sparse.dim %x {axis = 0} : (!hidden) -> !int
  %heads = sparse.dim %source {axis = 0} : (!hidden) -> !int
  %features = sparse.dim %source {axis = 1} : (!hidden) -> !int
  %xw = sparse.matmul %x, %w : !hidden
  %z = sparse.reshape %xw, %nodes, %heads, %features : (!hidden, !int, !int, !int) -> !heads
  %zs = sparse.multiply %z, %source : (!heads, !hidden) -> !heads
  %zt = sparse.multiply %z, %target : (!heads, !hidden) -> !heads
  %of_source = sparse.sum %zs {axes = [2]} : (!heads) -> !hidden
  %of_target = sparse.sum %zt {axes = [2]} : (!heads) -> !hidden
  %by_row = sparse.reshape %of_target, %nodes, %heads : (!hidden, !int, !int) -> !column

  %left = sparse.mask_as %by_row, %graph : (!column, !graph) -> !edges
  %sums = sparse.add %left, %of_source : (!edges, !hidden) -> !edges
  %scores = sparse.leaky_relu %sums {slope = 0.2} : !edges
  %weights = sparse.softmax %scores : !edges
  %mixed = sparse.matmul %weights, %z : (!edges, !heads) -> !heads

  %shape = sparse.shape %xw : (!hidden) -> tensor<2xi64>
  %joined = sparse.reshape %mixed, %shape : (!heads, tensor<2xi64>) -> !hidden
  %y = sparse.add %joined, %row : (!hidden, !bias) -> !hidden
  return %y : !hidden
}

func.func private @loss(%w1: !m, %s1: !m, %t1: !m, %b1: !m, %w2: !m, %s2: !m, %t2: !m, %b2: !m,
                        %graph: !graph, %x: !hidden, %labels: !labels) -> !scalar {
  %z = call @layer(%graph, %x, %w1, %s1, %t1, %b1) : (!graph, !hidden, !m, !m, !m, !m) -> !hidden
  %h = sparse.relu %z : !hidden
  %last = call @layer(%graph, %h, %w2, %s2, %t2, %b2)
      : (!graph, !hidden, !m, !m, !m, !m) -> !hidden
  %logits = sparse.cast %last : (!hidden) -> !m
  %loss = sparse.cross_entropy %logits, %labels : (!m, !labels) -> !scalar
  return %loss : !scalar
}

// `%step` counts from 1.
func.func private @adam(%w: !m, %mean: !m, %square: !m, %g: !m, %step: !scalar) -> (!m, !m, !m) {
  %gg = sparse.square %g : !m
  %mean_gap = sparse.subtract %g, %mean : !m
  %square_gap = sparse.subtract %gg, %square : !m
  %mean_move = sparse.multiply %mean_gap, 0.1 : !m
  %square_move = sparse.multiply %square_gap, 0.001 : !m
  %next_mean = sparse.add %mean, %mean_move : !m
  %next_square = sparse.add %square, %square_move : !m
  %mean_decay = sparse.pow 0.9, %step : !scalar
  %square_decay = sparse.pow 0.999, %step : !scalar
  %mean_weight = sparse.subtract 1.0, %mean_decay : !scalar
  %square_weight = sparse.subtract 1.0, %square_decay : !scalar
  %rate = sparse.divide 0.01, %mean_weight : !scalar
  %unbiased = sparse.divide %next_square, %square_weight : (!m, !scalar) -> !m
  %root = sparse.sqrt %unbiased : !m
  %size = sparse.add %root, 1.0e-8 : !m
  %direction = sparse.divide %next_mean, %size : !m
  %change = sparse.multiply %direction, %rate : (!m, !scalar) -> !m
  %next = sparse.subtract %w, %change : !m
  return %next, %next_mean, %next_square : !m, !m, !m
}

func.func @main(%graph: !graph, %x: !hidden, %labels: !labels, %steps: !int,
                %w1_0: !m, %s1_0: !m, %t1_0: !m, %b1_0: !m, %w2_0: !m, %s2_0: !m, %t2_0: !m,
                %b2_0: !m) -> (!scalar, !m, !m) {
  %w1_zero = sparse.full_like %w1_0, 0.0 : !m
  %s1_zero = sparse.full_like %s1_0, 0.0 : !m
  %t1_zero = sparse.full_like %t1_0, 0.0 : !m
  %b1_zero = sparse.full_like %b1_0, 0.0 : !m
  %w2_zero = sparse.full_like %w2_0, 0.0 : !m
  %s2_zero = sparse.full_like %s2_0, 0.0 : !m
  %t2_zero = sparse.full_like %t2_0, 0.0 : !m
  %b2_zero = sparse.full_like %b2_0, 0.0 : !m
  %no_loss = arith.constant dense<0.0> : !scalar

  %one = arith.constant 1 : i64
  %count = tensor.extract %steps[] : !int
  %end = arith.addi %count, %one : i64
  %last:25 = scf.for %number = %one to %end step %one iter_args(%previous_loss = %no_loss,
      %w1 = %w1_0, %mw1 = %w1_zero, %vw1 = %w1_zero,
      %s1 = %s1_0, %ms1 = %s1_zero, %vs1 = %s1_zero,
      %t1 = %t1_0, %mt1 = %t1_zero, %vt1 = %t1_zero,
      %b1 = %b1_0, %mb1 = %b1_zero, %vb1 = %b1_zero,
      %w2 = %w2_0, %mw2 = %w2_zero, %vw2 = %w2_zero,
      %s2 = %s2_0, %ms2 = %s2_zero, %vs2 = %s2_zero,
      %t2 = %t2_0, %mt2 = %t2_zero, %vt2 = %t2_zero,
      %b2 = %b2_0, %mb2 = %b2_zero, %vb2 = %b2_zero)
      -> (!scalar, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m,
          !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m) : i64 {
    %loss, %g:8 = sparse.grad @loss(%w1, %s1, %t1, %b1, %w2, %s2, %t2, %b2, %graph, %x, %labels)
        {wrt = [0, 1, 2, 3, 4, 5, 6, 7]}
        : (!m, !m, !m, !m, !m, !m, !m, !m, !graph, !hidden, !labels)
        -> (!scalar, !m, !m, !m, !m, !m, !m, !m, !m)
    %step = sparse.cast %number : (i64) -> !scalar
    %n0:3 = func.call @adam(%w1, %mw1, %vw1, %g#0, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n1:3 = func.call @adam(%s1, %ms1, %vs1, %g#1, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n2:3 = func.call @adam(%t1, %mt1, %vt1, %g#2, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n3:3 = func.call @adam(%b1, %mb1, %vb1, %g#3, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n4:3 = func.call @adam(%w2, %mw2, %vw2, %g#4, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n5:3 = func.call @adam(%s2, %ms2, %vs2, %g#5, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n6:3 = func.call @adam(%t2, %mt2, %vt2, %g#6, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    %n7:3 = func.call @adam(%b2, %mb2, %vb2, %g#7, %step)
        : (!m, !m, !m, !m, !scalar) -> (!m, !m, !m)
    scf.yield %loss,
        %n0#0, %n0#1, %n0#2, %n1#0, %n1#1, %n1#2, %n2#0, %n2#1, %n2#2, %n3#0, %n3#1, %n3#2,
        %n4#0, %n4#1, %n4#2, %n5#0, %n5#1, %n5#2, %n6#0, %n6#1, %n6#2, %n7#0, %n7#1, %n7#2
        : !scalar, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m,
          !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m
  }
  return %last#0, %last#1, %last#13 : !scalar, !m, !m
}
