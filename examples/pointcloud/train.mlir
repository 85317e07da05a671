// A small residual network that tells the shapes of voxelised point clouds apart.
//
//   sparse-run train.mlir --input=train.npz --input=train_labels.npy --input=test.npz \
//       --input=test_labels.npy --input=STEPS
//
// The result is the accuracy on the test clouds.

!voxels = !sparse.coo<?x?x?x?x1xf32, dense_dims = 1>
!cloud = !sparse.coo<?x?x?x?x16xf32, dense_dims = 1>
!kernel = tensor<3x3x3x16x16xf32>
!channels = tensor<16xf32>
// Every parameter is kept as rows of 16, so that one function updates them all.
!rows = tensor<?x16xf32>
!logits = tensor<?x?xf32>
!labels = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

func.func private @kernel(%kernels: !rows, %layer: !int) -> !kernel {
  %all = sparse.reshape %kernels : (!rows) -> tensor<3x3x3x3x16x16xf32>
  %kernel = sparse.gather %all, %layer : (tensor<3x3x3x3x16x16xf32>, !int) -> !kernel
  return %kernel : !kernel
}

// By the statistics of the batch at hand, also when testing.
func.func private @normalize(%x: !cloud, %scales: !rows, %biases: !rows, %layer: !int) -> !cloud {
  %scale = sparse.gather %scales, %layer : (!rows, !int) -> !channels
  %bias = sparse.gather %biases, %layer : (!rows, !int) -> !channels
  %y, %mean, %variance = sparse.batch_norm %x, %scale, %bias
      : (!cloud, !channels, !channels) -> (!cloud, !channels, !channels)
  return %y : !cloud
}

// Both layers and the sum have the pattern of `%x`, so they share one map of neighbours.
func.func private @residual_block(%x: !cloud, %kernels: !rows, %scales: !rows, %biases: !rows)
    -> !cloud {
  %first = arith.constant dense<0> : !int
  %second = arith.constant dense<1> : !int
  %w1 = call @kernel(%kernels, %first) : (!rows, !int) -> !kernel
  %c1 = sparse.conv %x, %w1 {submanifold} : (!cloud, !kernel) -> !cloud
  %n1 = call @normalize(%c1, %scales, %biases, %first) : (!cloud, !rows, !rows, !int) -> !cloud
  %h = sparse.relu %n1 : !cloud
  %w2 = call @kernel(%kernels, %second) : (!rows, !int) -> !kernel
  %c2 = sparse.conv %h, %w2 {submanifold} : (!cloud, !kernel) -> !cloud
  %n2 = call @normalize(%c2, %scales, %biases, %second) : (!cloud, !rows, !rows, !int) -> !cloud
  %sum = sparse.add %x, %n2 : !cloud
  %y = sparse.relu %sum : !cloud
  return %y : !cloud
}

func.func private @model(%stem: !rows, %kernels: !rows, %scales: !rows, %biases: !rows,
                         %head: !rows, %x: !voxels) -> !logits {
  %w0 = sparse.reshape %stem : (!rows) -> tensor<3x3x3x1x16xf32>
  %fine = sparse.conv %x, %w0 {submanifold} : (!voxels, tensor<3x3x3x1x16xf32>) -> !cloud
  %pooled = sparse.max_pool %fine {window = 2} : !cloud
  %last = arith.constant dense<-1> : !int
  %even = call @normalize(%pooled, %scales, %biases, %last) : (!cloud, !rows, !rows, !int) -> !cloud
  %block = call @residual_block(%even, %kernels, %scales, %biases)
      : (!cloud, !rows, !rows, !rows) -> !cloud

  %third = arith.constant dense<2> : !int
  %w3 = call @kernel(%kernels, %third) : (!rows, !int) -> !kernel
  %coarse = sparse.conv %block, %w3 {strides = 2, padding = 1} : (!cloud, !kernel) -> !cloud
  %n3 = call @normalize(%coarse, %scales, %biases, %third) : (!cloud, !rows, !rows, !int) -> !cloud
  %h = sparse.relu %n3 : !cloud
  %features = sparse.mean %h {axes = [1, 2, 3]} : (!cloud) -> !rows
  %w4 = sparse.transpose %head : (!rows) -> tensor<16x?xf32>
  %logits = sparse.matmul %features, %w4 : (!rows, tensor<16x?xf32>) -> !logits
  return %logits : !logits
}

