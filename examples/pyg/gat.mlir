// PyG's GATConv: the graph attention layer of Velickovic et al. (2018), with its heads side by side.

!edges = !sparse.pattern<csr, ?x?>
!scores = !sparse.csr<?x?x?xf32, dense_dims = 1>
!counts = !sparse.csr<?x?x1xf32, dense_dims = 1>
!matrix = tensor<?x?xf32>
!heads = tensor<?x?x?xf32>

// An edge goes from its column to its row, and every node has one to itself.
func.func @layer(%edges: !edges, %x: !matrix, %weight: !matrix, %at_source: !heads,
                 %at_target: !heads, %bias: tensor<?xf32>) -> !matrix {
  %h, %scores = call @score(%edges, %x, %weight, %at_source, %at_target)
      : (!edges, !matrix, !matrix, !heads, !heads) -> (!heads, !scores)
  %y = call @attend(%scores, %h, %bias) : (!scores, !heads, tensor<?xf32>) -> !matrix
  return %y : !matrix
}

// The same where edges repeat. In a softmax, `n` equal scores weigh as much as one plus `log(n)`.
func.func @layer_with_counts(%counts: !counts, %x: !matrix, %weight: !matrix, %at_source: !heads,
                             %at_target: !heads, %bias: tensor<?xf32>) -> !matrix {
  %edges = sparse.pattern %counts : (!counts) -> !edges
  %h, %scores = call @score(%edges, %x, %weight, %at_source, %at_target)
      : (!edges, !matrix, !matrix, !heads, !heads) -> (!heads, !scores)
  %logarithms = sparse.log %counts : !counts
  %raised = sparse.add %scores, %logarithms : (!scores, !counts) -> !scores
  %y = call @attend(%raised, %h, %bias) : (!scores, !heads, tensor<?xf32>) -> !matrix
  return %y : !matrix
}

func.func private @score(%edges: !edges, %x: !matrix, %weight: !matrix, %at_source: !heads,
                         %at_target: !heads) -> (!heads, !scores) {
  %nodes = sparse.dim %x {axis = 0} : (!matrix) -> tensor<i64>
  %count = sparse.dim %at_source {axis = 1} : (!heads) -> tensor<i64>
  %width = sparse.dim %at_source {axis = 2} : (!heads) -> tensor<i64>

  %transposed = sparse.transpose %weight : !matrix
  %flat = sparse.matmul %x, %transposed : !matrix
  %h = sparse.reshape %flat, %nodes, %count, %width
      : (!matrix, tensor<i64>, tensor<i64>, tensor<i64>) -> !heads

  // One score for each edge and head, from those of its two ends.
  %source_terms = sparse.multiply %h, %at_source : !heads
  %target_terms = sparse.multiply %h, %at_target : !heads
  %sources = sparse.sum %source_terms {axes = [2]} : (!heads) -> !matrix
  %targets = sparse.sum %target_terms {axes = [2]} : (!heads) -> !matrix
  %by_row = sparse.reshape %targets, %nodes, %count
      : (!matrix, tensor<i64>, tensor<i64>) -> tensor<?x1x?xf32>
  %from = sparse.mask_as %sources, %edges : (!matrix, !edges) -> !scores
  %both = sparse.add %from, %by_row : (!scores, tensor<?x1x?xf32>) -> !scores
  %scores = sparse.leaky_relu %both {slope = 0.2} : !scores
  return %h, %scores : !heads, !scores
}

func.func private @attend(%scores: !scores, %h: !heads, %bias: tensor<?xf32>) -> !matrix {
  %nodes = sparse.dim %h {axis = 0} : (!heads) -> tensor<i64>
  %all = sparse.dim %bias : (tensor<?xf32>) -> tensor<i64>
  %attention = sparse.softmax %scores : !scores
  %mixed = sparse.matmul %attention, %h : (!scores, !heads) -> !heads
  %joined = sparse.reshape %mixed, %nodes, %all : (!heads, tensor<i64>, tensor<i64>) -> !matrix
  %y = sparse.add %joined, %bias : (!matrix, tensor<?xf32>) -> !matrix
  return %y : !matrix
}
