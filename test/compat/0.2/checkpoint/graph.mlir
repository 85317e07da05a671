!a = !sparse.csr<?x?xf64>
!v = tensor<?xf64>
func.func @main(%a: !a {sparse.shard = 0}, %x: !v {sparse.shard = 0}, %n: index) -> (!v, !v, f32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %none = arith.constant 0.0 : f32
  %w = sparse.values %a : (!a) -> !v
  %r:4 = scf.for %i = %zero to %n step %one iter_args(%y = %x, %u = %w, %b = %a, %count = %none)
      -> (!v, !v, !a, f32) {
    sparse.print %i : index
    %p = sparse.matmul %b, %y : (!a, !v) -> !v
    %z = sparse.sin %p : !v
    %step = sparse.cast %i : (index) -> tensor<f64>
    %moved = sparse.add %w, %step : (!v, tensor<f64>) -> !v
    %bent = sparse.cos %moved : !v
    %next = sparse.add %u, %bent : !v
    %c = sparse.with_values %a, %next : (!a, !v) -> !a
    %unit = arith.constant 1.0 : f32
    %more = arith.addf %count, %unit : f32
    scf.yield %z, %next, %c, %more : !v, !v, !a, f32
  }
  return %r#0, %r#1, %r#3 : !v, !v, f32
}
