// Training steps of a two-layer graph convolutional network, as PyG's GCNConv and PyTorch's Adam
// take them. Gives the last loss and both weight matrices.

!graph = !sparse.csr<?x?xf32>
// Sparse, for Cora.
!features = tensor<?x?xf32>
// What the layers compute in. Parameters, the loss and Adam stay in f32.
!hidden = tensor<?x?xf32>
!bias = tensor<1x?xf32>
!edges = !sparse.csr<?x?xf32>
!labels = tensor<?xi64>
!matrix = tensor<?x?xf32>
!vector = tensor<?xf32>
!scalar = tensor<f32>

func.func private @normalize(%a: !graph) -> !edges {
  %degree = sparse.sum %a {axes = [1]} : (!graph) -> !vector
  %scale = sparse.rsqrt %degree : !vector
  %left = sparse.multiply %a, %scale {axis = 0} : (!graph, !vector) -> !graph
  %both = sparse.multiply %left, %scale : (!graph, !vector) -> !graph
  %edges = sparse.cast %both : (!graph) -> !edges
  return %edges : !edges
}

func.func private @propagate(%a: !edges, %x: !hidden, %row: !matrix) -> !hidden {
  %bias = sparse.cast %row : (!matrix) -> !bias
  %sum = sparse.matmul %a, %x : (!edges, !hidden) -> !hidden
  %y = sparse.add %sum, %bias : (!hidden, !bias) -> !hidden
  return %y : !hidden
}

func.func private @loss(%w1: !matrix, %b1: !matrix, %w2: !matrix, %b2: !matrix,
                        %a: !edges, %x: !features, %labels: !labels) -> !scalar {
  %first = sparse.cast %w1 : (!matrix) -> !hidden
  %second = sparse.cast %w2 : (!matrix) -> !hidden
  %xw = sparse.matmul %x, %first : (!features, !hidden) -> !hidden
  %z = func.call @propagate(%a, %xw, %b1) : (!edges, !hidden, !matrix) -> !hidden
  %h = sparse.relu %z : !hidden
  %hw = sparse.matmul %h, %second : (!hidden, !hidden) -> !hidden
  %last = func.call @propagate(%a, %hw, %b2) : (!edges, !hidden, !matrix) -> !hidden
  %logits = sparse.cast %last : (!hidden) -> !matrix
  %loss = sparse.cross_entropy %logits, %labels : (!matrix, !labels) -> !scalar
  return %loss : !scalar
}

// `%rate` and `%epsilon` hold the corrections for the moments' start at zero.
func.func private @adam(%w: !matrix, %m: !matrix, %v: !matrix, %g: !matrix,
                        %rate: !scalar, %epsilon: !scalar) -> (!matrix, !matrix, !matrix) {
  %m_old = sparse.multiply %m, 0.9 : !matrix
  %m_new = sparse.multiply %g, 0.1 : !matrix
  %m_next = sparse.add %m_old, %m_new : !matrix
  %square = sparse.square %g : !matrix
  %v_old = sparse.multiply %v, 0.999 : !matrix
  %v_new = sparse.multiply %square, 0.001 : !matrix
  %v_next = sparse.add %v_old, %v_new : !matrix
  %root = sparse.sqrt %v_next : !matrix
  %size = sparse.add %root, %epsilon : (!matrix, !scalar) -> !matrix
  %direction = sparse.divide %m_next, %size : !matrix
  %change = sparse.multiply %direction, %rate : (!matrix, !scalar) -> !matrix
  %w_next = sparse.subtract %w, %change : !matrix
  return %w_next, %m_next, %v_next : !matrix, !matrix, !matrix
}

// A bias is kept as a matrix of one row, so that one @adam serves all parameters.
func.func private @zero_bias(%w: !matrix) -> !matrix {
  %row = sparse.sum %w {axes = [0], keep_dims} : (!matrix) -> !matrix
  %zeros = sparse.full_like %row, 0.0 : !matrix
  return %zeros : !matrix
}

