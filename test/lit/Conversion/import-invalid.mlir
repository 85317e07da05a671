// RUN: sparse-opt %s --split-input-file --verify-diagnostics --sparse-import

func.func @f(%x: tensor<4xf32>) -> tensor<4xi32> {
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%a: f32, %out: f32) {
    // expected-error @+1 {{'arith.remf' op cannot be imported: no elementwise op of sparse}}
    %rest = arith.remf %a, %a : f32
    linalg.yield %rest : f32
  }
  %z = arith.fptosi %y : tensor<4xf32> to tensor<4xi32>
  return %z : tensor<4xi32>
}

// -----

func.func @f(%x: tensor<4xi4>) -> tensor<4xi4> {
  // expected-error @+1 {{'arith.addi' op cannot use the type}}
  %y = arith.addi %x, %x : tensor<4xi4>
  return %y : tensor<4xi4>
}

// -----

func.func @f(%x: memref<4xf32>, %value: f32) {
  // expected-error @+1 {{'linalg.fill' op cannot be imported on memrefs}}
  linalg.fill ins(%value : f32) outs(%x : memref<4xf32>)
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %y: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{'linalg.generic' op cannot be imported with the output map (d0) -> (d0 * 2)}}
  %z = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 * i)>],
                       iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%y : tensor<8xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<8xf32>
  return %z : tensor<8xf32>
}

// -----

func.func private @g(%x: f32) {
  return
}
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{'linalg.map' op cannot be imported with 'func.call', which has an effect}}
  %y = linalg.map ins(%x : tensor<4xf32>) outs(%x : tensor<4xf32>) (%a: f32, %out: f32) {
    func.call @g(%a) : (f32) -> ()
    linalg.yield %a : f32
  }
  return %y : tensor<4xf32>
}

// -----

#vector = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @f(%x: tensor<4xf32, #vector>) {
  // expected-error @+1 {{'sparse_tensor.positions' op cannot be imported: it depends on how upstream stores}}
  %starts = sparse_tensor.positions %x {level = 0 : index} : tensor<4xf32, #vector> to memref<?xindex>
  return
}

// -----

#vector = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @f(%x: tensor<4xf32, #vector>) -> memref<?xf32> {
  // expected-error @+1 {{'sparse_tensor.values' op can be imported only if bufferization.to_tensor}}
  %values = sparse_tensor.values %x : tensor<4xf32, #vector> to memref<?xf32>
  return %values : memref<?xf32>
}

// -----

#vector = #sparse_tensor.encoding<{map = (i) -> (i : compressed)}>
func.func @f(%name: !llvm.ptr) {
  // expected-error @+1 {{'sparse_tensor.new' op cannot be imported: a graph opens no files}}
  %x = sparse_tensor.new %name : !llvm.ptr to tensor<4xf32, #vector>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) -> tensor<4xi32> {
  // expected-error @+1 {{'tensor.bitcast' op cannot be imported: no op of sparse has its meaning}}
  %y = tensor.bitcast %x : tensor<4xf32> to tensor<4xi32>
  return %y : tensor<4xi32>
}

// -----

func.func @f() -> tensor<4xf32> {
  // expected-error @+1 {{'arith.constant' op lists a position twice}}
  %x = arith.constant sparse<[[1], [1]], [2.0, 3.0]> : tensor<4xf32>
  return %x : tensor<4xf32>
}
