// PyG's GATConv: the graph attention layer of Velickovic et al. (2018), with its heads side by side.

!edges = !sparse.pattern<csr, ?x?>
!scores = !sparse.csr<?x?x?xf32, dense_dims = 1>
!matrix = tensor<?x?xf32>
!heads = tensor<?x?x?xf32>

// An edge goes from its column to its row, and every node has one to itself.
func.func @layer(%edges: !edges, %x: !matrix, %weight: !matrix, %at_source: !heads,
                 %at_target: !heads, %bias: tensor<?xf32>) -> !matrix {
  %nodes = sparse.dim %x {axis = 0} : (!matrix) -> tensor<i64>
  %count = sparse.dim %at_source {axis = 1} : (!heads) -> tensor<i64>
  %width = sparse.dim %at_source {axis = 2} : (!heads) -> tensor<i64>
  %all = sparse.dim %weight {axis = 0} : (!matrix) -> tensor<i64>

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
  %attention = sparse.softmax %scores : !scores

  %mixed = sparse.matmul %attention, %h : (!scores, !heads) -> !heads
  %joined = sparse.reshape %mixed, %nodes, %all : (!heads, tensor<i64>, tensor<i64>) -> !matrix
  %y = sparse.add %joined, %bias : (!matrix, tensor<?xf32>) -> !matrix
  return %y : !matrix
}
