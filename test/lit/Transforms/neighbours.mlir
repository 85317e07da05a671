// A remark would say that a plan is made again in each iteration.
// RUN: sparse-opt %s --sparse-autodiff --sparse-fold-patterns --sparse-hoist=remarks --verify-diagnostics -o %t
// RUN: sparse-opt %s --sparse-autodiff --sparse-simplify --sparse-fold-patterns \
// RUN:   | FileCheck %s --implicit-check-not='plan.{{windows|neighbours |union|align}}'

!cloud = !sparse.coo<?x?x?x?x8xf32, dense_dims = 1>
!kernel = tensor<3x3x3x8x8xf32>
!channels = tensor<8xf32>

func.func private @block(%x: !cloud, %w: !kernel, %scale: !channels) -> !cloud {
  %h = sparse.conv %x, %w {submanifold} : (!cloud, !kernel) -> !cloud
  %n, %mean, %variance = sparse.batch_norm %h, %scale, %scale
      : (!cloud, !channels, !channels) -> (!cloud, !channels, !channels)
  %r = sparse.relu %n : !cloud
  %c = sparse.conv %r, %w {submanifold, padding = 1, strides = [1, 1, 1]} : (!cloud, !kernel) -> !cloud
  %y = sparse.add %x, %c : !cloud
  return %y : !cloud
}

func.func private @loss(%x: !cloud, %w: !kernel, %scale: !channels) -> tensor<f32> {
  %a = call @block(%x, %w, %scale) : (!cloud, !kernel, !channels) -> !cloud
  %b = call @block(%a, %w, %scale) : (!cloud, !kernel, !channels) -> !cloud
  %main = sparse.conv %b, %w {strides = 2, padding = 1} : (!cloud, !kernel) -> !cloud
  %shortcut = sparse.max_pool %b {window = 3, strides = 2, padding = 1} : !cloud
  %sum = sparse.add %main, %shortcut : !cloud
  %c = call @block(%sum, %w, %scale) : (!cloud, !kernel, !channels) -> !cloud
  %loss = sparse.sum %c : (!cloud) -> tensor<f32>
  return %loss : tensor<f32>
}

// Eight layers and their gradients need three maps, which survive every `add` and are made once.
// CHECK-LABEL: @train
// CHECK: plan.neighbours %[[FINE:[0-9]+]], %[[FINE]], {{.*}}submanifold
// CHECK: %[[COARSE:[0-9]+]] = plan.windows %[[FINE]],
// CHECK: plan.neighbours %[[FINE]], %[[COARSE]],
// CHECK: plan.neighbours %[[COARSE]], %[[COARSE]], {{.*}}submanifold
// CHECK-COUNT-7: plan.correlate
func.func @train(%x: !cloud, %w: !kernel, %scale: !channels, %one: index, %n: index) -> !kernel {
  %trained = scf.for %i = %one to %n step %one iter_args(%p = %w) -> !kernel {
    %loss, %g = sparse.grad @loss(%x, %p, %scale) {wrt = [1]}
        : (!cloud, !kernel, !channels) -> (tensor<f32>, !kernel)
    %next = sparse.subtract %p, %g : !kernel
    scf.yield %next : !kernel
  }
  return %trained : !kernel
}

// The way up takes the map of the way down, and a layer with one tap needs none.
// CHECK-LABEL: @down_and_up
// CHECK: %[[COARSE:[0-9]+]] = plan.windows
// CHECK: %[[MAP:[0-9]+]] = plan.neighbours %{{[0-9]+}}, %[[COARSE]],
// CHECK: plan.pool_mean %[[MAP]],
// CHECK: plan.convolve %[[MAP]], {{.*}}reverse
// CHECK: plan.gemm
func.func @down_and_up(%x: !cloud, %w: !kernel, %mix: tensor<1x1x1x16x8xf32>) -> !cloud {
  %down = sparse.avg_pool %x {window = 3, strides = 2} : !cloud
  %up = sparse.conv_transpose %down, %w, %x {strides = 2} : (!cloud, !kernel, !cloud) -> !cloud
  %both = sparse.concat %x, %up {axis = -1}
      : (!cloud, !cloud) -> !sparse.coo<?x?x?x?x16xf32, dense_dims = 1>
  %y = sparse.conv %both, %mix
      : (!sparse.coo<?x?x?x?x16xf32, dense_dims = 1>, tensor<1x1x1x16x8xf32>) -> !cloud
  return %y : !cloud
}

// Neither a carried cloud nor carried weights of open sizes change the map.
// CHECK-LABEL: @carried
// CHECK: plan.neighbours
// CHECK: plan.convolve
!open = tensor<?x?x?x?x?xf32>
func.func @carried(%x: !cloud, %w: !open, %one: index, %n: index) -> !cloud {
  %r:2 = scf.for %i = %one to %n step %one iter_args(%y = %x, %p = %w) -> (!cloud, !open) {
    %c = sparse.conv %y, %p {submanifold} : (!cloud, !open) -> !cloud
    %sum = sparse.add %y, %c : !cloud
    %half = sparse.multiply %p, 0.5 : !open
    scf.yield %sum, %half : !cloud, !open
  }
  return %r#0 : !cloud
}
