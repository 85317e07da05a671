!element = f32
!cloud = !sparse.coo<?x?x?x?x?x!element, dense_dims = 1>
!weights = tensor<?x?x?x?x?x!element>
!values = tensor<?x?x!element>

func.func private @layer(%x: !cloud, %w: !weights) -> !values {
  %y = sparse.conv %x, %w {strides = 2, padding = 1} : (!cloud, !weights) -> !cloud
  %values = sparse.values %y : (!cloud) -> !values
  return %values : !values
}

func.func @main(%x: !cloud, %w: !weights, %dy: !values) -> (!values, !values, !weights) {
  %y, %dx, %dw = sparse.vjp @layer(%x, %w, %dy) {wrt = [0, 1]}
      : (!cloud, !weights, !values) -> (!values, !cloud, !weights)
  %values = sparse.values %dx : (!cloud) -> !values
  return %y, %values, %dw : !values, !values, !weights
}
