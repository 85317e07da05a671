!element = f32
!cloud = !sparse.coo<?x?x?x?x?x!element, dense_dims = 1>
!weights = tensor<?x?x?x?x?x!element>
!values = tensor<?x?x!element>

func.func @main(%x: !cloud, %w: !weights) -> !values {
  %y = sparse.conv %x, %w {submanifold} : (!cloud, !weights) -> !cloud
  %values = sparse.values %y : (!cloud) -> !values
  return %values : !values
}
