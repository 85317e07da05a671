// Gradual magnitude pruning (Han et al., 2015) of a linear classifier of a graph's nodes, on features
// smoothed over two hops (Wu et al., 2019). It trains all weights, keeps the largest of each class,
// trains those further, and does so again.
//
//   sparse-run prune.mlir --input=adjacency.mtx --input=features.npz --input=labels.npy \
//       --input=train.npy --input=test.npy --output=accuracies.npy --output=weights.mtx
//
// The results are the accuracy on the test nodes with all, 128 and 32 weights for each class, and
// the last weights, with a row for each class.

!matrix = !sparse.csr<?x?xf32>
!dense = tensor<?x?xf32>
!nodes = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

func.func private @normalize_rows(%a: !matrix) -> !matrix {
  %sums = sparse.sum %a {axes = [1]} : (!matrix) -> tensor<?xf32>
  %scaled = sparse.divide %a, %sums {axis = 0} : (!matrix, tensor<?xf32>) -> !matrix
  return %scaled : !matrix
}

// The features of some nodes after two steps of a random walk, with a column for each node.
func.func private @smooth(%walk: !matrix, %x: !dense, %nodes: !nodes) -> !dense {
  %once = sparse.matmul %walk, %x : (!matrix, !dense) -> !dense
  %rows = sparse.gather %walk, %nodes : (!matrix, !nodes) -> !matrix
  %twice = sparse.matmul %rows, %once : (!matrix, !dense) -> !dense
  %columns = sparse.transpose %twice : !dense
  return %columns : !dense
}

func.func private @loss(%w: !matrix, %x: !dense, %labels: !nodes) -> !real {
  %scores = sparse.matmul %w, %x : (!matrix, !dense) -> !dense
  %logits = sparse.transpose %scores : !dense
  %loss = sparse.cross_entropy %logits, %labels : (!dense, !nodes) -> !real
  return %loss : !real
}

// Gradient descent with weight decay. The gradient has the pattern of the weights, so a pruned weight
// stays pruned and costs nothing.
func.func private @train(%start: !matrix, %x: !dense, %labels: !nodes) -> !matrix {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c300 = arith.constant 300 : index
  %end = scf.for %step = %c0 to %c300 step %c1 iter_args(%w = %start) -> (!matrix) {
    %loss, %gradient = sparse.grad @loss(%w, %x, %labels)
        : (!matrix, !dense, !nodes) -> (!real, !matrix)
    %decayed = sparse.multiply %w, 0.995 : !matrix
    %change = sparse.multiply %gradient, 100.0 : !matrix
    %next = sparse.subtract %decayed, %change : !matrix
    scf.yield %next : !matrix
  }
  return %end : !matrix
}

func.func private @accuracy(%w: !matrix, %x: !dense, %labels: !nodes) -> tensor<1xf32> {
  %scores = sparse.matmul %w, %x : (!matrix, !dense) -> !dense
  %guess = sparse.argmax %scores {axis = 0} : (!dense) -> !nodes
  %right = sparse.compare %guess, %labels {predicate = "eq"} : (!nodes, !nodes) -> tensor<?xi1>
  %share = sparse.mean %right {keep_dims} : (tensor<?xi1>) -> tensor<1xf32>
  return %share : tensor<1xf32>
}

func.func @main(%adjacency: !matrix, %features: !matrix, %labels: !nodes, %train: !nodes,
                %test: !nodes) -> (tensor<3xf32>, !matrix) {
  %n = sparse.dim %adjacency {axis = 0} : (!matrix) -> !int
  %identity = sparse.eye %n, %n : !matrix
  %looped = sparse.add %adjacency, %identity : !matrix
  %walk = call @normalize_rows(%looped) : (!matrix) -> !matrix
  %shares = call @normalize_rows(%features) : (!matrix) -> !matrix
  %x = sparse.to_dense %shares : (!matrix) -> !dense
  %x_train = call @smooth(%walk, %x, %train) : (!matrix, !dense, !nodes) -> !dense
  %x_test = call @smooth(%walk, %x, %test) : (!matrix, !dense, !nodes) -> !dense
  %y_train = sparse.gather %labels, %train : !nodes
  %y_test = sparse.gather %labels, %test : !nodes

  // At first every weight is stored, and 0.
  %highest = sparse.max %labels : (!nodes) -> !int
  %classes = sparse.add %highest, 1 : !int
  %width = sparse.dim %features {axis = 1} : (!matrix) -> !int
  %one = arith.constant dense<1.0> : !real
  %ones = sparse.broadcast %one, %classes, %width : (!real, !int, !int) -> !dense
  %every = sparse.from_dense %ones : (!dense) -> !matrix
  %zeros = sparse.full_like %every, 0.0 : !matrix

  %all = call @train(%zeros, %x_train, %y_train) : (!matrix, !dense, !nodes) -> !matrix
  %first_cut = sparse.top_k %all {k = 128, magnitude} : !matrix
  %some = call @train(%first_cut, %x_train, %y_train) : (!matrix, !dense, !nodes) -> !matrix
  %second_cut = sparse.top_k %some {k = 32, magnitude} : !matrix
  %few = call @train(%second_cut, %x_train, %y_train) : (!matrix, !dense, !nodes) -> !matrix

  %with_all = call @accuracy(%all, %x_test, %y_test) : (!matrix, !dense, !nodes) -> tensor<1xf32>
  %with_some = call @accuracy(%some, %x_test, %y_test) : (!matrix, !dense, !nodes) -> tensor<1xf32>
  %with_few = call @accuracy(%few, %x_test, %y_test) : (!matrix, !dense, !nodes) -> tensor<1xf32>
  %accuracies = sparse.concat %with_all, %with_some, %with_few
      : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3xf32>
  return %accuracies, %few : tensor<3xf32>, !matrix
}