func.func private @loss(%stem: !rows, %kernels: !rows, %scales: !rows, %biases: !rows, %head: !rows,
                        %x: !voxels, %labels: !labels) -> !real {
  %logits = call @model(%stem, %kernels, %scales, %biases, %head, %x)
      : (!rows, !rows, !rows, !rows, !rows, !voxels) -> !logits
  %loss = sparse.cross_entropy %logits, %labels : (!logits, !labels) -> !real
  return %loss : !real
}

// Gradient descent at a rate of 0.5, with a momentum of 0.9.
func.func private @descend(%w: !rows, %velocity: !rows, %g: !rows) -> (!rows, !rows) {
  %kept = sparse.multiply %velocity, 0.9 : !rows
  %push = sparse.multiply %g, 0.5 : !rows
  %velocity1 = sparse.subtract %kept, %push : !rows
  %w1 = sparse.add %w, %velocity1 : !rows
  return %w1, %velocity1 : !rows, !rows
}

// Random weights, and a velocity of 0. Each number of rows is also its own seed.
func.func private @start(%count: !int) -> (!rows, !rows) {
  %w = sparse.random_uniform %count, %count {low = -0.1, high = 0.1} : !rows
  %still = sparse.full_like %w, 0.0 : !rows
  return %w, %still : !rows, !rows
}

// Under mpirun, each rank takes some of the clouds.
func.func @main(%train: !voxels {sparse.shard = 0}, %train_labels: !labels {sparse.shard = 0},
                %test: !voxels {sparse.shard = 0}, %test_labels: !labels {sparse.shard = 0},
                %steps: index) -> !real {
  %taps = arith.constant dense<27> : !int
  %kernel_rows = sparse.multiply %taps, 48 : !int
  %highest = sparse.max %train_labels : (!labels) -> !int
  %classes = sparse.add %highest, 1 : !int
  %stem:2 = call @start(%taps) : (!int) -> (!rows, !rows)
  %kernels:2 = call @start(%kernel_rows) : (!int) -> (!rows, !rows)
  %head:2 = call @start(%classes) : (!int) -> (!rows, !rows)
  %table = arith.constant dense<1.0> : tensor<4x16xf32>
  %ones = tensor.cast %table : tensor<4x16xf32> to !rows
  %zeros = sparse.full_like %ones, 0.0 : !rows

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %trained:10 = scf.for %step = %c0 to %steps step %c1
      iter_args(%p0 = %stem#0, %v0 = %stem#1, %p1 = %kernels#0, %v1 = %kernels#1, %p2 = %ones,
                %v2 = %zeros, %p3 = %zeros, %v3 = %zeros, %p4 = %head#0, %v4 = %head#1)
      -> (!rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows) {
    %loss, %g:5 = sparse.grad @loss(%p0, %p1, %p2, %p3, %p4, %train, %train_labels)
        {wrt = [0, 1, 2, 3, 4]} : (!rows, !rows, !rows, !rows, !rows, !voxels, !labels)
        -> (!real, !rows, !rows, !rows, !rows, !rows)
    %a:2 = func.call @descend(%p0, %v0, %g#0) : (!rows, !rows, !rows) -> (!rows, !rows)
    %b:2 = func.call @descend(%p1, %v1, %g#1) : (!rows, !rows, !rows) -> (!rows, !rows)
    %c:2 = func.call @descend(%p2, %v2, %g#2) : (!rows, !rows, !rows) -> (!rows, !rows)
    %d:2 = func.call @descend(%p3, %v3, %g#3) : (!rows, !rows, !rows) -> (!rows, !rows)
    %e:2 = func.call @descend(%p4, %v4, %g#4) : (!rows, !rows, !rows) -> (!rows, !rows)
    %phase = arith.remui %step, %c10 : index
    %reports = arith.cmpi eq, %phase, %c0 : index
    scf.if %reports {
      sparse.print %loss {label = "loss"} : !real
    }
    scf.yield %a#0, %a#1, %b#0, %b#1, %c#0, %c#1, %d#0, %d#1, %e#0, %e#1
        : !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows, !rows
  }

  %logits = call @model(%trained#0, %trained#2, %trained#4, %trained#6, %trained#8, %test)
      : (!rows, !rows, !rows, !rows, !rows, !voxels) -> !logits
  %guess = sparse.argmax %logits {axis = 1} : (!logits) -> !labels
  %right = sparse.compare %guess, %test_labels {predicate = "eq"}
      : (!labels, !labels) -> tensor<?xi1>
  %accuracy = sparse.mean %right : (tensor<?xi1>) -> !real
  return %accuracy : !real
}