func.func @main(%adjacency: !graph {sparse.shard = 0}, %x: !features {sparse.shard = 0},
                %labels: !labels {sparse.shard = 0}, %w1_0: !matrix, %w2_0: !matrix,
                %steps: tensor<i64>) -> (!scalar, !matrix, !matrix) {
  %a = func.call @normalize(%adjacency) : (!graph) -> !edges
  %z1 = sparse.full_like %w1_0, 0.0 : !matrix
  %z2 = sparse.full_like %w2_0, 0.0 : !matrix
  %b1_0 = func.call @zero_bias(%w1_0) : (!matrix) -> !matrix
  %b2_0 = func.call @zero_bias(%w2_0) : (!matrix) -> !matrix
  %one = arith.constant dense<1.0> : !scalar

  %first = arith.constant 0 : index
  %stride = arith.constant 1 : index
  %count = tensor.extract %steps[] : tensor<i64>
  %end = arith.index_cast %count : i64 to index
  %last:15 = scf.for %step = %first to %end step %stride iter_args(
      %previous_loss = %one, %decay1 = %one, %decay2 = %one,
      %w1 = %w1_0, %mw1 = %z1, %vw1 = %z1, %b1 = %b1_0, %mb1 = %b1_0, %vb1 = %b1_0,
      %w2 = %w2_0, %mw2 = %z2, %vw2 = %z2, %b2 = %b2_0, %mb2 = %b2_0, %vb2 = %b2_0)
      -> (!scalar, !scalar, !scalar, !matrix, !matrix, !matrix, !matrix, !matrix, !matrix,
          !matrix, !matrix, !matrix, !matrix, !matrix, !matrix) {
    %loss, %gw1, %gb1, %gw2, %gb2 = sparse.grad @loss(%w1, %b1, %w2, %b2, %a, %x, %labels)
        {wrt = [0, 1, 2, 3]} : (!matrix, !matrix, !matrix, !matrix, !edges, !features, !labels)
        -> (!scalar, !matrix, !matrix, !matrix, !matrix)

    %next_decay1 = sparse.multiply %decay1, 0.9 : !scalar
    %next_decay2 = sparse.multiply %decay2, 0.999 : !scalar
    %weight1 = sparse.subtract 1.0, %next_decay1 : !scalar
    %weight2 = sparse.subtract 1.0, %next_decay2 : !scalar
    %root = sparse.sqrt %weight2 : !scalar
    %correction = sparse.divide %root, %weight1 : !scalar
    %rate = sparse.multiply %correction, 0.01 : !scalar
    %epsilon = sparse.multiply %root, 1.0e-8 : !scalar

    %nw1:3 = func.call @adam(%w1, %mw1, %vw1, %gw1, %rate, %epsilon)
        : (!matrix, !matrix, !matrix, !matrix, !scalar, !scalar) -> (!matrix, !matrix, !matrix)
    %nb1:3 = func.call @adam(%b1, %mb1, %vb1, %gb1, %rate, %epsilon)
        : (!matrix, !matrix, !matrix, !matrix, !scalar, !scalar) -> (!matrix, !matrix, !matrix)
    %nw2:3 = func.call @adam(%w2, %mw2, %vw2, %gw2, %rate, %epsilon)
        : (!matrix, !matrix, !matrix, !matrix, !scalar, !scalar) -> (!matrix, !matrix, !matrix)
    %nb2:3 = func.call @adam(%b2, %mb2, %vb2, %gb2, %rate, %epsilon)
        : (!matrix, !matrix, !matrix, !matrix, !scalar, !scalar) -> (!matrix, !matrix, !matrix)
    scf.yield %loss, %next_decay1, %next_decay2, %nw1#0, %nw1#1, %nw1#2, %nb1#0, %nb1#1, %nb1#2,
        %nw2#0, %nw2#1, %nw2#2, %nb2#0, %nb2#1, %nb2#2
        : !scalar, !scalar, !scalar, !matrix, !matrix, !matrix, !matrix, !matrix, !matrix,
          !matrix, !matrix, !matrix, !matrix, !matrix, !matrix
  }
  return %last#0, %last#3, %last#9 : !scalar, !matrix, !matrix
}
