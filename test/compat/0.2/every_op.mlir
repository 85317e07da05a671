!real = tensor<f32>
func.func private @cube(%x: !real) -> !real {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %y = scf.for %i = %zero to %two step %one iter_args(%p = %x) -> !real {
    %next = sparse.multiply %p, %x : !real
    scf.yield %next : !real
  } {sparse.recompute}
  return %y : !real
}
func.func private @with_rule(%x: !real) -> !real attributes {sparse.vjp = @rule} {
  return %x : !real
}
func.func private @rule(%x: !real, %y: !real, %g: !real) -> !real {
  return %x : !real
}
func.func private @square(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = sparse.square %x : tensor<?xf32>
  return %y : tensor<?xf32>
}
func.func private @check_control() {
  %x = arith.constant dense<2.0> : !real
  %y, %g = sparse.grad @cube(%x) {wrt = [0]} : (!real) -> (!real, !real)
  %z, %h = sparse.vjp @cube(%x, %x) {wrt = [0]} : (!real, !real) -> (!real, !real)
  %w, %t = sparse.jvp @cube(%x, %x) {wrt = [0]} : (!real, !real) -> (!real, !real)
  sparse.expect_close %t, %h : !real
  %v, %ruled = sparse.grad @with_rule(%x) : (!real) -> (!real, !real)
  sparse.expect_close %ruled, %x : !real
  %sum = sparse.add %g, %h : !real
  %halved = scf.while (%p = %sum) : (!real) -> !real {
    %value = tensor.extract %p[] : !real
    %limit = arith.constant 10.0 : f32
    %more = arith.cmpf ogt, %value, %limit : f32
    scf.condition(%more) %p : !real
  } do {
  ^bb0(%p: !real):
    %half = sparse.divide %p, 2.0 : !real
    scf.yield %half : !real
  }
  %value = tensor.extract %halved[] : !real
  %pair = tensor.from_elements %value, %value : tensor<2xf32>
  %open = tensor.cast %pair : tensor<2xf32> to tensor<?xf32>
  %zero = arith.constant 0 : index
  %squares, %slopes = sparse.jacobian @square(%open) {wrt = [0]}
      : (tensor<?xf32>) -> (tensor<?xf32>, !sparse.csr<?x?xf32>)
  %diagonal = sparse.values %slopes : (!sparse.csr<?x?xf32>) -> tensor<?xf32>
  %twice = sparse.add %open, %open : tensor<?xf32>
  sparse.expect_close %diagonal, %twice : tensor<?xf32>
  %length = tensor.dim %open, %zero : tensor<?xf32>
  %has = arith.cmpi ne, %length, %zero : index
  scf.if %has {
    sparse.print %open {label = "frozen"} : tensor<?xf32>
  }
  return
}
func.func private @check_random() {
  %seed = arith.constant dense<2024> : tensor<i64>
  %uniform = sparse.random_uniform %seed {stream = 1} : (tensor<i64>) -> tensor<4xf32>
  %normal = sparse.random_normal %seed {stream = 1} : (tensor<i64>) -> tensor<4xf32>
  %ones = arith.constant dense<1.0> : tensor<4xf32>
  %kept = sparse.dropout %ones, %seed {rate = 0.5, stream = 1} : tensor<4xf32>
  %all = sparse.concat %uniform, %normal, %kept
      : (tensor<4xf32>, tensor<4xf32>, tensor<4xf32>) -> tensor<12xf32>
  %want = arith.constant dense<[2.975577e-01, 6.314867e-01, 4.488633e-01, 1.811286e-01, -5.695907e-01, -6.180213e-01, 4.577565e-01, 9.909611e-01, 0.000000e+00, 2.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<12xf32>
  sparse.expect_close %all, %want {atol = 1.0e-5} : tensor<12xf32>
  %folded = sparse.fold_seed %seed, 7 : tensor<i64>
  %hash = arith.constant dense<-980939873394383262> : tensor<i64>
  sparse.expect_close %folded, %hash {atol = 0.0, rtol = 0.0} : tensor<i64>
  return
}
func.func private @abs_0(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.abs %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_abs_0() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4, 4], [0, 1, 3, 1, 3, 6, 0, 1, 2, 0, 2, 3, 6]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-6.996656e-01, 1.102775e+00, -1.300656e+00, 5.774136e-01, 1.188560e+00, 1.715586e+00, 8.386385e-01, -1.025648e+00, -1.214262e+00, 5.411466e-01, -1.790608e+00, -1.664689e+00, 1.977182e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @abs_0(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4, 4], [0, 1, 3, 1, 3, 6, 0, 1, 2, 0, 2, 3, 6]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[6.996656e-01, 1.102775e+00, 1.300656e+00, 5.774136e-01, 1.188560e+00, 1.715586e+00, 8.386385e-01, 1.025648e+00, 1.214262e+00, 5.411466e-01, 1.790608e+00, 1.664689e+00, 1.977182e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4, 4], [0, 1, 3, 1, 3, 6, 0, 1, 2, 0, 2, 3, 6]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @abs_1(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.abs %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_abs_1() -> () {
  %c0 = arith.constant dense<[-8.393563e-01, 9.339514e-01, -1.077923e+00, -1.659673e+00, 2.963274e-01, 4.418600e-01, 5.574746e-01, -1.983371e+00, -6.337849e-01, -6.882156e-01, 1.826620e+00, 1.006036e+00, -7.052335e-01, 1.024086e+00, 1.750758e+00, 1.385264e+00, 1.816633e+00, -7.156208e-01, 5.723208e-01, 1.670142e+00, 1.041483e+00, 1.660155e+00, 4.932190e-01, 1.181043e+00, -7.884446e-01, 9.445186e-01, 7.313225e-01, -2.646347e-01, 1.250901e+00, 1.129495e+00, 1.353136e+00, -8.600214e-01, -1.322355e+00, -1.152754e+00, 1.029748e+00, -1.303882e+00, 9.042216e-01]> : tensor<37xf32>
  %y0 = func.call @abs_1(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[8.393563e-01, 9.339514e-01, 1.077923e+00, 1.659673e+00, 2.963274e-01, 4.418600e-01, 5.574746e-01, 1.983371e+00, 6.337849e-01, 6.882156e-01, 1.826620e+00, 1.006036e+00, 7.052335e-01, 1.024086e+00, 1.750758e+00, 1.385264e+00, 1.816633e+00, 7.156208e-01, 5.723208e-01, 1.670142e+00, 1.041483e+00, 1.660155e+00, 4.932190e-01, 1.181043e+00, 7.884446e-01, 9.445186e-01, 7.313225e-01, 2.646347e-01, 1.250901e+00, 1.129495e+00, 1.353136e+00, 8.600214e-01, 1.322355e+00, 1.152754e+00, 1.029748e+00, 1.303882e+00, 9.042216e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @negate_2(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.negate %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_negate_2() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3], [0, 2, 5, 6, 5, 6, 0, 3, 6, 0, 1, 2, 4]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-1.670479e+00, 1.073922e+00, 7.391359e-01, 1.839203e+00, 7.441072e-01, 8.214859e-01, 1.217136e+00, -5.114028e-01, 5.294790e-01, -8.933433e-01, -1.179265e+00, 5.615609e-01, -5.835368e-01]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @negate_2(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3], [0, 2, 5, 6, 5, 6, 0, 3, 6, 0, 1, 2, 4]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[1.670479e+00, -1.073922e+00, -7.391359e-01, -1.839203e+00, -7.441072e-01, -8.214859e-01, -1.217136e+00, 5.114028e-01, -5.294790e-01, 8.933433e-01, 1.179265e+00, -5.615609e-01, 5.835368e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3], [0, 2, 5, 6, 5, 6, 0, 3, 6, 0, 1, 2, 4]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @negate_3(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.negate %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_negate_3() -> () {
  %c0 = arith.constant dense<[1.712912e+00, -1.045779e+00, 5.733317e-01, 1.573509e+00, -3.358901e-01, 8.718266e-01, 4.702714e-01, 7.201047e-01, 1.452679e+00, 1.066423e+00, 7.785613e-01, -1.895230e+00, -7.193022e-01, 9.637447e-01, -8.967425e-01, 3.129185e-01, -1.663914e+00, 1.584074e+00, 1.769008e+00, -1.684671e+00, -1.550128e+00, 4.863036e-01, -1.380601e+00, -1.407999e+00, -4.454324e-01, 4.322722e-01, -3.693671e-01, 2.691430e-01, 1.528071e+00, -1.172451e+00, -1.370621e+00, -1.101410e+00, 1.892725e+00, 1.349526e+00, -1.295403e+00, 1.116566e+00, -1.648732e+00]> : tensor<37xf32>
  %y0 = func.call @negate_3(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-1.712912e+00, 1.045779e+00, -5.733317e-01, -1.573509e+00, 3.358901e-01, -8.718266e-01, -4.702714e-01, -7.201047e-01, -1.452679e+00, -1.066423e+00, -7.785613e-01, 1.895230e+00, 7.193022e-01, -9.637447e-01, 8.967425e-01, -3.129185e-01, 1.663914e+00, -1.584074e+00, -1.769008e+00, 1.684671e+00, 1.550128e+00, -4.863036e-01, 1.380601e+00, 1.407999e+00, 4.454324e-01, -4.322722e-01, 3.693671e-01, -2.691430e-01, -1.528071e+00, 1.172451e+00, 1.370621e+00, 1.101410e+00, -1.892725e+00, -1.349526e+00, 1.295403e+00, -1.116566e+00, 1.648732e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @square_4(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.square %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_square_4() -> () {
  %c0 = arith.constant dense<[[1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [4, 0, 1, 4, 0, 1, 3, 2, 4, 5]]> : tensor<2x10xi64>
  %c1 = arith.constant dense<[-1.822292e+00, -1.750262e+00, 2.567769e-01, -3.998367e-01, -1.223912e+00, -1.972425e+00, -1.805296e+00, 1.427538e+00, 8.993495e-01, 7.716756e-01]> : tensor<10xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @square_4(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [4, 0, 1, 4, 0, 1, 3, 2, 4, 5]]> : tensor<2x10xi64>
  %c6 = arith.constant dense<[3.320750e+00, 3.063418e+00, 6.593439e-02, 1.598694e-01, 1.497961e+00, 3.890459e+00, 3.259094e+00, 2.037866e+00, 8.088295e-01, 5.954832e-01]> : tensor<10xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x10xi64>)
  %c10 = arith.constant dense<[[1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [4, 0, 1, 4, 0, 1, 3, 2, 4, 5]]> : tensor<2x10xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x10xi64>, tensor<2x10xi64>) -> ()
  return
}
func.func private @square_5(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.square %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_square_5() -> () {
  %c0 = arith.constant dense<[1.791455e+00, -1.685654e+00, 3.928495e-01, -1.680401e+00, -4.224228e-01, -1.251396e+00, -1.638548e+00, -1.741534e+00, -4.354480e-01, -5.516258e-01, -1.100580e+00, -8.114602e-01, 7.368520e-01, -1.781409e+00, 6.074760e-01, 7.270757e-01, -1.624590e+00, 9.152538e-01, 1.897699e+00, -1.284894e+00, -1.703183e+00, 4.129751e-01, -1.055887e+00, 1.652966e+00, -1.650209e+00, 9.257020e-01, 5.744072e-01, -1.287950e+00, 1.690352e+00, 1.111701e+00, -1.852167e+00, -1.145814e+00, 1.700287e+00, -1.723272e+00, 9.830675e-01, -1.000426e+00, 1.043296e+00]> : tensor<37xf32>
  %y0 = func.call @square_5(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[3.209311e+00, 2.841431e+00, 1.543308e-01, 2.823747e+00, 1.784410e-01, 1.565992e+00, 2.684840e+00, 3.032939e+00, 1.896150e-01, 3.042910e-01, 1.211277e+00, 6.584677e-01, 5.429509e-01, 3.173416e+00, 3.690271e-01, 5.286391e-01, 2.639294e+00, 8.376896e-01, 3.601263e+00, 1.650952e+00, 2.900832e+00, 1.705485e-01, 1.114897e+00, 2.732298e+00, 2.723188e+00, 8.569242e-01, 3.299437e-01, 1.658814e+00, 2.857290e+00, 1.235879e+00, 3.430523e+00, 1.312890e+00, 2.890977e+00, 2.969666e+00, 9.664216e-01, 1.000852e+00, 1.088466e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @sqrt_6(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.sqrt %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_sqrt_6() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3], [0, 3, 6, 0, 1, 3, 5, 6, 2, 3, 5]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[6.020617e-01, 1.807619e+00, 3.145953e-01, 1.969626e+00, 3.538833e-01, 1.314509e+00, 3.042557e-01, 3.214166e-01, 1.731795e+00, 1.818648e+00, 1.931889e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @sqrt_6(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3], [0, 3, 6, 0, 1, 3, 5, 6, 2, 3, 5]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[7.759264e-01, 1.344477e+00, 5.608880e-01, 1.403434e+00, 5.948809e-01, 1.146520e+00, 5.515938e-01, 5.669361e-01, 1.315977e+00, 1.348572e+00, 1.389924e+00]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3], [0, 3, 6, 0, 1, 3, 5, 6, 2, 3, 5]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @sqrt_7(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.sqrt %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_sqrt_7() -> () {
  %c0 = arith.constant dense<[1.078789e+00, 1.779495e+00, 1.461768e+00, 1.181010e+00, 4.316745e-01, 1.300846e+00, 1.417108e+00, 7.220020e-01, 1.979808e+00, 1.490876e+00, 9.090826e-01, 1.072706e+00, 9.685620e-01, 1.520250e+00, 1.804619e+00, 4.456129e-01, 1.805233e+00, 1.813398e+00, 1.315629e+00, 3.174208e-01, 1.229152e+00, 1.390713e+00, 5.655748e-01, 1.888073e+00, 1.136506e+00, 7.374164e-01, 1.911350e+00, 6.348240e-01, 8.089693e-01, 1.912140e+00, 1.997043e+00, 4.022854e-01, 7.685839e-01, 1.560307e+00, 1.457269e+00, 1.528641e+00, 2.751957e-01]> : tensor<37xf32>
  %y0 = func.call @sqrt_7(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[1.038648e+00, 1.333977e+00, 1.209036e+00, 1.086743e+00, 6.570194e-01, 1.140546e+00, 1.190423e+00, 8.497070e-01, 1.407057e+00, 1.221014e+00, 9.534582e-01, 1.035715e+00, 9.841555e-01, 1.232984e+00, 1.343361e+00, 6.675424e-01, 1.343590e+00, 1.346625e+00, 1.147009e+00, 5.634011e-01, 1.108671e+00, 1.179285e+00, 7.520471e-01, 1.374072e+00, 1.066071e+00, 8.587295e-01, 1.382516e+00, 7.967584e-01, 8.994272e-01, 1.382801e+00, 1.413168e+00, 6.342598e-01, 8.766892e-01, 1.249122e+00, 1.207174e+00, 1.236382e+00, 5.245910e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @rsqrt_8(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.rsqrt %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_rsqrt_8() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [1, 4, 6, 0, 2, 3, 1, 2, 3, 5, 0, 2, 5, 6]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[5.194392e-01, 6.465321e-01, 1.519914e+00, 1.135075e+00, 1.045442e+00, 9.621785e-01, 6.585894e-01, 1.949961e+00, 1.163981e+00, 1.023814e+00, 7.483724e-01, 1.750544e+00, 1.803250e+00, 7.203490e-01]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @rsqrt_8(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [1, 4, 6, 0, 2, 3, 1, 2, 3, 5, 0, 2, 5, 6]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[1.387499e+00, 1.243670e+00, 8.111302e-01, 9.386155e-01, 9.780253e-01, 1.019465e+00, 1.232232e+00, 7.161221e-01, 9.268874e-01, 9.883015e-01, 1.155956e+00, 7.558115e-01, 7.446840e-01, 1.178226e+00]> : tensor<14xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [1, 4, 6, 0, 2, 3, 1, 2, 3, 5, 0, 2, 5, 6]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @rsqrt_9(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.rsqrt %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_rsqrt_9() -> () {
  %c0 = arith.constant dense<[1.121133e+00, 1.818447e+00, 1.823608e+00, 8.932251e-01, 4.336272e-01, 1.540134e+00, 3.845222e-01, 4.702177e-01, 1.110130e+00, 8.050768e-01, 1.250345e+00, 6.535847e-01, 9.982840e-01, 8.288302e-01, 9.539922e-01, 1.069036e+00, 1.045138e+00, 1.191113e+00, 9.200122e-01, 9.615734e-01, 1.931625e+00, 1.468707e+00, 4.494516e-01, 6.698781e-01, 1.511345e+00, 1.346986e+00, 1.072411e+00, 1.063934e+00, 8.527498e-01, 7.624304e-01, 1.826378e+00, 1.412552e+00, 3.717861e-01, 4.253051e-01, 1.018886e+00, 1.203081e+00, 1.592325e+00]> : tensor<37xf32>
  %y0 = func.call @rsqrt_9(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[9.444336e-01, 7.415657e-01, 7.405156e-01, 1.058083e+00, 1.518594e+00, 8.057880e-01, 1.612647e+00, 1.458312e+00, 9.491025e-01, 1.114503e+00, 8.943037e-01, 1.236941e+00, 1.000859e+00, 1.098417e+00, 1.023829e+00, 9.671723e-01, 9.781673e-01, 9.162699e-01, 1.042565e+00, 1.019785e+00, 7.195130e-01, 8.251492e-01, 1.491621e+00, 1.221806e+00, 8.134264e-01, 8.616253e-01, 9.656494e-01, 9.694887e-01, 1.082902e+00, 1.145249e+00, 7.399540e-01, 8.413907e-01, 1.640036e+00, 1.533380e+00, 9.906888e-01, 9.117012e-01, 7.924724e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @exp_10(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.exp %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_exp_10() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4, 4], [5, 6, 0, 1, 2, 3, 5, 0, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[1.845670e+00, 7.594475e-01, -1.399376e+00, -1.978458e+00, -4.138039e-01, 6.041027e-01, -3.448887e-01, 1.377147e+00, 6.257613e-01, 1.139043e+00, 3.203017e-01, -7.133359e-01, 2.851875e-01, 7.936944e-01]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @exp_10(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4, 4], [5, 6, 0, 1, 2, 3, 5, 0, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[6.332339e+00, 2.137095e+00, 2.467509e-01, 1.382823e-01, 6.611305e-01, 1.829610e+00, 7.082992e-01, 3.963578e+00, 1.869669e+00, 3.123776e+00, 1.377543e+00, 4.900069e-01, 1.330011e+00, 2.211552e+00]> : tensor<14xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4, 4], [5, 6, 0, 1, 2, 3, 5, 0, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @exp_11(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.exp %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_exp_11() -> () {
  %c0 = arith.constant dense<[-4.323749e-01, -1.325071e+00, 7.725475e-01, -1.043647e+00, -1.126577e+00, -1.121212e+00, 1.820775e+00, 1.414281e+00, -7.490990e-01, 8.106733e-01, 3.136609e-01, -8.756173e-01, 1.585007e+00, -1.730177e+00, 1.402679e+00, 1.635527e+00, -1.339420e+00, -1.074390e+00, 1.512941e+00, 1.112198e+00, -1.693048e+00, -8.660028e-01, -6.410739e-01, 8.765551e-01, 1.327249e+00, 9.546063e-01, 6.221215e-01, -1.374987e+00, 2.523491e-01, 1.938871e+00, -1.275216e+00, -1.536493e+00, 6.338099e-01, 4.532602e-01, 1.522979e+00, -1.378824e+00, 1.420937e+00]> : tensor<37xf32>
  %y0 = func.call @exp_11(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[6.489660e-01, 2.657840e-01, 2.165275e+00, 3.521680e-01, 3.241410e-01, 3.258847e-01, 6.176646e+00, 4.113527e+00, 4.727924e-01, 2.249422e+00, 1.368426e+00, 4.166048e-01, 4.879323e+00, 1.772530e-01, 4.066077e+00, 5.132160e+00, 2.619977e-01, 3.415061e-01, 4.540061e+00, 3.041036e+00, 1.839581e-01, 4.206295e-01, 5.267264e-01, 2.402609e+00, 3.770656e+00, 2.597648e+00, 1.862876e+00, 2.528428e-01, 1.287045e+00, 6.950896e+00, 2.793706e-01, 2.151343e-01, 1.884778e+00, 1.573434e+00, 4.585865e+00, 2.518745e-01, 4.141000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @expm1_12(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.expm1 %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_expm1_12() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3], [0, 1, 5, 1, 3, 4, 0, 4, 5, 6, 3]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[-1.270001e+00, 7.386549e-01, -2.648814e-01, -8.138694e-01, -1.653232e+00, 1.044551e+00, -1.574474e+00, 3.538697e-01, 1.761148e+00, -4.341484e-01, 3.213911e-01]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @expm1_12(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3], [0, 1, 5, 1, 3, 4, 0, 4, 5, 6, 3]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[-7.191685e-01, 1.093118e+00, -2.327031e-01, -5.568600e-01, -8.085698e-01, 1.842121e+00, -7.928836e-01, 4.245696e-01, 4.819117e+00, -3.521839e-01, 3.790448e-01]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3], [0, 1, 5, 1, 3, 4, 0, 4, 5, 6, 3]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @expm1_13(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.expm1 %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_expm1_13() -> () {
  %c0 = arith.constant dense<[-4.523670e-01, 1.365125e+00, -1.603241e+00, 1.478055e+00, -1.828990e+00, 1.880704e+00, -4.938423e-01, 6.340104e-01, -5.119356e-01, -5.558865e-01, 1.391552e+00, -3.253626e-01, 1.480425e+00, 7.497602e-01, 1.900297e+00, 1.633435e+00, -1.192533e+00, -1.118682e+00, 4.808059e-01, -8.606066e-01, -1.218518e+00, -1.512246e+00, 1.559734e+00, 9.074582e-01, -3.496007e-01, 4.208572e-01, 1.089698e+00, -9.434574e-01, 1.110754e+00, 1.928518e+00, 1.235622e+00, 1.240839e+00, -9.338002e-01, -1.538990e+00, -1.392211e+00, 1.402225e+00, -1.767449e+00]> : tensor<37xf32>
  %y0 = func.call @expm1_13(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-3.638793e-01, 2.916213e+00, -7.987567e-01, 3.384409e+00, -8.394244e-01, 5.558118e+00, -3.897230e-01, 8.851557e-01, -4.006656e-01, -4.264364e-01, 3.021085e+00, -2.777346e-01, 3.394814e+00, 1.116492e+00, 5.687879e+00, 4.121437e+00, -6.965482e-01, -6.732900e-01, 6.173773e-01, -5.770945e-01, -7.043319e-01, -7.795856e-01, 3.757553e+00, 1.478016e+00, -2.950305e-01, 5.232667e-01, 1.973377e+00, -6.107204e-01, 2.036648e+00, 5.879310e+00, 2.440516e+00, 2.458514e+00, -6.069428e-01, -7.854024e-01, -7.514747e-01, 3.064232e+00, -8.292319e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @log_14(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.log %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_log_14() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4], [0, 3, 1, 2, 0, 2, 3, 6, 0, 2, 3, 6]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[1.763218e+00, 1.853576e+00, 7.740918e-01, 1.063746e+00, 1.256388e+00, 1.853942e+00, 1.983477e+00, 3.677854e-01, 6.138579e-01, 1.453226e+00, 1.916068e+00, 5.692611e-01]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @log_14(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4], [0, 3, 1, 2, 0, 2, 3, 6, 0, 2, 3, 6]]> : tensor<2x12xi64>
  %c6 = arith.constant dense<[5.671403e-01, 6.171166e-01, -2.560648e-01, 6.179695e-02, 2.282411e-01, 6.173143e-01, 6.848512e-01, -1.000256e+00, -4.879919e-01, 3.737858e-01, 6.502753e-01, -5.634161e-01]> : tensor<12xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x12xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4], [0, 3, 1, 2, 0, 2, 3, 6, 0, 2, 3, 6]]> : tensor<2x12xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x12xi64>, tensor<2x12xi64>) -> ()
  return
}
func.func private @log_15(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.log %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_log_15() -> () {
  %c0 = arith.constant dense<[1.928966e+00, 1.005017e+00, 1.780649e+00, 1.788410e+00, 8.696634e-01, 1.461400e+00, 6.464374e-01, 9.554237e-01, 1.713840e+00, 6.965230e-01, 1.433598e+00, 7.050241e-01, 8.095188e-01, 6.157183e-01, 1.746179e+00, 1.474059e+00, 5.566177e-01, 1.546394e+00, 1.558371e+00, 1.493883e+00, 2.679577e-01, 2.765848e-01, 1.437009e+00, 8.124683e-01, 1.908893e+00, 1.210126e+00, 1.023634e+00, 1.565757e+00, 1.479212e+00, 4.260829e-01, 1.069778e+00, 1.903290e+00, 1.918553e+00, 4.512412e-01, 6.653588e-01, 1.863663e+00, 3.466866e-01]> : tensor<37xf32>
  %y0 = func.call @log_15(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[6.569839e-01, 5.004380e-03, 5.769780e-01, 5.813269e-01, -1.396490e-01, 3.793947e-01, -4.362789e-01, -4.560042e-02, 5.387363e-01, -3.616545e-01, 3.601873e-01, -3.495232e-01, -2.113153e-01, -4.849657e-01, 5.574300e-01, 3.880200e-01, -5.858766e-01, 4.359256e-01, 4.436409e-01, 4.013785e-01, -1.316926e+00, -1.285238e+00, 3.625641e-01, -2.076784e-01, 6.465233e-01, 1.907242e-01, 2.335900e-02, 4.483696e-01, 3.915095e-01, -8.531213e-01, 6.745090e-02, 6.435839e-01, 6.515713e-01, -7.957532e-01, -4.074288e-01, 6.225439e-01, -1.059334e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @log1p_16(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.log1p %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_log1p_16() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4], [4, 6, 1, 6, 1, 4, 5, 6, 2, 3, 4]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[4.121666e-01, 1.196191e+00, 3.816719e-01, 3.098854e-01, 1.392998e+00, 9.860698e-01, 1.868611e+00, 1.042522e+00, 1.563618e+00, 1.679384e+00, 5.624138e-01]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @log1p_16(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4], [4, 6, 1, 6, 1, 4, 5, 6, 2, 3, 4]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[3.451251e-01, 7.867245e-01, 3.232943e-01, 2.699396e-01, 8.725471e-01, 6.861577e-01, 1.053828e+00, 7.141852e-01, 9.414197e-01, 9.855870e-01, 4.462319e-01]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4], [4, 6, 1, 6, 1, 4, 5, 6, 2, 3, 4]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @log1p_17(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.log1p %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_log1p_17() -> () {
  %c0 = arith.constant dense<[1.210665e+00, 1.524793e+00, 5.795353e-01, 1.444434e+00, 7.967880e-01, 1.393403e+00, 6.911075e-01, 3.886517e-01, 1.916596e+00, 1.018814e+00, 5.770795e-01, 1.576754e+00, 5.444195e-01, 4.138618e-01, 5.713519e-01, 7.591863e-01, 1.610162e+00, 5.286724e-01, 2.659141e-01, 1.561333e+00, 1.544378e+00, 1.411109e+00, 8.764355e-01, 8.087682e-01, 1.026754e+00, 1.416185e+00, 2.765960e-01, 5.212532e-01, 4.528644e-01, 6.645589e-01, 3.946736e-01, 3.339797e-01, 1.374806e+00, 1.006211e+00, 2.814711e-01, 5.711282e-01, 1.100178e+00]> : tensor<37xf32>
  %y0 = func.call @log1p_17(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[7.932932e-01, 9.261590e-01, 4.571307e-01, 8.938136e-01, 5.860006e-01, 8.727164e-01, 5.253837e-01, 3.283333e-01, 1.070417e+00, 7.025103e-01, 4.555748e-01, 9.465306e-01, 4.346481e-01, 3.463249e-01, 4.519363e-01, 5.648513e-01, 9.594121e-01, 4.243996e-01, 2.357945e-01, 9.405278e-01, 9.338863e-01, 8.800870e-01, 6.293740e-01, 5.926461e-01, 7.064354e-01, 8.821898e-01, 2.441971e-01, 4.195345e-01, 3.735371e-01, 5.095602e-01, 3.326604e-01, 2.881667e-01, 8.649157e-01, 6.962481e-01, 2.480087e-01, 4.517939e-01, 7.420223e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @sin_18(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.sin %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_sin_18() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3], [2, 4, 5, 6, 1, 2, 5, 1, 3, 5, 6, 5, 6]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[6.899087e-01, 5.531108e-01, 1.208621e+00, 2.626661e-01, -1.408976e+00, 1.019800e+00, -1.270912e+00, -1.892784e+00, 1.500016e+00, 3.744645e-01, -1.503327e+00, 8.620898e-01, -1.575946e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @sin_18(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3], [2, 4, 5, 6, 1, 2, 5, 1, 3, 5, 6, 5, 6]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[6.364667e-01, 5.253367e-01, 9.351282e-01, 2.596562e-01, -9.869357e-01, 8.520033e-01, -9.553708e-01, -9.486083e-01, 9.974961e-01, 3.657742e-01, -9.977248e-01, 7.592044e-01, -9.999868e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 3], [2, 4, 5, 6, 1, 2, 5, 1, 3, 5, 6, 5, 6]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @sin_19(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.sin %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_sin_19() -> () {
  %c0 = arith.constant dense<[1.064212e+00, -9.258379e-01, -1.426597e+00, 6.479822e-01, 1.812332e+00, -1.455966e+00, -2.723461e-01, 1.128144e+00, -1.795739e+00, -1.609534e+00, 1.220262e+00, 1.290835e+00, 1.245999e+00, -8.605990e-01, 1.958977e+00, -1.295257e+00, 6.412941e-01, -1.350296e+00, -1.066133e+00, -5.990291e-01, -1.040910e+00, -1.302546e+00, 8.204970e-01, -1.412462e+00, 9.019108e-01, -1.470770e+00, 8.608196e-01, -1.704671e+00, 1.993746e+00, 6.634652e-01, 2.574233e-01, -1.859292e+00, -2.740277e-01, -1.257310e+00, -1.441421e+00, -1.342521e+00, 5.952338e-01]> : tensor<37xf32>
  %y0 = func.call @sin_19(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[8.744068e-01, -7.991248e-01, -9.896213e-01, 6.035789e-01, 9.709719e-01, -9.934143e-01, -2.689918e-01, 9.036186e-01, -9.748070e-01, -9.992498e-01, 9.391895e-01, 9.610661e-01, 9.477154e-01, -7.582332e-01, 9.255994e-01, -9.622787e-01, 5.982329e-01, -9.757881e-01, -8.753375e-01, -5.638409e-01, -8.628647e-01, -9.642362e-01, 7.314848e-01, -9.874912e-01, 7.845133e-01, -9.950016e-01, 7.583771e-01, -9.910522e-01, 9.118823e-01, 6.158506e-01, 2.545896e-01, -9.586730e-01, -2.706110e-01, -9.512642e-01, -9.916427e-01, -9.740582e-01, 5.607024e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @cos_20(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.cos %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_cos_20() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 3, 3, 3, 4, 4, 4], [3, 4, 1, 2, 3, 1, 2, 5, 1, 3, 4]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[1.400602e+00, 1.963686e+00, 9.886139e-01, 1.862977e+00, -1.822385e+00, -1.955201e+00, 1.152829e+00, -1.320394e+00, -2.786873e-01, 1.961332e+00, -1.667067e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @cos_20(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 1, 3, 3, 3, 4, 4, 4], [3, 4, 1, 2, 3, 1, 2, 5, 1, 3, 4]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[1.693734e-01, -3.828596e-01, 5.498481e-01, -2.880411e-01, -2.489425e-01, -3.750075e-01, 4.059032e-01, 2.477940e-01, 9.614174e-01, -3.806835e-01, -9.612244e-02]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 1, 3, 3, 3, 4, 4, 4], [3, 4, 1, 2, 3, 1, 2, 5, 1, 3, 4]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @cos_21(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.cos %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_cos_21() -> () {
  %c0 = arith.constant dense<[6.567278e-01, -1.628821e+00, 1.642742e+00, 4.270664e-01, -1.181026e+00, 3.887421e-01, 1.002138e+00, -5.732627e-01, -5.202146e-01, 3.663265e-01, 3.490120e-01, 8.721963e-01, 1.434266e+00, 3.189449e-01, 4.836179e-01, 1.119675e+00, -3.512742e-01, -1.743190e+00, 1.912355e+00, 1.102138e+00, -1.355569e+00, 1.709162e+00, -3.339000e-01, -5.216453e-01, 1.617019e+00, 1.584465e+00, -1.824015e+00, 1.063490e+00, -1.092569e+00, -2.590388e-01, 1.625864e+00, 6.564203e-01, -9.649538e-01, 7.036229e-01, -1.541651e+00, -3.079466e-01, -1.364050e+00]> : tensor<37xf32>
  %y0 = func.call @cos_21(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[7.919943e-01, -5.799166e-02, -7.188366e-02, 9.101847e-01, 3.799756e-01, 9.253865e-01, 5.385017e-01, 8.401359e-01, 8.677125e-01, 9.336494e-01, 9.397110e-01, 6.431463e-01, 1.361063e-01, 9.495668e-01, 8.853185e-01, 4.359749e-01, 9.389350e-01, -1.715412e-01, -3.349561e-01, 4.516894e-01, 2.135696e-01, -1.379248e-01, 9.447714e-01, 8.670005e-01, -4.620603e-02, -1.366792e-02, -2.505217e-01, 4.858248e-01, 4.602065e-01, 9.666367e-01, -5.503988e-02, 7.921820e-01, 5.694548e-01, 7.625032e-01, 2.914167e-02, 9.529580e-01, 2.052768e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @tan_22(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.tan %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_tan_22() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 3, 3, 3], [1, 4, 6, 1, 3, 1, 3, 1, 3, 4]]> : tensor<2x10xi64>
  %c1 = arith.constant dense<[-9.270998e-01, -9.572566e-01, 6.729466e-01, -9.148480e-01, 8.489747e-01, 1.079853e+00, 4.662075e-01, 6.828454e-01, -5.102884e-01, 8.500161e-01]> : tensor<10xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @tan_22(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 3, 3, 3], [1, 4, 6, 1, 3, 1, 3, 1, 3, 4]]> : tensor<2x10xi64>
  %c6 = arith.constant dense<[-1.332790e+00, -1.420049e+00, 7.970616e-01, -1.299320e+00, 1.135982e+00, 1.870555e+00, 5.032040e-01, 8.133784e-01, -5.597374e-01, 1.138370e+00]> : tensor<10xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x10xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 3, 3, 3], [1, 4, 6, 1, 3, 1, 3, 1, 3, 4]]> : tensor<2x10xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x10xi64>, tensor<2x10xi64>) -> ()
  return
}
func.func private @tan_23(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.tan %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_tan_23() -> () {
  %c0 = arith.constant dense<[5.314748e-01, -2.346741e-01, -4.465930e-01, -8.190737e-01, -7.793003e-01, 1.003369e+00, -6.225973e-01, -9.230813e-01, 6.488124e-01, -9.545931e-01, 1.018707e+00, -7.145486e-01, 9.472541e-01, 2.244500e-01, -4.721645e-01, 8.054878e-01, -3.100289e-01, -1.178663e+00, -2.875927e-01, -5.792862e-01, 9.058347e-01, -2.831090e-01, 1.047962e+00, 1.778070e-01, -2.350839e-01, -4.910977e-01, 1.274635e-01, 6.673303e-01, -3.254565e-01, -6.632670e-01, 8.618225e-01, -5.737322e-01, 3.075819e-01, -1.045751e+00, 2.957324e-01, -8.353178e-01, -1.872146e-01]> : tensor<37xf32>
  %y0 = func.call @tan_23(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[5.878998e-01, -2.390791e-01, -4.788600e-01, -1.069725e+00, -9.878781e-01, 1.569008e+00, -7.178374e-01, -1.321693e+00, 7.583322e-01, -1.412045e+00, 1.623420e+00, -8.674688e-01, 1.390298e+00, 2.282967e-01, -5.106919e-01, 1.041009e+00, -3.203594e-01, -2.418082e+00, -2.957930e-01, -6.541487e-01, 1.275370e+00, -2.909234e-01, 1.735111e+00, 1.797048e-01, -2.395125e-01, -5.347989e-01, 1.281583e-01, 7.879179e-01, -3.374562e-01, -7.813531e-01, 1.165846e+00, -6.462467e-01, 3.176633e-01, -1.726279e+00, 3.046664e-01, -1.105177e+00, -1.894329e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @asin_24(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.asin %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_asin_24() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4], [2, 3, 4, 5, 6, 0, 6, 0, 1, 2, 2, 4, 5]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[6.492066e-01, 8.138918e-01, 3.739780e-01, -7.228097e-01, 5.824629e-01, -7.068768e-01, 6.718530e-01, 4.489864e-01, -8.821911e-01, 3.567149e-01, -1.844560e-01, -4.963425e-01, -2.355052e-01]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @asin_24(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4], [2, 3, 4, 5, 6, 0, 6, 0, 1, 2, 2, 4, 5]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[7.065408e-01, 9.508193e-01, 3.832946e-01, -8.078595e-01, 6.217554e-01, -7.850729e-01, 7.367077e-01, 4.656307e-01, -1.080495e+00, 3.647491e-01, -1.855183e-01, -5.193805e-01, -2.377384e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4], [2, 3, 4, 5, 6, 0, 6, 0, 1, 2, 2, 4, 5]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @asin_25(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.asin %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_asin_25() -> () {
  %c0 = arith.constant dense<[6.334624e-01, 8.054119e-01, 6.253702e-01, 8.247706e-01, 3.724386e-01, 6.377057e-01, -1.409586e-01, -6.879858e-01, -4.557901e-01, 4.366663e-01, -7.052713e-02, -6.069608e-01, -1.594887e-01, 7.568401e-01, 7.485256e-01, -7.123647e-01, 6.020749e-01, 5.396914e-01, 5.585600e-01, -2.708761e-01, 1.301014e-01, 8.872110e-02, -7.957177e-01, -7.196099e-01, -2.820367e-01, 1.775661e-01, 7.913962e-01, 1.109640e-01, 2.281551e-01, 6.260325e-01, -7.102005e-01, 2.060965e-01, 6.381315e-01, 2.514113e-01, -8.148527e-01, 2.320334e-01, -7.039196e-02]> : tensor<37xf32>
  %y0 = func.call @asin_25(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[6.860198e-01, 9.363701e-01, 6.756059e-01, 9.697965e-01, 3.816353e-01, 6.915160e-01, -1.414296e-01, -7.587100e-01, -4.732597e-01, 4.518897e-01, -7.058573e-02, -6.522307e-01, -1.601727e-01, 8.584649e-01, 8.458357e-01, -7.928619e-01, 6.460973e-01, 5.700705e-01, 5.926487e-01, -2.743030e-01, 1.304713e-01, 8.883791e-02, -9.201916e-01, -8.032404e-01, -2.859163e-01, 1.785127e-01, 9.130896e-01, 1.111929e-01, 2.301823e-01, 6.764548e-01, -7.897831e-01, 2.075841e-01, 6.920690e-01, 2.541382e-01, -9.524750e-01, 2.341677e-01, -7.045022e-02]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @acos_26(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.acos %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_acos_26() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4], [0, 2, 3, 4, 6, 1, 3, 5, 6, 0, 2, 3, 5, 4]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[-1.008179e-01, 8.738049e-01, 5.765240e-01, -5.274624e-01, 6.298181e-01, 2.098858e-01, -4.083614e-01, 5.332624e-01, -3.101800e-01, 5.089468e-01, 6.995124e-01, 8.321311e-01, 5.033775e-01, 2.785451e-01]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @acos_26(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4], [0, 2, 3, 4, 6, 1, 3, 5, 6, 0, 2, 3, 5, 4]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[1.671786e+00, 5.078237e-01, 9.563283e-01, 2.126407e+00, 8.894774e-01, 1.359338e+00, 1.991455e+00, 1.008344e+00, 1.886179e+00, 1.036836e+00, 7.960814e-01, 5.878568e-01, 1.043293e+00, 1.288517e+00]> : tensor<14xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4], [0, 2, 3, 4, 6, 1, 3, 5, 6, 0, 2, 3, 5, 4]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @acos_27(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.acos %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_acos_27() -> () {
  %c0 = arith.constant dense<[8.525349e-01, 4.338616e-01, 2.334708e-01, -5.381867e-01, -2.730117e-01, 7.330779e-01, 3.519466e-01, -6.356085e-01, -3.707114e-01, -3.595309e-01, 6.073375e-01, -1.162869e-01, 2.134995e-01, -2.047919e-01, 7.627347e-01, -6.690200e-01, -6.962633e-01, 3.628127e-01, -5.393058e-02, 8.870664e-01, 1.839461e-01, -2.565519e-01, -6.666882e-01, 7.958556e-01, -1.202424e-01, -1.877205e-01, 6.106641e-01, 4.810637e-01, -4.671789e-01, 5.036621e-01, 7.599590e-01, -7.865959e-01, -5.938841e-01, -5.720590e-01, -3.778518e-01, -1.263884e-01, 1.853861e-01]> : tensor<37xf32>
  %y0 = func.call @acos_27(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[5.499800e-01, 1.122022e+00, 1.335151e+00, 2.139081e+00, 1.847319e+00, 7.479600e-01, 1.211146e+00, 2.259593e+00, 1.950571e+00, 1.938561e+00, 9.180914e-01, 1.687347e+00, 1.355641e+00, 1.777048e+00, 7.032651e-01, 2.303686e+00, 2.340975e+00, 1.199512e+00, 1.624753e+00, 4.798451e-01, 1.385797e+00, 1.830249e+00, 2.300553e+00, 6.503770e-01, 1.691330e+00, 1.759637e+00, 9.138974e-01, 1.068929e+00, 2.056894e+00, 1.042964e+00, 7.075462e-01, 2.476073e+00, 2.206674e+00, 2.179810e+00, 1.958271e+00, 1.697524e+00, 1.384332e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @atan_28(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.atan %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_atan_28() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [3, 5, 1, 3, 4, 0, 2, 3, 5, 0, 1, 4, 5]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[1.368826e+00, -1.129980e+00, 4.625020e-01, -2.554966e-01, 1.531122e+00, -1.185265e+00, 1.853172e+00, -3.946143e-01, -1.915962e+00, -1.248046e+00, 3.428457e-01, -1.518590e+00, 2.760569e-01]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @atan_28(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [3, 5, 1, 3, 4, 0, 2, 3, 5, 0, 1, 4, 5]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[9.398578e-01, -8.463468e-01, 4.332018e-01, -2.501452e-01, 9.922340e-01, -8.699749e-01, 1.075961e+00, -3.758549e-01, -1.089758e+00, -8.952920e-01, 3.302872e-01, -9.884651e-01, 2.693485e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4], [3, 5, 1, 3, 4, 0, 2, 3, 5, 0, 1, 4, 5]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @atan_29(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.atan %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_atan_29() -> () {
  %c0 = arith.constant dense<[-1.304814e+00, 1.366645e+00, -1.919441e+00, -1.512528e+00, -1.862113e+00, 1.727195e+00, -7.205275e-01, -1.032498e+00, -1.434970e+00, -4.802322e-01, 1.502528e+00, 7.066833e-01, 1.470273e+00, -1.548318e+00, -1.506095e+00, 9.901085e-01, -1.440410e+00, 7.234337e-01, 1.284620e+00, -1.082307e+00, -3.566687e-01, -9.703419e-01, -9.211421e-01, -4.136970e-01, -1.764420e+00, -1.037607e+00, -7.494735e-01, 1.106535e+00, 8.556165e-01, -6.948606e-01, -7.112103e-01, 5.327042e-01, 4.553851e-01, -1.505784e+00, -2.561485e-01, 2.630940e-01, 1.938151e+00]> : tensor<37xf32>
  %y0 = func.call @atan_29(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-9.168860e-01, 9.390979e-01, -1.090502e+00, -9.866262e-01, -1.077970e+00, 1.045981e+00, -6.243703e-01, -8.013861e-01, -9.621684e-01, -4.477087e-01, 9.835707e-01, 6.151973e-01, 9.735201e-01, -9.973353e-01, -9.846638e-01, 7.804279e-01, -9.639421e-01, 6.262807e-01, 9.093403e-01, -8.249043e-01, -3.426033e-01, -7.703470e-01, -7.443738e-01, -3.922581e-01, -1.055178e+00, -8.038527e-01, -6.431640e-01, 8.359289e-01, 7.077457e-01, -6.072683e-01, -6.182101e-01, 4.894674e-01, 4.273231e-01, -9.845687e-01, -2.507571e-01, 2.572640e-01, 1.094466e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @sinh_30(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.sinh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_sinh_30() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4], [1, 2, 3, 4, 5, 6, 0, 1, 3, 5, 0, 2, 3, 4, 6, 0, 3, 4]]> : tensor<2x18xi64>
  %c1 = arith.constant dense<[-1.200835e+00, -3.479523e-01, -3.076600e-01, -3.019644e-01, -1.244357e+00, 1.329388e+00, -1.445739e+00, -8.463634e-01, 1.164508e+00, 1.768407e+00, 1.642740e+00, -1.782920e+00, 2.727101e-01, 1.451428e+00, -5.178643e-01, -4.336741e-01, 3.621261e-01, 1.626270e+00]> : tensor<18xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x18xi64>, tensor<18xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @sinh_30(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4], [1, 2, 3, 4, 5, 6, 0, 1, 3, 5, 0, 2, 3, 4, 6, 0, 3, 4]]> : tensor<2x18xi64>
  %c6 = arith.constant dense<[-1.510974e+00, -3.550161e-01, -3.125367e-01, -3.065744e-01, -1.591289e+00, 1.757045e+00, -2.004708e+00, -9.510909e-01, 1.446134e+00, 2.845453e+00, 2.487933e+00, -2.889524e+00, 2.761030e-01, 2.017486e+00, -5.413238e-01, -4.473962e-01, 3.700927e-01, 2.444107e+00]> : tensor<18xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x18xi64>, tensor<18xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x18xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4], [1, 2, 3, 4, 5, 6, 0, 1, 3, 5, 0, 2, 3, 4, 6, 0, 3, 4]]> : tensor<2x18xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x18xi64>, tensor<2x18xi64>) -> ()
  return
}
func.func private @sinh_31(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.sinh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_sinh_31() -> () {
  %c0 = arith.constant dense<[3.369185e-01, 6.079777e-01, -1.032285e+00, -1.520017e+00, 4.997503e-01, 1.729309e+00, 5.913708e-01, 4.271740e-01, 1.305840e+00, 1.608792e+00, -5.847023e-01, 1.525132e+00, -1.619249e+00, -8.680940e-01, -4.124266e-01, 3.161175e-01, 1.101174e+00, 1.040022e+00, 4.179578e-01, -9.664196e-01, 1.398828e+00, 1.161054e+00, 1.298133e+00, -1.692290e+00, 6.201217e-01, 1.100580e+00, 1.950654e+00, 1.339774e+00, 1.922063e+00, 1.009908e+00, 1.372242e+00, 8.770106e-01, -1.001383e+00, 6.255702e-01, 1.621408e+00, -1.854299e+00, 1.089203e+00]> : tensor<37xf32>
  %y0 = func.call @sinh_31(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[3.433289e-01, 6.461313e-01, -1.225641e+00, -2.176797e+00, 5.208137e-01, 2.729676e+00, 6.264476e-01, 4.402847e-01, 1.709921e+00, 2.398321e+00, -6.185924e-01, 2.189078e+00, -2.425626e+00, -9.813075e-01, -4.242184e-01, 3.214088e-01, 1.337607e+00, 1.237917e+00, 4.302332e-01, -1.124037e+00, 1.901782e+00, 1.440071e+00, 1.694705e+00, -2.623903e+00, 6.606377e-01, 1.336615e+00, 3.445552e+00, 1.778138e+00, 3.344369e+00, 1.190548e+00, 1.845324e+00, 9.938393e-01, -1.177337e+00, 6.671777e-01, 2.431294e+00, -3.115329e+00, 1.317709e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @cosh_32(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.cosh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_cosh_32() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 2, 4, 4, 4, 4, 4], [1, 4, 5, 0, 5, 1, 2, 6, 0, 2, 3, 4, 6]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[7.010624e-01, -8.553383e-01, 1.346351e+00, -5.446425e-01, 1.870744e+00, 7.328781e-01, 1.235285e+00, 1.904945e+00, 1.984206e+00, -4.677871e-01, 1.509591e+00, 9.490734e-01, 1.220408e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @cosh_32(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 2, 4, 4, 4, 4, 4], [1, 4, 5, 0, 5, 1, 2, 6, 0, 2, 3, 4, 6]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[1.255976e+00, 1.388655e+00, 2.051781e+00, 1.152021e+00, 3.323567e+00, 1.280793e+00, 1.865055e+00, 3.433936e+00, 3.705380e+00, 1.111422e+00, 2.372941e+00, 1.485207e+00, 1.841840e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 2, 2, 2, 4, 4, 4, 4, 4], [1, 4, 5, 0, 5, 1, 2, 6, 0, 2, 3, 4, 6]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @cosh_33(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.cosh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_cosh_33() -> () {
  %c0 = arith.constant dense<[9.296648e-01, 1.191105e+00, 1.183377e+00, -1.263338e+00, -3.470273e-01, 4.781419e-01, 1.159429e+00, -1.012333e+00, 1.141682e+00, 3.960249e-01, -1.298238e+00, -3.893531e-01, -9.441414e-01, -1.704505e+00, -1.120569e+00, 1.995454e+00, 4.018201e-01, -5.127628e-01, -3.528368e-01, 1.837058e+00, 9.147764e-01, 9.778798e-01, -7.209533e-01, 1.620969e+00, 1.317095e+00, -1.175080e+00, -1.128999e+00, -7.191550e-01, -8.055853e-01, -1.096933e+00, 9.040436e-01, 1.629764e+00, -1.101675e+00, -1.131137e+00, 3.909231e-01, -4.730210e-01, -1.243424e+00]> : tensor<37xf32>
  %y0 = func.call @cosh_33(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[1.464173e+00, 1.797300e+00, 1.785813e+00, 1.909960e+00, 1.060821e+00, 1.116504e+00, 1.750888e+00, 1.557693e+00, 1.725657e+00, 1.079448e+00, 1.967925e+00, 1.076760e+00, 1.479809e+00, 2.840264e+00, 1.696346e+00, 3.745748e+00, 1.081822e+00, 1.134369e+00, 1.062895e+00, 3.218662e+00, 1.448412e+00, 1.517460e+00, 1.271341e+00, 2.627849e+00, 2.000237e+00, 1.773598e+00, 1.707958e+00, 1.269931e+00, 1.342416e+00, 1.664430e+00, 1.437249e+00, 2.649323e+00, 1.670758e+00, 1.710923e+00, 1.077389e+00, 1.113976e+00, 1.877931e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @tanh_34(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.tanh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_tanh_34() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 5, 0, 5, 6, 0, 1, 3, 0, 1, 6]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[-2.321210e-01, -6.387064e-01, 3.007021e-01, -6.213938e-01, 5.112246e-01, 6.330288e-01, 8.555069e-01, -6.898578e-01, 6.160697e-01, -5.271364e-01, -3.265090e-01, -7.020001e-01, -6.657147e-01, 4.507072e-01]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @tanh_34(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 5, 0, 5, 6, 0, 1, 3, 0, 1, 6]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[-2.280400e-01, -5.640181e-01, 2.919550e-01, -5.520977e-01, 4.708988e-01, 5.601342e-01, 6.939355e-01, -5.978907e-01, 5.483856e-01, -4.831891e-01, -3.153805e-01, -6.056358e-01, -5.821540e-01, 4.224802e-01]> : tensor<14xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 5, 0, 5, 6, 0, 1, 3, 0, 1, 6]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @tanh_35(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.tanh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_tanh_35() -> () {
  %c0 = arith.constant dense<[9.197372e-01, -9.832864e-01, -6.970219e-01, 6.403332e-01, -5.505738e-01, -2.906564e-01, -8.833990e-01, -5.202379e-01, 6.401007e-01, -3.503197e-01, 1.077063e-01, -2.407008e-01, -1.161336e+00, 8.344258e-01, -5.426396e-01, -2.517127e-01, -8.395289e-01, 4.530537e-01, 6.323584e-01, 7.795058e-01, -1.008352e+00, -4.875445e-01, -1.105734e+00, 1.000420e+00, 7.999520e-01, -9.093634e-01, -4.519784e-01, -6.762179e-01, 3.282879e-01, 3.454121e-01, -4.364265e-01, -1.303452e-01, 1.165296e+00, 6.282959e-01, -1.221446e-01, -2.966553e-01, 4.813132e-01]> : tensor<37xf32>
  %y0 = func.call @tanh_35(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[7.257730e-01, -7.544851e-01, -6.024740e-01, 5.651264e-01, -5.009502e-01, -2.827388e-01, -7.081180e-01, -4.778836e-01, 5.649681e-01, -3.366590e-01, 1.072917e-01, -2.361576e-01, -8.214749e-01, 6.828453e-01, -4.949834e-01, -2.465279e-01, -6.855595e-01, 4.244059e-01, 5.596740e-01, 6.524230e-01, -7.650794e-01, -4.522654e-01, -8.025492e-01, 7.617706e-01, 6.640099e-01, -7.208266e-01, -4.235238e-01, -5.890551e-01, 3.169815e-01, 3.323005e-01, -4.106780e-01, -1.296120e-01, 8.227584e-01, 5.568777e-01, -1.215408e-01, -2.882487e-01, 4.472947e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @asinh_36(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.asinh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_asinh_36() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 5, 0, 1, 2, 0, 2, 5, 0, 1, 4]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[1.137798e+00, 1.279931e+00, 1.420145e+00, 5.388207e-01, 1.013409e+00, -1.009890e+00, 1.567508e+00, -1.637368e+00, 4.523096e-01, -1.577165e+00, -1.453868e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @asinh_36(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 5, 0, 1, 2, 0, 2, 5, 0, 1, 4]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[9.755353e-01, 1.066155e+00, 1.149636e+00, 5.156619e-01, 8.908238e-01, -8.883499e-01, 1.231636e+00, -1.268624e+00, 4.381550e-01, -1.236818e+00, -1.168898e+00]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 5, 0, 1, 2, 0, 2, 5, 0, 1, 4]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @asinh_37(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.asinh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_asinh_37() -> () {
  %c0 = arith.constant dense<[-1.919665e+00, 1.795908e+00, -1.457532e+00, -3.294941e-01, -1.777870e+00, 5.429704e-01, 1.237256e+00, -1.798034e+00, 1.453972e+00, -1.816698e+00, -8.170478e-01, -1.069206e+00, -1.500840e+00, -1.214708e+00, -5.653829e-01, -7.698686e-01, -5.357583e-01, 1.977418e+00, -1.487115e+00, -6.692991e-01, 2.789088e-01, -9.992721e-01, 1.591504e+00, 2.656220e-01, 8.224626e-01, -9.337595e-01, 1.780587e+00, -1.080259e+00, 1.283045e+00, -5.304200e-01, -1.884357e+00, -3.621492e-01, -5.863441e-01, 1.768347e+00, -1.453031e+00, -1.602462e+00, -1.934965e+00]> : tensor<37xf32>
  %y0 = func.call @asinh_37(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-1.407120e+00, 1.348452e+00, -1.170973e+00, -3.238059e-01, -1.339643e+00, 5.193119e-01, 1.039607e+00, -1.349486e+00, 1.168957e+00, -1.358522e+00, -7.459251e-01, -9.294728e-01, -1.195229e+00, -1.025355e+00, -5.389153e-01, -7.089663e-01, -5.129642e-01, 1.433491e+00, -1.187595e+00, -6.273341e-01, 2.754138e-01, -8.808588e-01, 1.244472e+00, 2.625937e-01, 7.501127e-01, -8.337504e-01, 1.340974e+00, -9.370020e-01, 1.068071e+00, -5.082535e-01, -1.390689e+00, -3.546668e-01, -5.570799e-01, 1.334965e+00, -1.168424e+00, -1.250288e+00, -1.414167e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @acosh_38(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.acosh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_acosh_38() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 4, 4, 4, 4], [0, 1, 4, 0, 3, 4, 6, 2, 1, 3, 4, 5]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[1.350956e+00, 1.976668e+00, 1.652390e+00, 2.467490e+00, 2.186096e+00, 3.886636e+00, 3.779897e+00, 2.510618e+00, 2.639246e+00, 2.131524e+00, 1.850345e+00, 3.909559e+00]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @acosh_38(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 4, 4, 4, 4], [0, 1, 4, 0, 3, 4, 6, 2, 1, 3, 4, 5]]> : tensor<2x12xi64>
  %c6 = arith.constant dense<[8.150535e-01, 1.303381e+00, 1.087832e+00, 1.552500e+00, 1.418293e+00, 2.033715e+00, 2.004868e+00, 1.571422e+00, 1.625647e+00, 1.389767e+00, 1.225889e+00, 2.039799e+00]> : tensor<12xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x12xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 4, 4, 4, 4], [0, 1, 4, 0, 3, 4, 6, 2, 1, 3, 4, 5]]> : tensor<2x12xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x12xi64>, tensor<2x12xi64>) -> ()
  return
}
func.func private @acosh_39(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.acosh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_acosh_39() -> () {
  %c0 = arith.constant dense<[1.397848e+00, 3.539070e+00, 2.078719e+00, 1.972606e+00, 2.563198e+00, 3.354707e+00, 3.607572e+00, 3.971862e+00, 1.661970e+00, 1.606601e+00, 3.534132e+00, 2.967516e+00, 2.941905e+00, 2.161588e+00, 3.558947e+00, 2.181281e+00, 2.127806e+00, 3.150264e+00, 1.716024e+00, 1.254136e+00, 1.884666e+00, 2.168930e+00, 1.428930e+00, 1.497544e+00, 1.851025e+00, 1.941015e+00, 1.932353e+00, 3.619745e+00, 1.746780e+00, 2.545597e+00, 2.183045e+00, 3.288154e+00, 2.229601e+00, 1.294916e+00, 1.870894e+00, 2.161150e+00, 1.718571e+00]> : tensor<37xf32>
  %y0 = func.call @acosh_39(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[8.648144e-01, 1.936425e+00, 1.361258e+00, 1.300995e+00, 1.593975e+00, 1.880518e+00, 1.956394e+00, 2.056144e+00, 1.095082e+00, 1.052235e+00, 1.934970e+00, 1.751192e+00, 1.741980e+00, 1.405596e+00, 1.942263e+00, 1.415813e+00, 1.387790e+00, 1.814433e+00, 1.134804e+00, 6.986369e-01, 1.247651e+00, 1.409419e+00, 8.959394e-01, 9.602235e-01, 1.226325e+00, 1.282213e+00, 1.276990e+00, 1.959900e+00, 1.156565e+00, 1.586487e+00, 1.416723e+00, 1.859505e+00, 1.440396e+00, 7.502824e-01, 1.238986e+00, 1.405367e+00, 1.136628e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @atanh_40(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.atanh %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_atanh_40() -> () {
  %c0 = arith.constant dense<[[0, 0, 2, 2, 2, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 2, 2, 4, 6, 0, 1, 3]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[-2.371768e-01, 5.949007e-01, -5.259671e-01, 7.226583e-01, -3.049776e-01, -1.717355e-01, -2.953196e-01, 6.027712e-01, -5.657429e-01, -5.711218e-01, 6.093676e-01]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @atanh_40(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 2, 2, 2, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 2, 2, 4, 6, 0, 1, 3]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[-2.417805e-01, 6.852173e-01, -5.845534e-01, 9.131868e-01, -3.149985e-01, -1.734544e-01, -3.043841e-01, 6.974884e-01, -6.412395e-01, -6.491860e-01, 7.079148e-01]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 2, 2, 2, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 2, 2, 4, 6, 0, 1, 3]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @atanh_41(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.atanh %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_atanh_41() -> () {
  %c0 = arith.constant dense<[-4.011516e-01, 7.353913e-01, -1.726331e-01, -1.195372e-01, -6.588697e-02, 7.219272e-01, 7.103098e-01, -5.629935e-01, 7.584124e-01, -5.724543e-01, 2.149769e-01, 3.917190e-01, 2.037081e-01, -8.234120e-01, -7.609937e-01, 2.161176e-01, 3.557745e-01, 3.105550e-01, 7.906978e-01, -6.879869e-01, 4.375899e-01, -6.287725e-01, -6.014487e-01, 1.746865e-01, 4.671302e-01, -4.388801e-01, -8.407303e-01, -6.561388e-01, 3.215316e-01, -3.613243e-01, 3.165412e-01, 3.428672e-01, -2.422721e-01, -7.987270e-01, 4.879998e-01, -6.976384e-01, -2.584430e-01]> : tensor<37xf32>
  %y0 = func.call @atanh_41(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-4.250206e-01, 9.403681e-01, -1.743793e-01, -1.201115e-01, -6.598256e-02, 9.116583e-01, 8.878089e-01, -6.372051e-01, 9.924673e-01, -6.511659e-01, 2.183836e-01, 4.138291e-01, 2.065982e-01, -1.167323e+00, -9.985717e-01, 2.195799e-01, 3.720396e-01, 3.211596e-01, 1.073291e+00, -8.441234e-01, 4.692461e-01, -7.393834e-01, -6.954139e-01, 1.764966e-01, 5.063933e-01, -4.708429e-01, -1.223659e+00, -7.860030e-01, 3.333544e-01, -3.784082e-01, 3.277985e-01, 3.573381e-01, -2.471865e-01, -1.095086e+00, 5.334316e-01, -8.626848e-01, -2.644393e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @erf_42(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.erf %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_erf_42() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 3], [1, 0, 2, 3, 4, 5, 6, 0, 1, 1, 3, 4]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[-4.365069e-01, 3.599456e-01, 3.286750e-01, -1.014118e+00, 3.873095e-01, -1.180646e+00, -1.976711e+00, 5.125578e-01, -1.818031e+00, 1.439237e+00, 1.499166e+00, 5.310423e-01]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @erf_42(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 3], [1, 0, 2, 3, 4, 5, 6, 0, 1, 1, 3, 4]]> : tensor<2x12xi64>
  %c6 = arith.constant dense<[-4.629724e-01, 3.892758e-01, 3.579372e-01, -8.484789e-01, 4.161284e-01, -9.050184e-01, -9.948179e-01, 5.314659e-01, -9.898619e-01, 9.581882e-01, 9.660058e-01, 5.473517e-01]> : tensor<12xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x12xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 3], [1, 0, 2, 3, 4, 5, 6, 0, 1, 1, 3, 4]]> : tensor<2x12xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x12xi64>, tensor<2x12xi64>) -> ()
  return
}
func.func private @erf_43(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.erf %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_erf_43() -> () {
  %c0 = arith.constant dense<[1.862254e+00, -5.236701e-01, 8.680434e-01, 1.141005e+00, -6.731989e-01, -1.270508e+00, -3.879438e-01, 1.520077e+00, 5.984696e-01, -6.769329e-01, 1.917217e+00, 7.383156e-01, -1.230788e+00, 1.166199e+00, -3.811443e-01, -7.066348e-01, 1.741997e+00, 5.398960e-01, -1.521712e+00, 9.573683e-01, -8.567175e-01, 4.179319e-01, -1.686882e+00, 7.080761e-01, -1.548037e+00, 1.127223e+00, 3.069297e-01, -1.004125e+00, 1.297657e+00, 1.092674e+00, -1.358960e+00, -1.231670e+00, -1.891823e+00, 7.646621e-01, -1.815635e+00, -1.458683e+00, 1.832691e+00]> : tensor<37xf32>
  %y0 = func.call @erf_43(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[9.915521e-01, -5.410527e-01, 7.804024e-01, 8.933913e-01, -6.589269e-01, -9.276278e-01, -4.167443e-01, 9.684221e-01, 6.026502e-01, -6.615981e-01, 9.932991e-01, 7.035775e-01, -9.182457e-01, 9.009044e-01, -4.101265e-01, -6.823664e-01, 9.862434e-01, 5.548515e-01, -9.686047e-01, 8.242391e-01, -7.743273e-01, 4.455097e-01, -9.829493e-01, 6.833525e-01, -9.714217e-01, 8.890941e-01, 3.357581e-01, -8.444060e-01, 9.335187e-01, 8.777201e-01, -9.453766e-01, -9.184644e-01, -9.925369e-01, 7.204788e-01, -9.897623e-01, -9.608769e-01, 9.904529e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @sigmoid_44(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.sigmoid %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_sigmoid_44() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 2, 2, 4, 4], [0, 1, 2, 3, 5, 1, 4, 1, 2, 4, 6]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[9.683917e-01, 9.933317e-01, 1.205074e+00, 9.851922e-01, -5.985238e-01, -3.923513e-01, 9.077052e-01, 1.038767e+00, -7.351301e-01, 1.765419e+00, -1.668668e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @sigmoid_44(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 2, 2, 4, 4], [0, 1, 2, 3, 5, 1, 4, 1, 2, 4, 6]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[7.247988e-01, 7.297455e-01, 7.694261e-01, 7.281373e-01, 3.546815e-01, 4.031514e-01, 7.125304e-01, 7.386121e-01, 3.240700e-01, 8.538871e-01, 1.586019e-01]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 2, 2, 4, 4], [0, 1, 2, 3, 5, 1, 4, 1, 2, 4, 6]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @sigmoid_45(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.sigmoid %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_sigmoid_45() -> () {
  %c0 = arith.constant dense<[7.201389e-01, -1.256462e+00, -1.547043e+00, 3.598813e-01, 4.910007e-01, -4.955101e-01, -1.121017e+00, -4.962444e-01, -8.256840e-01, 8.752770e-01, 1.769623e+00, -1.726661e+00, 1.163774e+00, 9.786484e-01, 1.392884e+00, -1.648035e+00, 9.898008e-01, -1.269695e+00, 6.978620e-01, -5.572248e-01, -7.766870e-01, 1.133375e+00, 9.607967e-01, 3.324137e-01, -1.064152e+00, -5.123483e-01, -1.537099e+00, -7.283323e-01, -9.569595e-01, 1.571200e+00, -6.960357e-01, -1.157254e+00, -4.420018e-01, -6.020585e-01, 1.617152e+00, 1.324432e+00, -1.855326e+00]> : tensor<37xf32>
  %y0 = func.call @sigmoid_45(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[6.726376e-01, 2.215835e-01, 1.755137e-01, 5.890117e-01, 6.203421e-01, 3.785964e-01, 2.458228e-01, 3.784237e-01, 3.045585e-01, 7.058426e-01, 8.544108e-01, 1.510152e-01, 7.620177e-01, 7.268400e-01, 8.010523e-01, 1.613746e-01, 7.290486e-01, 2.193095e-01, 6.677136e-01, 3.641898e-01, 3.150344e-01, 7.564611e-01, 7.232813e-01, 5.823466e-01, 2.565169e-01, 3.746432e-01, 1.769574e-01, 3.255608e-01, 2.774874e-01, 8.279546e-01, 3.326918e-01, 2.391666e-01, 3.912641e-01, 3.538729e-01, 8.344020e-01, 7.899181e-01, 1.352488e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @silu_46(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.silu %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_silu_46() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4], [1, 1, 3, 5, 6, 5, 6, 1, 2, 4, 6]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[1.796497e+00, -1.703655e+00, -1.174243e+00, 4.141501e-01, -3.780642e-01, 5.084748e-01, 1.729492e+00, -1.194272e+00, 1.080877e+00, 1.167168e+00, -1.109875e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @silu_46(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4], [1, 1, 3, 5, 6, 5, 6, 1, 2, 4, 6]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[1.540895e+00, -2.623433e-01, -2.772257e-01, 2.493525e-01, -1.537186e-01, 3.175165e-01, 1.468939e+00, -2.776632e-01, 8.070472e-01, 8.901204e-01, -2.751316e-01]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 3, 3, 4, 4, 4, 4], [1, 1, 3, 5, 6, 5, 6, 1, 2, 4, 6]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @silu_47(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.silu %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_silu_47() -> () {
  %c0 = arith.constant dense<[-1.679952e+00, -6.494303e-01, 1.742584e+00, 6.732242e-01, -1.695712e+00, 1.779681e+00, -3.109291e-01, -1.575465e+00, -1.756710e+00, 6.346619e-01, 1.972184e+00, 1.062990e+00, 3.214044e-01, 6.006394e-01, 1.315147e+00, -9.300525e-01, 1.457927e+00, 1.339918e+00, -1.106098e+00, 5.395077e-01, 1.084702e+00, 1.497100e+00, -4.993062e-01, 1.826574e+00, 1.232828e+00, -1.191487e+00, 1.048243e+00, 1.977769e+00, 1.174103e+00, -1.813735e+00, -1.559904e+00, 9.581175e-01, 5.258176e-01, -1.308976e+00, -1.060252e+00, 1.203235e+00, -1.711235e+00]> : tensor<37xf32>
  %y0 = func.call @silu_47(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-2.639236e-01, -2.228312e-01, 1.482965e+00, 4.458257e-01, -2.628797e-01, 1.522798e+00, -1.314882e-01, -2.700957e-01, -2.585927e-01, 4.147806e-01, 1.731273e+00, 7.900798e-01, 1.863074e-01, 3.878945e-01, 1.036826e+00, -2.631249e-01, 1.182693e+00, 1.061854e+00, -2.749749e-01, 3.408059e-01, 8.106872e-01, 1.223343e+00, -1.885898e-01, 1.573325e+00, 9.545946e-01, -2.776082e-01, 7.761579e-01, 1.737357e+00, 8.968808e-01, -2.542626e-01, -2.708936e-01, 6.924744e-01, 3.304801e-01, -2.783645e-01, -2.727618e-01, 9.254074e-01, -2.618251e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @softplus_48(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.softplus %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_softplus_48() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4], [2, 3, 6, 0, 1, 4, 6, 0, 2, 4, 5, 6, 3, 4]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[-1.336812e+00, 1.902624e+00, 1.265548e+00, 8.882929e-01, -1.270475e+00, 6.588430e-01, 8.906732e-01, 1.338137e+00, 1.277794e+00, -4.102826e-01, 7.363448e-01, 1.680454e+00, 1.712563e+00, 3.878741e-01]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @softplus_48(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4], [2, 3, 6, 0, 1, 4, 6, 0, 2, 4, 5, 6, 3, 4]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[2.332378e-01, 2.041669e+00, 1.514035e+00, 1.232845e+00, 2.474054e-01, 1.075874e+00, 1.234532e+00, 1.571099e+00, 1.523600e+00, 5.089014e-01, 1.127617e+00, 1.851285e+00, 1.878418e+00, 9.057733e-01]> : tensor<14xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4], [2, 3, 6, 0, 1, 4, 6, 0, 2, 4, 5, 6, 3, 4]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @softplus_49(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.softplus %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_softplus_49() -> () {
  %c0 = arith.constant dense<[-4.419070e-01, -1.924188e+00, -3.536118e-01, -1.252299e+00, 4.054898e-01, -6.033046e-01, -1.711524e+00, -1.259164e+00, -1.991599e+00, -1.902660e+00, 3.082142e-01, 1.051899e+00, 5.026355e-01, -1.223801e+00, 4.963343e-01, -1.370568e+00, -1.508892e+00, 1.176292e+00, -1.500300e+00, 1.283934e+00, 1.092373e+00, -1.260264e+00, 5.234938e-01, -4.353437e-01, 1.444258e+00, -1.481822e+00, 1.690633e+00, 3.054594e-01, -1.750701e+00, -1.793332e+00, -2.599705e-01, -4.005448e-01, -6.337430e-01, 8.467621e-01, -5.674675e-01, 1.603421e+00, 1.439188e+00]> : tensor<37xf32>
  %y0 = func.call @softplus_49(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[4.964078e-01, 1.362727e-01, 5.318907e-01, 2.514175e-01, 9.163055e-01, 4.363182e-01, 1.660147e-01, 2.498955e-01, 1.279331e-01, 1.390410e-01, 8.590820e-01, 1.351465e+00, 9.757183e-01, 2.578233e-01, 9.717968e-01, 2.263087e-01, 1.997970e-01, 1.445113e+00, 2.013586e-01, 1.528405e+00, 1.381619e+00, 2.496524e-01, 9.887657e-01, 4.989811e-01, 1.656074e+00, 2.047542e-01, 1.859872e+00, 8.574950e-01, 1.601204e-01, 1.539261e-01, 5.715863e-01, 5.127966e-01, 4.256611e-01, 1.203598e+00, 4.491371e-01, 1.786748e+00, 1.651974e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @relu_50(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.relu %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_relu_50() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 0, 3, 4, 5, 6, 0, 2, 4, 6, 0, 1, 3]]> : tensor<2x15xi64>
  %c1 = arith.constant dense<[7.650546e-01, -3.897871e-01, 1.939322e+00, -1.099363e+00, -8.235024e-01, 1.120789e+00, 4.857562e-01, 1.213315e+00, -1.966590e+00, -7.924553e-01, -1.815329e+00, 3.679581e-01, -1.191624e+00, 1.704717e+00, -1.707011e+00]> : tensor<15xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @relu_50(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 0, 3, 4, 5, 6, 0, 2, 4, 6, 0, 1, 3]]> : tensor<2x15xi64>
  %c6 = arith.constant dense<[7.650546e-01, 0.000000e+00, 1.939322e+00, 0.000000e+00, 0.000000e+00, 1.120789e+00, 4.857562e-01, 1.213315e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 3.679581e-01, 0.000000e+00, 1.704717e+00, 0.000000e+00]> : tensor<15xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x15xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 0, 3, 4, 5, 6, 0, 2, 4, 6, 0, 1, 3]]> : tensor<2x15xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x15xi64>, tensor<2x15xi64>) -> ()
  return
}
func.func private @relu_51(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.relu %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_relu_51() -> () {
  %c0 = arith.constant dense<[4.862351e-01, 6.531802e-01, -4.626483e-01, -9.143152e-01, -1.545865e+00, -1.921953e+00, -1.587788e+00, 1.030175e+00, -8.881016e-01, -9.552619e-01, -1.159917e+00, 2.720994e-01, -1.748466e+00, 8.581367e-01, 6.764787e-01, 1.371216e+00, 3.747777e-01, 1.104490e+00, -1.048997e+00, -1.408103e+00, 5.280676e-01, -8.592328e-01, -7.644336e-01, 1.386634e+00, -3.804321e-01, 4.348828e-01, -7.849080e-01, 1.426727e+00, 1.213449e+00, -6.911898e-01, -3.239392e-01, 1.291188e+00, 9.096211e-01, 1.537274e+00, -6.611401e-01, 1.756391e+00, -1.941054e+00]> : tensor<37xf32>
  %y0 = func.call @relu_51(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[4.862351e-01, 6.531802e-01, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 1.030175e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 2.720994e-01, 0.000000e+00, 8.581367e-01, 6.764787e-01, 1.371216e+00, 3.747777e-01, 1.104490e+00, 0.000000e+00, 0.000000e+00, 5.280676e-01, 0.000000e+00, 0.000000e+00, 1.386634e+00, 0.000000e+00, 4.348828e-01, 0.000000e+00, 1.426727e+00, 1.213449e+00, 0.000000e+00, 0.000000e+00, 1.291188e+00, 9.096211e-01, 1.537274e+00, 0.000000e+00, 1.756391e+00, 0.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @relu6_52(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.relu6 %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_relu6_52() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3], [0, 1, 4, 6, 0, 1, 2, 4, 6, 0, 2, 0, 4]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-5.927476e+00, -5.806156e+00, 6.613539e+00, 3.340881e+00, -3.400587e+00, -3.994397e+00, -7.923035e+00, 9.670401e-01, -4.926681e+00, -3.735938e+00, 5.833963e+00, -4.129427e+00, -7.551618e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @relu6_52(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3], [0, 1, 4, 6, 0, 1, 2, 4, 6, 0, 2, 0, 4]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[0.000000e+00, 0.000000e+00, 6.000000e+00, 3.340881e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 9.670401e-01, 0.000000e+00, 0.000000e+00, 5.833963e+00, 0.000000e+00, 0.000000e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 3, 3], [0, 1, 4, 6, 0, 1, 2, 4, 6, 0, 2, 0, 4]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @relu6_53(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.relu6 %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_relu6_53() -> () {
  %c0 = arith.constant dense<[2.296020e+00, 1.205116e+00, -2.476652e+00, -6.760461e+00, -4.818011e+00, 7.228195e+00, -2.824948e+00, -7.509446e+00, 6.537949e+00, 5.298719e-01, 7.033023e+00, 1.411054e+00, -3.226835e+00, 1.831648e+00, 4.812618e+00, 4.098214e+00, -2.275357e+00, 7.026200e+00, -6.405601e+00, -5.129531e+00, 1.998597e+00, 6.660136e+00, -6.224180e+00, 1.206625e+00, 7.576851e+00, -1.792728e+00, -8.226350e-01, -2.446939e+00, 7.836524e+00, 1.804178e+00, -5.079950e-01, -4.113515e+00, 1.014946e+00, 3.427410e+00, -3.428886e+00, 2.765858e+00, -4.623929e+00]> : tensor<37xf32>
  %y0 = func.call @relu6_53(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[2.296020e+00, 1.205116e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 6.000000e+00, 0.000000e+00, 0.000000e+00, 6.000000e+00, 5.298719e-01, 6.000000e+00, 1.411054e+00, 0.000000e+00, 1.831648e+00, 4.812618e+00, 4.098214e+00, 0.000000e+00, 6.000000e+00, 0.000000e+00, 0.000000e+00, 1.998597e+00, 6.000000e+00, 0.000000e+00, 1.206625e+00, 6.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 6.000000e+00, 1.804178e+00, 0.000000e+00, 0.000000e+00, 1.014946e+00, 3.427410e+00, 0.000000e+00, 2.765858e+00, 0.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @leaky_relu_54(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.leaky_relu %x0 {slope = 0.2} : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_leaky_relu_54() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [0, 2, 6, 1, 2, 5, 0, 1, 4, 5, 6, 4, 6]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-9.139231e-01, 1.134316e+00, 6.570545e-01, -5.850804e-01, 1.583440e+00, -1.915047e+00, 1.497366e+00, 6.011094e-01, 1.405697e+00, 7.697555e-01, 2.582267e-01, -1.560950e+00, 1.263630e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @leaky_relu_54(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [0, 2, 6, 1, 2, 5, 0, 1, 4, 5, 6, 4, 6]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[-1.827846e-01, 1.134316e+00, 6.570545e-01, -1.170161e-01, 1.583440e+00, -3.830094e-01, 1.497366e+00, 6.011094e-01, 1.405697e+00, 7.697555e-01, 2.582267e-01, -3.121900e-01, 1.263630e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [0, 2, 6, 1, 2, 5, 0, 1, 4, 5, 6, 4, 6]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @leaky_relu_55(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.leaky_relu %x0 {slope = 0.2} : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_leaky_relu_55() -> () {
  %c0 = arith.constant dense<[5.650166e-01, 1.664552e+00, -1.318896e+00, 9.006543e-01, -1.644757e+00, -7.783400e-01, 1.297024e+00, 1.592893e+00, 3.137860e-01, 1.160671e+00, -1.122618e+00, 1.737329e+00, 5.546530e-01, -9.646319e-01, -1.419249e+00, 2.903209e-01, 1.079318e+00, 8.984637e-01, -4.210327e-01, 1.207479e+00, -3.056490e-01, -5.523140e-01, 5.472559e-01, -3.042333e-01, -6.529740e-01, -1.465811e+00, -3.988557e-01, -1.246563e+00, -1.562681e+00, 1.063295e+00, -1.261457e+00, 1.619380e+00, -1.565357e+00, 6.406000e-01, -3.348672e-01, 3.545069e-01, -3.426091e-01]> : tensor<37xf32>
  %y0 = func.call @leaky_relu_55(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[5.650166e-01, 1.664552e+00, -2.637792e-01, 9.006543e-01, -3.289514e-01, -1.556680e-01, 1.297024e+00, 1.592893e+00, 3.137860e-01, 1.160671e+00, -2.245235e-01, 1.737329e+00, 5.546530e-01, -1.929264e-01, -2.838499e-01, 2.903209e-01, 1.079318e+00, 8.984637e-01, -8.420654e-02, 1.207479e+00, -6.112980e-02, -1.104628e-01, 5.472559e-01, -6.084666e-02, -1.305948e-01, -2.931622e-01, -7.977115e-02, -2.493126e-01, -3.125362e-01, 1.063295e+00, -2.522914e-01, 1.619380e+00, -3.130715e-01, 6.406000e-01, -6.697344e-02, 3.545069e-01, -6.852183e-02]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @elu_56(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.elu %x0 {alpha = 1.5} : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_elu_56() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4], [0, 3, 2, 3, 5, 0, 1, 3, 6, 4, 5]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[3.594724e-01, 4.828291e-01, -1.386312e+00, 1.220546e+00, 6.750218e-01, 1.829518e+00, -9.351230e-01, 7.790948e-01, 7.107141e-01, 1.752833e+00, 1.022226e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @elu_56(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4], [0, 3, 2, 3, 5, 0, 1, 3, 6, 4, 5]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[3.594724e-01, 4.828291e-01, -1.125006e+00, 1.220546e+00, 6.750218e-01, 1.829518e+00, -9.111936e-01, 7.790948e-01, 7.107141e-01, 1.752833e+00, 1.022226e+00]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4], [0, 3, 2, 3, 5, 0, 1, 3, 6, 4, 5]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @elu_57(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.elu %x0 {alpha = 1.5} : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_elu_57() -> () {
  %c0 = arith.constant dense<[1.566498e+00, -2.770482e-01, 1.552923e+00, 5.278084e-01, -5.833479e-01, 6.029006e-01, 1.173641e+00, -1.606739e+00, -1.246719e+00, 9.972739e-01, 1.217880e+00, 7.848694e-01, -1.356898e+00, -7.426074e-01, 2.910117e-01, 1.104520e+00, -1.228689e+00, -2.595315e-01, -1.318670e+00, 1.319360e+00, -1.987763e+00, -1.140830e+00, 1.634643e+00, -4.701534e-01, 1.643370e+00, -1.257958e+00, 8.142107e-01, 1.837411e+00, -1.838288e+00, 1.582217e+00, -6.344191e-01, -2.591706e-01, 5.630208e-01, -1.565525e+00, 1.889007e+00, 1.852394e+00, -5.198843e-01]> : tensor<37xf32>
  %y0 = func.call @elu_57(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[1.566498e+00, -3.629731e-01, 1.552923e+00, 5.278084e-01, -6.629595e-01, 6.029006e-01, 1.173641e+00, -1.199189e+00, -1.068831e+00, 9.972739e-01, 1.217880e+00, 7.848694e-01, -1.113813e+00, -7.861928e-01, 2.910117e-01, 1.104520e+00, -1.060986e+00, -3.428806e-01, -1.098764e+00, 1.319360e+00, -1.294498e+00, -1.020669e+00, 1.634643e+00, -5.626404e-01, 1.643370e+00, -1.073649e+00, 8.142107e-01, 1.837411e+00, -1.261366e+00, 1.582217e+00, -7.046349e-01, -3.424629e-01, 5.630208e-01, -1.186532e+00, 1.889007e+00, 1.852394e+00, -6.081160e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @gelu_58(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.gelu %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_gelu_58() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-7.683002e-01, 1.139321e+00, -6.430815e-01, -7.376105e-01, 1.076424e+00, 1.300226e+00, -1.832095e+00, 8.453587e-01, -1.363938e+00, 1.086385e+00, -7.102453e-01, -4.081057e-01, 5.746828e-01]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @gelu_58(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[-1.699130e-01, 9.943029e-01, -1.672562e-01, -1.699274e-01, 9.247892e-01, 1.174414e+00, -6.131770e-02, 6.771701e-01, -1.176991e-01, 9.357535e-01, -1.695895e-01, -1.394081e-01, 4.121896e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @gelu_59(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.gelu %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_gelu_59() -> () {
  %c0 = arith.constant dense<[-5.938532e-01, -1.038670e+00, 3.137370e-01, -3.560631e-01, 1.194761e+00, 1.574442e+00, -1.515985e+00, -3.528439e-01, -2.906764e-01, -1.213371e+00, 1.710801e+00, 1.903700e+00, 4.055226e-01, -1.657527e+00, 1.348235e+00, 1.673752e+00, -1.413661e+00, 3.840047e-01, 1.118849e+00, -7.712941e-01, -6.325834e-01, -6.274264e-01, 1.677708e+00, 6.878735e-01, 6.106216e-01, 6.038473e-01, -1.357154e+00, 1.395822e+00, -5.919093e-01, 1.916433e+00, 8.971297e-01, -1.617204e+00, 2.578877e-01, -8.077043e-01, -1.676131e+00, 3.180813e-01, 6.653536e-01]> : tensor<37xf32>
  %y0 = func.call @gelu_59(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-1.640847e-01, -1.552595e-01, 1.955020e-01, -1.285020e-01, 1.056061e+00, 1.483608e+00, -9.817763e-02, -1.277657e-01, -1.120992e-01, -1.364970e-01, 1.636280e+00, 1.849492e+00, 2.666122e-01, -8.073229e-02, 1.228524e+00, 1.594936e+00, -1.112986e-01, 2.494158e-01, 9.716060e-01, -1.698901e-01, -1.666875e-01, -1.663871e-01, 1.599355e+00, 5.188175e-01, 4.453110e-01, 4.390136e-01, -1.185693e-01, 1.282225e+00, -1.639326e-01, 1.863434e+00, 7.313178e-01, -8.557776e-02, 1.551848e-01, -1.693194e-01, -7.853724e-02, 1.987335e-01, 4.970776e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @gelu_60(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.gelu %x0 {approximate} : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_gelu_60() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[-6.202144e-01, 8.852293e-01, -5.307725e-01, -5.982932e-01, 8.403028e-01, 1.000162e+00, -1.380068e+00, 6.752562e-01, -1.045670e+00, 8.474182e-01, -5.787466e-01, -3.629327e-01, 4.819163e-01]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @gelu_60(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[-1.659804e-01, 7.186793e-01, -1.580792e-01, -1.644568e-01, 6.718348e-01, 8.413671e-01, -1.158595e-01, 5.065574e-01, -1.547779e-01, 6.792071e-01, -1.628768e-01, -1.300540e-01, 3.301301e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [1, 5, 0, 1, 5, 6, 1, 2, 4, 6, 1, 3, 4]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @gelu_61(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.gelu %x0 {approximate} : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_gelu_61() -> () {
  %c0 = arith.constant dense<[-4.956095e-01, -8.133355e-01, 2.955265e-01, -3.257594e-01, 9.248292e-01, 1.196030e+00, -1.154275e+00, -3.234599e-01, -2.790546e-01, -9.381219e-01, 1.293429e+00, 1.431214e+00, 3.610876e-01, -1.255377e+00, 1.034454e+00, 1.266966e+00, -1.081186e+00, 3.457176e-01, 8.706064e-01, -6.223530e-01, -5.232739e-01, -5.195903e-01, 1.269791e+00, 5.627668e-01, 5.075868e-01, 5.027481e-01, -1.040825e+00, 1.068444e+00, -4.942209e-01, 1.440309e+00, 7.122355e-01, -1.226574e+00, 2.556341e-01, -6.483602e-01, -1.268665e+00, 2.986295e-01, 5.466812e-01]> : tensor<37xf32>
  %y0 = func.call @gelu_61(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-1.536977e-01, -1.692725e-01, 1.821023e-01, -1.212847e-01, 7.605206e-01, 1.057266e+00, -1.435559e-01, -1.207100e-01, -1.088615e-01, -1.634493e-01, 1.166532e+00, 1.321948e+00, 2.314459e-01, -1.316260e-01, 8.786433e-01, 1.136769e+00, -1.513379e-01, 2.196033e-01, 7.033562e-01, -1.661153e-01, -1.572075e-01, -1.567670e-01, 1.139945e+00, 4.013408e-01, 3.523123e-01, 3.480999e-01, -1.552274e-01, 9.158440e-01, -1.535092e-01, 1.332216e+00, 5.425514e-01, -1.351318e-01, 1.536049e-01, -1.675636e-01, -1.299859e-01, 1.843680e-01, 3.868631e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @sign_62(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.sign %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_sign_62() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 2, 2, 4, 4], [0, 2, 4, 6, 1, 3, 0, 1]]> : tensor<2x8xi64>
  %c1 = arith.constant dense<[7.258947e-01, 8.076606e-01, 1.592905e+00, 4.983805e-01, 1.832934e+00, -2.694232e-01, 3.072912e-01, 1.524648e+00]> : tensor<8xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @sign_62(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 2, 2, 4, 4], [0, 2, 4, 6, 1, 3, 0, 1]]> : tensor<2x8xi64>
  %c6 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<8xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x8xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 2, 2, 4, 4], [0, 2, 4, 6, 1, 3, 0, 1]]> : tensor<2x8xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x8xi64>, tensor<2x8xi64>) -> ()
  return
}
func.func private @sign_63(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.sign %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_sign_63() -> () {
  %c0 = arith.constant dense<[6.897855e-01, 3.692333e-01, 1.383065e+00, -5.161805e-01, 9.491064e-01, -1.162020e+00, -7.377076e-01, -7.178519e-01, 3.732947e-01, 9.385083e-01, -1.630204e+00, 6.052039e-01, -1.030058e+00, 1.652059e+00, -3.236845e-01, -6.362145e-01, 1.426821e+00, -1.087005e+00, 1.863000e+00, -1.759065e+00, -9.231083e-01, 1.334798e+00, 6.587835e-01, 9.264889e-01, -1.615155e+00, -1.834231e+00, 1.286393e+00, 7.322204e-01, -4.644270e-01, 1.380977e+00, 8.615349e-01, -9.880980e-01, -8.094528e-01, 2.881823e-01, -9.659255e-01, -7.082241e-01, 1.572889e+00]> : tensor<37xf32>
  %y0 = func.call @sign_63(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, 1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00, -1.000000e+00, -1.000000e+00, 1.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @floor_64(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.floor %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_floor_64() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 4, 5, 0, 1, 4, 3, 4, 5, 6, 0, 1, 2]]> : tensor<2x16xi64>
  %c1 = arith.constant dense<[3.654206e+00, 3.890400e+00, 4.657516e+00, -7.071571e+00, 4.952787e+00, 2.156895e+00, 5.268335e+00, -6.953028e+00, 7.706510e-01, -1.617480e+00, 3.575064e+00, -1.383333e+00, 5.506268e-01, -2.213794e+00, 1.037445e+00, 4.815376e+00]> : tensor<16xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x16xi64>, tensor<16xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @floor_64(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 4, 5, 0, 1, 4, 3, 4, 5, 6, 0, 1, 2]]> : tensor<2x16xi64>
  %c6 = arith.constant dense<[3.000000e+00, 3.000000e+00, 4.000000e+00, -8.000000e+00, 4.000000e+00, 2.000000e+00, 5.000000e+00, -7.000000e+00, 0.000000e+00, -2.000000e+00, 3.000000e+00, -2.000000e+00, 0.000000e+00, -3.000000e+00, 1.000000e+00, 4.000000e+00]> : tensor<16xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x16xi64>, tensor<16xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x16xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4], [0, 1, 2, 3, 4, 5, 0, 1, 4, 3, 4, 5, 6, 0, 1, 2]]> : tensor<2x16xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x16xi64>, tensor<2x16xi64>) -> ()
  return
}
func.func private @floor_65(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.floor %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_floor_65() -> () {
  %c0 = arith.constant dense<[-4.112359e+00, -4.105342e+00, 7.074334e+00, 6.934800e+00, 1.700949e+00, -3.313612e+00, 9.178026e-01, 4.488062e+00, 1.596699e+00, 4.927133e+00, 3.478477e+00, -3.032594e+00, 4.188528e+00, -6.438468e+00, -2.924683e+00, 3.574488e+00, -5.216366e+00, 6.279500e+00, 9.233806e-01, -2.378119e+00, -5.250971e+00, -5.401762e+00, 4.524266e+00, 5.248979e+00, 2.790316e+00, 3.681446e+00, 4.152574e+00, 5.085302e+00, 7.878333e-01, 1.432143e+00, -2.867520e+00, -4.617743e+00, -2.304188e+00, 4.841581e+00, 1.309377e+00, -7.690290e+00, -1.521939e+00]> : tensor<37xf32>
  %y0 = func.call @floor_65(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-5.000000e+00, -5.000000e+00, 7.000000e+00, 6.000000e+00, 1.000000e+00, -4.000000e+00, 0.000000e+00, 4.000000e+00, 1.000000e+00, 4.000000e+00, 3.000000e+00, -4.000000e+00, 4.000000e+00, -7.000000e+00, -3.000000e+00, 3.000000e+00, -6.000000e+00, 6.000000e+00, 0.000000e+00, -3.000000e+00, -6.000000e+00, -6.000000e+00, 4.000000e+00, 5.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00, 0.000000e+00, 1.000000e+00, -3.000000e+00, -5.000000e+00, -3.000000e+00, 4.000000e+00, 1.000000e+00, -8.000000e+00, -2.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @ceil_66(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.ceil %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_ceil_66() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3], [3, 6, 2, 3, 4, 6, 0, 2, 5]]> : tensor<2x9xi64>
  %c1 = arith.constant dense<[4.139904e+00, 4.682802e+00, -7.029203e+00, -2.815511e+00, 6.585706e+00, 4.327945e+00, -5.754639e+00, 6.971440e-01, -4.081649e+00]> : tensor<9xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @ceil_66(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3], [3, 6, 2, 3, 4, 6, 0, 2, 5]]> : tensor<2x9xi64>
  %c6 = arith.constant dense<[5.000000e+00, 5.000000e+00, -7.000000e+00, -2.000000e+00, 7.000000e+00, 5.000000e+00, -5.000000e+00, 1.000000e+00, -4.000000e+00]> : tensor<9xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x9xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3], [3, 6, 2, 3, 4, 6, 0, 2, 5]]> : tensor<2x9xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x9xi64>, tensor<2x9xi64>) -> ()
  return
}
func.func private @ceil_67(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.ceil %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_ceil_67() -> () {
  %c0 = arith.constant dense<[6.455755e+00, 4.891391e+00, 4.360994e+00, -2.508218e-01, -5.769966e+00, 7.209709e+00, -4.056722e+00, 2.332474e+00, -4.836406e+00, 2.059149e+00, -5.946104e+00, -1.043779e+00, -5.574042e+00, -1.624515e+00, -7.528595e+00, -7.880434e+00, -2.426863e+00, -7.415615e+00, 2.845965e+00, 7.090613e+00, 3.978240e+00, 3.461259e+00, -5.084193e+00, -1.139408e+00, 6.283782e+00, -3.658655e+00, 7.260443e+00, -1.973248e+00, 8.399683e-01, -3.877646e+00, -1.946948e+00, 7.845043e+00, -7.830817e+00, 6.409819e+00, 3.069831e+00, -3.742300e+00, 7.325246e+00]> : tensor<37xf32>
  %y0 = func.call @ceil_67(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[7.000000e+00, 5.000000e+00, 5.000000e+00, -0.000000e+00, -5.000000e+00, 8.000000e+00, -4.000000e+00, 3.000000e+00, -4.000000e+00, 3.000000e+00, -5.000000e+00, -1.000000e+00, -5.000000e+00, -1.000000e+00, -7.000000e+00, -7.000000e+00, -2.000000e+00, -7.000000e+00, 3.000000e+00, 8.000000e+00, 4.000000e+00, 4.000000e+00, -5.000000e+00, -1.000000e+00, 7.000000e+00, -3.000000e+00, 8.000000e+00, -1.000000e+00, 1.000000e+00, -3.000000e+00, -1.000000e+00, 8.000000e+00, -7.000000e+00, 7.000000e+00, 4.000000e+00, -3.000000e+00, 8.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @round_68(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.round %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_round_68() -> () {
  %c0 = arith.constant dense<[[2, 3, 3, 4, 4, 4, 4, 4], [3, 2, 4, 1, 2, 3, 4, 6]]> : tensor<2x8xi64>
  %c1 = arith.constant dense<[1.791597e+00, 3.620994e+00, -7.835708e+00, 7.191995e+00, -7.286717e+00, 9.470505e-01, -6.064825e+00, -2.173774e+00]> : tensor<8xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @round_68(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[2, 3, 3, 4, 4, 4, 4, 4], [3, 2, 4, 1, 2, 3, 4, 6]]> : tensor<2x8xi64>
  %c6 = arith.constant dense<[2.000000e+00, 4.000000e+00, -8.000000e+00, 7.000000e+00, -7.000000e+00, 1.000000e+00, -6.000000e+00, -2.000000e+00]> : tensor<8xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x8xi64>)
  %c10 = arith.constant dense<[[2, 3, 3, 4, 4, 4, 4, 4], [3, 2, 4, 1, 2, 3, 4, 6]]> : tensor<2x8xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x8xi64>, tensor<2x8xi64>) -> ()
  return
}
func.func private @round_69(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.round %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_round_69() -> () {
  %c0 = arith.constant dense<[-2.252951e+00, 7.293229e-01, -1.817124e+00, -2.515316e+00, 1.699446e+00, 1.732037e-01, 5.519452e+00, 4.307593e+00, 4.578251e+00, -7.928172e-01, -4.274796e+00, -6.789411e+00, 6.690740e+00, 5.030395e+00, 4.035904e+00, -7.762081e+00, -1.798499e+00, -7.409684e+00, 4.872363e+00, 4.231033e+00, -2.517219e+00, 7.607828e-01, -4.783770e+00, -4.745695e+00, -7.843349e+00, -9.425218e-01, -7.912455e+00, -4.636570e+00, 2.907528e-01, 3.175905e-01, 6.517652e+00, -4.006580e+00, 7.039148e+00, -5.579638e+00, 2.824176e+00, 4.314909e+00, 4.298131e+00]> : tensor<37xf32>
  %y0 = func.call @round_69(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-2.000000e+00, 1.000000e+00, -2.000000e+00, -3.000000e+00, 2.000000e+00, 0.000000e+00, 6.000000e+00, 4.000000e+00, 5.000000e+00, -1.000000e+00, -4.000000e+00, -7.000000e+00, 7.000000e+00, 5.000000e+00, 4.000000e+00, -8.000000e+00, -2.000000e+00, -7.000000e+00, 5.000000e+00, 4.000000e+00, -3.000000e+00, 1.000000e+00, -5.000000e+00, -5.000000e+00, -8.000000e+00, -1.000000e+00, -8.000000e+00, -5.000000e+00, 0.000000e+00, 0.000000e+00, 7.000000e+00, -4.000000e+00, 7.000000e+00, -6.000000e+00, 3.000000e+00, 4.000000e+00, 4.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @conj_70(%x0: !sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>) {
  %y0 = sparse.conj %x0 : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  return %y0 : !sparse.csr<5x7xf32>
}
func.func private @check_conj_70() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 2, 3, 4, 5, 1, 2, 3, 4, 5, 0, 5, 6]]> : tensor<2x15xi64>
  %c1 = arith.constant dense<[-3.714899e-01, -1.624261e+00, 1.999554e+00, 2.962442e-01, 7.849004e-01, -1.274500e+00, 6.056840e-01, -1.622306e+00, 9.086129e-01, 9.230165e-01, -1.470689e+00, 8.982555e-01, -1.244112e+00, -1.248214e+00, 1.810200e+00]> : tensor<15xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @conj_70(%c3) : (!sparse.csr<5x7xf32>) -> (!sparse.csr<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 2, 3, 4, 5, 1, 2, 3, 4, 5, 0, 5, 6]]> : tensor<2x15xi64>
  %c6 = arith.constant dense<[-3.714899e-01, -1.624261e+00, 1.999554e+00, 2.962442e-01, 7.849004e-01, -1.274500e+00, 6.056840e-01, -1.622306e+00, 9.086129e-01, 9.230165e-01, -1.470689e+00, 8.982555e-01, -1.244112e+00, -1.248214e+00, 1.810200e+00]> : tensor<15xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<5x7xf32>) -> (tensor<2x15xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 3, 3, 3, 3, 3, 4, 4, 4], [0, 2, 5, 2, 3, 4, 5, 1, 2, 3, 4, 5, 0, 5, 6]]> : tensor<2x15xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<5x7xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x15xi64>, tensor<2x15xi64>) -> ()
  return
}
func.func private @conj_71(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.conj %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_conj_71() -> () {
  %c0 = arith.constant dense<[-1.004062e+00, -8.665524e-01, 1.933417e+00, -1.055176e+00, 1.683886e+00, 1.098721e+00, 1.211524e+00, -8.315049e-01, 1.375994e+00, -6.162249e-01, 6.849213e-01, 1.474192e+00, 1.828761e+00, -1.368395e+00, 1.953885e+00, 1.120785e+00, 1.708080e+00, -1.162309e+00, -1.777736e+00, -1.141472e+00, 1.068000e+00, -1.788162e+00, 1.128196e+00, 8.917823e-01, -6.172841e-01, -3.288541e-01, 9.944673e-01, -6.750183e-01, 2.558458e-01, 1.214689e+00, 1.055673e+00, -1.968637e+00, -1.789660e+00, -1.868435e+00, 1.171988e+00, -1.620181e+00, 3.105993e-01]> : tensor<37xf32>
  %y0 = func.call @conj_71(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[-1.004062e+00, -8.665524e-01, 1.933417e+00, -1.055176e+00, 1.683886e+00, 1.098721e+00, 1.211524e+00, -8.315049e-01, 1.375994e+00, -6.162249e-01, 6.849213e-01, 1.474192e+00, 1.828761e+00, -1.368395e+00, 1.953885e+00, 1.120785e+00, 1.708080e+00, -1.162309e+00, -1.777736e+00, -1.141472e+00, 1.068000e+00, -1.788162e+00, 1.128196e+00, 8.917823e-01, -6.172841e-01, -3.288541e-01, 9.944673e-01, -6.750183e-01, 2.558458e-01, 1.214689e+00, 1.055673e+00, -1.968637e+00, -1.789660e+00, -1.868435e+00, 1.171988e+00, -1.620181e+00, 3.105993e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @real_72(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.real %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_real_72() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4], [1, 2, 3, 4, 1, 4, 5, 0, 3, 4, 0, 4, 6]]> : tensor<2x13xi64>
  %c1 = arith.constant dense<[8.722553e-01, 1.204595e+00, -1.745054e+00, 1.870879e+00, 4.634323e-01, -6.706040e-01, -1.853605e+00, -1.381209e+00, -1.750882e+00, -4.466457e-01, -7.362793e-01, 1.181324e+00, -1.755438e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @real_72(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4], [1, 2, 3, 4, 1, 4, 5, 0, 3, 4, 0, 4, 6]]> : tensor<2x13xi64>
  %c6 = arith.constant dense<[8.722553e-01, 1.204595e+00, -1.745054e+00, 1.870879e+00, 4.634323e-01, -6.706040e-01, -1.853605e+00, -1.381209e+00, -1.750882e+00, -4.466457e-01, -7.362793e-01, 1.181324e+00, -1.755438e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x13xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 4, 4, 4], [1, 2, 3, 4, 1, 4, 5, 0, 3, 4, 0, 4, 6]]> : tensor<2x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x13xi64>, tensor<2x13xi64>) -> ()
  return
}
func.func private @real_73(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.real %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_real_73() -> () {
  %c0 = arith.constant dense<[8.620448e-01, 4.350295e-01, 1.571974e+00, 1.019881e+00, 2.830978e-01, -1.022074e+00, -1.529554e+00, -1.369570e+00, -1.535122e+00, -6.124170e-01, -1.871660e+00, 1.833598e+00, -1.994644e+00, 8.754654e-01, -4.814174e-01, 1.129747e+00, 1.319695e+00, -1.286078e+00, -1.430505e+00, 6.413229e-01, 1.096322e+00, -1.070302e+00, -8.433176e-01, 7.154530e-01, 3.475898e-01, 3.559658e-01, 2.632838e-01, 7.887688e-01, -1.350533e+00, 4.308658e-01, -7.450342e-01, -5.950313e-01, -1.888583e+00, -1.462454e+00, 5.206637e-01, -1.712042e+00, -8.278242e-01]> : tensor<37xf32>
  %y0 = func.call @real_73(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[8.620448e-01, 4.350295e-01, 1.571974e+00, 1.019881e+00, 2.830978e-01, -1.022074e+00, -1.529554e+00, -1.369570e+00, -1.535122e+00, -6.124170e-01, -1.871660e+00, 1.833598e+00, -1.994644e+00, 8.754654e-01, -4.814174e-01, 1.129747e+00, 1.319695e+00, -1.286078e+00, -1.430505e+00, 6.413229e-01, 1.096322e+00, -1.070302e+00, -8.433176e-01, 7.154530e-01, 3.475898e-01, 3.559658e-01, 2.632838e-01, 7.887688e-01, -1.350533e+00, 4.308658e-01, -7.450342e-01, -5.950313e-01, -1.888583e+00, -1.462454e+00, 5.206637e-01, -1.712042e+00, -8.278242e-01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @imag_74(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.imag %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_imag_74() -> () {
  %c0 = arith.constant dense<[[1, 2, 2, 3, 3, 3, 4], [4, 2, 4, 3, 4, 6, 1]]> : tensor<2x7xi64>
  %c1 = arith.constant dense<[-1.096733e+00, -7.947240e-01, 1.820737e+00, -1.004794e+00, 7.668407e-01, -1.536185e+00, 1.189366e+00]> : tensor<7xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x7xi64>, tensor<7xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @imag_74(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 2, 2, 3, 3, 3, 4], [4, 2, 4, 3, 4, 6, 1]]> : tensor<2x7xi64>
  %c6 = arith.constant dense<[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<7xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x7xi64>, tensor<7xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x7xi64>)
  %c10 = arith.constant dense<[[1, 2, 2, 3, 3, 3, 4], [4, 2, 4, 3, 4, 6, 1]]> : tensor<2x7xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x7xi64>, tensor<2x7xi64>) -> ()
  return
}
func.func private @imag_75(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.imag %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_imag_75() -> () {
  %c0 = arith.constant dense<[1.949247e+00, 4.395145e-01, 9.522784e-01, -1.742862e+00, -1.564680e+00, -9.806269e-01, -5.552444e-01, 1.928647e+00, 1.969188e+00, 1.066950e+00, -3.446844e-01, 1.881890e+00, 1.391490e+00, 1.277908e+00, -4.175770e-01, -1.279923e+00, 8.527843e-01, 1.590555e+00, -1.925946e+00, -5.266496e-01, -5.142395e-01, 1.187988e+00, 1.035837e+00, 1.215727e+00, 1.863294e+00, 1.289496e+00, 1.251588e+00, 1.636108e+00, 1.294039e+00, -5.132067e-01, 4.433664e-01, -1.143206e+00, -9.016744e-01, 1.725284e+00, -9.305605e-01, 1.288028e+00, -9.790733e-01]> : tensor<37xf32>
  %y0 = func.call @imag_75(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @isnan_76(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xi1>) {
  %y0 = sparse.isnan %x0 : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xi1>)
  return %y0 : !sparse.coo<5x7xi1>
}
func.func private @check_isnan_76() -> () {
  %c0 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4], [1, 3, 0, 1, 4, 5, 0, 2, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  %c1 = arith.constant dense<[-9.038046e-01, 2.632183e-01, -3.584651e-01, -1.401374e+00, 1.652441e+00, 1.309737e+00, -1.290537e+00, -1.057332e+00, 1.290205e+00, -1.862578e+00, -8.556256e-01, 6.672054e-01, 1.489192e+00, 1.936941e+00]> : tensor<14xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x14xi64>, tensor<14xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @isnan_76(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xi1>)
  %c5 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4], [1, 3, 0, 1, 4, 5, 0, 2, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  %c6 = arith.constant dense<[false, false, false, false, false, false, false, false, false, false, false, false, false, false]> : tensor<14xi1>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x14xi64>, tensor<14xi1>, tensor<2xi64>) -> (!sparse.coo<5x7xi1>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xi1>) -> (tensor<2x14xi64>)
  %c10 = arith.constant dense<[[1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4], [1, 3, 0, 1, 4, 5, 0, 2, 5, 2, 3, 4, 5, 6]]> : tensor<2x14xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xi1>, !sparse.coo<5x7xi1>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x14xi64>, tensor<2x14xi64>) -> ()
  return
}
func.func private @isnan_77(%x0: tensor<37xf32>) -> (tensor<37xi1>) {
  %y0 = sparse.isnan %x0 : (tensor<37xf32>) -> (tensor<37xi1>)
  return %y0 : tensor<37xi1>
}
func.func private @check_isnan_77() -> () {
  %c0 = arith.constant dense<[1.409198e+00, -1.877680e+00, 1.130111e+00, 3.787544e-01, 2.723835e-01, -1.411807e+00, -1.349871e+00, 5.060332e-01, 1.587045e+00, 1.709252e+00, -1.284343e+00, -1.563209e+00, 1.624942e+00, -1.972616e+00, 1.939811e+00, -1.263566e+00, -9.887611e-01, 1.762519e+00, -1.671509e+00, 1.204826e+00, 1.334241e+00, 4.570752e-01, -4.483512e-01, -5.917016e-01, 1.387187e+00, -4.213467e-01, -5.054186e-01, 1.370457e+00, -1.809573e+00, 2.694101e-01, 3.912401e-01, 5.833765e-01, -7.515600e-01, -5.987475e-01, -1.912103e+00, -2.982015e-01, -4.585164e-01]> : tensor<37xf32>
  %y0 = func.call @isnan_77(%c0) : (tensor<37xf32>) -> (tensor<37xi1>)
  %c2 = arith.constant dense<[false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false, false]> : tensor<37xi1>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xi1>, tensor<37xi1>) -> ()
  return
}
func.func private @cast_78(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.cast %x0 : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_cast_78() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 1, 2], [1, 3, 0, 1, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.834809e+00, -9.701112e-01, 1.161640e+00, 3.128668e-01, -7.884388e-01, -1.968001e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @cast_78(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 1, 2], [1, 3, 0, 1, 2, 3]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[-1.834809e+00, -9.701112e-01, 1.161640e+00, 3.128668e-01, -7.884388e-01, -1.968001e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 1, 2], [1, 3, 0, 1, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @cast_79(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.cast %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_cast_79() -> () {
  %c0 = arith.constant dense<[0.000000e+00, -1.531469e+00, -1.828559e+00, 6.282998e-01, 1.041738e+00, 0.000000e+00, -2.819573e-01, 1.955552e+00, 1.137960e+00, -3.597827e-01, 0.000000e+00, -6.998037e-01, 1.410424e+00, -6.350379e-01, -7.045878e-01, -1.141270e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -5.689196e-01, -1.776942e+00, -1.097368e+00, 3.959544e-01, 0.000000e+00, -8.063431e-01, 3.573871e-01, -1.146702e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -1.872636e+00, 1.686676e+00, 0.000000e+00, 1.577434e+00]> : tensor<37xf32>
  %y0 = func.call @cast_79(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[0.000000e+00, -1.531469e+00, -1.828559e+00, 6.282998e-01, 1.041738e+00, 0.000000e+00, -2.819573e-01, 1.955552e+00, 1.137960e+00, -3.597827e-01, 0.000000e+00, -6.998037e-01, 1.410424e+00, -6.350379e-01, -7.045878e-01, -1.141270e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -5.689196e-01, -1.776942e+00, -1.097368e+00, 3.959544e-01, 0.000000e+00, -8.063431e-01, 3.573871e-01, -1.146702e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -1.872636e+00, 1.686676e+00, 0.000000e+00, 1.577434e+00]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @pow_80(%x0: tensor<f32>, %x1: tensor<3x4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.pow %x0, %x1 : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  return %y0 : tensor<3x4xf32>
}
func.func private @check_pow_80() -> () {
  %c0 = arith.constant dense<4.648930e-01> : tensor<f32>
  %c1 = arith.constant dense<[[1.434137e+00, -1.061807e+00, 1.540673e+00, -1.398526e+00], [-1.686990e+00, -8.747030e-01, -1.558234e+00, 1.323733e+00], [1.674926e+00, -1.468541e+00, -1.836968e+00, -1.867309e+00]]> : tensor<3x4xf32>
  %y0 = func.call @pow_80(%c0, %c1) : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  %c3 = arith.constant dense<[[3.333793e-01, 2.255313e+00, 3.072554e-01, 2.918876e+00], [3.640593e+00, 1.954193e+00, 3.298694e+00, 3.627974e-01], [2.772304e-01, 3.079682e+00, 4.083776e+00, 4.179794e+00]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @pow_81(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.pow %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_pow_81() -> () {
  %c0 = arith.constant dense<[[[1.512601e+00, 3.973370e-01, 4.127967e-01, 1.182519e+00], [1.226951e+00, 1.185962e+00, 1.282473e+00, 1.466881e+00], [2.845360e-01, 4.495643e-01, 1.549549e+00, 1.575222e+00]], [[9.197887e-01, 1.917076e+00, 7.634059e-01, 1.697329e+00], [5.858073e-01, 8.307591e-01, 1.649262e+00, 7.419198e-01], [1.806091e+00, 1.548298e+00, 1.500345e+00, 1.574085e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-1.220625e+00, 5.523937e-01, 1.133315e+00]> : tensor<3xf32>
  %y0 = func.call @pow_81(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[6.034260e-01, 3.085151e+00, 2.944706e+00, 8.149452e-01], [1.119612e+00, 1.098794e+00, 1.147322e+00, 1.235707e+00], [2.406388e-01, 4.041139e-01, 1.642716e+00, 1.673595e+00]], [[1.107448e+00, 4.518594e-01, 1.390310e+00, 5.242541e-01], [7.442335e-01, 9.026483e-01, 1.318346e+00, 8.479807e-01], [1.954190e+00, 1.641213e+00, 1.583727e+00, 1.672226e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @pow_82(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.pow %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_pow_82() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [2, 1, 2, 3, 0, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.843717e+00, 1.868814e+00, 4.415134e-01, 1.353934e+00, 6.428949e-01, 1.022239e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[[1.099148e+00, 7.797047e-01, -5.531819e-01, 6.304625e-01]], [[1.991322e+00, 8.719632e-01, -1.218643e+00, 1.686876e+00]]]> : tensor<2x1x4xf32>
  %y0 = func.call @pow_82(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [2, 1, 2, 3, 0, 2]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[7.128905e-01, 1.725026e+00, 2.708236e+00, 1.667204e+00, 4.149013e-01, 9.735511e-01]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [2, 1, 2, 3, 0, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @atan2_83(%x0: tensor<f32>, %x1: tensor<3x4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.atan2 %x0, %x1 : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  return %y0 : tensor<3x4xf32>
}
func.func private @check_atan2_83() -> () {
  %c0 = arith.constant dense<-6.643665e-01> : tensor<f32>
  %c1 = arith.constant dense<[[1.336905e+00, 1.032870e+00, 1.609555e+00, -1.459932e+00], [-5.968395e-01, 8.529363e-01, -1.571892e+00, -5.086083e-01], [1.315752e+00, 1.180399e+00, 5.094712e-01, -8.984070e-01]]> : tensor<3x4xf32>
  %y0 = func.call @atan2_83(%c0, %c1) : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  %c3 = arith.constant dense<[[-4.611994e-01, -5.715967e-01, -3.914612e-01, -2.714533e+00], [-2.302704e+00, -6.617525e-01, -2.741711e+00, -2.224178e+00], [-4.675863e-01, -5.126418e-01, -9.165964e-01, -2.504849e+00]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @atan2_84(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.atan2 %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_atan2_84() -> () {
  %c0 = arith.constant dense<[[[-4.888737e-01, 4.398234e-01, 1.468889e+00, -7.404600e-01], [-1.383748e+00, 1.138204e+00, 1.613007e+00, -1.402402e+00], [1.872713e+00, -1.838076e+00, -1.650650e+00, 1.330534e+00]], [[-9.916487e-01, -4.094846e-01, 3.038374e-01, 1.415200e+00], [1.402524e+00, 6.673457e-01, 2.925367e-01, -1.247812e+00], [1.373855e+00, 1.345363e+00, 3.895372e-01, 6.013362e-01]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-1.357485e+00, 3.046553e-01, 1.896994e+00]> : tensor<3xf32>
  %y0 = func.call @atan2_84(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[-2.795920e+00, 2.828267e+00, 2.316799e+00, -2.642238e+00], [-1.354087e+00, 1.309264e+00, 1.384121e+00, -1.356882e+00], [7.789572e-01, -7.696252e-01, -7.160707e-01, 6.116589e-01]], [[-2.510686e+00, -2.848623e+00, 2.921398e+00, 2.335382e+00], [1.356900e+00, 1.142535e+00, 7.651083e-01, -1.331329e+00], [6.268017e-01, 6.168792e-01, 2.025292e-01, 3.069741e-01]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @atan2_85(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.atan2 %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_atan2_85() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 3, 0, 1, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-9.435989e-01, -8.408379e-01, -6.796520e-01, 1.147720e+00, 6.154220e-01, -1.560615e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[[-1.366780e+00, -1.604203e+00, -6.436706e-01, -1.481318e+00]], [[1.574452e+00, 7.015923e-01, -1.689930e+00, -1.978102e+00]]]> : tensor<2x1x4xf32>
  %y0 = func.call @atan2_85(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 3, 0, 1, 2]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[-2.537352e+00, -4.905160e-01, -2.810642e+00, 6.299020e-01, 7.200627e-01, -2.395956e+00]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 3, 0, 1, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @clamp_86(%x0: tensor<3x5xf32>) -> (tensor<3x5xf32>) {
  %y0 = sparse.clamp %x0, 0, 1 : tensor<3x5xf32>
  return %y0 : tensor<3x5xf32>
}
func.func private @check_clamp_86() -> () {
  %c0 = arith.constant dense<[[9.306436e-01, -5.440263e-01, 3.931388e-01, -3.300339e-01, 1.388573e+00], [1.568239e+00, -7.338383e-01, -1.892342e+00, 2.763624e-01, -1.530680e+00], [1.438749e+00, 2.854107e-01, 1.604667e+00, 1.117432e+00, -1.840788e+00]]> : tensor<3x5xf32>
  %y0 = func.call @clamp_86(%c0) : (tensor<3x5xf32>) -> (tensor<3x5xf32>)
  %c2 = arith.constant dense<[[9.306436e-01, 0.000000e+00, 3.931388e-01, 0.000000e+00, 1.000000e+00], [1.000000e+00, 0.000000e+00, 0.000000e+00, 2.763624e-01, 0.000000e+00], [1.000000e+00, 2.854107e-01, 1.000000e+00, 1.000000e+00, 0.000000e+00]]> : tensor<3x5xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x5xf32>, tensor<3x5xf32>) -> ()
  return
}
func.func private @clamp_87(%x0: !sparse.coo<5x7xf32>, %x1: tensor<7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.clamp %x0, %x1, 1 : (!sparse.coo<5x7xf32>, tensor<7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_clamp_87() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3], [0, 2, 3, 4, 0, 1, 4, 0, 1, 0, 3, 5]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[-1.909217e+00, -5.362003e-01, -7.654470e-01, 3.635499e-01, -8.373275e-01, 1.497073e+00, 1.924246e+00, -4.504989e-01, 1.641268e+00, -1.212048e+00, -1.924159e+00, 1.923753e+00]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %c4 = arith.constant dense<[4.791720e-01, 6.616126e-01, 1.168941e+00, -1.486655e+00, 1.605594e+00, -3.842876e-01, -1.842669e+00]> : tensor<7xf32>
  %y0 = func.call @clamp_87(%c3, %c4) : (!sparse.coo<5x7xf32>, tensor<7xf32>) -> (!sparse.coo<5x7xf32>)
  %c6 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3], [0, 2, 3, 4, 0, 1, 4, 0, 1, 0, 3, 5]]> : tensor<2x12xi64>
  %c7 = arith.constant dense<[4.791720e-01, 1.000000e+00, -7.654470e-01, 1.000000e+00, 4.791720e-01, 1.000000e+00, 1.000000e+00, 4.791720e-01, 1.000000e+00, 4.791720e-01, -1.486655e+00, 1.000000e+00]> : tensor<12xf32>
  %c8 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i10 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x12xi64>)
  %c11 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3], [0, 2, 3, 4, 0, 1, 4, 0, 1, 0, 3, 5]]> : tensor<2x12xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<2x12xi64>, tensor<2x12xi64>) -> ()
  return
}
func.func private @maximum_88(%x0: tensor<f32>, %x1: tensor<3x4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.maximum %x0, %x1 : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  return %y0 : tensor<3x4xf32>
}
func.func private @check_maximum_88() -> () {
  %c0 = arith.constant dense<-1.570112e+00> : tensor<f32>
  %c1 = arith.constant dense<[[2.772466e-01, -1.572031e+00, 1.819044e+00, -6.203855e-01], [-5.895826e-01, 1.929537e+00, -3.079342e-01, 7.776194e-01], [-1.756612e+00, 1.535008e+00, 8.371311e-01, -1.682155e+00]]> : tensor<3x4xf32>
  %y0 = func.call @maximum_88(%c0, %c1) : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  %c3 = arith.constant dense<[[2.772466e-01, -1.570112e+00, 1.819044e+00, -6.203855e-01], [-5.895826e-01, 1.929537e+00, -3.079342e-01, 7.776194e-01], [-1.570112e+00, 1.535008e+00, 8.371311e-01, -1.570112e+00]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @maximum_89(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.maximum %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_maximum_89() -> () {
  %c0 = arith.constant dense<[[[-3.066094e-01, -4.826466e-01, 1.207614e+00, -8.783066e-01], [1.869629e+00, -1.580204e+00, -4.070712e-01, 1.489351e+00], [1.153005e+00, -1.886800e+00, -6.134002e-01, 1.603113e+00]], [[-2.583837e-01, -6.554565e-01, -6.943853e-01, 1.368162e+00], [-1.974660e+00, -9.165024e-01, -6.693051e-01, -1.093377e+00], [-1.301132e+00, 1.146635e+00, -6.891035e-01, 2.937009e-01]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-1.198227e+00, 1.273650e+00, 1.155088e+00]> : tensor<3xf32>
  %y0 = func.call @maximum_89(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[-3.066094e-01, -4.826466e-01, 1.207614e+00, -8.783066e-01], [1.869629e+00, 1.273650e+00, 1.273650e+00, 1.489351e+00], [1.155088e+00, 1.155088e+00, 1.155088e+00, 1.603113e+00]], [[-2.583837e-01, -6.554565e-01, -6.943853e-01, 1.368162e+00], [1.273650e+00, 1.273650e+00, 1.273650e+00, 1.273650e+00], [1.155088e+00, 1.155088e+00, 1.155088e+00, 1.155088e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @maximum_90(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.maximum %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_maximum_90() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [3, 3, 0, 2, 0, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-3.580582e-01, -1.423093e+00, 9.039983e-01, 9.744011e-01, -5.645782e-01, -6.730030e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[[1.190003e+00, 9.617338e-01, 1.190118e+00, 9.044727e-01]], [[-3.217982e-01, 1.439336e+00, -1.817871e+00, 8.760744e-01]]]> : tensor<2x1x4xf32>
  %y0 = func.call @maximum_90(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [3, 3, 0, 2, 0, 1]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[9.044727e-01, 8.760744e-01, 9.039983e-01, 9.744011e-01, -3.217982e-01, 1.439336e+00]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [3, 3, 0, 2, 0, 1]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @minimum_91(%x0: tensor<f32>, %x1: tensor<3x4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.minimum %x0, %x1 : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  return %y0 : tensor<3x4xf32>
}
func.func private @check_minimum_91() -> () {
  %c0 = arith.constant dense<-7.042750e-01> : tensor<f32>
  %c1 = arith.constant dense<[[-1.492470e+00, 8.324028e-01, 1.505520e+00, 1.345632e+00], [1.768746e+00, -9.106348e-01, -1.898453e+00, 1.694786e+00], [9.557293e-01, 1.823578e+00, 1.954812e+00, 1.326927e+00]]> : tensor<3x4xf32>
  %y0 = func.call @minimum_91(%c0, %c1) : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>)
  %c3 = arith.constant dense<[[-1.492470e+00, -7.042750e-01, -7.042750e-01, -7.042750e-01], [-7.042750e-01, -9.106348e-01, -1.898453e+00, -7.042750e-01], [-7.042750e-01, -7.042750e-01, -7.042750e-01, -7.042750e-01]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @minimum_92(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.minimum %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_minimum_92() -> () {
  %c0 = arith.constant dense<[[[-1.122080e+00, 7.302649e-01, -1.350164e+00, 5.902749e-01], [1.875424e+00, -9.533520e-01, 1.728944e+00, 1.107671e+00], [1.572456e+00, 1.434841e+00, 1.221106e+00, -1.910812e+00]], [[-1.086348e+00, -1.185364e+00, 1.176305e+00, 1.449433e+00], [3.960155e-01, -4.332137e-01, -1.907688e+00, 1.301533e+00], [-1.325853e+00, 1.357227e+00, 1.086170e+00, -6.021802e-01]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-8.803456e-01, 1.506252e+00, -1.818795e+00]> : tensor<3xf32>
  %y0 = func.call @minimum_92(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[-1.122080e+00, -8.803456e-01, -1.350164e+00, -8.803456e-01], [1.506252e+00, -9.533520e-01, 1.506252e+00, 1.107671e+00], [-1.818795e+00, -1.818795e+00, -1.818795e+00, -1.910812e+00]], [[-1.086348e+00, -1.185364e+00, -8.803456e-01, -8.803456e-01], [3.960155e-01, -4.332137e-01, -1.907688e+00, 1.301533e+00], [-1.818795e+00, -1.818795e+00, -1.818795e+00, -1.818795e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @minimum_93(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.minimum %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_minimum_93() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [2, 1, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.352942e+00, -1.484496e+00, 1.545420e+00, 4.336928e-01, 1.705801e+00, 1.548966e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[[-3.733592e-01, 1.067772e+00, -9.281957e-01, -1.135118e+00]], [[1.363817e+00, -7.003525e-01, 6.138141e-01, -1.123948e+00]]]> : tensor<2x1x4xf32>
  %y0 = func.call @minimum_93(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [2, 1, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[-9.281957e-01, -1.484496e+00, 6.138141e-01, -1.123948e+00, 6.138141e-01, -1.123948e+00]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [2, 1, 2, 3, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @compare_94(%x0: tensor<f32>, %x1: tensor<3x4xf32>) -> (tensor<3x4xi1>) {
  %y0 = sparse.compare %x0, %x1 {predicate = "lt"} : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xi1>)
  return %y0 : tensor<3x4xi1>
}
func.func private @check_compare_94() -> () {
  %c0 = arith.constant dense<-1.091544e+00> : tensor<f32>
  %c1 = arith.constant dense<[[1.396835e+00, 4.715399e-01, 4.254290e-01, 5.098278e-01], [-1.103993e+00, -1.015598e+00, -1.157167e+00, -1.559207e+00], [-5.121026e-01, -3.793670e-01, -1.092300e+00, -3.299353e-01]]> : tensor<3x4xf32>
  %y0 = func.call @compare_94(%c0, %c1) : (tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xi1>)
  %c3 = arith.constant dense<[[true, true, true, true], [false, true, false, false], [true, true, false, true]]> : tensor<3x4xi1>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<3x4xi1>, tensor<3x4xi1>) -> ()
  return
}
func.func private @compare_95(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xi1>) {
  %y0 = sparse.compare %x0, %x1 {axis = 1, predicate = "lt"} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xi1>)
  return %y0 : tensor<2x3x4xi1>
}
func.func private @check_compare_95() -> () {
  %c0 = arith.constant dense<[[[-1.951204e+00, -1.109372e+00, 1.050989e+00, 1.063037e+00], [1.149050e+00, -8.011178e-01, -3.904957e-01, -4.162541e-01], [1.546615e+00, -1.697083e+00, 1.834885e+00, -1.896384e+00]], [[1.605631e+00, -1.637498e+00, -1.340256e+00, -7.803476e-01], [-1.687518e+00, 1.529322e+00, 5.042670e-01, -1.147265e+00], [5.940281e-01, -3.553675e-01, -1.355803e+00, -1.084315e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[8.992915e-01, -1.484036e+00, -6.541541e-01]> : tensor<3xf32>
  %y0 = func.call @compare_95(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xi1>)
  %c3 = arith.constant dense<[[[true, true, false, false], [false, false, false, false], [false, true, false, true]], [[false, true, true, true], [true, false, false, false], [false, false, true, true]]]> : tensor<2x3x4xi1>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xi1>, tensor<2x3x4xi1>) -> ()
  return
}
func.func private @compare_96(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xi1>) {
  %y0 = sparse.compare %x0, %x1 {predicate = "lt"} : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xi1>)
  return %y0 : !sparse.csr<2x3x4xi1>
}
func.func private @check_compare_96() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 1, 0, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-3.738056e-01, -1.364111e+00, 4.886421e-01, -1.752466e+00, 1.901386e+00, -6.492980e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[[2.933343e-01, -4.460700e-01, -1.345764e+00, 1.881898e+00]], [[-7.834337e-01, -1.243533e+00, -1.725635e+00, -1.425353e+00]]]> : tensor<2x1x4xf32>
  %y0 = func.call @compare_96(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<2x1x4xf32>) -> (!sparse.csr<2x3x4xi1>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 1, 0, 1, 3]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[true, true, false, true, false, false]> : tensor<6xi1>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xi1>, tensor<3xi64>) -> (!sparse.csr<2x3x4xi1>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xi1>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 1, 0, 1, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xi1>, !sparse.csr<2x3x4xi1>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @select_97(%x0: tensor<i1>, %x1: tensor<3x4xf32>, %x2: tensor<4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.select %x0, %x1, %x2 : (tensor<i1>, tensor<3x4xf32>, tensor<4xf32>) -> (tensor<3x4xf32>)
  return %y0 : tensor<3x4xf32>
}
func.func private @check_select_97() -> () {
  %c0 = arith.constant dense<true> : tensor<i1>
  %c1 = arith.constant dense<[[1.120597e+00, 1.968020e+00, -4.215034e-01, 9.624567e-01], [9.201245e-01, -4.624852e-01, 4.950726e-01, 4.514928e-01], [1.587229e+00, 7.923036e-01, -1.612696e+00, -5.448347e-01]]> : tensor<3x4xf32>
  %c2 = arith.constant dense<[-1.281839e+00, -1.349097e+00, 1.071683e+00, 1.052625e+00]> : tensor<4xf32>
  %y0 = func.call @select_97(%c0, %c1, %c2) : (tensor<i1>, tensor<3x4xf32>, tensor<4xf32>) -> (tensor<3x4xf32>)
  %c4 = arith.constant dense<[[1.120597e+00, 1.968020e+00, -4.215034e-01, 9.624567e-01], [9.201245e-01, -4.624852e-01, 4.950726e-01, 4.514928e-01], [1.587229e+00, 7.923036e-01, -1.612696e+00, -5.448347e-01]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @select_98(%x0: tensor<2x1x1xi1>, %x1: !sparse.csr<2x3x4xf32>, %x2: tensor<4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.select %x0, %x1, %x2 : (tensor<2x1x1xi1>, !sparse.csr<2x3x4xf32>, tensor<4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_select_98() -> () {
  %c0 = arith.constant dense<[[[true]], [[false]]]> : tensor<2x1x1xi1>
  %c1 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 1], [3, 1, 2, 0, 1, 2]]> : tensor<3x6xi64>
  %c2 = arith.constant dense<[-2.728285e-01, -8.240820e-01, -1.987899e+00, -1.315133e+00, 1.111135e+00, -6.339124e-01]> : tensor<6xf32>
  %c3 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c4 = sparse.from_coo %c1, %c2, %c3 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c5 = arith.constant dense<[-6.195652e-01, -1.042268e+00, 1.190987e+00, -1.081011e+00]> : tensor<4xf32>
  %y0 = func.call @select_98(%c0, %c4, %c5) : (tensor<2x1x1xi1>, !sparse.csr<2x3x4xf32>, tensor<4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c7 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 1], [3, 1, 2, 0, 1, 2]]> : tensor<3x6xi64>
  %c8 = arith.constant dense<[-2.728285e-01, -1.042268e+00, 1.190987e+00, -6.195652e-01, -1.042268e+00, 1.190987e+00]> : tensor<6xf32>
  %c9 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i11 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c12 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 1], [3, 1, 2, 0, 1, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @add_99(%x0: tensor<5x1xf32>, %x1: tensor<1x7xf32>) -> (tensor<5x7xf32>) {
  %y0 = sparse.add %x0, %x1 : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  return %y0 : tensor<5x7xf32>
}
func.func private @check_add_99() -> () {
  %c0 = arith.constant dense<[[-1.065580e+00], [1.487617e+00], [3.175974e-01], [-1.940969e+00], [-1.883722e+00]]> : tensor<5x1xf32>
  %c1 = arith.constant dense<[[1.683028e+00, 1.310013e+00, 1.551486e+00, 8.529184e-01, 1.304590e+00, -1.006649e+00, 6.173496e-01]]> : tensor<1x7xf32>
  %y0 = func.call @add_99(%c0, %c1) : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  %c3 = arith.constant dense<[[6.174476e-01, 2.444326e-01, 4.859055e-01, -2.126617e-01, 2.390097e-01, -2.072229e+00, -4.482305e-01], [3.170644e+00, 2.797629e+00, 3.039102e+00, 2.340535e+00, 2.792206e+00, 4.809679e-01, 2.104966e+00], [2.000625e+00, 1.627610e+00, 1.869083e+00, 1.170516e+00, 1.622187e+00, -6.890513e-01, 9.349470e-01], [-2.579414e-01, -6.309564e-01, -3.894835e-01, -1.088051e+00, -6.363792e-01, -2.947618e+00, -1.323619e+00], [-2.006942e-01, -5.737092e-01, -3.322363e-01, -1.030803e+00, -5.791321e-01, -2.890371e+00, -1.266372e+00]]> : tensor<5x7xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<5x7xf32>, tensor<5x7xf32>) -> ()
  return
}
func.func private @add_100(%x0: !sparse.coo<23xf32>, %x1: tensor<23xf32>) -> (!sparse.coo<23xf32>) {
  %y0 = sparse.add %x0, %x1 : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  return %y0 : !sparse.coo<23xf32>
}
func.func private @check_add_100() -> () {
  %c0 = arith.constant dense<[[3, 4, 6, 7, 8, 10, 12, 14, 17]]> : tensor<1x9xi64>
  %c1 = arith.constant dense<[-4.645832e-01, -1.605469e+00, 4.630544e-01, 1.009527e+00, 1.907173e+00, 9.871137e-01, -1.697602e+00, 1.558695e+00, -1.846110e+00]> : tensor<9xf32>
  %c2 = arith.constant dense<[23]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x9xi64>, tensor<9xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %c4 = arith.constant dense<[3.935588e-01, 1.101303e+00, -1.071249e+00, 7.232709e-01, 4.035172e-01, 7.312037e-01, 6.724631e-01, -8.685601e-01, 5.244008e-01, 7.079391e-01, -1.138678e+00, 1.766037e+00, -1.280647e+00, 1.457688e+00, -7.362496e-01, -8.573906e-01, -1.970798e+00, -1.929513e+00, 2.602840e-01, 1.926978e+00, -2.991862e-01, -1.794957e+00, -1.907673e+00]> : tensor<23xf32>
  %y0 = func.call @add_100(%c3, %c4) : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  %c6 = arith.constant dense<[[3, 4, 6, 7, 8, 10, 12, 14, 17]]> : tensor<1x9xi64>
  %c7 = arith.constant dense<[2.586876e-01, -1.201952e+00, 1.135517e+00, 1.409672e-01, 2.431573e+00, -1.515641e-01, -2.978249e+00, 8.224453e-01, -3.775623e+00]> : tensor<9xf32>
  %c8 = arith.constant dense<[23]> : tensor<1xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<1x9xi64>, tensor<9xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %i10 = sparse.indices %y0 : (!sparse.coo<23xf32>) -> (tensor<1x9xi64>)
  %c11 = arith.constant dense<[[3, 4, 6, 7, 8, 10, 12, 14, 17]]> : tensor<1x9xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<23xf32>, !sparse.coo<23xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<1x9xi64>, tensor<1x9xi64>) -> ()
  return
}
func.func private @add_101(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.add %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_add_101() -> () {
  %c0 = arith.constant dense<[[[1.657657e+00, -1.873215e+00, -1.032926e+00, -1.871186e+00], [-5.840927e-01, -4.147083e-01, -1.959547e+00, -6.094387e-01], [4.481756e-01, -1.164744e+00, -1.089475e+00, -1.008517e+00]], [[9.692965e-01, -1.777709e+00, 7.921385e-01, 1.640018e+00], [9.597410e-01, 7.621307e-01, -1.898746e+00, 1.896949e+00], [-5.214189e-01, 1.363454e+00, 1.184782e+00, 1.824730e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[1.090360e+00, 8.705144e-01, -5.118678e-01]> : tensor<3xf32>
  %y0 = func.call @add_101(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[2.748017e+00, -7.828550e-01, 5.743337e-02, -7.808260e-01], [2.864217e-01, 4.558060e-01, -1.089032e+00, 2.610757e-01], [-6.369218e-02, -1.676612e+00, -1.601342e+00, -1.520385e+00]], [[2.059656e+00, -6.873496e-01, 1.882498e+00, 2.730378e+00], [1.830255e+00, 1.632645e+00, -1.028232e+00, 2.767464e+00], [-1.033287e+00, 8.515865e-01, 6.729138e-01, 1.312862e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @subtract_102(%x0: tensor<5x1xf32>, %x1: tensor<1x7xf32>) -> (tensor<5x7xf32>) {
  %y0 = sparse.subtract %x0, %x1 : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  return %y0 : tensor<5x7xf32>
}
func.func private @check_subtract_102() -> () {
  %c0 = arith.constant dense<[[-1.963977e+00], [-1.588073e+00], [8.093554e-01], [-1.892762e+00], [-1.526047e+00]]> : tensor<5x1xf32>
  %c1 = arith.constant dense<[[7.499678e-01, -1.747853e+00, 1.790204e+00, 1.947893e+00, -4.110536e-01, -1.878729e+00, 1.861101e+00]]> : tensor<1x7xf32>
  %y0 = func.call @subtract_102(%c0, %c1) : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  %c3 = arith.constant dense<[[-2.713945e+00, -2.161239e-01, -3.754181e+00, -3.911870e+00, -1.552923e+00, -8.524835e-02, -3.825078e+00], [-2.338041e+00, 1.597800e-01, -3.378277e+00, -3.535966e+00, -1.177019e+00, 2.906556e-01, -3.449174e+00], [5.938756e-02, 2.557209e+00, -9.808487e-01, -1.138538e+00, 1.220409e+00, 2.688084e+00, -1.051745e+00], [-2.642730e+00, -1.449089e-01, -3.682966e+00, -3.840655e+00, -1.481708e+00, -1.403332e-02, -3.753863e+00], [-2.276015e+00, 2.218056e-01, -3.316252e+00, -3.473941e+00, -1.114994e+00, 3.526812e-01, -3.387148e+00]]> : tensor<5x7xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<5x7xf32>, tensor<5x7xf32>) -> ()
  return
}
func.func private @subtract_103(%x0: !sparse.coo<23xf32>, %x1: tensor<23xf32>) -> (!sparse.coo<23xf32>) {
  %y0 = sparse.subtract %x0, %x1 : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  return %y0 : !sparse.coo<23xf32>
}
func.func private @check_subtract_103() -> () {
  %c0 = arith.constant dense<[[6, 8, 9, 15, 16, 17, 20]]> : tensor<1x7xi64>
  %c1 = arith.constant dense<[-1.921015e+00, 4.410107e-01, 7.111966e-01, 9.810476e-01, -1.560113e+00, 6.371823e-01, 4.330181e-01]> : tensor<7xf32>
  %c2 = arith.constant dense<[23]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x7xi64>, tensor<7xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %c4 = arith.constant dense<[-8.705699e-01, -1.955348e+00, 1.181641e+00, 4.863266e-01, 9.299079e-01, -1.840701e+00, 1.234190e+00, -9.502236e-01, 4.045995e-01, -1.545226e+00, 6.422611e-01, 1.509129e+00, 1.769577e+00, -5.052215e-01, 1.340521e+00, 6.189768e-01, 4.025694e-01, 1.218955e+00, 1.445268e+00, 4.116156e-01, 9.811578e-01, 1.599247e+00, -6.769928e-01]> : tensor<23xf32>
  %y0 = func.call @subtract_103(%c3, %c4) : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  %c6 = arith.constant dense<[[6, 8, 9, 15, 16, 17, 20]]> : tensor<1x7xi64>
  %c7 = arith.constant dense<[-3.155205e+00, 3.641126e-02, 2.256423e+00, 3.620708e-01, -1.962682e+00, -5.817730e-01, -5.481397e-01]> : tensor<7xf32>
  %c8 = arith.constant dense<[23]> : tensor<1xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<1x7xi64>, tensor<7xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %i10 = sparse.indices %y0 : (!sparse.coo<23xf32>) -> (tensor<1x7xi64>)
  %c11 = arith.constant dense<[[6, 8, 9, 15, 16, 17, 20]]> : tensor<1x7xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<23xf32>, !sparse.coo<23xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<1x7xi64>, tensor<1x7xi64>) -> ()
  return
}
func.func private @subtract_104(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.subtract %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_subtract_104() -> () {
  %c0 = arith.constant dense<[[[1.532223e+00, -1.294247e+00, -9.911630e-01, -1.123717e+00], [1.641518e+00, 9.852145e-01, -1.854710e+00, 6.855826e-01], [-6.338507e-01, -1.349481e+00, 4.766597e-01, -3.431295e-01]], [[1.910089e+00, 1.215074e+00, 1.639544e+00, 1.158036e+00], [5.554222e-01, -9.301185e-01, -1.702615e+00, 5.520461e-01], [3.855296e-01, -1.624525e+00, -2.744606e-01, 1.135088e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-7.080169e-01, 1.783061e+00, 1.520507e+00]> : tensor<3xf32>
  %y0 = func.call @subtract_104(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[2.240240e+00, -5.862300e-01, -2.831461e-01, -4.157001e-01], [-1.415426e-01, -7.978464e-01, -3.637771e+00, -1.097478e+00], [-2.154357e+00, -2.869987e+00, -1.043847e+00, -1.863636e+00]], [[2.618105e+00, 1.923091e+00, 2.347561e+00, 1.866052e+00], [-1.227639e+00, -2.713179e+00, -3.485675e+00, -1.231015e+00], [-1.134977e+00, -3.145031e+00, -1.794967e+00, -3.854189e-01]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @multiply_105(%x0: tensor<5x1xf32>, %x1: tensor<1x7xf32>) -> (tensor<5x7xf32>) {
  %y0 = sparse.multiply %x0, %x1 : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  return %y0 : tensor<5x7xf32>
}
func.func private @check_multiply_105() -> () {
  %c0 = arith.constant dense<[[4.697325e-01], [2.607376e-01], [1.460303e+00], [-1.373991e+00], [-4.824108e-01]]> : tensor<5x1xf32>
  %c1 = arith.constant dense<[[9.792348e-01, -1.382574e+00, 7.261595e-01, 2.661446e-01, 1.365577e+00, 1.873167e+00, 6.365991e-01]]> : tensor<1x7xf32>
  %y0 = func.call @multiply_105(%c0, %c1) : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  %c3 = arith.constant dense<[[4.599784e-01, -6.494401e-01, 3.411008e-01, 1.250168e-01, 6.414558e-01, 8.798874e-01, 2.990313e-01], [2.553234e-01, -3.604892e-01, 1.893371e-01, 6.939390e-02, 3.560572e-01, 4.884051e-01, 1.659853e-01], [1.429980e+00, -2.018978e+00, 1.060413e+00, 3.886518e-01, 1.994156e+00, 2.735392e+00, 9.296279e-01], [-1.345459e+00, 1.899644e+00, -9.977363e-01, -3.656801e-01, -1.876289e+00, -2.573714e+00, -8.746812e-01], [-4.723935e-01, 6.669688e-01, -3.503072e-01, -1.283910e-01, -6.587690e-01, -9.036359e-01, -3.071023e-01]]> : tensor<5x7xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<5x7xf32>, tensor<5x7xf32>) -> ()
  return
}
func.func private @multiply_106(%x0: !sparse.coo<23xf32>, %x1: tensor<23xf32>) -> (!sparse.coo<23xf32>) {
  %y0 = sparse.multiply %x0, %x1 : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  return %y0 : !sparse.coo<23xf32>
}
func.func private @check_multiply_106() -> () {
  %c0 = arith.constant dense<[[1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 14, 20, 21, 22]]> : tensor<1x14xi64>
  %c1 = arith.constant dense<[9.407837e-01, -2.954301e-01, -1.652690e+00, -1.667428e+00, 1.060229e+00, -1.553360e+00, 1.459336e+00, -1.736011e+00, 1.780204e+00, 1.124660e+00, 9.485829e-01, -1.918252e+00, -1.840892e+00, 1.710857e+00]> : tensor<14xf32>
  %c2 = arith.constant dense<[23]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x14xi64>, tensor<14xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %c4 = arith.constant dense<[-1.333715e+00, 1.097872e+00, 1.637976e+00, -1.196821e+00, -8.306230e-01, 9.954250e-01, -1.663508e+00, 1.124574e+00, 6.748952e-01, -7.064902e-01, -1.619996e+00, 3.385804e-01, 1.980818e+00, -3.580030e-01, -1.143581e+00, 1.821897e+00, -1.395892e+00, -9.790149e-01, -1.372941e+00, 1.101450e+00, -6.535630e-01, 9.192096e-01, 1.986817e+00]> : tensor<23xf32>
  %y0 = func.call @multiply_106(%c3, %c4) : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  %c6 = arith.constant dense<[[1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 14, 20, 21, 22]]> : tensor<1x14xi64>
  %c7 = arith.constant dense<[1.032860e+00, -4.839075e-01, 1.977975e+00, 1.385004e+00, 1.055378e+00, -1.746868e+00, 9.848990e-01, 2.812331e+00, 6.027421e-01, 2.227747e+00, -1.084782e+00, 1.253699e+00, -1.692166e+00, 3.399160e+00]> : tensor<14xf32>
  %c8 = arith.constant dense<[23]> : tensor<1xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<1x14xi64>, tensor<14xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %i10 = sparse.indices %y0 : (!sparse.coo<23xf32>) -> (tensor<1x14xi64>)
  %c11 = arith.constant dense<[[1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 14, 20, 21, 22]]> : tensor<1x14xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<23xf32>, !sparse.coo<23xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<1x14xi64>, tensor<1x14xi64>) -> ()
  return
}
func.func private @multiply_107(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.multiply %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_multiply_107() -> () {
  %c0 = arith.constant dense<[[[6.850184e-01, 1.990210e+00, 1.933363e+00, 1.275799e+00], [9.189269e-01, -1.770715e+00, 1.784461e+00, -7.864740e-01], [-1.457937e+00, -7.193833e-01, 1.145462e+00, -7.808003e-01]], [[-8.658566e-01, -3.364263e-01, -7.332053e-01, -1.083353e+00], [1.206648e+00, 1.952214e+00, 4.164048e-01, -5.079750e-01], [-1.814433e+00, 3.448212e-01, -1.276678e+00, -3.609450e-01]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-4.589922e-01, 1.387752e+00, -1.984857e+00]> : tensor<3xf32>
  %y0 = func.call @multiply_107(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[-3.144181e-01, -9.134908e-01, -8.873985e-01, -5.855818e-01], [1.275243e+00, -2.457313e+00, 2.476390e+00, -1.091431e+00], [2.893796e+00, 1.427873e+00, -2.273578e+00, 1.549777e+00]], [[3.974214e-01, 1.544171e-01, 3.365355e-01, 4.972508e-01], [1.674528e+00, 2.709190e+00, 5.778669e-01, -7.049436e-01], [3.601390e+00, -6.844209e-01, 2.534024e+00, 7.164242e-01]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @divide_108(%x0: tensor<5x1xf32>, %x1: tensor<1x7xf32>) -> (tensor<5x7xf32>) {
  %y0 = sparse.divide %x0, %x1 : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  return %y0 : tensor<5x7xf32>
}
func.func private @check_divide_108() -> () {
  %c0 = arith.constant dense<[[1.278498e+00], [-8.928981e-01], [-1.606932e+00], [1.802567e+00], [8.756238e-01]]> : tensor<5x1xf32>
  %c1 = arith.constant dense<[[-5.806158e-01, -1.741035e+00, 2.760110e-01, -1.317202e+00, -7.315452e-01, -7.018039e-01, 1.698464e+00]]> : tensor<1x7xf32>
  %y0 = func.call @divide_108(%c0, %c1) : (tensor<5x1xf32>, tensor<1x7xf32>) -> (tensor<5x7xf32>)
  %c3 = arith.constant dense<[[-2.201969e+00, -7.343321e-01, 4.632053e+00, -9.706162e-01, -1.747668e+00, -1.821731e+00, 7.527377e-01], [1.537847e+00, 5.128548e-01, -3.235009e+00, 6.778747e-01, 1.220564e+00, 1.272290e+00, -5.257092e-01], [2.767634e+00, 9.229751e-01, -5.821985e+00, 1.219958e+00, 2.196627e+00, 2.289716e+00, -9.461089e-01], [-3.104578e+00, -1.035342e+00, 6.530779e+00, -1.368482e+00, -2.464054e+00, -2.568477e+00, 1.061293e+00], [-1.508095e+00, -5.029329e-01, 3.172423e+00, -6.647604e-01, -1.196951e+00, -1.247676e+00, 5.155387e-01]]> : tensor<5x7xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<5x7xf32>, tensor<5x7xf32>) -> ()
  return
}
func.func private @divide_109(%x0: !sparse.coo<23xf32>, %x1: tensor<23xf32>) -> (!sparse.coo<23xf32>) {
  %y0 = sparse.divide %x0, %x1 : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  return %y0 : !sparse.coo<23xf32>
}
func.func private @check_divide_109() -> () {
  %c0 = arith.constant dense<[[1, 2, 3, 4, 6, 9, 11, 12, 14, 17, 19]]> : tensor<1x11xi64>
  %c1 = arith.constant dense<[-1.334955e+00, 1.441723e+00, -1.207715e+00, 3.805306e-01, 1.533854e+00, -1.574725e+00, 1.399907e+00, 1.005555e+00, -1.732570e+00, 1.490629e+00, 8.884091e-01]> : tensor<11xf32>
  %c2 = arith.constant dense<[23]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x11xi64>, tensor<11xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %c4 = arith.constant dense<[6.576834e-01, -2.782717e-01, 7.392709e-01, -5.348709e-01, -5.943525e-01, 5.913437e-01, -1.370006e+00, 1.410215e+00, -7.935794e-01, 7.523670e-01, 4.074816e-01, -1.864576e+00, 1.580504e+00, 1.704465e+00, -1.522698e+00, 5.944914e-01, 1.835468e+00, 1.800315e+00, 4.303595e-01, -1.738564e+00, -1.880049e+00, -9.235048e-01, -9.238916e-01]> : tensor<23xf32>
  %y0 = func.call @divide_109(%c3, %c4) : (!sparse.coo<23xf32>, tensor<23xf32>) -> (!sparse.coo<23xf32>)
  %c6 = arith.constant dense<[[1, 2, 3, 4, 6, 9, 11, 12, 14, 17, 19]]> : tensor<1x11xi64>
  %c7 = arith.constant dense<[4.797307e+00, 1.950196e+00, 2.257956e+00, -6.402439e-01, -1.119596e+00, -2.093028e+00, -7.507911e-01, 6.362242e-01, 1.137829e+00, 8.279823e-01, -5.110016e-01]> : tensor<11xf32>
  %c8 = arith.constant dense<[23]> : tensor<1xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<1x11xi64>, tensor<11xf32>, tensor<1xi64>) -> (!sparse.coo<23xf32>)
  %i10 = sparse.indices %y0 : (!sparse.coo<23xf32>) -> (tensor<1x11xi64>)
  %c11 = arith.constant dense<[[1, 2, 3, 4, 6, 9, 11, 12, 14, 17, 19]]> : tensor<1x11xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<23xf32>, !sparse.coo<23xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<1x11xi64>, tensor<1x11xi64>) -> ()
  return
}
func.func private @divide_110(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.divide %x0, %x1 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_divide_110() -> () {
  %c0 = arith.constant dense<[[[-1.739394e+00, 1.725221e+00, -1.109828e+00, 7.869828e-01], [8.804983e-01, -1.878150e+00, 1.671187e+00, 1.691430e+00], [-6.275890e-01, 1.757878e+00, 1.126262e+00, 6.566399e-01]], [[2.508783e-01, -8.589995e-01, 1.549775e+00, -1.960099e+00], [-1.006939e+00, 3.691099e-01, -6.378789e-01, -1.148509e+00], [3.298327e-01, -2.937304e-01, 1.258542e+00, 1.045583e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[4.562299e-01, -1.262608e+00, 1.112446e+00]> : tensor<3xf32>
  %y0 = func.call @divide_110(%c0, %c1) : (tensor<2x3x4xf32>, tensor<3xf32>) -> (tensor<2x3x4xf32>)
  %c3 = arith.constant dense<[[[-3.812538e+00, 3.781473e+00, -2.432607e+00, 1.724970e+00], [-6.973649e-01, 1.487516e+00, -1.323599e+00, -1.339632e+00], [-5.641524e-01, 1.580191e+00, 1.012419e+00, 5.902668e-01]], [[5.498946e-01, -1.882822e+00, 3.396918e+00, -4.296298e+00], [7.975075e-01, -2.923393e-01, 5.052075e-01, 9.096323e-01], [2.964932e-01, -2.640401e-01, 1.131328e+00, 9.398955e-01]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @add_grad_111(%x0: tensor<3x4xf32>, %x1: tensor<f32>, %x2: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>) {
  %y0, %y1 = sparse.add_grad %x0, %x1, %x2 : (tensor<3x4xf32>, tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>)
  return %y0, %y1 : tensor<3x4xf32>, tensor<f32>
}
func.func private @check_add_grad_111() -> () {
  %c0 = arith.constant dense<[[-4.467300e-01, -1.395669e+00, -1.692278e+00, 1.071272e+00], [1.130840e+00, -1.968695e+00, -4.807894e-01, 3.185602e-01], [-6.829047e-01, 2.541244e-01, -5.813736e-01, 1.731146e+00]]> : tensor<3x4xf32>
  %c1 = arith.constant dense<-1.183711e+00> : tensor<f32>
  %c2 = arith.constant dense<[[-5.511588e-01, -9.876056e-01, -1.916705e+00, 1.616630e+00], [1.871379e+00, -2.966425e-01, -7.140092e-01, -2.982685e-01], [7.443817e-01, -9.108644e-01, -1.892978e+00, 8.077014e-01]]> : tensor<3x4xf32>
  %y0, %y1 = func.call @add_grad_111(%c0, %c1, %c2) : (tensor<3x4xf32>, tensor<f32>, tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>)
  %c4 = arith.constant dense<[[-5.511588e-01, -9.876056e-01, -1.916705e+00, 1.616630e+00], [1.871379e+00, -2.966425e-01, -7.140092e-01, -2.982685e-01], [7.443817e-01, -9.108644e-01, -1.892978e+00, 8.077014e-01]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  %c6 = arith.constant dense<-2.528139e+00> : tensor<f32>
  sparse.expect_close %y1, %c6 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @add_grad_112(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>, %x2: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>) {
  %y0, %y1 = sparse.add_grad %x0, %x1, %x2 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>)
  return %y0, %y1 : tensor<2x3x4xf32>, tensor<3xf32>
}
func.func private @check_add_grad_112() -> () {
  %c0 = arith.constant dense<[[[1.544465e+00, -1.768162e+00, -7.499217e-01, -2.544775e-01], [-3.549168e-01, 1.721084e+00, -1.745469e+00, 1.085606e+00], [-3.008984e-01, 1.806778e+00, -5.721675e-01, 6.211717e-01]], [[4.857529e-01, -8.610898e-01, 1.539610e+00, 2.632414e-01], [1.743032e+00, -1.910697e+00, 9.542237e-01, 1.706667e+00], [-1.291688e+00, -6.268670e-01, 7.209170e-01, 7.592886e-01]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[-1.355861e+00, 1.255993e+00, 1.156399e+00]> : tensor<3xf32>
  %c2 = arith.constant dense<[[[9.350062e-01, 1.223566e+00, -1.606146e+00, -3.529459e-01], [1.151606e+00, -1.022798e+00, -6.461785e-01, 1.650192e+00], [-1.402408e+00, 4.002461e-01, -1.844164e+00, 3.765755e-01]], [[1.553512e+00, -1.496953e+00, -3.747218e-01, 8.874745e-01], [1.008422e+00, -6.526906e-01, 1.358872e+00, -1.308194e+00], [-1.675916e+00, -1.078095e+00, 9.415148e-01, -1.458242e+00]]]> : tensor<2x3x4xf32>
  %y0, %y1 = func.call @add_grad_112(%c0, %c1, %c2) : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>)
  %c4 = arith.constant dense<[[[9.350062e-01, 1.223566e+00, -1.606146e+00, -3.529459e-01], [1.151606e+00, -1.022798e+00, -6.461785e-01, 1.650192e+00], [-1.402408e+00, 4.002461e-01, -1.844164e+00, 3.765755e-01]], [[1.553512e+00, -1.496953e+00, -3.747218e-01, 8.874745e-01], [1.008422e+00, -6.526906e-01, 1.358872e+00, -1.308194e+00], [-1.675916e+00, -1.078095e+00, 9.415148e-01, -1.458242e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  %c6 = arith.constant dense<[7.687917e-01, 1.539232e+00, -5.740489e+00]> : tensor<3xf32>
  sparse.expect_close %y1, %c6 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  return
}
func.func private @add_grad_113(%x0: !sparse.csr<2x3x4xf32>, %x1: !sparse.csr<2x3x4xf32>, %x2: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) {
  %y0, %y1 = sparse.add_grad %x0, %x1, %x2 : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>)
  return %y0, %y1 : !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>
}
func.func private @check_add_grad_113() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[6.551199e-01, 1.061931e+00, -9.158224e-01, -5.675874e-01, 1.691314e+00, -1.660984e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c5 = arith.constant dense<[-6.505393e-01, 1.816929e+00, -1.797942e+00, 7.108932e-01, 7.330173e-01, 7.604474e-01]> : tensor<6xf32>
  %c6 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c8 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c9 = arith.constant dense<[-4.770086e-01, 1.007722e+00, -1.191192e+00, 1.418781e+00, -5.851421e-01, -1.875830e+00]> : tensor<6xf32>
  %c10 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c11 = sparse.from_coo %c8, %c9, %c10 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0, %y1 = func.call @add_grad_113(%c3, %c7, %c11) : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>)
  %c13 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c14 = arith.constant dense<[-4.770086e-01, 1.007722e+00, -1.191192e+00, 1.418781e+00, -5.851421e-01, -1.875830e+00]> : tensor<6xf32>
  %c15 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c16 = sparse.from_coo %c13, %c14, %c15 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i17 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c18 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c16 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i17, %c18 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  %c21 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c22 = arith.constant dense<[-4.770086e-01, 1.007722e+00, -1.191192e+00, 1.418781e+00, -5.851421e-01, -1.875830e+00]> : tensor<6xf32>
  %c23 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c24 = sparse.from_coo %c21, %c22, %c23 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i25 = sparse.indices %y1 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c26 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 1, 1, 2, 2, 2], [2, 2, 3, 1, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y1, %c24 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i25, %c26 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @divide_grad_114(%x0: tensor<3x4xf32>, %x1: tensor<f32>, %x2: tensor<3x4xf32>, %x3: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>) {
  %y0, %y1 = sparse.divide_grad %x0, %x1, %x2, %x3 : (tensor<3x4xf32>, tensor<f32>, tensor<3x4xf32>, tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>)
  return %y0, %y1 : tensor<3x4xf32>, tensor<f32>
}
func.func private @check_divide_grad_114() -> () {
  %c0 = arith.constant dense<[[1.964933e+00, -1.012816e+00, -7.869517e-01, -5.100451e-01], [6.974754e-01, 8.515102e-01, 3.305292e-01, -1.309544e+00], [-9.835109e-01, -1.267511e+00, -9.452229e-01, 7.818221e-01]]> : tensor<3x4xf32>
  %c1 = arith.constant dense<-1.594724e+00> : tensor<f32>
  %c2 = arith.constant dense<[[-1.881416e+00, -1.636393e+00, 7.744448e-01, -1.688557e+00], [-1.821515e+00, -1.734764e+00, -1.236009e+00, 9.071163e-01], [-7.756717e-01, -1.500373e+00, 8.127925e-01, -7.018641e-01]]> : tensor<3x4xf32>
  %c3 = arith.constant dense<[[5.937411e-01, 4.430878e-01, -5.056475e-01, -1.866975e+00], [1.814764e+00, -7.223491e-01, -9.708810e-01, -8.511697e-01], [4.406272e-01, -5.518884e-01, 1.224887e+00, -7.583008e-01]]> : tensor<3x4xf32>
  %y0, %y1 = func.call @divide_grad_114(%c0, %c1, %c2, %c3) : (tensor<3x4xf32>, tensor<f32>, tensor<3x4xf32>, tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<f32>)
  %c5 = arith.constant dense<[[-3.723160e-01, -2.778461e-01, 3.170753e-01, 1.170720e+00], [-1.137980e+00, 4.529620e-01, 6.088083e-01, 5.337412e-01], [-2.763032e-01, 3.460715e-01, -7.680871e-01, 4.755061e-01]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  %c7 = arith.constant dense<8.203377e-01> : tensor<f32>
  sparse.expect_close %y1, %c7 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @divide_grad_115(%x0: tensor<2x3x4xf32>, %x1: tensor<3xf32>, %x2: tensor<2x3x4xf32>, %x3: tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>) {
  %y0, %y1 = sparse.divide_grad %x0, %x1, %x2, %x3 {axis = 1} : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>)
  return %y0, %y1 : tensor<2x3x4xf32>, tensor<3xf32>
}
func.func private @check_divide_grad_115() -> () {
  %c0 = arith.constant dense<[[[7.700990e-01, -1.828518e+00, -1.092310e+00, -2.652297e-01], [5.064571e-01, 1.968322e+00, 1.140600e+00, 1.671066e+00], [-1.171813e+00, 4.201322e-01, -1.150950e+00, 6.419704e-01]], [[-8.303374e-01, -1.834108e+00, 4.661040e-01, -8.308526e-01], [9.400424e-01, -1.977103e+00, 1.746657e+00, 9.076214e-01], [-6.145853e-01, 1.690404e+00, -9.766040e-01, -1.892218e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[5.998220e-01, 1.884481e+00, -1.943553e+00]> : tensor<3xf32>
  %c2 = arith.constant dense<[[[-1.983202e+00, -1.580263e+00, 1.938978e+00, -4.050915e-01], [2.680829e-01, -4.002661e-01, -3.682662e-01, -5.719557e-01], [-7.961598e-01, -7.692600e-01, -1.147023e+00, -3.219797e-01]], [[1.975147e+00, -1.028237e+00, -6.325133e-01, -1.209877e+00], [-1.428676e+00, 5.068185e-01, -1.390788e+00, 1.686121e+00], [1.327647e+00, -1.061528e+00, 8.545163e-01, 1.420221e+00]]]> : tensor<2x3x4xf32>
  %c3 = arith.constant dense<[[[-5.138007e-01, 3.276961e-01, -5.415934e-01, 4.249518e-01], [-1.499557e+00, 8.756838e-01, -5.461773e-01, 7.951476e-01], [-1.523378e+00, -1.916096e+00, -3.598269e-01, 4.561888e-01]], [[6.331142e-01, 7.153838e-01, 8.473876e-01, 7.970477e-01], [7.255501e-01, -1.384765e+00, -1.169780e+00, 1.168382e+00], [9.425676e-01, -5.771069e-01, 6.511894e-01, -4.159813e-01]]]> : tensor<2x3x4xf32>
  %y0, %y1 = func.call @divide_grad_115(%c0, %c1, %c2, %c3) : (tensor<2x3x4xf32>, tensor<3xf32>, tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> (tensor<2x3x4xf32>, tensor<3xf32>)
  %c5 = arith.constant dense<[[[-8.565886e-01, 5.463223e-01, -9.029235e-01, 7.084633e-01], [-7.957403e-01, 4.646817e-01, -2.898290e-01, 4.219452e-01], [7.838107e-01, 9.858726e-01, 1.851387e-01, -2.347189e-01]], [[1.055503e+00, 1.192660e+00, 1.412732e+00, 1.328807e+00], [3.850133e-01, -7.348258e-01, -6.207442e-01, 6.200019e-01], [-4.849713e-01, 2.969339e-01, -3.350509e-01, 2.140313e-01]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  %c7 = arith.constant dense<[2.845114e+00, -4.523187e-01, 2.460624e+00]> : tensor<3xf32>
  sparse.expect_close %y1, %c7 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  return
}
func.func private @divide_grad_116(%x0: !sparse.csr<2x3x4xf32>, %x1: !sparse.csr<2x3x4xf32>, %x2: !sparse.csr<2x3x4xf32>, %x3: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) {
  %y0, %y1 = sparse.divide_grad %x0, %x1, %x2, %x3 : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>)
  return %y0, %y1 : !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>
}
func.func private @check_divide_grad_116() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.487013e+00, 1.020991e+00, 1.639500e+00, 7.082699e-01, -4.985575e-01, -1.079868e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c5 = arith.constant dense<[1.130513e+00, -1.226279e+00, -1.323821e+00, 1.194193e+00, 9.959017e-01, 4.135823e-01]> : tensor<6xf32>
  %c6 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c8 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c9 = arith.constant dense<[8.600793e-01, 3.296902e-01, -1.399764e+00, 1.231370e+00, 1.130896e+00, -7.624099e-01]> : tensor<6xf32>
  %c10 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c11 = sparse.from_coo %c8, %c9, %c10 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c12 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c13 = arith.constant dense<[1.409293e+00, 1.452699e+00, -5.182368e-01, -1.173159e+00, 1.861851e+00, -1.800003e+00]> : tensor<6xf32>
  %c14 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c15 = sparse.from_coo %c12, %c13, %c14 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0, %y1 = func.call @divide_grad_116(%c3, %c7, %c11, %c15) : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>)
  %c17 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c18 = arith.constant dense<[1.246595e+00, -1.184639e+00, 3.914706e-01, -9.823859e-01, 1.869513e+00, -4.352225e+00]> : tensor<6xf32>
  %c19 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c20 = sparse.from_coo %c17, %c18, %c19 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i21 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c22 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c20 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i21, %c22 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  %c25 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  %c26 = arith.constant dense<[-1.072171e+00, 3.905640e-01, 5.479662e-01, 1.209681e+00, -2.114224e+00, -3.318179e+00]> : tensor<6xf32>
  %c27 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c28 = sparse.from_coo %c25, %c26, %c27 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i29 = sparse.indices %y1 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c30 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 1, 1, 1, 2, 2], [2, 0, 2, 3, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y1, %c28 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i29, %c30 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @from_coo_117(%x0: tensor<3x6xi64>, %x1: tensor<6xf32>, %x2: tensor<3xi64>) -> (!sparse.csr<2x2x3xf32>) {
  %y0 = sparse.from_coo %x0, %x1, %x2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x2x3xf32>)
  return %y0 : !sparse.csr<2x2x3xf32>
}
func.func private @check_from_coo_117() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 1, 0], [1, 1, 0, 0, 0, 1], [2, 0, 2, 1, 0, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[4.413484e-01, -9.837633e-01, -4.123631e-01, 1.041558e+00, -1.108703e+00, -1.350813e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 2, 3]> : tensor<3xi64>
  %y0 = func.call @from_coo_117(%c0, %c1, %c2) : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x2x3xf32>)
  %c4 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 0, 1, 1], [2, 0, 1, 2, 0, 2]]> : tensor<3x6xi64>
  %c5 = arith.constant dense<[-1.350813e+00, -1.108703e+00, 1.041558e+00, -4.123631e-01, -9.837633e-01, 4.413484e-01]> : tensor<6xf32>
  %c6 = arith.constant dense<[2, 2, 3]> : tensor<3xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x2x3xf32>)
  %i8 = sparse.indices %y0 : (!sparse.csr<2x2x3xf32>) -> (tensor<3x6xi64>)
  %c9 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 0, 1, 1], [2, 0, 1, 2, 0, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (!sparse.csr<2x2x3xf32>, !sparse.csr<2x2x3xf32>) -> ()
  sparse.expect_close %i8, %c9 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @from_csr_118(%x0: tensor<2xi64>, %x1: tensor<9xi64>, %x2: tensor<9xf32>, %x3: tensor<2xi64>) -> (!sparse.csr<1x1xf32>) {
  %y0 = sparse.from_csr %x0, %x1, %x2, %x3 : (tensor<2xi64>, tensor<9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.csr<1x1xf32>)
  return %y0 : !sparse.csr<1x1xf32>
}
func.func private @check_from_csr_118() -> () {
  %c0 = arith.constant dense<[0, 9]> : tensor<2xi64>
  %c1 = arith.constant dense<[0, 0, 0, 0, 0, 0, 0, 0, 0]> : tensor<9xi64>
  %c2 = arith.constant dense<[1.882955e+00, 5.155768e-01, -6.000296e-01, -8.056049e-01, -9.051578e-01, -1.931801e+00, 5.778496e-01, -1.582870e+00, -1.767027e+00]> : tensor<9xf32>
  %c3 = arith.constant dense<[1, 1]> : tensor<2xi64>
  %y0 = func.call @from_csr_118(%c0, %c1, %c2, %c3) : (tensor<2xi64>, tensor<9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.csr<1x1xf32>)
  %c5 = arith.constant dense<[[0], [0]]> : tensor<2x1xi64>
  %c6 = arith.constant dense<[-4.616109e+00]> : tensor<1xf32>
  %c7 = arith.constant dense<[1, 1]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x1xi64>, tensor<1xf32>, tensor<2xi64>) -> (!sparse.csr<1x1xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<1x1xf32>) -> (tensor<2x1xi64>)
  %c10 = arith.constant dense<[[0], [0]]> : tensor<2x1xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<1x1xf32>, !sparse.csr<1x1xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x1xi64>, tensor<2x1xi64>) -> ()
  return
}
func.func private @from_dense_119(%x0: tensor<29xf32>) -> (!sparse.coo<29xf32>) {
  %y0 = sparse.from_dense %x0 : (tensor<29xf32>) -> (!sparse.coo<29xf32>)
  return %y0 : !sparse.coo<29xf32>
}
func.func private @check_from_dense_119() -> () {
  %c0 = arith.constant dense<[-1.572333e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 4.057098e-01, 0.000000e+00, 0.000000e+00, 0.000000e+00, 1.402997e+00, -1.547175e+00, 2.842304e-01, 5.408552e-01, 0.000000e+00, -1.388018e+00, 0.000000e+00, 0.000000e+00, 2.873842e-01, 1.478780e+00, -1.022360e+00, -3.890224e-01, 0.000000e+00, 1.500661e+00, 8.603504e-01, 1.041663e+00, 1.661220e+00, 0.000000e+00, -1.917658e+00]> : tensor<29xf32>
  %y0 = func.call @from_dense_119(%c0) : (tensor<29xf32>) -> (!sparse.coo<29xf32>)
  %c2 = arith.constant dense<[[0, 6, 10, 11, 12, 13, 15, 18, 19, 20, 21, 23, 24, 25, 26, 28]]> : tensor<1x16xi64>
  %c3 = arith.constant dense<[-1.572333e+00, 4.057098e-01, 1.402997e+00, -1.547175e+00, 2.842304e-01, 5.408552e-01, -1.388018e+00, 2.873842e-01, 1.478780e+00, -1.022360e+00, -3.890224e-01, 1.500661e+00, 8.603504e-01, 1.041663e+00, 1.661220e+00, -1.917658e+00]> : tensor<16xf32>
  %c4 = arith.constant dense<[29]> : tensor<1xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<1x16xi64>, tensor<16xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %i6 = sparse.indices %y0 : (!sparse.coo<29xf32>) -> (tensor<1x16xi64>)
  %c7 = arith.constant dense<[[0, 6, 10, 11, 12, 13, 15, 18, 19, 20, 21, 23, 24, 25, 26, 28]]> : tensor<1x16xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.coo<29xf32>, !sparse.coo<29xf32>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<1x16xi64>, tensor<1x16xi64>) -> ()
  return
}
func.func private @to_dense_120(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.to_dense %x0 : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_to_dense_120() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [1, 0, 3, 1, 0, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.217257e+00, -4.884341e-01, -1.955103e+00, 2.835850e-01, -1.712756e+00, -1.747931e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @to_dense_120(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x4xf32>)
  %c5 = arith.constant dense<[[[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, -1.217257e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]], [[-4.884341e-01, 0.000000e+00, 0.000000e+00, -1.955103e+00], [0.000000e+00, 2.835850e-01, 0.000000e+00, 0.000000e+00], [-1.712756e+00, 0.000000e+00, -1.747931e+00, 0.000000e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @convert_121(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>) {
  %y0 = sparse.convert %x0 : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  return %y0 : !sparse.coo<2x3x4xf32>
}
func.func private @check_convert_121() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [3, 2, 3, 2, 0, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.077324e+00, 1.362153e+00, -1.903124e+00, -1.257093e+00, 1.582349e+00, 1.047087e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @convert_121(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [3, 2, 3, 2, 0, 1]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[1.077324e+00, 1.362153e+00, -1.903124e+00, -1.257093e+00, 1.582349e+00, 1.047087e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.coo<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [3, 2, 3, 2, 0, 1]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<2x3x4xf32>, !sparse.coo<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @values_122(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<6xf32>) {
  %y0 = sparse.values %x0 : (!sparse.csr<2x3x4xf32>) -> (tensor<6xf32>)
  return %y0 : tensor<6xf32>
}
func.func private @check_values_122() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [2, 1, 0, 1, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-4.220518e-01, 5.046638e-01, -1.627491e+00, -8.963062e-01, -8.705102e-01, -6.474032e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @values_122(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<6xf32>)
  %c5 = arith.constant dense<[-4.220518e-01, 5.046638e-01, -1.627491e+00, -8.963062e-01, -8.705102e-01, -6.474032e-01]> : tensor<6xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<6xf32>, tensor<6xf32>) -> ()
  return
}
func.func private @indices_123(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>) {
  %y0 = sparse.indices %x0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  return %y0 : tensor<3x6xi64>
}
func.func private @check_indices_123() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [2, 0, 2, 1, 0, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[6.349516e-01, -1.516187e+00, -1.017090e+00, 1.023223e+00, 5.077087e-01, -8.597583e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @indices_123(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [2, 0, 2, 1, 0, 1]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @nnz_124(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<i64>) {
  %y0 = sparse.nnz %x0 : (!sparse.csr<2x3x4xf32>) -> (tensor<i64>)
  return %y0 : tensor<i64>
}
func.func private @check_nnz_124() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 2], [3, 0, 0, 1, 3, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.875711e+00, -1.180554e+00, -1.625769e+00, -1.064898e+00, 5.903751e-01, 3.143010e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @nnz_124(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<i64>)
  %c5 = arith.constant dense<6> : tensor<i64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<i64>, tensor<i64>) -> ()
  return
}
func.func private @with_values_125(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<6xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.with_values %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<6xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_with_values_125() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 1, 2], [2, 0, 3, 1, 3, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-5.900158e-01, 1.103615e+00, -9.958671e-01, -1.883893e+00, -7.821445e-01, 5.166771e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[-1.789265e+00, 1.331367e+00, -1.341519e+00, -3.706971e-01, -7.663360e-01, 1.186665e+00]> : tensor<6xf32>
  %y0 = func.call @with_values_125(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<6xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 1, 2], [2, 0, 3, 1, 3, 2]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[-1.789265e+00, 1.331367e+00, -1.341519e+00, -3.706971e-01, -7.663360e-01, 1.186665e+00]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 1, 2], [2, 0, 3, 1, 3, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @full_like_126(%x0: tensor<3x4xf32>) -> (tensor<3x4xf32>) {
  %y0 = sparse.full_like %x0, 3 : tensor<3x4xf32>
  return %y0 : tensor<3x4xf32>
}
func.func private @check_full_like_126() -> () {
  %c0 = arith.constant dense<[[-4.582399e-01, 4.069322e-01, -1.638940e+00, 9.269884e-01], [-1.059860e+00, -1.867567e+00, -1.333647e+00, -1.344093e+00], [-1.842078e+00, -8.342714e-01, -1.372688e+00, 1.759769e+00]]> : tensor<3x4xf32>
  %y0 = func.call @full_like_126(%c0) : (tensor<3x4xf32>) -> (tensor<3x4xf32>)
  %c2 = arith.constant dense<[[3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00], [3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00], [3.000000e+00, 3.000000e+00, 3.000000e+00, 3.000000e+00]]> : tensor<3x4xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x4xf32>, tensor<3x4xf32>) -> ()
  return
}
func.func private @full_like_127(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<f32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.full_like %x0, %x1 : (!sparse.csr<2x3x4xf32>, tensor<f32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_full_like_127() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [0, 0, 1, 1, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.035907e+00, -9.194747e-01, -1.683572e+00, 1.647644e+00, 5.358337e-01, 5.830460e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<1.479954e+00> : tensor<f32>
  %y0 = func.call @full_like_127(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<f32>) -> (!sparse.csr<2x3x4xf32>)
  %c6 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [0, 0, 1, 1, 1, 3]]> : tensor<3x6xi64>
  %c7 = arith.constant dense<[1.479954e+00, 1.479954e+00, 1.479954e+00, 1.479954e+00, 1.479954e+00, 1.479954e+00]> : tensor<6xf32>
  %c8 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c11 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [0, 0, 1, 1, 1, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @mask_as_128(%x0: !sparse.coo<2x3x4xf32>, %x1: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>) {
  %y0 = sparse.mask_as %x0, %x1 : (!sparse.coo<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  return %y0 : !sparse.coo<2x3x4xf32>
}
func.func private @check_mask_as_128() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 2, 2, 0, 0, 0, 0, 2, 2, 2], [0, 1, 3, 0, 3, 0, 1, 2, 3, 1, 2, 3]]> : tensor<3x12xi64>
  %c1 = arith.constant dense<[-8.052313e-01, 1.134061e+00, -4.498235e-01, -2.991541e-01, 3.665261e-01, 1.366519e+00, 1.560424e+00, 7.426085e-01, 1.866322e+00, -1.868508e+00, -9.036433e-01, -1.087706e+00]> : tensor<12xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x12xi64>, tensor<12xf32>, tensor<3xi64>) -> (!sparse.coo<2x3x4xf32>)
  %c4 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 2, 2, 2], [0, 1, 3, 0, 2, 3]]> : tensor<3x6xi64>
  %c5 = arith.constant dense<[1.256247e+00, 1.150164e+00, 1.471022e+00, 1.345674e+00, -5.919670e-01, 2.621142e-01]> : tensor<6xf32>
  %c6 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @mask_as_128(%c3, %c7) : (!sparse.coo<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  %c9 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 2, 2, 2], [0, 1, 3, 0, 2, 3]]> : tensor<3x6xi64>
  %c10 = arith.constant dense<[-2.991541e-01, 1.560424e+00, 0.000000e+00, 0.000000e+00, -9.036433e-01, -1.087706e+00]> : tensor<6xf32>
  %c11 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c12 = sparse.from_coo %c9, %c10, %c11 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.coo<2x3x4xf32>)
  %i13 = sparse.indices %y0 : (!sparse.coo<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c14 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 2, 2, 2], [0, 1, 3, 0, 2, 3]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c12 {atol = 1.0e-4} : (!sparse.coo<2x3x4xf32>, !sparse.coo<2x3x4xf32>) -> ()
  sparse.expect_close %i13, %c14 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @transpose_129(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x4x3xf32>) {
  %y0 = sparse.transpose %x0 : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x4x3xf32>)
  return %y0 : !sparse.csr<2x4x3xf32>
}
func.func private @check_transpose_129() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 2, 2], [0, 0, 2, 0, 0, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.969490e+00, 4.150181e-01, -1.775448e+00, -1.054002e+00, -8.847592e-01, -1.254269e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @transpose_129(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x4x3xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 0, 2, 2], [2, 0, 1, 2, 0, 2]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[1.969490e+00, 4.150181e-01, -1.054002e+00, -8.847592e-01, -1.775448e+00, -1.254269e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[2, 4, 3]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x4x3xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x4x3xf32>) -> (tensor<3x6xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 0, 2, 2], [2, 0, 1, 2, 0, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x4x3xf32>, !sparse.csr<2x4x3xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @transpose_130(%x0: tensor<5x7xf32>) -> (tensor<7x5xf32>) {
  %y0 = sparse.transpose %x0 : (tensor<5x7xf32>) -> (tensor<7x5xf32>)
  return %y0 : tensor<7x5xf32>
}
func.func private @check_transpose_130() -> () {
  %c0 = arith.constant dense<[[-1.961814e+00, 1.876893e+00, 1.191025e+00, -3.849556e-01, 1.490629e+00, 1.340912e+00, 1.972594e+00], [1.987224e+00, 1.249224e+00, -1.125927e+00, -1.218301e+00, -1.968372e+00, -1.041021e+00, -1.726304e+00], [-1.464708e+00, -4.338792e-01, -5.795720e-01, 2.702080e-01, -4.016085e-01, -3.832407e-01, -4.987057e-01], [1.028213e+00, -4.766719e-01, -5.658714e-01, 7.176234e-01, -1.924433e+00, -8.558147e-01, -8.759054e-01], [-7.584354e-01, -1.001244e+00, -2.661108e-01, 6.140084e-01, 1.976431e+00, -1.334672e+00, -1.394194e+00]]> : tensor<5x7xf32>
  %y0 = func.call @transpose_130(%c0) : (tensor<5x7xf32>) -> (tensor<7x5xf32>)
  %c2 = arith.constant dense<[[-1.961814e+00, 1.987224e+00, -1.464708e+00, 1.028213e+00, -7.584354e-01], [1.876893e+00, 1.249224e+00, -4.338792e-01, -4.766719e-01, -1.001244e+00], [1.191025e+00, -1.125927e+00, -5.795720e-01, -5.658714e-01, -2.661108e-01], [-3.849556e-01, -1.218301e+00, 2.702080e-01, 7.176234e-01, 6.140084e-01], [1.490629e+00, -1.968372e+00, -4.016085e-01, -1.924433e+00, 1.976431e+00], [1.340912e+00, -1.041021e+00, -3.832407e-01, -8.558147e-01, -1.334672e+00], [1.972594e+00, -1.726304e+00, -4.987057e-01, -8.759054e-01, -1.394194e+00]]> : tensor<7x5xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<7x5xf32>, tensor<7x5xf32>) -> ()
  return
}
func.func private @transpose_131(%x0: !sparse.coo<3x4x5xf32>) -> (!sparse.coo<5x3x4xf32>) {
  %y0 = sparse.transpose %x0 {permutation = [2, 0, 1]} : (!sparse.coo<3x4x5xf32>) -> (!sparse.coo<5x3x4xf32>)
  return %y0 : !sparse.coo<5x3x4xf32>
}
func.func private @check_transpose_131() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2], [1, 1, 2, 3, 3, 3, 3, 3, 2, 2, 2, 3, 3, 1, 3, 3], [0, 3, 0, 0, 1, 2, 3, 4, 0, 2, 4, 2, 4, 3, 2, 4]]> : tensor<3x16xi64>
  %c1 = arith.constant dense<[-5.394683e-01, 9.102700e-01, 1.524731e+00, -1.376489e+00, -1.577517e+00, -1.286434e+00, -1.865840e+00, 2.781256e-01, 8.389499e-01, -1.957823e+00, -1.867348e+00, -1.998492e+00, 8.808926e-01, -1.393959e+00, -1.513682e+00, -1.939414e+00]> : tensor<16xf32>
  %c2 = arith.constant dense<[3, 4, 5]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x16xi64>, tensor<16xf32>, tensor<3xi64>) -> (!sparse.coo<3x4x5xf32>)
  %y0 = func.call @transpose_131(%c3) : (!sparse.coo<3x4x5xf32>) -> (!sparse.coo<5x3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4], [0, 0, 0, 1, 0, 0, 1, 1, 2, 0, 0, 2, 0, 1, 1, 2], [1, 2, 3, 2, 3, 3, 2, 3, 3, 1, 3, 1, 3, 2, 3, 3]]> : tensor<3x16xi64>
  %c6 = arith.constant dense<[-5.394683e-01, 1.524731e+00, -1.376489e+00, 8.389499e-01, -1.577517e+00, -1.286434e+00, -1.957823e+00, -1.998492e+00, -1.513682e+00, 9.102700e-01, -1.865840e+00, -1.393959e+00, 2.781256e-01, -1.867348e+00, 8.808926e-01, -1.939414e+00]> : tensor<16xf32>
  %c7 = arith.constant dense<[5, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x16xi64>, tensor<16xf32>, tensor<3xi64>) -> (!sparse.coo<5x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x3x4xf32>) -> (tensor<3x16xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4], [0, 0, 0, 1, 0, 0, 1, 1, 2, 0, 0, 2, 0, 1, 1, 2], [1, 2, 3, 2, 3, 3, 2, 3, 3, 1, 3, 1, 3, 2, 3, 3]]> : tensor<3x16xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x3x4xf32>, !sparse.coo<5x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x16xi64>, tensor<3x16xi64>) -> ()
  return
}
func.func private @from_ranges_132(%x0: tensor<2x9xi32>, %x1: tensor<2x9xi64>, %x2: tensor<i64>) -> (!sparse.csr<2x9x9xf32>) {
  %found = sparse.from_ranges %x0, %x1, %x2 : (tensor<2x9xi32>, tensor<2x9xi64>, tensor<i64>) -> (!sparse.pattern<csr, 2x9x9>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<csr, 2x9x9>) -> (!sparse.csr<2x9x9xf32>)
  return %y0 : !sparse.csr<2x9x9xf32>
}
func.func private @check_from_ranges_132() -> () {
  %c0 = arith.constant dense<[[-10, 5, 3, -4, 3, 1, -12, 7, 1], [-10, -4, 3, -6, 6, 8, -8, 1, -2]]> : tensor<2x9xi32>
  %c1 = arith.constant dense<[[4, 7, -6, 5, -4, 4, -6, 3, 1], [-11, 8, 10, -8, -11, 5, 1, 7, -5]]> : tensor<2x9xi64>
  %c2 = arith.constant dense<9> : tensor<i64>
  %y0 = func.call @from_ranges_132(%c0, %c1, %c2) : (tensor<2x9xi32>, tensor<2x9xi64>, tensor<i64>) -> (!sparse.csr<2x9x9xf32>)
  %c4 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 0, 1, 1, 3, 3, 3, 3, 3, 5, 5, 5, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 6, 7, 7, 7, 7, 7, 7], [0, 1, 2, 3, 5, 6, 0, 1, 2, 3, 4, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 3, 4, 5, 6, 7, 8, 0, 1, 2, 3, 4, 5, 6]]> : tensor<3x35xi64>
  %c5 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<35xf32>
  %c6 = arith.constant dense<[2, 9, 9]> : tensor<3xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<3x35xi64>, tensor<35xf32>, tensor<3xi64>) -> (!sparse.csr<2x9x9xf32>)
  %i8 = sparse.indices %y0 : (!sparse.csr<2x9x9xf32>) -> (tensor<3x35xi64>)
  %c9 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 0, 1, 1, 3, 3, 3, 3, 3, 5, 5, 5, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 6, 7, 7, 7, 7, 7, 7], [0, 1, 2, 3, 5, 6, 0, 1, 2, 3, 4, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 3, 4, 5, 6, 7, 8, 0, 1, 2, 3, 4, 5, 6]]> : tensor<3x35xi64>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (!sparse.csr<2x9x9xf32>, !sparse.csr<2x9x9xf32>) -> ()
  sparse.expect_close %i8, %c9 {atol = 1.0e-4} : (tensor<3x35xi64>, tensor<3x35xi64>) -> ()
  return
}
func.func private @from_ranges_133(%x0: tensor<9x3xi32>, %x1: tensor<9x3xi64>, %x2: tensor<i64>) -> (!sparse.coo<9x10xf32>) {
  %found = sparse.from_ranges %x0, %x1, %x2 {several} : (tensor<9x3xi32>, tensor<9x3xi64>, tensor<i64>) -> (!sparse.pattern<coo, 9x10>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<coo, 9x10>) -> (!sparse.coo<9x10xf32>)
  return %y0 : !sparse.coo<9x10xf32>
}
func.func private @check_from_ranges_133() -> () {
  %c0 = arith.constant dense<[[9, -7, -11], [9, -9, -9], [2, 11, -2], [-7, 6, -4], [-7, 3, 1], [8, -6, -7], [-6, -8, 1], [10, -11, 1], [0, -10, 4]]> : tensor<9x3xi32>
  %c1 = arith.constant dense<[[-9, -5, 9], [1, 0, 11], [-12, 6, 4], [1, -2, 8], [6, -5, -10], [2, 4, -8], [10, -5, -6], [-3, -10, -2], [-1, 5, -4]]> : tensor<9x3xi64>
  %c2 = arith.constant dense<10> : tensor<i64>
  %y0 = func.call @from_ranges_133(%c0, %c1, %c2) : (tensor<9x3xi32>, tensor<9x3xi64>, tensor<i64>) -> (!sparse.coo<9x10xf32>)
  %c4 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 8, 8, 8, 8, 8], [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4]]> : tensor<2x56xi64>
  %c5 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<56xf32>
  %c6 = arith.constant dense<[9, 10]> : tensor<2xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<2x56xi64>, tensor<56xf32>, tensor<2xi64>) -> (!sparse.coo<9x10xf32>)
  %i8 = sparse.indices %y0 : (!sparse.coo<9x10xf32>) -> (tensor<2x56xi64>)
  %c9 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 8, 8, 8, 8, 8], [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 2, 3, 4]]> : tensor<2x56xi64>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (!sparse.coo<9x10xf32>, !sparse.coo<9x10xf32>) -> ()
  sparse.expect_close %i8, %c9 {atol = 1.0e-4} : (tensor<2x56xi64>, tensor<2x56xi64>) -> ()
  return
}
func.func private @window_mask_134(%x0: tensor<i64>) -> (!sparse.coo<7x7xf32>) {
  %found = sparse.window_mask %x0 {after = 0} : (tensor<i64>) -> (!sparse.pattern<coo, 7x7>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<coo, 7x7>) -> (!sparse.coo<7x7xf32>)
  return %y0 : !sparse.coo<7x7xf32>
}
func.func private @check_window_mask_134() -> () {
  %c0 = arith.constant dense<7> : tensor<i64>
  %y0 = func.call @window_mask_134(%c0) : (tensor<i64>) -> (!sparse.coo<7x7xf32>)
  %c2 = arith.constant dense<[[0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6], [0, 0, 1, 0, 1, 2, 0, 1, 2, 3, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 6]]> : tensor<2x28xi64>
  %c3 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<28xf32>
  %c4 = arith.constant dense<[7, 7]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<2x28xi64>, tensor<28xf32>, tensor<2xi64>) -> (!sparse.coo<7x7xf32>)
  %i6 = sparse.indices %y0 : (!sparse.coo<7x7xf32>) -> (tensor<2x28xi64>)
  %c7 = arith.constant dense<[[0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 6, 6], [0, 0, 1, 0, 1, 2, 0, 1, 2, 3, 0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 6]]> : tensor<2x28xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.coo<7x7xf32>, !sparse.coo<7x7xf32>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<2x28xi64>, tensor<2x28xi64>) -> ()
  return
}
func.func private @window_mask_135(%x0: tensor<i64>) -> (!sparse.csr<7x7xf32>) {
  %found = sparse.window_mask %x0 {before = 2, after = 0} : (tensor<i64>) -> (!sparse.pattern<csr, 7x7>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<csr, 7x7>) -> (!sparse.csr<7x7xf32>)
  return %y0 : !sparse.csr<7x7xf32>
}
func.func private @check_window_mask_135() -> () {
  %c0 = arith.constant dense<7> : tensor<i64>
  %y0 = func.call @window_mask_135(%c0) : (tensor<i64>) -> (!sparse.csr<7x7xf32>)
  %c2 = arith.constant dense<[[0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6], [0, 0, 1, 0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, 5, 4, 5, 6]]> : tensor<2x18xi64>
  %c3 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<18xf32>
  %c4 = arith.constant dense<[7, 7]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<2x18xi64>, tensor<18xf32>, tensor<2xi64>) -> (!sparse.csr<7x7xf32>)
  %i6 = sparse.indices %y0 : (!sparse.csr<7x7xf32>) -> (tensor<2x18xi64>)
  %c7 = arith.constant dense<[[0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6], [0, 0, 1, 0, 1, 2, 1, 2, 3, 2, 3, 4, 3, 4, 5, 4, 5, 6]]> : tensor<2x18xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.csr<7x7xf32>, !sparse.csr<7x7xf32>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<2x18xi64>, tensor<2x18xi64>) -> ()
  return
}
func.func private @shape_136(%x0: !sparse.csr<5x7xf32>) -> (tensor<2xi64>) {
  %y0 = sparse.shape %x0 : (!sparse.csr<5x7xf32>) -> (tensor<2xi64>)
  return %y0 : tensor<2xi64>
}
func.func private @check_shape_136() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 4, 4], [0, 1, 4, 2, 3, 5, 0, 2, 4, 6, 3, 6]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[1.992362e+00, -1.267591e+00, -1.435542e+00, -1.910831e+00, -1.450847e+00, 1.773585e+00, 1.990709e+00, 1.767247e+00, -7.062305e-01, -1.812158e+00, 1.210812e+00, 9.985967e-01]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @shape_136(%c3) : (!sparse.csr<5x7xf32>) -> (tensor<2xi64>)
  %c5 = arith.constant dense<[5, 7]> : tensor<2xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2xi64>, tensor<2xi64>) -> ()
  return
}
func.func private @dim_137(%x0: !sparse.csr<5x7xf32>) -> (tensor<i64>) {
  %y0 = sparse.dim %x0 {axis = 0} : (!sparse.csr<5x7xf32>) -> (tensor<i64>)
  return %y0 : tensor<i64>
}
func.func private @check_dim_137() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 3, 4, 4], [0, 1, 3, 4, 3, 4, 6, 4, 0, 4]]> : tensor<2x10xi64>
  %c1 = arith.constant dense<[-7.724530e-01, 1.060538e+00, 9.428400e-01, 2.554838e-01, 3.387181e-01, -1.819317e+00, 7.030143e-01, 1.630196e+00, 1.412789e+00, -1.110607e+00]> : tensor<10xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @dim_137(%c3) : (!sparse.csr<5x7xf32>) -> (tensor<i64>)
  %c5 = arith.constant dense<5> : tensor<i64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<i64>, tensor<i64>) -> ()
  return
}
func.func private @reshape_138(%x0: tensor<6x4xf32>) -> (tensor<2x3x4xf32>) {
  %y0 = sparse.reshape %x0 : (tensor<6x4xf32>) -> (tensor<2x3x4xf32>)
  return %y0 : tensor<2x3x4xf32>
}
func.func private @check_reshape_138() -> () {
  %c0 = arith.constant dense<[[1.944674e+00, -1.702200e+00, -1.885592e+00, -1.681066e+00], [1.755376e+00, -5.721386e-01, -9.438806e-01, 6.720132e-01], [-6.416125e-01, -1.501172e+00, -1.584913e+00, -1.580147e+00], [-1.325250e+00, -1.457017e+00, 3.963211e-01, -1.145955e+00], [1.270481e+00, -3.904748e-01, 1.678298e+00, 2.917762e-01], [8.297974e-01, 1.102455e+00, -1.087820e+00, 1.139627e+00]]> : tensor<6x4xf32>
  %y0 = func.call @reshape_138(%c0) : (tensor<6x4xf32>) -> (tensor<2x3x4xf32>)
  %c2 = arith.constant dense<[[[1.944674e+00, -1.702200e+00, -1.885592e+00, -1.681066e+00], [1.755376e+00, -5.721386e-01, -9.438806e-01, 6.720132e-01], [-6.416125e-01, -1.501172e+00, -1.584913e+00, -1.580147e+00]], [[-1.325250e+00, -1.457017e+00, 3.963211e-01, -1.145955e+00], [1.270481e+00, -3.904748e-01, 1.678298e+00, 2.917762e-01], [8.297974e-01, 1.102455e+00, -1.087820e+00, 1.139627e+00]]]> : tensor<2x3x4xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<2x3x4xf32>, tensor<2x3x4xf32>) -> ()
  return
}
func.func private @broadcast_139(%x0: tensor<19xf32>) -> (tensor<5x19xf32>) {
  %y0 = sparse.broadcast %x0 : (tensor<19xf32>) -> (tensor<5x19xf32>)
  return %y0 : tensor<5x19xf32>
}
func.func private @check_broadcast_139() -> () {
  %c0 = arith.constant dense<[-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01]> : tensor<19xf32>
  %y0 = func.call @broadcast_139(%c0) : (tensor<19xf32>) -> (tensor<5x19xf32>)
  %c2 = arith.constant dense<[[-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01], [-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01], [-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01], [-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01], [-9.199532e-01, -2.674065e-01, 1.617773e+00, 7.235421e-01, 1.464981e+00, 5.091871e-01, -6.538577e-01, 1.367786e+00, 1.922915e+00, 8.920017e-01, -1.968459e+00, -1.586276e+00, 9.968800e-01, -1.028416e+00, -1.345427e+00, -1.316482e+00, 2.722922e-01, 5.439498e-01, -7.790471e-01]]> : tensor<5x19xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<5x19xf32>, tensor<5x19xf32>) -> ()
  return
}
func.func private @eye_140() -> (tensor<4x4xf32>) {
  %y0 = sparse.eye  : () -> (tensor<4x4xf32>)
  return %y0 : tensor<4x4xf32>
}
func.func private @check_eye_140() -> () {
  %y0 = func.call @eye_140() : () -> (tensor<4x4xf32>)
  %c1 = arith.constant dense<[[1.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 1.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 1.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 1.000000e+00]]> : tensor<4x4xf32>
  sparse.expect_close %y0, %c1 {atol = 1.0e-4} : (tensor<4x4xf32>, tensor<4x4xf32>) -> ()
  return
}
func.func private @iota_141() -> (tensor<37xf32>) {
  %y0 = sparse.iota  {axis = 0} : () -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_iota_141() -> () {
  %y0 = func.call @iota_141() : () -> (tensor<37xf32>)
  %c1 = arith.constant dense<[0.000000e+00, 1.000000e+00, 2.000000e+00, 3.000000e+00, 4.000000e+00, 5.000000e+00, 6.000000e+00, 7.000000e+00, 8.000000e+00, 9.000000e+00, 1.000000e+01, 1.100000e+01, 1.200000e+01, 1.300000e+01, 1.400000e+01, 1.500000e+01, 1.600000e+01, 1.700000e+01, 1.800000e+01, 1.900000e+01, 2.000000e+01, 2.100000e+01, 2.200000e+01, 2.300000e+01, 2.400000e+01, 2.500000e+01, 2.600000e+01, 2.700000e+01, 2.800000e+01, 2.900000e+01, 3.000000e+01, 3.100000e+01, 3.200000e+01, 3.300000e+01, 3.400000e+01, 3.500000e+01, 3.600000e+01]> : tensor<37xf32>
  sparse.expect_close %y0, %c1 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @reshape_142(%x0: !sparse.coo<6x4xf32>) -> (!sparse.coo<2x3x4xf32>) {
  %y0 = sparse.reshape %x0 : (!sparse.coo<6x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  return %y0 : !sparse.coo<2x3x4xf32>
}
func.func private @check_reshape_142() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 2, 4, 5], [0, 1, 3, 0, 1, 2]]> : tensor<2x6xi64>
  %c1 = arith.constant dense<[-1.944674e+00, -1.702200e+00, -1.885592e+00, 1.681066e+00, 1.755376e+00, 5.721386e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[6, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x6xi64>, tensor<6xf32>, tensor<2xi64>) -> (!sparse.coo<6x4xf32>)
  %y0 = func.call @reshape_142(%c3) : (!sparse.coo<6x4xf32>) -> (!sparse.coo<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1], [0, 0, 1, 2, 1, 2], [0, 1, 3, 0, 1, 2]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[-1.944674e+00, -1.702200e+00, -1.885592e+00, 1.681066e+00, 1.755376e+00, 5.721386e-01]> : tensor<6xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.coo<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1], [0, 0, 1, 2, 1, 2], [0, 1, 3, 0, 1, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<2x3x4xf32>, !sparse.coo<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @broadcast_143(%x0: !sparse.csr<1x7xf32>, %x1: tensor<2xi64>) -> (!sparse.csr<?x?xf32>) {
  %y0 = sparse.broadcast %x0, %x1 : (!sparse.csr<1x7xf32>, tensor<2xi64>) -> (!sparse.csr<?x?xf32>)
  return %y0 : !sparse.csr<?x?xf32>
}
func.func private @check_broadcast_143() -> () {
  %c0 = arith.constant dense<[[0, 0, 0], [0, 4, 5]]> : tensor<2x3xi64>
  %c1 = arith.constant dense<[-9.199532e-01, 2.674065e-01, -1.617773e+00]> : tensor<3xf32>
  %c2 = arith.constant dense<[1, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x3xi64>, tensor<3xf32>, tensor<2xi64>) -> (!sparse.csr<1x7xf32>)
  %c4 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %y0 = func.call @broadcast_143(%c3, %c4) : (!sparse.csr<1x7xf32>, tensor<2xi64>) -> (!sparse.csr<?x?xf32>)
  %c6 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [0, 4, 5, 0, 4, 5, 0, 4, 5, 0, 4, 5, 0, 4, 5]]> : tensor<2x15xi64>
  %c7 = arith.constant dense<[-9.199532e-01, 2.674065e-01, -1.617773e+00, -9.199532e-01, 2.674065e-01, -1.617773e+00, -9.199532e-01, 2.674065e-01, -1.617773e+00, -9.199532e-01, 2.674065e-01, -1.617773e+00, -9.199532e-01, 2.674065e-01, -1.617773e+00]> : tensor<15xf32>
  %c8 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<?x?xf32>) -> (tensor<2x15xi64>)
  %c11 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4], [0, 4, 5, 0, 4, 5, 0, 4, 5, 0, 4, 5, 0, 4, 5]]> : tensor<2x15xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<?x?xf32>, !sparse.csr<5x7xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<2x15xi64>, tensor<2x15xi64>) -> ()
  return
}
func.func private @gather_144(%x0: tensor<9xf32>, %x1: tensor<13xi32>) -> (tensor<13xf32>) {
  %y0 = sparse.gather %x0, %x1 : (tensor<9xf32>, tensor<13xi32>) -> (tensor<13xf32>)
  return %y0 : tensor<13xf32>
}
func.func private @check_gather_144() -> () {
  %c0 = arith.constant dense<[1.681071e+00, 1.163134e+00, -1.820999e+00, 3.573648e-01, -1.648019e+00, 2.572087e-01, 1.401265e+00, -3.605993e-01, -1.124449e+00]> : tensor<9xf32>
  %c1 = arith.constant dense<[-8, -9, -6, -8, 8, 7, -3, -1, -7, 0, 4, -5, 7]> : tensor<13xi32>
  %y0 = func.call @gather_144(%c0, %c1) : (tensor<9xf32>, tensor<13xi32>) -> (tensor<13xf32>)
  %c3 = arith.constant dense<[1.163134e+00, 1.681071e+00, 3.573648e-01, 1.163134e+00, -1.124449e+00, -3.605993e-01, 1.401265e+00, -1.124449e+00, -1.820999e+00, 1.681071e+00, -1.648019e+00, -1.648019e+00, -3.605993e-01]> : tensor<13xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<13xf32>, tensor<13xf32>) -> ()
  return
}
func.func private @gather_145(%x0: tensor<4x9xf32>, %x1: tensor<13xi64>) -> (tensor<4x13xf32>) {
  %y0 = sparse.gather %x0, %x1 {axis = 1} : (tensor<4x9xf32>, tensor<13xi64>) -> (tensor<4x13xf32>)
  return %y0 : tensor<4x13xf32>
}
func.func private @check_gather_145() -> () {
  %c0 = arith.constant dense<[[9.490007e-01, 7.971944e-01, 1.318099e+00, -6.897035e-01, -1.520500e+00, 8.636184e-01, 1.445743e+00, -3.977866e-01, -7.615935e-01], [-9.496956e-01, -1.359162e+00, -1.074530e+00, 7.762707e-01, 3.759674e-01, 6.272633e-01, -1.105904e+00, -3.135999e-01, 1.649039e+00], [1.775753e+00, 7.827343e-01, 2.834319e-01, -1.438781e+00, -1.634139e+00, -5.528126e-01, -1.743897e+00, 1.553100e+00, 1.127283e+00], [-7.879675e-01, 1.268622e+00, 5.962484e-01, 9.617003e-01, -1.834941e+00, -1.882310e+00, 1.972706e+00, -5.242492e-01, -1.109756e+00]]> : tensor<4x9xf32>
  %c1 = arith.constant dense<[-4, -7, 0, 0, 5, -8, -4, 8, -3, 3, 4, 5, 6]> : tensor<13xi64>
  %y0 = func.call @gather_145(%c0, %c1) : (tensor<4x9xf32>, tensor<13xi64>) -> (tensor<4x13xf32>)
  %c3 = arith.constant dense<[[8.636184e-01, 1.318099e+00, 9.490007e-01, 9.490007e-01, 8.636184e-01, 7.971944e-01, 8.636184e-01, -7.615935e-01, 1.445743e+00, -6.897035e-01, -1.520500e+00, 8.636184e-01, 1.445743e+00], [6.272633e-01, -1.074530e+00, -9.496956e-01, -9.496956e-01, 6.272633e-01, -1.359162e+00, 6.272633e-01, 1.649039e+00, -1.105904e+00, 7.762707e-01, 3.759674e-01, 6.272633e-01, -1.105904e+00], [-5.528126e-01, 2.834319e-01, 1.775753e+00, 1.775753e+00, -5.528126e-01, 7.827343e-01, -5.528126e-01, 1.127283e+00, -1.743897e+00, -1.438781e+00, -1.634139e+00, -5.528126e-01, -1.743897e+00], [-1.882310e+00, 5.962484e-01, -7.879675e-01, -7.879675e-01, -1.882310e+00, 1.268622e+00, -1.882310e+00, -1.109756e+00, 1.972706e+00, 9.617003e-01, -1.834941e+00, -1.882310e+00, 1.972706e+00]]> : tensor<4x13xf32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<4x13xf32>, tensor<4x13xf32>) -> ()
  return
}
func.func private @gather_grad_146(%x0: tensor<9xf32>, %x1: tensor<13xi32>, %x2: tensor<13xf32>) -> (tensor<9xf32>) {
  %y0 = sparse.gather_grad %x0, %x1, %x2 : (tensor<9xf32>, tensor<13xi32>, tensor<13xf32>) -> (tensor<9xf32>)
  return %y0 : tensor<9xf32>
}
func.func private @check_gather_grad_146() -> () {
  %c0 = arith.constant dense<[-1.770792e+00, -1.366323e+00, 9.803219e-01, 1.294129e+00, -7.246716e-01, -7.749549e-01, 6.495470e-01, 1.079427e+00, -1.530698e+00]> : tensor<9xf32>
  %c1 = arith.constant dense<[-1, 5, -4, 4, 5, 2, -6, -3, -7, 5, 2, 6, -9]> : tensor<13xi32>
  %c2 = arith.constant dense<[-9.384440e-01, 7.779919e-01, 1.721631e+00, -7.169830e-01, -6.176026e-01, 1.931528e+00, 5.297574e-01, 1.537249e+00, 1.035200e+00, -1.858145e+00, -5.635584e-01, -4.003628e-01, 4.709646e-01]> : tensor<13xf32>
  %y0 = func.call @gather_grad_146(%c0, %c1, %c2) : (tensor<9xf32>, tensor<13xi32>, tensor<13xf32>) -> (tensor<9xf32>)
  %c4 = arith.constant dense<[4.709646e-01, 0.000000e+00, 2.403170e+00, 5.297574e-01, -7.169830e-01, 2.387512e-02, 1.136886e+00, 0.000000e+00, -9.384440e-01]> : tensor<9xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<9xf32>, tensor<9xf32>) -> ()
  return
}
func.func private @gather_grad_147(%x0: tensor<4x9xf32>, %x1: tensor<2x3xi64>, %x2: tensor<4x2x3xf32>) -> (tensor<4x9xf32>) {
  %y0 = sparse.gather_grad %x0, %x1, %x2 {axis = -1} : (tensor<4x9xf32>, tensor<2x3xi64>, tensor<4x2x3xf32>) -> (tensor<4x9xf32>)
  return %y0 : tensor<4x9xf32>
}
func.func private @check_gather_grad_147() -> () {
  %c0 = arith.constant dense<[[-1.819091e+00, 1.972404e+00, 1.331029e+00, -7.060987e-01, 1.509910e+00, 1.731637e+00, 4.646470e-01, -1.132739e+00, 1.303311e+00], [2.888537e-01, -8.972395e-01, 1.435105e+00, -8.343342e-01, 6.464346e-01, -9.747669e-01, -1.993960e+00, -3.854183e-01, -1.506573e+00], [1.789987e+00, 2.565490e-01, -1.289465e+00, -1.616313e+00, -6.868442e-01, -1.394198e+00, -4.361898e-01, 7.446244e-01, 1.317288e+00], [-1.088410e+00, 1.908028e+00, -3.037012e-01, -1.982983e+00, 1.247993e+00, -1.461743e+00, -4.471281e-01, 1.283323e+00, -1.823172e+00]]> : tensor<4x9xf32>
  %c1 = arith.constant dense<[[8, -3, -7], [-8, 3, -3]]> : tensor<2x3xi64>
  %c2 = arith.constant dense<[[[9.304758e-01, -7.125340e-01, -2.761695e-01], [4.882020e-01, -1.489133e+00, 8.016009e-01]], [[-1.317251e+00, 9.331187e-01, -9.726487e-01], [-1.522575e+00, 2.614776e-01, -1.410800e+00]], [[-1.914227e+00, 8.519110e-01, -1.083168e+00], [1.085039e+00, 1.050949e+00, 1.332122e+00]], [[1.958336e+00, 1.501522e+00, 1.246955e+00], [-1.296283e+00, 1.308437e+00, 1.395845e+00]]]> : tensor<4x2x3xf32>
  %y0 = func.call @gather_grad_147(%c0, %c1, %c2) : (tensor<4x9xf32>, tensor<2x3xi64>, tensor<4x2x3xf32>) -> (tensor<4x9xf32>)
  %c4 = arith.constant dense<[[0.000000e+00, 4.882020e-01, -2.761695e-01, -1.489133e+00, 0.000000e+00, 0.000000e+00, 8.906686e-02, 0.000000e+00, 9.304758e-01], [0.000000e+00, -1.522575e+00, -9.726487e-01, 2.614776e-01, 0.000000e+00, 0.000000e+00, -4.776815e-01, 0.000000e+00, -1.317251e+00], [0.000000e+00, 1.085039e+00, -1.083168e+00, 1.050949e+00, 0.000000e+00, 0.000000e+00, 2.184033e+00, 0.000000e+00, -1.914227e+00], [0.000000e+00, -1.296283e+00, 1.246955e+00, 1.308437e+00, 0.000000e+00, 0.000000e+00, 2.897367e+00, 0.000000e+00, 1.958336e+00]]> : tensor<4x9xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<4x9xf32>, tensor<4x9xf32>) -> ()
  return
}
func.func private @scatter_add_148(%x0: tensor<9xf32>, %x1: tensor<13xi64>, %x2: tensor<13xf32>) -> (tensor<9xf32>) {
  %y0 = sparse.scatter_add %x0, %x1, %x2 : (tensor<9xf32>, tensor<13xi64>, tensor<13xf32>) -> (tensor<9xf32>)
  return %y0 : tensor<9xf32>
}
func.func private @check_scatter_add_148() -> () {
  %c0 = arith.constant dense<[-8.865215e-01, -1.250178e+00, 6.323820e-01, 5.652432e-01, 1.258955e+00, -1.370739e+00, 1.034974e+00, 1.802819e+00, 3.704941e-01]> : tensor<9xf32>
  %c1 = arith.constant dense<[-6, -4, -9, 7, 3, -5, 4, -7, -2, -7, 6, -4, -1]> : tensor<13xi64>
  %c2 = arith.constant dense<[1.291027e+00, -9.847081e-01, 1.554354e+00, 1.115484e+00, -9.360916e-01, -1.338861e+00, -1.385135e+00, 5.558085e-01, 8.852165e-01, 6.250305e-01, 1.403042e+00, 1.287696e+00, -2.625947e-01]> : tensor<13xf32>
  %y0 = func.call @scatter_add_148(%c0, %c1, %c2) : (tensor<9xf32>, tensor<13xi64>, tensor<13xf32>) -> (tensor<9xf32>)
  %c4 = arith.constant dense<[6.678327e-01, -1.250178e+00, 1.813221e+00, 9.201789e-01, -1.465041e+00, -1.067751e+00, 2.438015e+00, 3.803520e+00, 1.078994e-01]> : tensor<9xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<9xf32>, tensor<9xf32>) -> ()
  return
}
func.func private @scatter_add_149(%x0: tensor<4x9xf32>, %x1: tensor<2x3xi32>, %x2: tensor<4x2x3xf32>) -> (tensor<4x9xf32>) {
  %y0 = sparse.scatter_add %x0, %x1, %x2 {axis = -1} : (tensor<4x9xf32>, tensor<2x3xi32>, tensor<4x2x3xf32>) -> (tensor<4x9xf32>)
  return %y0 : tensor<4x9xf32>
}
func.func private @check_scatter_add_149() -> () {
  %c0 = arith.constant dense<[[1.504064e+00, -1.699092e+00, 1.356103e+00, 1.574662e+00, 6.938211e-01, 1.868195e+00, 9.399974e-01, -1.548721e+00, -1.696689e+00], [-5.248101e-01, -1.369404e+00, -1.146491e+00, 9.262041e-01, -1.737566e+00, 1.511804e+00, -1.637285e+00, -4.725915e-01, -8.749249e-01], [3.722923e-01, 1.326810e+00, 1.092255e+00, 7.392827e-01, -1.586206e+00, 1.733917e+00, 1.811328e+00, 6.025549e-01, 1.741339e+00], [-1.955043e+00, 9.382606e-01, 1.573089e+00, 5.944275e-01, -5.149302e-01, 1.367233e+00, -3.306107e-01, 1.529430e+00, 1.135625e+00]]> : tensor<4x9xf32>
  %c1 = arith.constant dense<[[-4, -7, -3], [0, 8, 2]]> : tensor<2x3xi32>
  %c2 = arith.constant dense<[[[-4.358964e-01, 7.894699e-01, -1.813310e+00], [3.420708e-01, -4.083376e-01, -4.827660e-01]], [[4.521376e-01, 6.015001e-01, -8.015413e-01], [1.213676e+00, -1.878239e+00, -1.540915e+00]], [[1.856848e+00, 1.737957e+00, -5.399393e-01], [8.959826e-01, 1.707769e+00, -9.746099e-01]], [[-4.796763e-01, 4.337515e-01, -4.013768e-01], [-1.046465e+00, -3.493764e-01, 4.730335e-01]]]> : tensor<4x2x3xf32>
  %y0 = func.call @scatter_add_149(%c0, %c1, %c2) : (tensor<4x9xf32>, tensor<2x3xi32>, tensor<4x2x3xf32>) -> (tensor<4x9xf32>)
  %c4 = arith.constant dense<[[1.846135e+00, -1.699092e+00, 1.662807e+00, 1.574662e+00, 6.938211e-01, 1.432299e+00, -8.733125e-01, -1.548721e+00, -2.105027e+00], [6.888661e-01, -1.369404e+00, -2.085906e+00, 9.262041e-01, -1.737566e+00, 1.963942e+00, -2.438826e+00, -4.725915e-01, -2.753163e+00], [1.268275e+00, 1.326810e+00, 1.855602e+00, 7.392827e-01, -1.586206e+00, 3.590766e+00, 1.271389e+00, 6.025549e-01, 3.449108e+00], [-3.001508e+00, 9.382606e-01, 2.479874e+00, 5.944275e-01, -5.149302e-01, 8.875566e-01, -7.319875e-01, 1.529430e+00, 7.862490e-01]]> : tensor<4x9xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<4x9xf32>, tensor<4x9xf32>) -> ()
  return
}
func.func private @gather_grad_150(%x0: tensor<9xf32>, %x1: tensor<13xi32>, %x2: tensor<13xf32>) -> (!sparse.coo<9xf32>) {
  %y0 = sparse.gather_grad %x0, %x1, %x2 : (tensor<9xf32>, tensor<13xi32>, tensor<13xf32>) -> (!sparse.coo<9xf32>)
  return %y0 : !sparse.coo<9xf32>
}
func.func private @check_gather_grad_150() -> () {
  %c0 = arith.constant dense<[-1.770792e+00, -1.366323e+00, 9.803219e-01, 1.294129e+00, -7.246716e-01, -7.749549e-01, 6.495470e-01, 1.079427e+00, -1.530698e+00]> : tensor<9xf32>
  %c1 = arith.constant dense<[-1, 5, -4, 4, 5, 2, -6, -3, -7, 5, 2, 6, -9]> : tensor<13xi32>
  %c2 = arith.constant dense<[-9.384440e-01, 7.779919e-01, 1.721631e+00, -7.169830e-01, -6.176026e-01, 1.931528e+00, 5.297574e-01, 1.537249e+00, 1.035200e+00, -1.858145e+00, -5.635584e-01, -4.003628e-01, 4.709646e-01]> : tensor<13xf32>
  %y0 = func.call @gather_grad_150(%c0, %c1, %c2) : (tensor<9xf32>, tensor<13xi32>, tensor<13xf32>) -> (!sparse.coo<9xf32>)
  %c4 = arith.constant dense<[[0, 2, 3, 4, 5, 6, 8]]> : tensor<1x7xi64>
  %c5 = arith.constant dense<[4.709646e-01, 2.403170e+00, 5.297574e-01, -7.169830e-01, 2.387512e-02, 1.136886e+00, -9.384440e-01]> : tensor<7xf32>
  %c6 = arith.constant dense<[9]> : tensor<1xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<1x7xi64>, tensor<7xf32>, tensor<1xi64>) -> (!sparse.coo<9xf32>)
  %i8 = sparse.indices %y0 : (!sparse.coo<9xf32>) -> (tensor<1x7xi64>)
  %c9 = arith.constant dense<[[0, 2, 3, 4, 5, 6, 8]]> : tensor<1x7xi64>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (!sparse.coo<9xf32>, !sparse.coo<9xf32>) -> ()
  sparse.expect_close %i8, %c9 {atol = 1.0e-4} : (tensor<1x7xi64>, tensor<1x7xi64>) -> ()
  return
}
func.func private @gather_151(%x0: !sparse.csr<2x3x4xf32>, %x1: tensor<5xi64>) -> (!sparse.csr<5x3x4xf32>) {
  %y0 = sparse.gather %x0, %x1 {axis = 0} : (!sparse.csr<2x3x4xf32>, tensor<5xi64>) -> (!sparse.csr<5x3x4xf32>)
  return %y0 : !sparse.csr<5x3x4xf32>
}
func.func private @check_gather_151() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 2], [0, 3, 0, 1, 3, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.919651e+00, -1.043384e+00, -4.260660e-01, 1.392249e+00, 1.034753e+00, -8.223455e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %c4 = arith.constant dense<[-1, -2, -2, 1, 1]> : tensor<5xi64>
  %y0 = func.call @gather_151(%c3, %c4) : (!sparse.csr<2x3x4xf32>, tensor<5xi64>) -> (!sparse.csr<5x3x4xf32>)
  %c6 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4], [0, 1, 1, 1, 2, 0, 0, 0, 1, 1, 1, 2, 0, 1, 1, 1, 2], [3, 0, 1, 3, 3, 0, 0, 3, 0, 1, 3, 3, 3, 0, 1, 3, 3]]> : tensor<3x17xi64>
  %c7 = arith.constant dense<[-1.043384e+00, -4.260660e-01, 1.392249e+00, 1.034753e+00, -8.223455e-01, -1.919651e+00, -1.919651e+00, -1.043384e+00, -4.260660e-01, 1.392249e+00, 1.034753e+00, -8.223455e-01, -1.043384e+00, -4.260660e-01, 1.392249e+00, 1.034753e+00, -8.223455e-01]> : tensor<17xf32>
  %c8 = arith.constant dense<[5, 3, 4]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x17xi64>, tensor<17xf32>, tensor<3xi64>) -> (!sparse.csr<5x3x4xf32>)
  %i10 = sparse.indices %y0 : (!sparse.csr<5x3x4xf32>) -> (tensor<3x17xi64>)
  %c11 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4], [0, 1, 1, 1, 2, 0, 0, 0, 1, 1, 1, 2, 0, 1, 1, 1, 2], [3, 0, 1, 3, 3, 0, 0, 3, 0, 1, 3, 3, 3, 0, 1, 3, 3]]> : tensor<3x17xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.csr<5x3x4xf32>, !sparse.csr<5x3x4xf32>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x17xi64>, tensor<3x17xi64>) -> ()
  return
}
func.func private @gather_grad_152(%x0: !sparse.coo<9x3xf32, dense_dims = 1>, %x1: tensor<i32>, %x2: tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>) {
  %y0 = sparse.gather_grad %x0, %x1, %x2 : (!sparse.coo<9x3xf32, dense_dims = 1>, tensor<i32>, tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<9x3xf32, dense_dims = 1>
}
func.func private @check_gather_grad_152() -> () {
  %c0 = arith.constant dense<[[4, 5]]> : tensor<1x2xi64>
  %c1 = arith.constant dense<[[-1.819091e+00, 1.972404e+00, 1.331029e+00], [-7.060987e-01, -1.509910e+00, 1.731637e+00]]> : tensor<2x3xf32>
  %c2 = arith.constant dense<[9, 3]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x2xi64>, tensor<2x3xf32>, tensor<2xi64>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %c4 = arith.constant dense<8> : tensor<i32>
  %c5 = arith.constant dense<[-9.304758e-01, 7.125340e-01, -2.761695e-01]> : tensor<3xf32>
  %y0 = func.call @gather_grad_152(%c3, %c4, %c5) : (!sparse.coo<9x3xf32, dense_dims = 1>, tensor<i32>, tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %c7 = arith.constant dense<[[4, 5]]> : tensor<1x2xi64>
  %c8 = arith.constant dense<[[0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00]]> : tensor<2x3xf32>
  %c9 = arith.constant dense<[9, 3]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<1x2xi64>, tensor<2x3xf32>, tensor<2xi64>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %i11 = sparse.indices %y0 : (!sparse.coo<9x3xf32, dense_dims = 1>) -> (tensor<1x2xi64>)
  %c12 = arith.constant dense<[[4, 5]]> : tensor<1x2xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<9x3xf32, dense_dims = 1>, !sparse.coo<9x3xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<1x2xi64>, tensor<1x2xi64>) -> ()
  return
}
func.func private @gather_grad_153(%x0: !sparse.coo<5x7xf32>, %x1: tensor<6xi64>, %x2: tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.gather_grad %x0, %x1, %x2 {axis = 1} : (!sparse.coo<5x7xf32>, tensor<6xi64>, tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_gather_grad_153() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [3, 6, 0, 2, 4, 1, 2, 4, 5, 6, 1, 3]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[4.997272e-01, -9.890661e-01, -1.271287e+00, -4.287551e-01, -1.172536e+00, -7.241625e-01, 4.380017e-01, -1.012907e+00, 9.047430e-01, -7.405462e-01, 3.595391e-01, -1.280321e+00]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %c4 = arith.constant dense<[0, 0, -3, 1, 0, 3]> : tensor<6xi64>
  %c5 = arith.constant dense<[[-1.510960e+00, 4.313714e-01, -3.804847e-01, -1.783291e+00, -2.958684e-01, -1.875890e+00], [5.371745e-01, -1.296153e+00, -1.497802e+00, 2.680168e-01, 1.123764e+00, 1.438729e+00], [3.294465e-01, 3.175268e-01, 1.574028e+00, -7.487129e-01, 5.643929e-01, 1.981786e+00], [-4.931983e-01, 5.968406e-01, -7.976909e-01, -1.849187e+00, -1.254138e+00, -1.355763e+00], [-1.416532e+00, -1.397665e+00, 1.552288e+00, 1.175322e+00, 1.131748e+00, 7.102230e-01]]> : tensor<5x6xf32>
  %y0 = func.call @gather_grad_153(%c3, %c4, %c5) : (!sparse.coo<5x7xf32>, tensor<6xi64>, tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>)
  %c7 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [3, 6, 0, 2, 4, 1, 2, 4, 5, 6, 1, 3]]> : tensor<2x12xi64>
  %c8 = arith.constant dense<[-1.875890e+00, 0.000000e+00, 3.647858e-01, 0.000000e+00, -1.497802e+00, -7.487129e-01, 0.000000e+00, 1.574028e+00, 0.000000e+00, 0.000000e+00, 1.175322e+00, 7.102230e-01]> : tensor<12xf32>
  %c9 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i11 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x12xi64>)
  %c12 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 4, 4], [3, 6, 0, 2, 4, 1, 2, 4, 5, 6, 1, 3]]> : tensor<2x12xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<2x12xi64>, tensor<2x12xi64>) -> ()
  return
}
func.func private @scatter_add_154(%x0: !sparse.coo<9x3xf32, dense_dims = 1>, %x1: tensor<i32>, %x2: tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>) {
  %y0 = sparse.scatter_add %x0, %x1, %x2 : (!sparse.coo<9x3xf32, dense_dims = 1>, tensor<i32>, tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<9x3xf32, dense_dims = 1>
}
func.func private @check_scatter_add_154() -> () {
  %c0 = arith.constant dense<[[0, 5, 8]]> : tensor<1x3xi64>
  %c1 = arith.constant dense<[[-1.504064e+00, 1.699092e+00, 1.356103e+00], [-1.574662e+00, 6.938211e-01, 1.868195e+00], [9.399974e-01, -1.548721e+00, -1.696689e+00]]> : tensor<3x3xf32>
  %c2 = arith.constant dense<[9, 3]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x3xi64>, tensor<3x3xf32>, tensor<2xi64>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %c4 = arith.constant dense<-4> : tensor<i32>
  %c5 = arith.constant dense<[-4.358964e-01, -7.894699e-01, -1.813310e+00]> : tensor<3xf32>
  %y0 = func.call @scatter_add_154(%c3, %c4, %c5) : (!sparse.coo<9x3xf32, dense_dims = 1>, tensor<i32>, tensor<3xf32>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %c7 = arith.constant dense<[[0, 5, 8]]> : tensor<1x3xi64>
  %c8 = arith.constant dense<[[-1.504064e+00, 1.699092e+00, 1.356103e+00], [-2.010558e+00, -9.564877e-02, 5.488539e-02], [9.399974e-01, -1.548721e+00, -1.696689e+00]]> : tensor<3x3xf32>
  %c9 = arith.constant dense<[9, 3]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<1x3xi64>, tensor<3x3xf32>, tensor<2xi64>) -> (!sparse.coo<9x3xf32, dense_dims = 1>)
  %i11 = sparse.indices %y0 : (!sparse.coo<9x3xf32, dense_dims = 1>) -> (tensor<1x3xi64>)
  %c12 = arith.constant dense<[[0, 5, 8]]> : tensor<1x3xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<9x3xf32, dense_dims = 1>, !sparse.coo<9x3xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<1x3xi64>, tensor<1x3xi64>) -> ()
  return
}
func.func private @scatter_add_155(%x0: !sparse.coo<5x7xf32>, %x1: tensor<6xi32>, %x2: tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.scatter_add %x0, %x1, %x2 {axis = 1} : (!sparse.coo<5x7xf32>, tensor<6xi32>, tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_scatter_add_155() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 1, 2, 2, 3, 3, 3, 4], [1, 2, 3, 5, 4, 6, 0, 1, 4, 3]]> : tensor<2x10xi64>
  %c1 = arith.constant dense<[-8.405628e-01, -1.838462e+00, -3.034023e-01, 1.306647e+00, 1.180670e+00, -1.254631e+00, 1.410660e+00, -7.070301e-01, -9.099573e-01, -7.886448e-01]> : tensor<10xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %c4 = arith.constant dense<[-4, 3, -1, -4, -2, -2]> : tensor<6xi32>
  %c5 = arith.constant dense<[[-1.519530e+00, 1.378415e+00, 1.918787e+00, 1.054112e+00, -1.631789e+00, 1.987269e+00], [-1.800155e+00, 1.003915e+00, -1.952893e+00, -5.995148e-01, -4.769775e-01, -9.889842e-01], [1.272340e+00, -1.762902e+00, -4.349383e-01, -1.427037e+00, 1.316067e+00, 1.273554e+00], [-1.991100e+00, 1.382031e+00, -1.909556e+00, 1.138565e+00, 4.406102e-01, -1.126543e+00], [1.067262e+00, 1.574409e+00, 1.633932e+00, -1.778231e+00, -1.070013e+00, 1.084438e+00]]> : tensor<5x6xf32>
  %y0 = func.call @scatter_add_155(%c3, %c4, %c5) : (!sparse.coo<5x7xf32>, tensor<6xi32>, tensor<5x6xf32>) -> (!sparse.coo<5x7xf32>)
  %c7 = arith.constant dense<[[1, 1, 1, 1, 2, 2, 3, 3, 3, 4], [1, 2, 3, 5, 4, 6, 0, 1, 4, 3]]> : tensor<2x10xi64>
  %c8 = arith.constant dense<[-8.405628e-01, -1.838462e+00, -1.699157e+00, -1.593143e-01, 1.180670e+00, -1.689569e+00, 1.410660e+00, -7.070301e-01, -9.099573e-01, 7.479572e-02]> : tensor<10xf32>
  %c9 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i11 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x10xi64>)
  %c12 = arith.constant dense<[[1, 1, 1, 1, 2, 2, 3, 3, 3, 4], [1, 2, 3, 5, 4, 6, 0, 1, 4, 3]]> : tensor<2x10xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<2x10xi64>, tensor<2x10xi64>) -> ()
  return
}
func.func private @slice_156(%x0: tensor<9xf32>, %x1: tensor<i64>, %x2: tensor<i64>) -> (tensor<5xf32>) {
  %y0 = sparse.slice %x0, %x1, %x2 : (tensor<9xf32>, tensor<i64>, tensor<i64>) -> (tensor<5xf32>)
  return %y0 : tensor<5xf32>
}
func.func private @check_slice_156() -> () {
  %c0 = arith.constant dense<[-9.007732e-01, 1.360325e+00, -6.011584e-01, -5.571697e-01, -4.099601e-01, -1.183454e+00, 1.456399e+00, 1.062602e+00, 5.192239e-01]> : tensor<9xf32>
  %c1 = arith.constant dense<2> : tensor<i64>
  %c2 = arith.constant dense<7> : tensor<i64>
  %y0 = func.call @slice_156(%c0, %c1, %c2) : (tensor<9xf32>, tensor<i64>, tensor<i64>) -> (tensor<5xf32>)
  %c4 = arith.constant dense<[-6.011584e-01, -5.571697e-01, -4.099601e-01, -1.183454e+00, 1.456399e+00]> : tensor<5xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<5xf32>, tensor<5xf32>) -> ()
  return
}
func.func private @slice_157(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<1x3x4xf32>) {
  %y0 = sparse.slice %x0, 1, 3 {axis = 0} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<1x3x4xf32>)
  return %y0 : !sparse.csr<1x3x4xf32>
}
func.func private @check_slice_157() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 2], [0, 1, 2, 1, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.412886e+00, 1.645671e+00, 9.616005e-01, 2.664511e-01, 9.372551e-01, 1.323240e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @slice_157(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<1x3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0], [0, 0, 1, 1, 2], [1, 2, 1, 2, 3]]> : tensor<3x5xi64>
  %c6 = arith.constant dense<[1.645671e+00, 9.616005e-01, 2.664511e-01, 9.372551e-01, 1.323240e+00]> : tensor<5xf32>
  %c7 = arith.constant dense<[1, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x5xi64>, tensor<5xf32>, tensor<3xi64>) -> (!sparse.csr<1x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<1x3x4xf32>) -> (tensor<3x5xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0], [0, 0, 1, 1, 2], [1, 2, 1, 2, 3]]> : tensor<3x5xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<1x3x4xf32>, !sparse.csr<1x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x5xi64>, tensor<3x5xi64>) -> ()
  return
}
func.func private @slice_158(%x0: !sparse.coo<29xf32>) -> (!sparse.coo<6xf32>) {
  %y0 = sparse.slice %x0, 20, 3 {step = -3} : (!sparse.coo<29xf32>) -> (!sparse.coo<6xf32>)
  return %y0 : !sparse.coo<6xf32>
}
func.func private @check_slice_158() -> () {
  %c0 = arith.constant dense<[[7, 11, 16, 17, 19, 23, 24, 25, 27, 28]]> : tensor<1x10xi64>
  %c1 = arith.constant dense<[7.901297e-01, -2.515514e-01, 3.890477e-01, 1.721375e+00, 4.356511e-01, -1.337557e+00, -8.028580e-01, -1.278329e+00, -1.603983e+00, 5.397285e-01]> : tensor<10xf32>
  %c2 = arith.constant dense<[29]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x10xi64>, tensor<10xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %y0 = func.call @slice_158(%c3) : (!sparse.coo<29xf32>) -> (!sparse.coo<6xf32>)
  %c5 = arith.constant dense<[[1, 3]]> : tensor<1x2xi64>
  %c6 = arith.constant dense<[1.721375e+00, -2.515514e-01]> : tensor<2xf32>
  %c7 = arith.constant dense<[6]> : tensor<1xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<1x2xi64>, tensor<2xf32>, tensor<1xi64>) -> (!sparse.coo<6xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<6xf32>) -> (tensor<1x2xi64>)
  %c10 = arith.constant dense<[[1, 3]]> : tensor<1x2xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<6xf32>, !sparse.coo<6xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<1x2xi64>, tensor<1x2xi64>) -> ()
  return
}
func.func private @concat_159(%x0: tensor<4xf32>) -> (tensor<4xf32>) {
  %y0 = sparse.concat %x0 : (tensor<4xf32>) -> (tensor<4xf32>)
  return %y0 : tensor<4xf32>
}
func.func private @check_concat_159() -> () {
  %c0 = arith.constant dense<[5.269161e-01, -4.193088e-01, 5.223445e-01, -4.442606e-01]> : tensor<4xf32>
  %y0 = func.call @concat_159(%c0) : (tensor<4xf32>) -> (tensor<4xf32>)
  %c2 = arith.constant dense<[5.269161e-01, -4.193088e-01, 5.223445e-01, -4.442606e-01]> : tensor<4xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}
func.func private @concat_160(%x0: !sparse.coo<4x4xf32>, %x1: !sparse.coo<4x4xf32>) -> (!sparse.coo<8x4xf32>) {
  %y0 = sparse.concat %x0, %x1 {axis = 0} : (!sparse.coo<4x4xf32>, !sparse.coo<4x4xf32>) -> (!sparse.coo<8x4xf32>)
  return %y0 : !sparse.coo<8x4xf32>
}
func.func private @check_concat_160() -> () {
  %c0 = arith.constant dense<[[3, 3], [2, 3]]> : tensor<2x2xi64>
  %c1 = arith.constant dense<[-5.585591e-01, -1.906956e+00]> : tensor<2xf32>
  %c2 = arith.constant dense<[4, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x2xi64>, tensor<2xf32>, tensor<2xi64>) -> (!sparse.coo<4x4xf32>)
  %c4 = arith.constant dense<[[0, 0, 2], [0, 1, 3]]> : tensor<2x3xi64>
  %c5 = arith.constant dense<[1.331424e+00, -1.408338e+00, 1.845744e+00]> : tensor<3xf32>
  %c6 = arith.constant dense<[4, 4]> : tensor<2xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<2x3xi64>, tensor<3xf32>, tensor<2xi64>) -> (!sparse.coo<4x4xf32>)
  %y0 = func.call @concat_160(%c3, %c7) : (!sparse.coo<4x4xf32>, !sparse.coo<4x4xf32>) -> (!sparse.coo<8x4xf32>)
  %c9 = arith.constant dense<[[3, 3, 4, 4, 6], [2, 3, 0, 1, 3]]> : tensor<2x5xi64>
  %c10 = arith.constant dense<[-5.585591e-01, -1.906956e+00, 1.331424e+00, -1.408338e+00, 1.845744e+00]> : tensor<5xf32>
  %c11 = arith.constant dense<[8, 4]> : tensor<2xi64>
  %c12 = sparse.from_coo %c9, %c10, %c11 : (tensor<2x5xi64>, tensor<5xf32>, tensor<2xi64>) -> (!sparse.coo<8x4xf32>)
  %i13 = sparse.indices %y0 : (!sparse.coo<8x4xf32>) -> (tensor<2x5xi64>)
  %c14 = arith.constant dense<[[3, 3, 4, 4, 6], [2, 3, 0, 1, 3]]> : tensor<2x5xi64>
  sparse.expect_close %y0, %c12 {atol = 1.0e-4} : (!sparse.coo<8x4xf32>, !sparse.coo<8x4xf32>) -> ()
  sparse.expect_close %i13, %c14 {atol = 1.0e-4} : (tensor<2x5xi64>, tensor<2x5xi64>) -> ()
  return
}
func.func private @diagonal_161(%x0: !sparse.csr<2x3x3xf32>) -> (!sparse.csr<2x3xf32>) {
  %y0 = sparse.diagonal %x0 : (!sparse.csr<2x3x3xf32>) -> (!sparse.csr<2x3xf32>)
  return %y0 : !sparse.csr<2x3xf32>
}
func.func private @check_diagonal_161() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 0, 2, 2], [1, 0, 1, 2, 1, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[3.237697e-01, 1.147523e+00, 6.031224e-01, -1.662322e+00, -9.387637e-01, 3.143382e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 3]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x3xf32>)
  %y0 = func.call @diagonal_161(%c3) : (!sparse.csr<2x3x3xf32>) -> (!sparse.csr<2x3xf32>)
  %c5 = arith.constant dense<[[1, 1], [0, 2]]> : tensor<2x2xi64>
  %c6 = arith.constant dense<[1.147523e+00, 3.143382e-01]> : tensor<2xf32>
  %c7 = arith.constant dense<[2, 3]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x2xi64>, tensor<2xf32>, tensor<2xi64>) -> (!sparse.csr<2x3xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3xf32>) -> (tensor<2x2xi64>)
  %c10 = arith.constant dense<[[1, 1], [0, 2]]> : tensor<2x2xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3xf32>, !sparse.csr<2x3xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x2xi64>, tensor<2x2xi64>) -> ()
  return
}
func.func private @diagonal_162(%x0: tensor<4x6xf32>) -> (tensor<4xf32>) {
  %y0 = sparse.diagonal %x0 {offset = 0} : (tensor<4x6xf32>) -> (tensor<4xf32>)
  return %y0 : tensor<4xf32>
}
func.func private @check_diagonal_162() -> () {
  %c0 = arith.constant dense<[[1.611308e+00, 1.576379e+00, -1.241517e+00, -6.562335e-01, 1.919435e+00, -3.769852e-01], [1.717776e+00, -1.146070e+00, -5.005555e-01, -1.197261e+00, -1.766564e+00, 7.453530e-01], [-7.039033e-01, -1.898739e+00, 4.434589e-01, -1.580583e+00, -1.635313e+00, 4.422989e-01], [1.602487e+00, -4.793208e-01, -1.243532e+00, 1.923877e+00, -1.655946e+00, 1.573790e+00]]> : tensor<4x6xf32>
  %y0 = func.call @diagonal_162(%c0) : (tensor<4x6xf32>) -> (tensor<4xf32>)
  %c2 = arith.constant dense<[1.611308e+00, -1.146070e+00, 4.434589e-01, 1.923877e+00]> : tensor<4xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}
func.func private @diagonal_163(%x0: tensor<5xf32>) -> (tensor<5x5xf32>) {
  %y0 = sparse.diagonal %x0 {offset = 0} : (tensor<5xf32>) -> (tensor<5x5xf32>)
  return %y0 : tensor<5x5xf32>
}
func.func private @check_diagonal_163() -> () {
  %c0 = arith.constant dense<[-1.611308e+00, 1.576379e+00, 1.241517e+00, -6.562335e-01, 1.919435e+00]> : tensor<5xf32>
  %y0 = func.call @diagonal_163(%c0) : (tensor<5xf32>) -> (tensor<5x5xf32>)
  %c2 = arith.constant dense<[[-1.611308e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 1.576379e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 1.241517e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, -6.562335e-01, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 1.919435e+00]]> : tensor<5x5xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<5x5xf32>, tensor<5x5xf32>) -> ()
  return
}
func.func private @diagonal_164(%x0: !sparse.coo<9xf32>) -> (!sparse.csr<10x10xf32>) {
  %y0 = sparse.diagonal %x0 {offset = 1} : (!sparse.coo<9xf32>) -> (!sparse.csr<10x10xf32>)
  return %y0 : !sparse.csr<10x10xf32>
}
func.func private @check_diagonal_164() -> () {
  %c0 = arith.constant dense<[[1, 4, 8]]> : tensor<1x3xi64>
  %c1 = arith.constant dense<[-1.457813e+00, -3.955530e-01, -5.907167e-01]> : tensor<3xf32>
  %c2 = arith.constant dense<[9]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x3xi64>, tensor<3xf32>, tensor<1xi64>) -> (!sparse.coo<9xf32>)
  %y0 = func.call @diagonal_164(%c3) : (!sparse.coo<9xf32>) -> (!sparse.csr<10x10xf32>)
  %c5 = arith.constant dense<[[1, 4, 8], [2, 5, 9]]> : tensor<2x3xi64>
  %c6 = arith.constant dense<[-1.457813e+00, -3.955530e-01, -5.907167e-01]> : tensor<3xf32>
  %c7 = arith.constant dense<[10, 10]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x3xi64>, tensor<3xf32>, tensor<2xi64>) -> (!sparse.csr<10x10xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<10x10xf32>) -> (tensor<2x3xi64>)
  %c10 = arith.constant dense<[[1, 4, 8], [2, 5, 9]]> : tensor<2x3xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<10x10xf32>, !sparse.csr<10x10xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x3xi64>, tensor<2x3xi64>) -> ()
  return
}
func.func private @prune_165(%x0: tensor<9x2xf32>) -> (!sparse.coo<9x2xf32, dense_dims = 1>) {
  %y0 = sparse.prune %x0 {threshold = 1.5} : (tensor<9x2xf32>) -> (!sparse.coo<9x2xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<9x2xf32, dense_dims = 1>
}
func.func private @check_prune_165() -> () {
  %c0 = arith.constant dense<[[5.723506e-01, -8.303608e-01], [-1.496589e+00, 5.251104e-01], [9.302552e-01, -1.384742e+00], [3.053706e-01, -1.339146e+00], [5.742432e-01, -1.864946e+00], [-1.283975e+00, 5.800125e-01], [1.962777e+00, 1.604105e+00], [1.103161e+00, 1.420905e+00], [-8.190970e-01, -1.015854e+00]]> : tensor<9x2xf32>
  %y0 = func.call @prune_165(%c0) : (tensor<9x2xf32>) -> (!sparse.coo<9x2xf32, dense_dims = 1>)
  %c2 = arith.constant dense<[[4, 6]]> : tensor<1x2xi64>
  %c3 = arith.constant dense<[[5.742432e-01, -1.864946e+00], [1.962777e+00, 1.604105e+00]]> : tensor<2x2xf32>
  %c4 = arith.constant dense<[9, 2]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<1x2xi64>, tensor<2x2xf32>, tensor<2xi64>) -> (!sparse.coo<9x2xf32, dense_dims = 1>)
  %i6 = sparse.indices %y0 : (!sparse.coo<9x2xf32, dense_dims = 1>) -> (tensor<1x2xi64>)
  %c7 = arith.constant dense<[[4, 6]]> : tensor<1x2xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.coo<9x2xf32, dense_dims = 1>, !sparse.coo<9x2xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<1x2xi64>, tensor<1x2xi64>) -> ()
  return
}
func.func private @prune_166(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.prune %x0 {threshold = 1} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_prune_166() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 1], [1, 2, 0, 1, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.245525e+00, -8.770644e-01, -9.303812e-01, -1.564905e+00, 1.948236e+00, 1.235870e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @prune_166(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [0, 1, 1, 1], [1, 1, 2, 3]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[1.245525e+00, -1.564905e+00, 1.948236e+00, 1.235870e+00]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [0, 1, 1, 1], [1, 1, 2, 3]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @top_k_167(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.top_k %x0 {k = 1, axis = 0} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_top_k_167() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [1, 2, 0, 1, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[6.398653e-01, 1.401305e+00, -1.198099e+00, -1.915113e+00, -6.943737e-01, -9.637139e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @top_k_167(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1], [1, 0, 1, 2, 2], [1, 2, 0, 1, 3]]> : tensor<3x5xi64>
  %c6 = arith.constant dense<[6.398653e-01, 1.401305e+00, -1.198099e+00, -6.943737e-01, -9.637139e-01]> : tensor<5xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x5xi64>, tensor<5xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x5xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1], [1, 0, 1, 2, 2], [1, 2, 0, 1, 3]]> : tensor<3x5xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x5xi64>, tensor<3x5xi64>) -> ()
  return
}
func.func private @top_k_168(%x0: tensor<9x4xf32>) -> (!sparse.csr<9x4xf32>) {
  %y0 = sparse.top_k %x0 {k = 4, axis = 0} : (tensor<9x4xf32>) -> (!sparse.csr<9x4xf32>)
  return %y0 : !sparse.csr<9x4xf32>
}
func.func private @check_top_k_168() -> () {
  %c0 = arith.constant dense<[[-9.517908e-01, 9.982204e-01, 1.385656e+00, -1.122350e+00], [-1.964495e+00, 1.584066e+00, -1.596246e+00, -1.490676e+00], [-1.388313e+00, -1.962596e+00, -1.841225e+00, 1.750686e+00], [-1.386016e+00, -1.946219e+00, -1.155678e+00, 9.497732e-01], [1.970996e+00, 1.133716e+00, -1.313676e+00, -1.588924e+00], [-7.050472e-01, 1.561131e+00, -1.329265e+00, -7.039034e-01], [-1.396566e+00, 3.544226e-01, 1.360564e+00, -1.065858e+00], [-8.807400e-01, -6.017351e-01, -1.759872e+00, -4.669384e-01], [1.574116e+00, 2.717840e-01, 1.703849e+00, -3.501205e-01]]> : tensor<9x4xf32>
  %y0 = func.call @top_k_168(%c0) : (tensor<9x4xf32>) -> (!sparse.csr<9x4xf32>)
  %c2 = arith.constant dense<[[0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 8], [1, 2, 1, 3, 2, 3, 0, 1, 0, 1, 2, 0, 3, 0, 2, 3]]> : tensor<2x16xi64>
  %c3 = arith.constant dense<[9.982204e-01, 1.385656e+00, 1.584066e+00, 1.750686e+00, -1.155678e+00, 9.497732e-01, 1.970996e+00, 1.133716e+00, -7.050472e-01, 1.561131e+00, 1.360564e+00, -8.807400e-01, -4.669384e-01, 1.574116e+00, 1.703849e+00, -3.501205e-01]> : tensor<16xf32>
  %c4 = arith.constant dense<[9, 4]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<2x16xi64>, tensor<16xf32>, tensor<2xi64>) -> (!sparse.csr<9x4xf32>)
  %i6 = sparse.indices %y0 : (!sparse.csr<9x4xf32>) -> (tensor<2x16xi64>)
  %c7 = arith.constant dense<[[0, 0, 1, 2, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 8, 8], [1, 2, 1, 3, 2, 3, 0, 1, 0, 1, 2, 0, 3, 0, 2, 3]]> : tensor<2x16xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.csr<9x4xf32>, !sparse.csr<9x4xf32>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<2x16xi64>, tensor<2x16xi64>) -> ()
  return
}
func.func private @top_k_169(%x0: tensor<9x4xf32>) -> (!sparse.coo<9x4xf32, dense_dims = 1>) {
  %y0 = sparse.top_k %x0 {k = 4, magnitude} : (tensor<9x4xf32>) -> (!sparse.coo<9x4xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<9x4xf32, dense_dims = 1>
}
func.func private @check_top_k_169() -> () {
  %c0 = arith.constant dense<[[-1.721404e+00, 2.973777e-01, 1.741648e+00, 3.814536e-01], [-9.859491e-01, -1.328125e+00, -6.923777e-01, 1.867911e+00], [1.128833e+00, 1.200488e+00, -1.556815e+00, -1.839519e+00], [-4.625228e-01, 4.933642e-01, -1.604960e+00, 2.570591e-01], [-6.436413e-01, 2.678716e-01, -7.748037e-01, 1.971996e+00], [5.028313e-01, 1.479869e+00, 1.537082e+00, -1.668913e+00], [-1.515346e+00, 7.183155e-01, 1.692378e+00, -6.024989e-01], [8.156812e-01, -1.162358e+00, 8.390219e-01, 3.788114e-01], [-7.020963e-01, -8.364723e-01, -2.855399e-01, 8.310956e-01]]> : tensor<9x4xf32>
  %y0 = func.call @top_k_169(%c0) : (tensor<9x4xf32>) -> (!sparse.coo<9x4xf32, dense_dims = 1>)
  %c2 = arith.constant dense<[[0, 1, 2, 4]]> : tensor<1x4xi64>
  %c3 = arith.constant dense<[[-1.721404e+00, 2.973777e-01, 1.741648e+00, 3.814536e-01], [-9.859491e-01, -1.328125e+00, -6.923777e-01, 1.867911e+00], [1.128833e+00, 1.200488e+00, -1.556815e+00, -1.839519e+00], [-6.436413e-01, 2.678716e-01, -7.748037e-01, 1.971996e+00]]> : tensor<4x4xf32>
  %c4 = arith.constant dense<[9, 4]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<1x4xi64>, tensor<4x4xf32>, tensor<2xi64>) -> (!sparse.coo<9x4xf32, dense_dims = 1>)
  %i6 = sparse.indices %y0 : (!sparse.coo<9x4xf32, dense_dims = 1>) -> (tensor<1x4xi64>)
  %c7 = arith.constant dense<[[0, 1, 2, 4]]> : tensor<1x4xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.coo<9x4xf32, dense_dims = 1>, !sparse.coo<9x4xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<1x4xi64>, tensor<1x4xi64>) -> ()
  return
}
func.func private @sort_170(%x0: tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<4x1xi64>) {
  %y0, %y1 = sparse.sort %x0 : (tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<4x1xi64>)
  return %y0, %y1 : tensor<4x1xf32>, tensor<4x1xi64>
}
func.func private @check_sort_170() -> () {
  %c0 = arith.constant dense<[[-1.441288e+00], [9.623089e-01], [6.352489e-01], [1.437396e+00]]> : tensor<4x1xf32>
  %y0, %y1 = func.call @sort_170(%c0) : (tensor<4x1xf32>) -> (tensor<4x1xf32>, tensor<4x1xi64>)
  %c2 = arith.constant dense<[[-1.441288e+00], [9.623089e-01], [6.352489e-01], [1.437396e+00]]> : tensor<4x1xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<4x1xf32>, tensor<4x1xf32>) -> ()
  %c4 = arith.constant dense<[[0], [0], [0], [0]]> : tensor<4x1xi64>
  sparse.expect_close %y1, %c4 {atol = 1.0e-4} : (tensor<4x1xi64>, tensor<4x1xi64>) -> ()
  return
}
func.func private @sort_171(%x0: tensor<37xf32>) -> (tensor<37xi64>) {
  %y0, %y1 = sparse.sort %x0 {descending} : (tensor<37xf32>) -> (tensor<37xf32>, tensor<37xi64>)
  return %y1 : tensor<37xi64>
}
func.func private @check_sort_171() -> () {
  %c0 = arith.constant dense<[5.135568e-01, 5.843076e-01, 1.127304e+00, -1.492386e+00, 1.480469e+00, 1.966683e+00, 3.317505e-01, -1.783580e+00, -8.382630e-01, -1.908936e+00, -1.989015e+00, 1.182816e+00, -3.092972e-01, -9.818254e-01, -1.629615e+00, 7.460441e-01, -6.529850e-01, 1.029323e+00, -1.766518e+00, -8.557526e-01, 3.820015e-01, 1.407143e+00, 7.849164e-01, -1.409246e+00, 1.335558e+00, 1.595807e+00, -1.178318e+00, -9.121245e-01, 1.003693e+00, 1.017125e+00, 9.293393e-01, -9.769478e-01, 3.757334e-01, -1.577435e+00, 1.601575e+00, -9.555506e-01, -1.529433e+00]> : tensor<37xf32>
  %y1 = func.call @sort_171(%c0) : (tensor<37xf32>) -> (tensor<37xi64>)
  %c2 = arith.constant dense<[5, 34, 25, 4, 21, 24, 11, 2, 17, 29, 28, 30, 22, 15, 1, 0, 20, 32, 6, 12, 16, 8, 19, 27, 35, 31, 13, 26, 23, 3, 36, 33, 14, 18, 7, 9, 10]> : tensor<37xi64>
  sparse.expect_close %y1, %c2 {atol = 1.0e-4} : (tensor<37xi64>, tensor<37xi64>) -> ()
  return
}
func.func private @sort_172(%x0: tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>) {
  %y0, %y1 = sparse.sort %x0 {axis = 0, descending} : (tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>, tensor<3x4x5xi64>)
  return %y0 : tensor<3x4x5xf32>
}
func.func private @check_sort_172() -> () {
  %c0 = arith.constant dense<[[[3.252351e-01, -1.179655e+00, -5.323521e-01, -1.763148e+00, -1.267013e+00], [8.711544e-01, 8.084385e-01, 4.294349e-01, 1.839592e+00, 1.364809e+00], [1.148113e+00, 1.747347e+00, 7.317733e-01, 5.073188e-01, 6.943324e-01], [-1.344667e+00, 2.954041e-01, -1.775398e+00, 9.429817e-01, 5.882522e-01]], [[1.822126e+00, -1.102394e+00, 1.424323e+00, -5.826402e-01, -6.206231e-01], [1.647373e+00, 5.360171e-01, -8.933585e-01, -1.671687e+00, 1.831951e+00], [2.976965e-01, -1.234141e+00, -1.783669e+00, 1.057490e+00, -9.834046e-01], [1.834782e+00, 5.671279e-01, 1.595296e+00, 3.845050e-01, 1.126224e+00]], [[-1.060344e+00, 4.594917e-01, 4.141832e-01, 1.011409e+00, 1.625301e+00], [-1.540757e+00, -6.968490e-01, -1.010051e+00, -1.289138e+00, 5.124811e-01], [1.412619e+00, -3.060191e-01, -1.735112e+00, 1.878631e+00, 7.999972e-01], [7.907169e-01, -1.821713e+00, 1.635710e+00, -8.936803e-01, 7.040525e-01]]]> : tensor<3x4x5xf32>
  %y0 = func.call @sort_172(%c0) : (tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>)
  %c2 = arith.constant dense<[[[1.822126e+00, 4.594917e-01, 1.424323e+00, 1.011409e+00, 1.625301e+00], [1.647373e+00, 8.084385e-01, 4.294349e-01, 1.839592e+00, 1.831951e+00], [1.412619e+00, 1.747347e+00, 7.317733e-01, 1.878631e+00, 7.999972e-01], [1.834782e+00, 5.671279e-01, 1.635710e+00, 9.429817e-01, 1.126224e+00]], [[3.252351e-01, -1.102394e+00, 4.141832e-01, -5.826402e-01, -6.206231e-01], [8.711544e-01, 5.360171e-01, -8.933585e-01, -1.289138e+00, 1.364809e+00], [1.148113e+00, -3.060191e-01, -1.735112e+00, 1.057490e+00, 6.943324e-01], [7.907169e-01, 2.954041e-01, 1.595296e+00, 3.845050e-01, 7.040525e-01]], [[-1.060344e+00, -1.179655e+00, -5.323521e-01, -1.763148e+00, -1.267013e+00], [-1.540757e+00, -6.968490e-01, -1.010051e+00, -1.671687e+00, 5.124811e-01], [2.976965e-01, -1.234141e+00, -1.783669e+00, 5.073188e-01, -9.834046e-01], [-1.344667e+00, -1.821713e+00, -1.775398e+00, -8.936803e-01, 5.882522e-01]]]> : tensor<3x4x5xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x4x5xf32>, tensor<3x4x5xf32>) -> ()
  return
}
func.func private @unique_173(%x0: tensor<37xi8>) -> (tensor<30xi8>, tensor<37xi64>) {
  %y0, %y1 = sparse.unique %x0 : (tensor<37xi8>) -> (tensor<30xi8>, tensor<37xi64>)
  return %y0, %y1 : tensor<30xi8>, tensor<37xi64>
}
func.func private @check_unique_173() -> () {
  %c0 = arith.constant dense<[88, 28, 8, 1, 62, 14, 98, -22, -29, -12, -11, 98, 13, -23, 10, 5, 60, 70, 6, -3, -15, 95, 48, 22, 6, 50, 56, 43, 35, 70, -23, 43, 47, -26, 2, 50, -26]> : tensor<37xi8>
  %y0, %y1 = func.call @unique_173(%c0) : (tensor<37xi8>) -> (tensor<30xi8>, tensor<37xi64>)
  %c2 = arith.constant dense<[-29, -26, -23, -22, -15, -12, -11, -3, 1, 2, 5, 6, 8, 10, 13, 14, 22, 28, 35, 43, 47, 48, 50, 56, 60, 62, 70, 88, 95, 98]> : tensor<30xi8>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<30xi8>, tensor<30xi8>) -> ()
  %c4 = arith.constant dense<[27, 17, 12, 8, 25, 15, 29, 3, 0, 5, 6, 29, 14, 2, 13, 10, 24, 26, 11, 7, 4, 28, 21, 16, 11, 22, 23, 19, 18, 26, 2, 19, 20, 1, 9, 22, 1]> : tensor<37xi64>
  sparse.expect_close %y1, %c4 {atol = 1.0e-4} : (tensor<37xi64>, tensor<37xi64>) -> ()
  return
}
func.func private @radius_graph_174(%x0: tensor<9x3xf32>, %x1: tensor<f32>) -> (!sparse.coo<9x9xf32>) {
  %found = sparse.radius_graph %x0, %x1 : (tensor<9x3xf32>, tensor<f32>) -> (!sparse.pattern<coo, 9x9>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<coo, 9x9>) -> (!sparse.coo<9x9xf32>)
  return %y0 : !sparse.coo<9x9xf32>
}
func.func private @check_radius_graph_174() -> () {
  %c0 = arith.constant dense<[[3.627761e-01, -5.135110e-01, -1.793934e+00], [8.052136e-01, -3.700431e-01, -1.377716e+00], [-3.640712e-01, 6.982993e-01, -1.531935e+00], [-1.969508e+00, 8.239841e-01, -1.140248e+00], [-1.435883e+00, 1.198721e+00, 5.415939e-01], [1.786572e+00, 3.806966e-01, 1.515297e+00], [8.511695e-01, 1.731622e+00, -1.375132e+00], [6.779108e-01, -3.825985e-01, -1.740509e+00], [-3.299029e-01, 1.191694e+00, 7.836185e-01]]> : tensor<9x3xf32>
  %c1 = arith.constant dense<2.500000e+00> : tensor<f32>
  %y0 = func.call @radius_graph_174(%c0, %c1) : (tensor<9x3xf32>, tensor<f32>) -> (!sparse.coo<9x9xf32>)
  %c3 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8], [1, 2, 6, 7, 0, 2, 6, 7, 0, 1, 3, 4, 6, 7, 8, 2, 4, 2, 3, 8, 8, 0, 1, 2, 7, 0, 1, 2, 6, 2, 4, 5]]> : tensor<2x32xi64>
  %c4 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<32xf32>
  %c5 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c6 = sparse.from_coo %c3, %c4, %c5 : (tensor<2x32xi64>, tensor<32xf32>, tensor<2xi64>) -> (!sparse.coo<9x9xf32>)
  %i7 = sparse.indices %y0 : (!sparse.coo<9x9xf32>) -> (tensor<2x32xi64>)
  %c8 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 4, 4, 4, 5, 6, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8], [1, 2, 6, 7, 0, 2, 6, 7, 0, 1, 3, 4, 6, 7, 8, 2, 4, 2, 3, 8, 8, 0, 1, 2, 7, 0, 1, 2, 6, 2, 4, 5]]> : tensor<2x32xi64>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (!sparse.coo<9x9xf32>, !sparse.coo<9x9xf32>) -> ()
  sparse.expect_close %i7, %c8 {atol = 1.0e-4} : (tensor<2x32xi64>, tensor<2x32xi64>) -> ()
  return
}
func.func private @knn_graph_175(%x0: tensor<9x3xf32>) -> (!sparse.coo<9x9xf32>) {
  %found = sparse.knn_graph %x0 {k = 2} : (tensor<9x3xf32>) -> (!sparse.pattern<coo, 9x9>)
  %y0 = sparse.full_like %found, 1 : (!sparse.pattern<coo, 9x9>) -> (!sparse.coo<9x9xf32>)
  return %y0 : !sparse.coo<9x9xf32>
}
func.func private @check_knn_graph_175() -> () {
  %c0 = arith.constant dense<[[-4.778559e-01, 1.625549e+00, 1.801379e+00], [-2.930320e-01, -3.984138e-01, -5.226326e-01], [-1.902347e+00, 1.775279e+00, 1.318607e+00], [1.798361e+00, -4.307638e-01, -1.409258e+00], [1.990973e+00, 1.628100e+00, 9.246843e-01], [-1.900123e+00, 1.086956e+00, 5.397973e-01], [1.782531e+00, 5.668743e-01, -1.989649e+00], [-1.766132e+00, 6.823947e-01, 1.563233e+00], [-1.641432e+00, 8.286821e-01, -1.726718e+00]]> : tensor<9x3xf32>
  %y0 = func.call @knn_graph_175(%c0) : (tensor<9x3xf32>) -> (!sparse.coo<9x9xf32>)
  %c2 = arith.constant dense<[[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8], [2, 7, 3, 8, 5, 7, 1, 6, 0, 6, 2, 7, 1, 3, 2, 5, 1, 5]]> : tensor<2x18xi64>
  %c3 = arith.constant dense<[1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00, 1.000000e+00]> : tensor<18xf32>
  %c4 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<2x18xi64>, tensor<18xf32>, tensor<2xi64>) -> (!sparse.coo<9x9xf32>)
  %i6 = sparse.indices %y0 : (!sparse.coo<9x9xf32>) -> (tensor<2x18xi64>)
  %c7 = arith.constant dense<[[0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8], [2, 7, 3, 8, 5, 7, 1, 6, 0, 6, 2, 7, 1, 3, 2, 5, 1, 5]]> : tensor<2x18xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (!sparse.coo<9x9xf32>, !sparse.coo<9x9xf32>) -> ()
  sparse.expect_close %i6, %c7 {atol = 1.0e-4} : (tensor<2x18xi64>, tensor<2x18xi64>) -> ()
  return
}
func.func private @sum_176(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>) {
  %y0 = sparse.sum %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  return %y0 : tensor<2x3x1xf32>
}
func.func private @check_sum_176() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 2, 2, 2], [3, 0, 3, 1, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.091220e+00, 6.415296e-01, 1.504715e+00, -3.569452e-01, 1.466914e+00, -7.064751e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @sum_176(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  %c5 = arith.constant dense<[[[0.000000e+00], [0.000000e+00], [1.091220e+00]], [[2.146245e+00], [0.000000e+00], [4.034940e-01]]]> : tensor<2x3x1xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x1xf32>, tensor<2x3x1xf32>) -> ()
  return
}
func.func private @sum_177(%x0: tensor<37xf32>) -> (tensor<f32>) {
  %y0 = sparse.sum %x0 : (tensor<37xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_sum_177() -> () {
  %c0 = arith.constant dense<[-1.366538e+00, 8.063899e-01, -1.528429e+00, -1.781116e+00, -1.591838e+00, 5.833979e-01, 1.207193e+00, -5.702917e-01, 1.664107e+00, -1.623327e+00, -3.314180e-01, -7.326797e-01, 8.091978e-01, 1.409035e+00, -4.772709e-01, -1.320631e+00, -1.569207e+00, -6.157260e-01, 1.673177e+00, 8.201467e-01, 1.271077e+00, -1.060090e+00, 1.132329e+00, -1.174392e+00, 1.113411e+00, -9.332169e-01, 3.292373e-01, 8.605423e-01, 4.600028e-01, 1.451504e+00, -5.379496e-01, -3.553726e-01, -3.953045e-01, 1.439735e+00, -1.269973e+00, 1.219636e+00, 1.017951e+00]> : tensor<37xf32>
  %y0 = func.call @sum_177(%c0) : (tensor<37xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<3.329915e-02> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @mean_178(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>) {
  %y0 = sparse.mean %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  return %y0 : tensor<2x3x1xf32>
}
func.func private @check_mean_178() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 1, 2], [0, 2, 0, 1, 2, 0]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[4.958885e-01, -3.725495e-01, 1.030126e+00, 1.716306e+00, -3.969867e-01, -1.647625e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @mean_178(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  %c5 = arith.constant dense<[[[0.000000e+00], [4.958885e-01], [0.000000e+00]], [[-3.725495e-01], [7.831486e-01], [-1.647625e+00]]]> : tensor<2x3x1xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x1xf32>, tensor<2x3x1xf32>) -> ()
  return
}
func.func private @mean_179(%x0: tensor<37xf32>) -> (tensor<f32>) {
  %y0 = sparse.mean %x0 : (tensor<37xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_mean_179() -> () {
  %c0 = arith.constant dense<[-1.761258e+00, 1.075323e+00, -4.814700e-01, -4.782772e-01, 9.289735e-01, 1.103298e+00, 1.511606e+00, 1.791152e+00, -7.311028e-01, 6.114425e-01, 1.896307e+00, 3.257554e-01, 1.153031e+00, 4.394997e-01, -1.715749e+00, -4.264960e-01, 2.671145e-01, 7.573798e-01, 6.721002e-01, -1.491250e+00, 1.599776e+00, -8.349103e-01, -1.973174e+00, -3.464508e-01, -1.435306e+00, -8.368067e-01, 1.731090e+00, 1.355407e+00, -5.634106e-01, 1.356605e+00, 6.865762e-01, 9.616218e-01, 1.107664e+00, 1.522630e+00, 1.111351e+00, 8.164827e-01, -5.800581e-01]> : tensor<37xf32>
  %y0 = func.call @mean_179(%c0) : (tensor<37xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<3.007153e-01> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @max_180(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>) {
  %y0 = sparse.max %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  return %y0 : tensor<2x3x1xf32>
}
func.func private @check_max_180() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [1, 0, 3, 2, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.623807e+00, -8.962222e-01, 1.538591e+00, 4.333007e-01, 1.806713e+00, -1.140773e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @max_180(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  %c5 = arith.constant dense<[[[0.000000e+00], [-1.623807e+00], [0.000000e+00]], [[1.538591e+00], [4.333007e-01], [1.806713e+00]]]> : tensor<2x3x1xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x1xf32>, tensor<2x3x1xf32>) -> ()
  return
}
func.func private @max_181(%x0: tensor<37xf32>) -> (tensor<f32>) {
  %y0 = sparse.max %x0 : (tensor<37xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_max_181() -> () {
  %c0 = arith.constant dense<[-1.075145e+00, -6.448115e-01, -2.909376e-01, -1.787639e+00, -7.785710e-01, -5.520702e-01, 1.456037e+00, -1.673715e+00, 9.435896e-01, 1.916204e+00, 1.199217e+00, 9.874051e-01, 1.904181e+00, 1.496428e+00, 3.764589e-01, 4.567603e-01, 5.758896e-01, 1.915325e+00, -1.164422e+00, 6.283133e-01, 1.238935e+00, 1.205984e+00, -1.914566e+00, -1.119780e+00, 7.703435e-01, -1.025912e+00, -8.775907e-01, 4.115866e-01, 1.291228e+00, 3.842092e-01, -5.377113e-01, -2.601707e-01, 1.369325e+00, -1.398605e+00, -1.837514e+00, -1.233168e+00, 7.605211e-01]> : tensor<37xf32>
  %y0 = func.call @max_181(%c0) : (tensor<37xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<1.916204e+00> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @min_182(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>) {
  %y0 = sparse.min %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  return %y0 : tensor<2x3x1xf32>
}
func.func private @check_min_182() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [0, 0, 1, 3, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[7.331579e-01, -6.944131e-01, -9.729529e-01, 7.120652e-01, 2.990804e-01, -8.947506e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @min_182(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2x3x1xf32>)
  %c5 = arith.constant dense<[[[7.331579e-01], [0.000000e+00], [0.000000e+00]], [[-9.729529e-01], [7.120652e-01], [-8.947506e-01]]]> : tensor<2x3x1xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2x3x1xf32>, tensor<2x3x1xf32>) -> ()
  return
}
func.func private @min_183(%x0: tensor<37xf32>) -> (tensor<f32>) {
  %y0 = sparse.min %x0 : (tensor<37xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_min_183() -> () {
  %c0 = arith.constant dense<[1.302364e+00, 3.345375e-01, -8.170605e-01, 9.305604e-01, 1.209395e+00, 1.123503e+00, 1.277662e+00, -1.924677e+00, 3.943631e-01, -5.853012e-01, -1.915357e+00, -1.412430e+00, -1.943138e+00, -4.751381e-01, -1.502260e+00, 5.562032e-01, 1.392281e+00, -1.256130e+00, 1.268369e+00, -1.270863e+00, 2.541748e-01, 6.223378e-01, 1.966312e+00, 1.905622e+00, 5.578387e-01, 1.400812e+00, 5.807756e-01, 1.941535e+00, 1.045720e+00, 1.713341e+00, 4.802800e-01, -1.631688e+00, -3.954637e-01, -5.774314e-01, -1.969896e+00, 1.516079e+00, -1.741416e+00]> : tensor<37xf32>
  %y0 = func.call @min_183(%c0) : (tensor<37xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<-1.969896e+00> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @argmax_184(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<i64>) {
  %y0 = sparse.argmax %x0 : (!sparse.csr<2x3x4xf32>) -> (tensor<i64>)
  return %y0 : tensor<i64>
}
func.func private @check_argmax_184() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [1, 0, 1, 0, 0, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[7.817140e-01, 1.271241e+00, 1.514231e+00, -8.847998e-01, -4.257828e-01, 1.685845e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @argmax_184(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<i64>)
  %c5 = arith.constant dense<23> : tensor<i64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<i64>, tensor<i64>) -> ()
  return
}
func.func private @argmax_185(%x0: !sparse.csr<5x7xf32>) -> (tensor<7xi64>) {
  %y0 = sparse.argmax %x0 {axis = 0} : (!sparse.csr<5x7xf32>) -> (tensor<7xi64>)
  return %y0 : tensor<7xi64>
}
func.func private @check_argmax_185() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3], [0, 1, 2, 3, 4, 5, 6, 1, 2, 3, 0, 3, 4, 5, 6]]> : tensor<2x15xi64>
  %c1 = arith.constant dense<[1.805373e+00, -1.983063e+00, 8.149135e-01, -3.890311e-01, 1.884636e+00, -6.309811e-01, -1.473503e+00, -6.869400e-01, 7.937669e-01, 1.251748e+00, -1.107014e+00, -1.243031e+00, -3.334674e-01, 5.570120e-01, 9.776899e-01]> : tensor<15xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x15xi64>, tensor<15xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @argmax_185(%c3) : (!sparse.csr<5x7xf32>) -> (tensor<7xi64>)
  %c5 = arith.constant dense<[0, 2, 0, 1, 0, 2, 3]> : tensor<7xi64>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<7xi64>, tensor<7xi64>) -> ()
  return
}
func.func private @argmax_186(%x0: tensor<37xf32>) -> (tensor<i64>) {
  %y0 = sparse.argmax %x0 {axis = 0} : (tensor<37xf32>) -> (tensor<i64>)
  return %y0 : tensor<i64>
}
func.func private @check_argmax_186() -> () {
  %c0 = arith.constant dense<[9.929531e-01, -5.577452e-01, 1.565402e+00, 1.521883e+00, -1.653326e+00, 5.940458e-01, 1.944176e+00, 6.941285e-01, -1.436703e+00, 9.614685e-01, 6.336543e-01, -9.735162e-01, -1.570079e+00, -1.047491e+00, 1.582192e+00, -4.668155e-01, 7.209525e-01, 1.750409e+00, 4.056607e-01, -8.407416e-01, -1.374773e+00, 1.759075e+00, 5.880023e-01, -1.361176e+00, -1.904337e+00, -5.728061e-01, -7.293247e-01, 1.533513e+00, -1.636011e+00, 3.143725e-01, -1.657060e+00, -1.761080e+00, 5.391573e-01, 1.769387e+00, -7.410039e-01, 9.267356e-01, -4.995838e-01]> : tensor<37xf32>
  %y0 = func.call @argmax_186(%c0) : (tensor<37xf32>) -> (tensor<i64>)
  %c2 = arith.constant dense<6> : tensor<i64>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<i64>, tensor<i64>) -> ()
  return
}
func.func private @sum_187(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>) {
  %y0 = sparse.sum %x0 {axes = [0]} : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  return %y0 : !sparse.coo<3x4xf32>
}
func.func private @check_sum_187() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 0, 1, 1, 2], [0, 0, 3, 2, 3, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.065225e+00, 3.604637e-01, 7.314779e-01, 1.041869e+00, -1.750846e+00, -8.545167e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @sum_187(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 2, 2], [0, 3, 2, 3, 0, 1]]> : tensor<2x6xi64>
  %c6 = arith.constant dense<[3.604637e-01, 7.314779e-01, 1.041869e+00, -1.750846e+00, -1.065225e+00, -8.545167e-01]> : tensor<6xf32>
  %c7 = arith.constant dense<[3, 4]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x6xi64>, tensor<6xf32>, tensor<2xi64>) -> (!sparse.coo<3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<3x4xf32>) -> (tensor<2x6xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 2, 2], [0, 3, 2, 3, 0, 1]]> : tensor<2x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<3x4xf32>, !sparse.coo<3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x6xi64>, tensor<2x6xi64>) -> ()
  return
}
func.func private @sum_188(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>) {
  %y0 = sparse.sum %x0 {axes = [1], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  return %y0 : !sparse.csr<2x1x4xf32>
}
func.func private @check_sum_188() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 1, 2], [0, 1, 3, 1, 3, 0]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.308177e+00, 5.945869e-01, -1.530805e+00, -1.609919e+00, -1.859276e+00, -1.696564e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @sum_188(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [0, 0, 1, 3]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[-1.308177e+00, -1.696564e+00, -1.015332e+00, -3.390081e+00]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 1, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x1x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x1x4xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [0, 0, 1, 3]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x1x4xf32>, !sparse.csr<2x1x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @mean_189(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>) {
  %y0 = sparse.mean %x0 {axes = [0]} : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  return %y0 : !sparse.coo<3x4xf32>
}
func.func private @check_mean_189() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 2, 2, 2], [2, 2, 3, 0, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.557420e+00, -1.547116e+00, -1.061211e+00, 1.466389e+00, -5.426762e-01, -1.190138e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @mean_189(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 2, 2, 2], [2, 2, 3, 0, 2, 3]]> : tensor<2x6xi64>
  %c6 = arith.constant dense<[-1.547116e+00, -1.557420e+00, -1.061211e+00, 1.466389e+00, -5.426762e-01, -1.190138e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[3, 4]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x6xi64>, tensor<6xf32>, tensor<2xi64>) -> (!sparse.coo<3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<3x4xf32>) -> (tensor<2x6xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 2, 2, 2], [2, 2, 3, 0, 2, 3]]> : tensor<2x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<3x4xf32>, !sparse.coo<3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x6xi64>, tensor<2x6xi64>) -> ()
  return
}
func.func private @mean_190(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>) {
  %y0 = sparse.mean %x0 {axes = [1], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  return %y0 : !sparse.csr<2x1x4xf32>
}
func.func private @check_mean_190() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 1, 2], [2, 0, 0, 2, 3, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.920653e+00, 1.411331e+00, -3.244321e-01, -1.958490e+00, -1.048403e+00, 1.749347e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @mean_190(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [2, 0, 2, 3]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[1.920653e+00, 5.434493e-01, -1.958490e+00, 3.504721e-01]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 1, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x1x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x1x4xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [2, 0, 2, 3]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x1x4xf32>, !sparse.csr<2x1x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @max_191(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>) {
  %y0 = sparse.max %x0 {axes = [0]} : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  return %y0 : !sparse.coo<3x4xf32>
}
func.func private @check_max_191() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 2, 2], [1, 0, 2, 3, 0, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-5.992096e-01, -1.858134e+00, -7.532945e-01, -2.637343e-01, 1.534491e+00, -1.909048e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @max_191(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 1, 1, 2, 2], [0, 1, 2, 3, 0, 3]]> : tensor<2x6xi64>
  %c6 = arith.constant dense<[-1.858134e+00, -5.992096e-01, -7.532945e-01, -2.637343e-01, 1.534491e+00, -1.909048e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[3, 4]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x6xi64>, tensor<6xf32>, tensor<2xi64>) -> (!sparse.coo<3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<3x4xf32>) -> (tensor<2x6xi64>)
  %c10 = arith.constant dense<[[0, 0, 1, 1, 2, 2], [0, 1, 2, 3, 0, 3]]> : tensor<2x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<3x4xf32>, !sparse.coo<3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x6xi64>, tensor<2x6xi64>) -> ()
  return
}
func.func private @max_192(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>) {
  %y0 = sparse.max %x0 {axes = [1], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  return %y0 : !sparse.csr<2x1x4xf32>
}
func.func private @check_max_192() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 1, 2, 2], [1, 0, 1, 1, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.672072e+00, 1.890443e+00, -1.090040e+00, 9.408330e-01, 1.876724e+00, -6.485238e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @max_192(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [1, 0, 1, 3]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[1.672072e+00, 1.890443e+00, 1.876724e+00, -6.485238e-01]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 1, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x1x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x1x4xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [1, 0, 1, 3]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x1x4xf32>, !sparse.csr<2x1x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @min_193(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>) {
  %y0 = sparse.min %x0 {axes = [0]} : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  return %y0 : !sparse.coo<3x4xf32>
}
func.func private @check_min_193() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 0, 0, 1, 2], [1, 0, 2, 3, 1, 0]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.444417e+00, -1.604522e+00, 9.934236e-01, -1.869581e+00, -9.835324e-01, -3.294280e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @min_193(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.coo<3x4xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 1, 2], [0, 2, 3, 1, 0]]> : tensor<2x5xi64>
  %c6 = arith.constant dense<[-1.604522e+00, 9.934236e-01, -1.869581e+00, -9.835324e-01, -3.294280e-01]> : tensor<5xf32>
  %c7 = arith.constant dense<[3, 4]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x5xi64>, tensor<5xf32>, tensor<2xi64>) -> (!sparse.coo<3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<3x4xf32>) -> (tensor<2x5xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 1, 2], [0, 2, 3, 1, 0]]> : tensor<2x5xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<3x4xf32>, !sparse.coo<3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x5xi64>, tensor<2x5xi64>) -> ()
  return
}
func.func private @min_194(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>) {
  %y0 = sparse.min %x0 {axes = [1], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  return %y0 : !sparse.csr<2x1x4xf32>
}
func.func private @check_min_194() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [0, 3, 1, 2, 1, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-6.779254e-01, -7.723479e-01, -1.561650e+00, 8.937235e-01, 1.091597e+00, 1.913758e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @min_194(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x1x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [0, 1, 2, 3]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[-6.779254e-01, -1.561650e+00, 8.937235e-01, -7.723479e-01]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 1, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x1x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x1x4xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [0, 0, 0, 0], [0, 1, 2, 3]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x1x4xf32>, !sparse.csr<2x1x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @prod_195(%x0: tensor<3x5xi8>) -> (tensor<3xi64>) {
  %y0 = sparse.prod %x0 {axes = [1]} : (tensor<3x5xi8>) -> (tensor<3xi64>)
  return %y0 : tensor<3xi64>
}
func.func private @check_prod_195() -> () {
  %c0 = arith.constant dense<[[82, -106, -95, -42, -45], [39, 46, 53, 11, 108], [31, -32, -64, 58, -91]]> : tensor<3x5xi8>
  %y0 = func.call @prod_195(%c0) : (tensor<3x5xi8>) -> (tensor<3xi64>)
  %c2 = arith.constant dense<[1560648600, 112957416, -335089664]> : tensor<3xi64>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3xi64>, tensor<3xi64>) -> ()
  return
}
func.func private @prod_196(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2xf32>) {
  %y0 = sparse.prod %x0 {axes = [1, 2]} : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  return %y0 : tensor<2xf32>
}
func.func private @check_prod_196() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 0, 2, 2], [1, 0, 2, 3, 0, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.001368e+00, 1.002229e+00, 1.014585e+00, -9.937255e-01, -1.012370e+00, 9.975773e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @prod_196(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  %c5 = arith.constant dense<[-1.001368e+00, 1.020488e+00]> : tensor<2xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}
func.func private @prod_197(%x0: !sparse.csr<9x4xf32>) -> (tensor<1x4xf32>) {
  %y0 = sparse.prod %x0 {axes = [0], keep_dims} : (!sparse.csr<9x4xf32>) -> (tensor<1x4xf32>)
  return %y0 : tensor<1x4xf32>
}
func.func private @check_prod_197() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 8], [1, 2, 3, 2, 3, 0, 1, 2, 0, 1, 3, 0, 1, 2, 3, 0, 1, 2, 1, 2, 3, 0, 1, 2, 3]]> : tensor<2x25xi64>
  %c1 = arith.constant dense<[-9.982733e-01, 9.995382e-01, -1.014709e+00, 1.000127e+00, -1.004370e+00, 1.013147e+00, 1.006999e+00, -1.013196e+00, -9.897944e-01, 9.820117e-01, 1.007262e+00, -9.898854e-01, -1.007353e+00, 9.830562e-01, -1.019853e+00, -1.011614e+00, -9.900311e-01, 1.011229e+00, 9.861320e-01, -1.007470e+00, 9.994373e-01, 1.017991e+00, -1.005363e+00, 9.833684e-01, -9.957600e-01]> : tensor<25xf32>
  %c2 = arith.constant dense<[9, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x25xi64>, tensor<25xf32>, tensor<2xi64>) -> (!sparse.csr<9x4xf32>)
  %y0 = func.call @prod_197(%c3) : (!sparse.csr<9x4xf32>) -> (tensor<1x4xf32>)
  %c5 = arith.constant dense<[[-1.022259e+00, 9.760760e-01, 9.975256e-01, 1.041898e+00]]> : tensor<1x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<1x4xf32>, tensor<1x4xf32>) -> ()
  return
}
func.func private @norm_198(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2xf32>) {
  %y0 = sparse.norm %x0 {axes = [1, 2]} : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  return %y0 : tensor<2xf32>
}
func.func private @check_norm_198() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 1, 1, 1, 2], [2, 1, 0, 1, 3, 0]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[5.906618e-01, -1.440474e+00, 8.426602e-01, 5.026271e-01, -1.457750e+00, -1.095070e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @norm_198(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  %c5 = arith.constant dense<[5.906618e-01, 2.522278e+00]> : tensor<2xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}
func.func private @norm_199(%x0: !sparse.coo<9x4xf32>) -> (tensor<1x4xf32>) {
  %y0 = sparse.norm %x0 {axes = [0], keep_dims} : (!sparse.coo<9x4xf32>) -> (tensor<1x4xf32>)
  return %y0 : tensor<1x4xf32>
}
func.func private @check_norm_199() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8, 8, 8], [0, 1, 2, 0, 1, 0, 1, 2, 3, 0, 2, 3, 0, 1, 0, 1, 2, 0, 1, 2, 0, 1, 2, 3]]> : tensor<2x24xi64>
  %c1 = arith.constant dense<[3.031726e-01, -1.172773e+00, -6.210942e-01, -8.428489e-01, -1.791429e+00, 1.801281e+00, 1.514638e+00, 1.147101e+00, 1.082439e+00, 3.780673e-01, -1.134641e+00, -1.427150e+00, 1.411558e+00, -1.016859e+00, 1.572232e+00, -8.244277e-01, -1.177064e+00, 1.810673e+00, -1.508529e+00, 1.306096e+00, -5.935928e-01, 1.247219e+00, -1.151241e+00, 3.435985e-01]> : tensor<24xf32>
  %c2 = arith.constant dense<[9, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x24xi64>, tensor<24xf32>, tensor<2xi64>) -> (!sparse.coo<9x4xf32>)
  %y0 = func.call @norm_199(%c3) : (!sparse.coo<9x4xf32>) -> (tensor<1x4xf32>)
  %c5 = arith.constant dense<[[3.505018e+00, 3.524719e+00, 2.721347e+00, 1.823867e+00]]> : tensor<1x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<1x4xf32>, tensor<1x4xf32>) -> ()
  return
}
func.func private @norm_200(%x0: tensor<5x19xf32>) -> (tensor<f32>) {
  %y0 = sparse.norm %x0 : (tensor<5x19xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_norm_200() -> () {
  %c0 = arith.constant dense<[[9.526474e-01, -1.361506e+00, -1.319743e+00, 1.577260e+00, -1.645982e+00, 1.153734e+00, 6.143508e-01, 1.373520e+00, -1.889755e+00, 1.073412e+00, -1.843028e+00, 1.603866e+00, 1.107342e+00, -1.427013e+00, 1.363156e+00, -1.691152e+00, 4.376592e-01, -1.770435e+00, 5.971143e-01], [1.521751e+00, 1.034966e+00, -9.794370e-01, -3.552867e-01, -6.300010e-01, -1.145596e+00, -1.038608e+00, -1.921902e+00, -1.239185e+00, -1.846926e+00, -5.200034e-01, -1.367528e+00, -9.059039e-01, -5.811929e-01, 1.021243e+00, -1.271327e+00, -5.895647e-01, 7.092268e-01, 1.686507e+00], [1.323469e+00, 1.567736e+00, -8.397296e-01, -5.797580e-01, -1.687354e+00, 1.250099e+00, 1.558018e+00, -1.901958e+00, 1.302682e+00, -1.333377e+00, -1.142946e+00, 3.828543e-01, -8.545578e-01, 2.534302e-01, 9.209311e-01, 1.568450e+00, 1.424125e+00, -1.802546e+00, -1.991820e+00], [1.172622e+00, -4.596367e-01, 1.345158e+00, -1.815268e+00, 1.761260e+00, -4.569845e-01, 8.855089e-01, -5.834173e-01, 3.214158e-01, -5.462437e-01, 4.705836e-01, -6.523511e-01, 7.966001e-01, -1.218417e+00, 3.288409e-01, 2.892631e-01, -5.965164e-01, 4.756648e-01, -5.142555e-01], [5.357378e-01, 1.483768e+00, 3.285296e-01, -1.412565e+00, 7.957139e-01, 6.327695e-01, -1.110083e+00, -1.032700e+00, -9.146784e-01, -5.520163e-01, 1.708050e+00, -8.794411e-01, -6.567886e-01, -1.808578e+00, 1.412125e+00, 9.110293e-01, 1.050506e+00, 1.776324e+00, -1.844944e+00]]> : tensor<5x19xf32>
  %y0 = func.call @norm_200(%c0) : (tensor<5x19xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<1.172447e+01> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @logsumexp_201(%x0: !sparse.csr<2x3x4xf32>) -> (tensor<2xf32>) {
  %y0 = sparse.logsumexp %x0 {axes = [1, 2]} : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  return %y0 : tensor<2xf32>
}
func.func private @check_logsumexp_201() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 1, 1, 2, 2, 2], [2, 0, 2, 0, 2, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.407635e+00, -1.724865e+00, -1.782259e+00, 1.542812e+00, 1.892219e+00, -4.513621e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @logsumexp_201(%c3) : (!sparse.csr<2x3x4xf32>) -> (tensor<2xf32>)
  %c5 = arith.constant dense<[1.407635e+00, 2.509194e+00]> : tensor<2xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}
func.func private @logsumexp_202(%x0: !sparse.coo<9x4xf32>) -> (tensor<1x4xf32>) {
  %y0 = sparse.logsumexp %x0 {axes = [0], keep_dims} : (!sparse.coo<9x4xf32>) -> (tensor<1x4xf32>)
  return %y0 : tensor<1x4xf32>
}
func.func private @check_logsumexp_202() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 7, 7, 7, 8, 8, 8, 8], [0, 1, 2, 0, 1, 2, 3, 1, 2, 3, 0, 1, 2, 3, 0, 2, 3, 0, 1, 2, 3, 1, 2, 3, 0, 1, 2, 3]]> : tensor<2x28xi64>
  %c1 = arith.constant dense<[7.572961e-01, 1.251313e+00, 1.536942e+00, 1.192646e+00, -1.840126e+00, -1.764263e+00, -1.385536e+00, 1.869171e+00, 7.612073e-01, 9.841314e-01, -1.344860e+00, 1.354361e+00, -2.905171e-01, 5.882182e-01, -1.623140e+00, 1.521509e+00, 1.417284e+00, -1.494071e+00, -5.652571e-01, 1.718346e+00, 1.921925e+00, -1.911733e+00, -3.221528e-01, -5.662571e-01, 1.479046e+00, 4.257280e-01, -1.717808e+00, -6.829434e-01]> : tensor<28xf32>
  %c2 = arith.constant dense<[9, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x28xi64>, tensor<28xf32>, tensor<2xi64>) -> (!sparse.coo<9x4xf32>)
  %y0 = func.call @logsumexp_202(%c3) : (!sparse.coo<9x4xf32>) -> (tensor<1x4xf32>)
  %c5 = arith.constant dense<[[2.351314e+00, 2.788565e+00, 2.932200e+00, 2.818949e+00]]> : tensor<1x4xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<1x4xf32>, tensor<1x4xf32>) -> ()
  return
}
func.func private @logsumexp_203(%x0: tensor<5x19xf32>) -> (tensor<f32>) {
  %y0 = sparse.logsumexp %x0 : (tensor<5x19xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_logsumexp_203() -> () {
  %c0 = arith.constant dense<[[-1.139437e+00, -1.389488e+00, -1.804378e+00, 8.098646e-01, -3.654486e-01, -8.800724e-01, 1.968495e+00, 8.333313e-01, -4.448723e-01, -8.434122e-01, -7.634097e-01, 3.987778e-01, -1.709952e+00, 1.717036e+00, -5.202993e-01, 8.465287e-01, 9.420007e-01, -1.010344e+00, 1.788068e+00], [-9.059657e-01, 1.538366e+00, 1.477951e+00, -8.513944e-01, -5.728335e-01, -1.685603e+00, 1.599054e+00, -1.006357e+00, -1.205144e+00, -6.882543e-01, 9.396521e-01, 1.117678e+00, 1.769552e+00, -1.924600e+00, 1.754912e+00, -4.740944e-01, 5.160283e-01, 5.108559e-01, 3.359832e-01], [6.073610e-01, 3.865659e-01, -7.858557e-01, 3.603396e-01, 4.448366e-01, 1.421278e+00, 3.372997e-01, 2.706510e-01, 1.410327e+00, 1.655172e+00, -3.102793e-01, -1.325233e+00, -1.873042e+00, -1.641211e+00, -1.098892e+00, -8.780512e-01, 5.220407e-01, 1.537316e+00, 1.911892e+00], [-1.291918e+00, -1.041090e+00, 1.440669e+00, -4.472320e-01, 1.357346e+00, 1.916448e+00, 1.424628e+00, -1.217715e+00, 4.150337e-01, 1.924801e+00, 5.018958e-01, 8.293006e-01, -9.316649e-01, 9.397075e-01, 1.442106e+00, -1.357774e+00, 8.249269e-01, 1.789320e+00, -1.345158e+00], [1.804087e+00, -6.103047e-01, 9.503838e-01, -3.132457e-01, -1.489237e+00, -7.011153e-01, 1.951221e+00, -1.138779e+00, -1.377694e+00, 1.659091e+00, 4.257141e-01, 1.340199e+00, -1.636239e+00, -1.395863e+00, -3.287324e-01, -1.775951e+00, 1.592124e+00, 1.507860e+00, 8.563846e-01]]> : tensor<5x19xf32>
  %y0 = func.call @logsumexp_203(%c0) : (tensor<5x19xf32>) -> (tensor<f32>)
  %c2 = arith.constant dense<5.311778e+00> : tensor<f32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @prod_204(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>) {
  %y0 = sparse.prod %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  return %y0 : !sparse.csr<2x3x1xf32>
}
func.func private @check_prod_204() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [1, 0, 1, 1, 2, 2], [1, 0, 0, 2, 0, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.007483e+00, -9.994098e-01, -1.004455e+00, -9.995277e-01, 1.011059e+00, -9.920658e-01]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @prod_204(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [1, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[-1.007483e+00, -9.994098e-01, 1.003981e+00, -1.003037e+00]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 3, 1]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x1xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x1xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [1, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x1xf32>, !sparse.csr<2x3x1xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @norm_205(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>) {
  %y0 = sparse.norm %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  return %y0 : !sparse.csr<2x3x1xf32>
}
func.func private @check_norm_205() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 2], [3, 1, 0, 2, 0, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-6.139708e-01, 1.449156e+00, 1.864193e+00, -1.624168e+00, 1.450992e+00, 1.747145e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @norm_205(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [2, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[6.139708e-01, 1.449156e+00, 2.472476e+00, 2.271099e+00]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 3, 1]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x1xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x1xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [2, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x1xf32>, !sparse.csr<2x3x1xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @logsumexp_206(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>) {
  %y0 = sparse.logsumexp %x0 {axes = [2], keep_dims} : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  return %y0 : !sparse.csr<2x3x1xf32>
}
func.func private @check_logsumexp_206() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 2], [1, 3, 0, 3, 0, 3]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.110693e+00, -8.307527e-01, 1.041525e+00, -1.526190e+00, 7.207648e-01, -1.815578e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @logsumexp_206(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x1xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1], [2, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  %c6 = arith.constant dense<[1.110693e+00, -8.307527e-01, 1.115436e+00, 7.969434e-01]> : tensor<4xf32>
  %c7 = arith.constant dense<[2, 3, 1]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x4xi64>, tensor<4xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x1xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x1xf32>) -> (tensor<3x4xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1], [2, 0, 1, 2], [0, 0, 0, 0]]> : tensor<3x4xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x1xf32>, !sparse.csr<2x3x1xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x4xi64>, tensor<3x4xi64>) -> ()
  return
}
func.func private @cumsum_207(%x0: tensor<37xf32>) -> (tensor<37xf32>) {
  %y0 = sparse.cumsum %x0 : (tensor<37xf32>) -> (tensor<37xf32>)
  return %y0 : tensor<37xf32>
}
func.func private @check_cumsum_207() -> () {
  %c0 = arith.constant dense<[8.575667e-01, -7.818684e-01, 2.516820e-01, -2.777689e-01, 9.865405e-01, -7.386485e-01, -9.032064e-01, -3.382991e-01, -8.952357e-01, -8.594253e-01, -1.042661e+00, -4.300320e-01, -1.345509e+00, -6.472030e-01, -8.388132e-01, 6.396598e-01, 3.188949e-01, -1.820553e+00, 1.508162e+00, -1.696622e+00, 1.306595e+00, -1.568910e+00, -1.663060e+00, -1.868851e+00, 1.570613e+00, -1.822112e+00, 4.176065e-01, -1.213510e+00, 1.641954e+00, 1.677379e+00, 5.440698e-01, 1.393457e+00, -1.964609e+00, -4.527320e-01, 8.429008e-01, -1.177985e+00, -5.303914e-01]> : tensor<37xf32>
  %y0 = func.call @cumsum_207(%c0) : (tensor<37xf32>) -> (tensor<37xf32>)
  %c2 = arith.constant dense<[8.575667e-01, 7.569832e-02, 3.273803e-01, 4.961145e-02, 1.036152e+00, 2.975035e-01, -6.057029e-01, -9.440020e-01, -1.839238e+00, -2.698663e+00, -3.741324e+00, -4.171357e+00, -5.516866e+00, -6.164069e+00, -7.002882e+00, -6.363222e+00, -6.044327e+00, -7.864881e+00, -6.356719e+00, -8.053341e+00, -6.746745e+00, -8.315656e+00, -9.978715e+00, -1.184757e+01, -1.027695e+01, -1.209907e+01, -1.168146e+01, -1.289497e+01, -1.125302e+01, -9.575637e+00, -9.031567e+00, -7.638109e+00, -9.602718e+00, -1.005545e+01, -9.212550e+00, -1.039053e+01, -1.092093e+01]> : tensor<37xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<37xf32>, tensor<37xf32>) -> ()
  return
}
func.func private @cumsum_208(%x0: tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>) {
  %y0 = sparse.cumsum %x0 {axis = 0} : (tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>)
  return %y0 : tensor<3x4x5xf32>
}
func.func private @check_cumsum_208() -> () {
  %c0 = arith.constant dense<[[[-1.669081e+00, -8.553410e-01, 6.868410e-01, -9.748756e-01, -1.151708e+00], [1.522715e+00, -1.032414e+00, 2.628576e-01, 1.871750e+00, -1.317471e+00], [1.309542e+00, 6.762341e-01, -1.813158e+00, -5.797373e-01, 7.142231e-01], [9.217012e-01, -5.258385e-01, -1.856946e+00, -1.915914e+00, -9.487751e-01]], [[-1.456076e+00, -7.167193e-01, -1.989780e+00, 9.969335e-01, -3.629133e-01], [-1.889791e+00, -8.021896e-01, -5.514590e-01, 3.743521e-01, 1.249816e+00], [-6.778982e-01, -1.209619e+00, -1.480733e+00, 1.123194e+00, -8.751355e-01], [1.429433e+00, -1.365599e+00, 1.433330e+00, 1.241445e+00, 9.510903e-01]], [[1.084750e+00, -9.760984e-01, 1.397815e+00, 1.586828e+00, 8.564532e-01], [1.502688e+00, 8.773727e-01, -1.137151e+00, -8.313456e-01, -1.913604e+00], [-1.382406e+00, -5.514665e-01, 1.996516e+00, -3.755072e-01, -1.106885e+00], [1.073699e+00, 1.769677e+00, -1.202496e+00, 6.801122e-01, 1.960693e+00]]]> : tensor<3x4x5xf32>
  %y0 = func.call @cumsum_208(%c0) : (tensor<3x4x5xf32>) -> (tensor<3x4x5xf32>)
  %c2 = arith.constant dense<[[[-1.669081e+00, -8.553410e-01, 6.868410e-01, -9.748756e-01, -1.151708e+00], [1.522715e+00, -1.032414e+00, 2.628576e-01, 1.871750e+00, -1.317471e+00], [1.309542e+00, 6.762341e-01, -1.813158e+00, -5.797373e-01, 7.142231e-01], [9.217012e-01, -5.258385e-01, -1.856946e+00, -1.915914e+00, -9.487751e-01]], [[-3.125157e+00, -1.572060e+00, -1.302939e+00, 2.205789e-02, -1.514621e+00], [-3.670764e-01, -1.834603e+00, -2.886014e-01, 2.246102e+00, -6.765497e-02], [6.316434e-01, -5.333847e-01, -3.293890e+00, 5.434566e-01, -1.609125e-01], [2.351135e+00, -1.891438e+00, -4.236157e-01, -6.744690e-01, 2.315223e-03]], [[-2.040407e+00, -2.548159e+00, 9.487569e-02, 1.608886e+00, -6.581681e-01], [1.135612e+00, -9.572306e-01, -1.425752e+00, 1.414757e+00, -1.981259e+00], [-7.507624e-01, -1.084851e+00, -1.297374e+00, 1.679494e-01, -1.267797e+00], [3.424833e+00, -1.217605e-01, -1.626111e+00, 5.643249e-03, 1.963008e+00]]]> : tensor<3x4x5xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x4x5xf32>, tensor<3x4x5xf32>) -> ()
  return
}
func.func private @softmax_209(%x0: tensor<3x2xf32>) -> (tensor<3x2xf32>) {
  %y0 = sparse.softmax %x0 : (tensor<3x2xf32>) -> (tensor<3x2xf32>)
  return %y0 : tensor<3x2xf32>
}
func.func private @check_softmax_209() -> () {
  %c0 = arith.constant dense<[[4.698492e-01, -1.990718e+00], [1.330126e+00, -1.565429e+00], [8.963712e-01, 6.527166e-01]]> : tensor<3x2xf32>
  %y0 = func.call @softmax_209(%c0) : (tensor<3x2xf32>) -> (tensor<3x2xf32>)
  %c2 = arith.constant dense<[[9.213308e-01, 7.866918e-02], [9.476262e-01, 5.237374e-02], [5.606140e-01, 4.393859e-01]]> : tensor<3x2xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x2xf32>, tensor<3x2xf32>) -> ()
  return
}
func.func private @softmax_210(%x0: !sparse.coo<29xf32>) -> (!sparse.coo<29xf32>) {
  %y0 = sparse.softmax %x0 : (!sparse.coo<29xf32>) -> (!sparse.coo<29xf32>)
  return %y0 : !sparse.coo<29xf32>
}
func.func private @check_softmax_210() -> () {
  %c0 = arith.constant dense<[[0, 1, 6, 7, 8, 9, 13, 14, 15, 19, 23, 24, 26]]> : tensor<1x13xi64>
  %c1 = arith.constant dense<[1.923648e+00, -1.955657e+00, -1.472083e+00, 1.680877e+00, -1.833967e+00, -1.863872e+00, -3.114420e-01, 1.072315e+00, 1.920707e+00, 3.400425e-01, 1.578809e+00, -1.011757e+00, 1.559551e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[29]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x13xi64>, tensor<13xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %y0 = func.call @softmax_210(%c3) : (!sparse.coo<29xf32>) -> (!sparse.coo<29xf32>)
  %c5 = arith.constant dense<[[0, 1, 6, 7, 8, 9, 13, 14, 15, 19, 23, 24, 26]]> : tensor<1x13xi64>
  %c6 = arith.constant dense<[1.969662e-01, 4.070339e-03, 6.601526e-03, 1.545103e-01, 4.597057e-03, 4.461620e-03, 2.107192e-02, 8.407411e-02, 1.963877e-01, 4.042409e-02, 1.395178e-01, 1.046071e-02, 1.368567e-01]> : tensor<13xf32>
  %c7 = arith.constant dense<[29]> : tensor<1xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<1x13xi64>, tensor<13xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<29xf32>) -> (tensor<1x13xi64>)
  %c10 = arith.constant dense<[[0, 1, 6, 7, 8, 9, 13, 14, 15, 19, 23, 24, 26]]> : tensor<1x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<29xf32>, !sparse.coo<29xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<1x13xi64>, tensor<1x13xi64>) -> ()
  return
}
func.func private @softmax_211(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.softmax %x0 {axis = 0} : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_softmax_211() -> () {
  %c0 = arith.constant dense<[[1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 2, 5, 0, 1, 2, 1, 4, 6]]> : tensor<2x9xi64>
  %c1 = arith.constant dense<[1.780018e+00, -1.950903e+00, -1.567912e+00, -5.116895e-01, -9.979932e-01, 1.668951e+00, 1.285693e+00, 1.281327e+00, 1.515618e+00]> : tensor<9xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @softmax_211(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 2, 5, 0, 1, 2, 1, 4, 6]]> : tensor<2x9xi64>
  %c6 = arith.constant dense<[9.081879e-01, 2.608779e-02, 1.000000e+00, 9.181207e-02, 9.248314e-02, 9.739122e-01, 9.075168e-01, 1.000000e+00, 1.000000e+00]> : tensor<9xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x9xi64>, tensor<9xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x9xi64>)
  %c10 = arith.constant dense<[[1, 1, 1, 2, 2, 2, 3, 3, 3], [0, 2, 5, 0, 1, 2, 1, 4, 6]]> : tensor<2x9xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x9xi64>, tensor<2x9xi64>) -> ()
  return
}
func.func private @log_softmax_212(%x0: tensor<3x2xf32>) -> (tensor<3x2xf32>) {
  %y0 = sparse.log_softmax %x0 : (tensor<3x2xf32>) -> (tensor<3x2xf32>)
  return %y0 : tensor<3x2xf32>
}
func.func private @check_log_softmax_212() -> () {
  %c0 = arith.constant dense<[[1.024986e+00, 8.452229e-01], [-7.847931e-01, 8.358887e-01], [1.600837e+00, 4.254184e-01]]> : tensor<3x2xf32>
  %y0 = func.call @log_softmax_212(%c0) : (tensor<3x2xf32>) -> (tensor<3x2xf32>)
  %c2 = arith.constant dense<[[-6.072996e-01, -7.870626e-01], [-1.801138e+00, -1.804563e-01], [-2.690264e-01, -1.444445e+00]]> : tensor<3x2xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3x2xf32>, tensor<3x2xf32>) -> ()
  return
}
func.func private @log_softmax_213(%x0: !sparse.coo<29xf32>) -> (!sparse.coo<29xf32>) {
  %y0 = sparse.log_softmax %x0 : (!sparse.coo<29xf32>) -> (!sparse.coo<29xf32>)
  return %y0 : !sparse.coo<29xf32>
}
func.func private @check_log_softmax_213() -> () {
  %c0 = arith.constant dense<[[1, 2, 4, 5, 7, 11, 12, 13, 14, 15, 22, 23, 24]]> : tensor<1x13xi64>
  %c1 = arith.constant dense<[-1.401551e+00, 9.142686e-01, 1.902981e+00, -9.441759e-01, 4.887025e-01, -1.001820e+00, 6.636130e-01, 4.687821e-01, -1.839514e+00, -1.517408e+00, -6.397372e-01, 1.620667e+00, 1.694868e+00]> : tensor<13xf32>
  %c2 = arith.constant dense<[29]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x13xi64>, tensor<13xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %y0 = func.call @log_softmax_213(%c3) : (!sparse.coo<29xf32>) -> (!sparse.coo<29xf32>)
  %c5 = arith.constant dense<[[1, 2, 4, 5, 7, 11, 12, 13, 14, 15, 22, 23, 24]]> : tensor<1x13xi64>
  %c6 = arith.constant dense<[-4.689253e+00, -2.373434e+00, -1.384722e+00, -4.231878e+00, -2.799000e+00, -4.289523e+00, -2.624089e+00, -2.818920e+00, -5.127216e+00, -4.805111e+00, -3.927440e+00, -1.667036e+00, -1.592834e+00]> : tensor<13xf32>
  %c7 = arith.constant dense<[29]> : tensor<1xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<1x13xi64>, tensor<13xf32>, tensor<1xi64>) -> (!sparse.coo<29xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<29xf32>) -> (tensor<1x13xi64>)
  %c10 = arith.constant dense<[[1, 2, 4, 5, 7, 11, 12, 13, 14, 15, 22, 23, 24]]> : tensor<1x13xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<29xf32>, !sparse.coo<29xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<1x13xi64>, tensor<1x13xi64>) -> ()
  return
}
func.func private @log_softmax_214(%x0: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %y0 = sparse.log_softmax %x0 {axis = 0} : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_log_softmax_214() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 3, 3, 3, 3], [1, 3, 4, 6, 0, 3, 6, 0, 2, 3, 5]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[1.890903e+00, -7.755353e-01, 6.110633e-01, 1.196054e+00, -1.653728e+00, 1.504505e+00, -9.265601e-01, 1.836372e+00, 5.101116e-01, 1.922108e+00, -1.816038e+00]> : tensor<11xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @log_softmax_214(%c3) : (!sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 3, 3, 3, 3], [1, 3, 4, 6, 0, 3, 6, 0, 2, 3, 5]]> : tensor<2x11xi64>
  %c6 = arith.constant dense<[0.000000e+00, -3.243443e+00, 0.000000e+00, -1.130772e-01, -3.520142e+00, -9.634023e-01, -2.235691e+00, -3.004200e-02, 0.000000e+00, -5.457996e-01, 0.000000e+00]> : tensor<11xf32>
  %c7 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x11xi64>, tensor<11xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i9 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 2, 3, 3, 3, 3], [1, 3, 4, 6, 0, 3, 6, 0, 2, 3, 5]]> : tensor<2x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x11xi64>, tensor<2x11xi64>) -> ()
  return
}
func.func private @cross_entropy_215(%x0: tensor<4x7xf32>, %x1: tensor<4xi32>) -> (tensor<f32>) {
  %y0 = sparse.cross_entropy %x0, %x1 {ignore_index = -100} : (tensor<4x7xf32>, tensor<4xi32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_cross_entropy_215() -> () {
  %c0 = arith.constant dense<[[9.437761e-01, -3.703597e-01, 1.735994e+00, -8.172465e-01, 8.260241e-01, 1.043911e+00, 7.172543e-01], [4.143369e-01, 1.963410e+00, -1.658812e+00, 1.936331e+00, -1.147522e+00, -1.338558e+00, 1.040301e+00], [1.067637e+00, -1.999117e+00, -1.361662e+00, -1.535694e+00, 1.176221e+00, 1.632013e+00, 1.021362e+00], [-1.624080e+00, 3.589725e-01, 1.791154e+00, -1.732875e+00, 1.041008e+00, -3.892205e-01, 8.363049e-01]]> : tensor<4x7xf32>
  %c1 = arith.constant dense<[2, -100, 6, 0]> : tensor<4xi32>
  %y0 = func.call @cross_entropy_215(%c0, %c1) : (tensor<4x7xf32>, tensor<4xi32>) -> (tensor<f32>)
  %c3 = arith.constant dense<2.322984e+00> : tensor<f32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @binary_cross_entropy_216(%x0: tensor<2x3x4xf32>, %x1: !sparse.csr<2x3x4xf32>) -> (tensor<f32>) {
  %y0 = sparse.binary_cross_entropy %x0, %x1 : (tensor<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_binary_cross_entropy_216() -> () {
  %c0 = arith.constant dense<[[[-1.118365e+00, 1.737912e+00, -1.561156e+00, 6.647732e+00], [4.605553e+00, -3.348911e-01, 9.161417e-01, -1.769785e+00], [-1.816004e+00, -2.444019e+00, -1.383597e-01, -5.085366e+00]], [[4.412740e+00, 5.472244e+00, -2.483697e+00, -7.316511e+00], [-6.099121e+00, 7.077397e+00, -1.080743e+00, 4.057698e-01], [7.157924e-01, 6.930243e+00, -1.747097e+00, 6.825977e+00]]]> : tensor<2x3x4xf32>
  %c1 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [0, 0, 0, 1, 2, 2], [1, 1, 2, 0, 0, 1]]> : tensor<3x6xi64>
  %c2 = arith.constant dense<[1.520573e-01, 1.829901e-01, 3.334834e-01, 6.519184e-01, 5.404809e-01, 3.916263e-01]> : tensor<6xf32>
  %c3 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c4 = sparse.from_coo %c1, %c2, %c3 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @binary_cross_entropy_216(%c0, %c4) : (tensor<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> (tensor<f32>)
  %c6 = arith.constant dense<2.091483e+00> : tensor<f32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @binary_cross_entropy_217(%x0: tensor<37xf32>, %x1: tensor<37xf32>) -> (tensor<f32>) {
  %y0 = sparse.binary_cross_entropy %x0, %x1 : (tensor<37xf32>, tensor<37xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_binary_cross_entropy_217() -> () {
  %c0 = arith.constant dense<[-2.961313e+00, 3.180074e+00, 4.937852e+00, 4.266695e+00, 5.490403e+00, -2.045881e+00, -6.979930e+00, -5.780671e+00, -8.937827e-01, 1.588064e+00, -1.960325e+00, -5.884759e+00, -6.086947e+00, -3.191299e+00, 4.735590e-01, -2.522293e+00, 7.056909e+00, -5.684632e+00, -6.452938e+00, -3.975464e+00, 2.464499e+00, -3.970867e+00, 6.534958e+00, -5.783956e+00, 6.853502e+00, -6.435367e+00, 2.996386e-01, -3.493740e+00, 2.714562e+00, -7.816360e+00, 7.867133e+00, 3.533340e+00, 3.749543e+00, 1.084666e+00, 8.512268e-01, 2.467818e+00, 1.132354e+00]> : tensor<37xf32>
  %c1 = arith.constant dense<[2.531483e-01, 5.970104e-01, 2.047339e-01, 3.079915e-01, 6.545289e-01, 4.696458e-01, 7.167869e-01, 2.609755e-01, 2.442802e-01, 6.750876e-02, 3.870733e-01, 1.963075e-01, 7.096367e-01, 1.395846e-01, 6.550611e-01, 7.607887e-01, 8.230304e-01, 2.035163e-01, 2.706450e-01, 8.055753e-01, 4.915074e-01, 4.049385e-01, 5.940413e-01, 8.895065e-01, 2.443630e-01, 3.401665e-01, 7.376616e-02, 7.518845e-01, 2.859248e-01, 7.363034e-01, 7.863331e-01, 5.629828e-01, 7.291669e-01, 9.888497e-02, 1.223886e-01, 9.149320e-01, 1.330426e-01]> : tensor<37xf32>
  %y0 = func.call @binary_cross_entropy_217(%c0, %c1) : (tensor<37xf32>, tensor<37xf32>) -> (tensor<f32>)
  %c3 = arith.constant dense<2.033155e+00> : tensor<f32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @layer_norm_218(%x0: tensor<19xf32>, %x1: tensor<19xf32>, %x2: tensor<19xf32>) -> (tensor<19xf32>) {
  %y0 = sparse.layer_norm %x0, %x1, %x2 : (tensor<19xf32>, tensor<19xf32>, tensor<19xf32>) -> (tensor<19xf32>)
  return %y0 : tensor<19xf32>
}
func.func private @check_layer_norm_218() -> () {
  %c0 = arith.constant dense<[-3.233969e-01, 1.874648e+00, 1.236169e+00, -1.462243e+00, -4.936758e-01, -9.066474e-01, 1.923214e+00, -1.341826e+00, -1.090602e+00, -1.886690e+00, 1.930026e+00, -2.980732e-01, -4.480695e-01, -8.501263e-01, -1.324254e+00, 1.491698e+00, 1.556589e+00, 6.903884e-01, 1.714082e+00]> : tensor<19xf32>
  %c1 = arith.constant dense<[1.080970e+00, -1.348959e+00, -3.687890e-01, 5.785453e-01, -1.083910e+00, 1.748160e+00, -1.976956e+00, -4.528524e-01, -1.629083e+00, 1.049847e+00, -1.653092e+00, 1.562807e+00, 1.489636e+00, 3.474975e-01, -6.278035e-01, 1.497386e+00, 7.126654e-01, 1.858555e+00, -5.997726e-01]> : tensor<19xf32>
  %c2 = arith.constant dense<[1.369605e+00, 5.893732e-01, 6.431313e-01, -1.688351e+00, 1.029927e+00, 1.765283e+00, 1.870540e+00, -1.685597e+00, -1.669830e+00, 1.093792e+00, 1.986240e+00, 5.358348e-01, 1.851368e+00, 1.127485e+00, -1.049753e+00, -1.438371e+00, 1.900359e+00, 1.469396e+00, 1.021543e+00]> : tensor<19xf32>
  %y0 = func.call @layer_norm_218(%c0, %c1, %c2) : (tensor<19xf32>, tensor<19xf32>, tensor<19xf32>) -> (tensor<19xf32>)
  %c4 = arith.constant dense<[1.018091e+00, -1.223719e+00, 3.262713e-01, -2.376850e+00, 1.522562e+00, 4.224867e-01, -8.595393e-01, -1.188090e+00, -1.909159e-01, -4.939848e-01, -3.051491e-01, 5.768939e-02, 1.225924e+00, 8.754809e-01, -3.684220e-01, 1.387448e-01, 2.686092e+00, 2.295915e+00, 2.885430e-01]> : tensor<19xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<19xf32>, tensor<19xf32>) -> ()
  return
}
func.func private @layer_norm_219(%x0: tensor<2x3x5xf32>, %x1: tensor<5xf32>, %x2: tensor<5xf32>) -> (tensor<2x3x5xf32>) {
  %y0 = sparse.layer_norm %x0, %x1, %x2 {epsilon = 0.25} : (tensor<2x3x5xf32>, tensor<5xf32>, tensor<5xf32>) -> (tensor<2x3x5xf32>)
  return %y0 : tensor<2x3x5xf32>
}
func.func private @check_layer_norm_219() -> () {
  %c0 = arith.constant dense<[[[1.890633e+00, 7.206898e-01, -1.733796e+00, 7.438928e-01, -1.269833e+00], [-2.575653e-01, -4.996666e-01, 5.642572e-01, 1.729604e+00, -1.502134e+00], [-1.982002e+00, 3.080630e-01, -3.619009e-01, 9.287381e-01, -4.403890e-01]], [[1.671474e+00, -2.890651e-01, -8.089527e-01, 5.895324e-01, -1.901058e+00], [-5.323599e-01, -1.731770e+00, 5.535380e-01, 5.850192e-01, -1.612460e+00], [-1.504912e+00, -1.477381e+00, 1.683912e+00, -3.429012e-01, 3.355142e-01]]]> : tensor<2x3x5xf32>
  %c1 = arith.constant dense<[3.981004e-01, 1.958111e+00, -1.196610e+00, -1.690725e+00, -1.761595e+00]> : tensor<5xf32>
  %c2 = arith.constant dense<[1.402569e+00, -1.933314e+00, -3.504159e-01, -1.584179e+00, 1.836970e+00]> : tensor<5xf32>
  %y0 = func.call @layer_norm_219(%c0, %c1, %c2) : (tensor<2x3x5xf32>, tensor<5xf32>, tensor<5xf32>) -> (tensor<2x3x5xf32>)
  %c4 = arith.constant dense<[[[1.902851e+00, -1.054141e+00, 1.139946e+00, -2.370382e+00, 3.466772e+00], [1.314416e+00, -2.763833e+00, -9.088393e-01, -4.022891e+00, 4.062745e+00], [7.938312e-01, -8.277405e-01, -2.930866e-01, -3.498202e+00, 2.047777e+00]], [[1.953649e+00, -2.144086e+00, 2.517906e-01, -2.532587e+00, 4.187505e+00], [1.407984e+00, -4.001996e+00, -1.525968e+00, -3.292636e+00, 3.510527e+00], [1.021062e+00, -3.768273e+00, -2.143750e+00, -1.477686e+00, 1.027104e+00]]]> : tensor<2x3x5xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<2x3x5xf32>, tensor<2x3x5xf32>) -> ()
  return
}
func.func private @layer_norm_220(%x0: !sparse.coo<5x7xf32>, %x1: tensor<7xf32>, %x2: tensor<7xf32>) -> (tensor<5x7xf32>) {
  %y0 = sparse.layer_norm %x0, %x1, %x2 {epsilon = 0.5} : (!sparse.coo<5x7xf32>, tensor<7xf32>, tensor<7xf32>) -> (tensor<5x7xf32>)
  return %y0 : tensor<5x7xf32>
}
func.func private @check_layer_norm_220() -> () {
  %c0 = arith.constant dense<[[0, 0, 2, 2, 3, 3, 4, 4], [3, 4, 0, 2, 1, 6, 1, 6]]> : tensor<2x8xi64>
  %c1 = arith.constant dense<[8.595343e-01, -1.748658e+00, 3.201272e-01, 1.130880e+00, 1.700426e+00, -7.411970e-01, -1.758130e+00, -9.949260e-01]> : tensor<8xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %c4 = arith.constant dense<[1.156808e+00, -1.552728e+00, -5.321751e-01, 3.036776e-01, 5.059212e-01, 5.938331e-01, -9.029340e-01]> : tensor<7xf32>
  %c5 = arith.constant dense<[4.578981e-01, -6.526766e-01, 7.248978e-01, -1.373388e+00, 1.338421e+00, 5.232332e-01, -1.224777e+00]> : tensor<7xf32>
  %y0 = func.call @layer_norm_220(%c3, %c4, %c5) : (!sparse.coo<5x7xf32>, tensor<7xf32>, tensor<7xf32>) -> (tensor<5x7xf32>)
  %c7 = arith.constant dense<[[6.029426e-01, -8.473629e-01, 6.581719e-01, -1.077649e+00, 5.285544e-01, 5.976900e-01, -1.337990e+00], [4.578981e-01, -6.526766e-01, 7.248978e-01, -1.373388e+00, 1.338421e+00, 5.232332e-01, -1.224777e+00], [6.192649e-01, -2.547941e-01, 1.172899e-01, -1.451205e+00, 1.208780e+00, 3.710650e-01, -9.934022e-01], [2.971740e-01, -3.113945e+00, 7.988369e-01, -1.415580e+00, 1.268129e+00, 4.407275e-01, -4.207703e-01], [9.301057e-01, 1.546856e+00, 5.076646e-01, -1.249427e+00, 1.544937e+00, 7.656351e-01, -6.609553e-01]]> : tensor<5x7xf32>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (tensor<5x7xf32>, tensor<5x7xf32>) -> ()
  return
}
func.func private @matmul_221(%x0: !sparse.coo<7xf32>, %x1: tensor<7xf32>) -> (tensor<f32>) {
  %y0 = sparse.matmul %x0, %x1 : (!sparse.coo<7xf32>, tensor<7xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_matmul_221() -> () {
  %c0 = arith.constant dense<[[3]]> : tensor<1x1xi64>
  %c1 = arith.constant dense<[-8.071420e-01]> : tensor<1xf32>
  %c2 = arith.constant dense<[7]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x1xi64>, tensor<1xf32>, tensor<1xi64>) -> (!sparse.coo<7xf32>)
  %c4 = arith.constant dense<[1.043694e+00, 1.301479e+00, 1.404989e+00, -1.137788e+00, -1.493352e+00, 5.875160e-01, 1.333948e+00]> : tensor<7xf32>
  %y0 = func.call @matmul_221(%c3, %c4) : (!sparse.coo<7xf32>, tensor<7xf32>) -> (tensor<f32>)
  %c6 = arith.constant dense<9.183563e-01> : tensor<f32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @matmul_222(%x0: tensor<7xf32>, %x1: tensor<7xf32>) -> (tensor<f32>) {
  %y0 = sparse.matmul %x0, %x1 : (tensor<7xf32>, tensor<7xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_matmul_222() -> () {
  %c0 = arith.constant dense<[-1.021039e+00, -1.580454e+00, 1.138075e+00, 1.466040e+00, 1.518722e+00, -3.135044e-01, -8.495858e-01]> : tensor<7xf32>
  %c1 = arith.constant dense<[-3.847819e-01, 1.376925e+00, 1.860185e+00, 1.764632e+00, -8.342164e-01, -1.073950e+00, -1.767897e+00]> : tensor<7xf32>
  %y0 = func.call @matmul_222(%c0, %c1) : (tensor<7xf32>, tensor<7xf32>) -> (tensor<f32>)
  %c3 = arith.constant dense<3.492489e+00> : tensor<f32>
  sparse.expect_close %y0, %c3 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @matmul_223(%x0: !sparse.csr<5x7xf32>, %x1: tensor<7xf32>) -> (tensor<5xf32>) {
  %y0 = sparse.matmul %x0, %x1 {reduce = "mean"} : (!sparse.csr<5x7xf32>, tensor<7xf32>) -> (tensor<5xf32>)
  return %y0 : tensor<5xf32>
}
func.func private @check_matmul_223() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 2, 2, 2, 2, 2, 2, 2], [0, 1, 3, 5, 3, 0, 1, 2, 3, 4, 5, 6]]> : tensor<2x12xi64>
  %c1 = arith.constant dense<[8.362159e-01, 1.045442e+00, -4.178118e-01, -6.467846e-01, 2.564074e-01, 5.244190e-01, -1.229445e+00, -1.714451e+00, 1.910940e+00, -1.123852e+00, 1.993561e+00, -1.790326e+00]> : tensor<12xf32>
  %c2 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x12xi64>, tensor<12xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %c4 = arith.constant dense<[5.012369e-01, 1.652798e+00, 5.564182e-01, 1.483591e+00, -1.162371e+00, 3.635536e-01, 9.099709e-01]> : tensor<7xf32>
  %y0 = func.call @matmul_223(%c3, %c4) : (!sparse.csr<5x7xf32>, tensor<7xf32>) -> (tensor<5xf32>)
  %c6 = arith.constant dense<[3.230110e-01, 3.804037e-01, 7.341306e-02, 0.000000e+00, 0.000000e+00]> : tensor<5xf32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<5xf32>, tensor<5xf32>) -> ()
  return
}
func.func private @masked_matmul_224(%x0: tensor<5x3xf32>, %x1: tensor<3x7xf32>, %x2: !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>) {
  %p2 = sparse.pattern %x2 : (!sparse.coo<5x7xf32>) -> (!sparse.pattern<coo, ?x?>)
  %y0 = sparse.masked_matmul %x0, %x1, %p2 : (tensor<5x3xf32>, tensor<3x7xf32>, !sparse.pattern<coo, ?x?>) -> (!sparse.coo<5x7xf32>)
  return %y0 : !sparse.coo<5x7xf32>
}
func.func private @check_masked_matmul_224() -> () {
  %c0 = arith.constant dense<[[-4.028732e-01, 2.743027e-01, -1.669000e+00], [1.733664e+00, -1.996320e+00, -3.063513e-01], [-5.277639e-01, 1.884800e+00, 4.137656e-01], [-9.276968e-01, -6.007501e-01, 8.509361e-01], [1.785869e+00, -1.960028e+00, 8.705117e-01]]> : tensor<5x3xf32>
  %c1 = arith.constant dense<[[3.272960e-01, 1.275611e+00, 1.866225e+00, -1.895334e+00, -3.534849e-01, 4.311829e-01, 1.845387e+00], [1.148388e+00, 9.759234e-01, -1.230174e+00, -1.856273e+00, -1.387697e+00, 1.602422e+00, 8.128516e-01], [-1.994099e+00, 3.482572e-01, 1.107829e+00, -1.123943e+00, 1.344272e+00, 1.048337e+00, -5.211510e-01]]> : tensor<3x7xf32>
  %c2 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 2, 3, 3, 3], [2, 3, 1, 2, 4, 5, 5, 0, 1, 2]]> : tensor<2x10xi64>
  %c3 = arith.constant dense<[-1.420899e+00, 6.934699e-01, 3.339991e-01, -7.392524e-01, 1.815834e+00, -1.574980e+00, -1.882805e+00, -5.154377e-01, 2.670682e-01, -4.580042e-01]> : tensor<10xf32>
  %c4 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c5 = sparse.from_coo %c2, %c3, %c4 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %y0 = func.call @masked_matmul_224(%c0, %c1, %c5) : (tensor<5x3xf32>, tensor<3x7xf32>, !sparse.coo<5x7xf32>) -> (!sparse.coo<5x7xf32>)
  %c7 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 2, 3, 3, 3], [2, 3, 1, 2, 4, 5, 5, 0, 1, 2]]> : tensor<2x10xi64>
  %c8 = arith.constant dense<[-2.938258e+00, 2.130260e+00, 1.565369e-01, 5.351842e+00, 1.745643e+00, -2.772580e+00, 3.226448e+00, -2.690377e+00, -1.473322e+00, -4.957183e-02]> : tensor<10xf32>
  %c9 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<2x10xi64>, tensor<10xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %i11 = sparse.indices %y0 : (!sparse.coo<5x7xf32>) -> (tensor<2x10xi64>)
  %c12 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 2, 3, 3, 3], [2, 3, 1, 2, 4, 5, 5, 0, 1, 2]]> : tensor<2x10xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<5x7xf32>, !sparse.coo<5x7xf32>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<2x10xi64>, tensor<2x10xi64>) -> ()
  return
}
func.func private @matmul_225(%x0: !sparse.coo<19xf32>, %x1: !sparse.coo<19xf32>) -> (tensor<f32>) {
  %y0 = sparse.matmul %x0, %x1 : (!sparse.coo<19xf32>, !sparse.coo<19xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_matmul_225() -> () {
  %c0 = arith.constant dense<[[3, 5, 6, 8, 9, 10, 11, 12, 13]]> : tensor<1x9xi64>
  %c1 = arith.constant dense<[-3.186661e-01, -9.840898e-01, -1.470273e+00, 3.085602e-01, -5.648770e-01, -1.484301e+00, -8.007380e-01, 1.955722e+00, -1.693143e+00]> : tensor<9xf32>
  %c2 = arith.constant dense<[19]> : tensor<1xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x9xi64>, tensor<9xf32>, tensor<1xi64>) -> (!sparse.coo<19xf32>)
  %c4 = arith.constant dense<[[1, 6, 8, 9, 10, 12, 13, 14, 16, 18]]> : tensor<1x10xi64>
  %c5 = arith.constant dense<[8.370139e-01, -1.832072e+00, -1.123609e+00, 1.698998e+00, 1.412972e+00, 5.234832e-01, -7.379414e-01, -1.386241e+00, 7.258405e-01, -9.151713e-01]> : tensor<10xf32>
  %c6 = arith.constant dense<[19]> : tensor<1xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<1x10xi64>, tensor<10xf32>, tensor<1xi64>) -> (!sparse.coo<19xf32>)
  %y0 = func.call @matmul_225(%c3, %c7) : (!sparse.coo<19xf32>, !sparse.coo<19xf32>) -> (tensor<f32>)
  %c9 = arith.constant dense<1.563174e+00> : tensor<f32>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @einsum_226(%x0: tensor<5xf32>, %x1: tensor<f32>, %x2: tensor<3xf32>) -> (tensor<3x5xf32>) {
  %y0 = sparse.einsum %x0, %x1, %x2 {equation = "i,,j->ji"} : (tensor<5xf32>, tensor<f32>, tensor<3xf32>) -> (tensor<3x5xf32>)
  return %y0 : tensor<3x5xf32>
}
func.func private @check_einsum_226() -> () {
  %c0 = arith.constant dense<[3.224446e-01, 1.095089e+00, -1.679514e+00, -1.551142e+00, 1.025208e+00]> : tensor<5xf32>
  %c1 = arith.constant dense<-9.275186e-01> : tensor<f32>
  %c2 = arith.constant dense<[-3.470287e-01, -1.508648e+00, 1.115126e+00]> : tensor<3xf32>
  %y0 = func.call @einsum_226(%c0, %c1, %c2) : (tensor<5xf32>, tensor<f32>, tensor<3xf32>) -> (tensor<3x5xf32>)
  %c4 = arith.constant dense<[[1.037871e-01, 3.524824e-01, -5.405946e-01, -4.992747e-01, 3.299893e-01], [4.511964e-01, 1.532357e+00, -2.350142e+00, -2.170511e+00, 1.434572e+00], [-3.335045e-01, -1.132650e+00, 1.737121e+00, 1.604346e+00, -1.060372e+00]]> : tensor<3x5xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<3x5xf32>, tensor<3x5xf32>) -> ()
  return
}
func.func private @einsum_227(%x0: !sparse.coo<3x4xf32>, %x1: !sparse.coo<5xf32>) -> (!sparse.coo<5x3x4xf32>) {
  %y0 = sparse.einsum %x0, %x1 {equation = "ij,k->kij"} : (!sparse.coo<3x4xf32>, !sparse.coo<5xf32>) -> (!sparse.coo<5x3x4xf32>)
  return %y0 : !sparse.coo<5x3x4xf32>
}
func.func private @check_einsum_227() -> () {
  %c0 = arith.constant dense<[[0, 0, 2], [1, 2, 0]]> : tensor<2x3xi64>
  %c1 = arith.constant dense<[1.339698e+00, -6.278500e-01, 1.075185e+00]> : tensor<3xf32>
  %c2 = arith.constant dense<[3, 4]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x3xi64>, tensor<3xf32>, tensor<2xi64>) -> (!sparse.coo<3x4xf32>)
  %c4 = arith.constant dense<[[0, 2, 4]]> : tensor<1x3xi64>
  %c5 = arith.constant dense<[1.303302e+00, 9.538488e-01, -1.648603e+00]> : tensor<3xf32>
  %c6 = arith.constant dense<[5]> : tensor<1xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<1x3xi64>, tensor<3xf32>, tensor<1xi64>) -> (!sparse.coo<5xf32>)
  %y0 = func.call @einsum_227(%c3, %c7) : (!sparse.coo<3x4xf32>, !sparse.coo<5xf32>) -> (!sparse.coo<5x3x4xf32>)
  %c9 = arith.constant dense<[[0, 0, 0, 2, 2, 2, 4, 4, 4], [0, 0, 2, 0, 0, 2, 0, 0, 2], [1, 2, 0, 1, 2, 0, 1, 2, 0]]> : tensor<3x9xi64>
  %c10 = arith.constant dense<[1.746030e+00, -8.182780e-01, 1.401290e+00, 1.277869e+00, -5.988740e-01, 1.025564e+00, -2.208630e+00, 1.035076e+00, -1.772553e+00]> : tensor<9xf32>
  %c11 = arith.constant dense<[5, 3, 4]> : tensor<3xi64>
  %c12 = sparse.from_coo %c9, %c10, %c11 : (tensor<3x9xi64>, tensor<9xf32>, tensor<3xi64>) -> (!sparse.coo<5x3x4xf32>)
  %i13 = sparse.indices %y0 : (!sparse.coo<5x3x4xf32>) -> (tensor<3x9xi64>)
  %c14 = arith.constant dense<[[0, 0, 0, 2, 2, 2, 4, 4, 4], [0, 0, 2, 0, 0, 2, 0, 0, 2], [1, 2, 0, 1, 2, 0, 1, 2, 0]]> : tensor<3x9xi64>
  sparse.expect_close %y0, %c12 {atol = 1.0e-4} : (!sparse.coo<5x3x4xf32>, !sparse.coo<5x3x4xf32>) -> ()
  sparse.expect_close %i13, %c14 {atol = 1.0e-4} : (tensor<3x9xi64>, tensor<3x9xi64>) -> ()
  return
}
func.func private @segment_reduce_228(%x0: tensor<13xf32>, %x1: tensor<13xi32>, %x2: tensor<i64>) -> (tensor<9xf32>) {
  %y0 = sparse.segment_reduce %x0, %x1, %x2 {reduce = "sum"} : (tensor<13xf32>, tensor<13xi32>, tensor<i64>) -> (tensor<9xf32>)
  return %y0 : tensor<9xf32>
}
func.func private @check_segment_reduce_228() -> () {
  %c0 = arith.constant dense<[3.362971e-01, -1.185378e+00, -1.237539e+00, 8.529031e-01, 1.100503e+00, -8.076599e-01, -1.824073e+00, 4.154627e-01, 1.371127e+00, 1.215659e+00, -1.922796e+00, -3.480035e-01, 1.056561e+00]> : tensor<13xf32>
  %c1 = arith.constant dense<[0, 0, 0, 7, 4, 0, 1, 7, 3, 0, 7, 2, 7]> : tensor<13xi32>
  %c2 = arith.constant dense<9> : tensor<i64>
  %y0 = func.call @segment_reduce_228(%c0, %c1, %c2) : (tensor<13xf32>, tensor<13xi32>, tensor<i64>) -> (tensor<9xf32>)
  %c4 = arith.constant dense<[-1.678621e+00, -1.824073e+00, -3.480035e-01, 1.371127e+00, 1.100503e+00, 0.000000e+00, 0.000000e+00, 4.021310e-01, 0.000000e+00]> : tensor<9xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<9xf32>, tensor<9xf32>) -> ()
  return
}
func.func private @segment_softmax_229(%x0: tensor<13xf32>, %x1: tensor<13xi32>, %x2: tensor<i64>) -> (tensor<13xf32>) {
  %y0 = sparse.segment_softmax %x0, %x1, %x2 : (tensor<13xf32>, tensor<13xi32>, tensor<i64>) -> (tensor<13xf32>)
  return %y0 : tensor<13xf32>
}
func.func private @check_segment_softmax_229() -> () {
  %c0 = arith.constant dense<[-1.179317e+00, -8.851780e-01, 8.856578e-01, -7.511134e-01, -1.258168e+00, -8.815921e-01, -1.675338e+00, 1.510009e+00, -1.517814e+00, 8.963680e-01, 3.470196e-01, -1.776063e+00, -8.308525e-01]> : tensor<13xf32>
  %c1 = arith.constant dense<[0, 8, 7, 8, 1, 2, 3, 8, 6, 0, 4, 1, 5]> : tensor<13xi32>
  %c2 = arith.constant dense<9> : tensor<i64>
  %y0 = func.call @segment_softmax_229(%c0, %c1, %c2) : (tensor<13xf32>, tensor<13xi32>, tensor<i64>) -> (tensor<13xf32>)
  %c4 = arith.constant dense<[1.114827e-01, 7.625605e-02, 1.000000e+00, 8.719625e-02, 6.266553e-01, 1.000000e+00, 1.000000e+00, 8.365477e-01, 1.000000e+00, 8.885173e-01, 1.000000e+00, 3.733446e-01, 1.000000e+00]> : tensor<13xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<13xf32>, tensor<13xf32>) -> ()
  return
}
func.func private @grouped_matmul_230(%x0: tensor<23x1xf32>, %x1: tensor<4x1x1xf32>, %x2: tensor<23xi64>) -> (tensor<23x1xf32>) {
  %y0 = sparse.grouped_matmul %x0, %x1, %x2 : (tensor<23x1xf32>, tensor<4x1x1xf32>, tensor<23xi64>) -> (tensor<23x1xf32>)
  return %y0 : tensor<23x1xf32>
}
func.func private @check_grouped_matmul_230() -> () {
  %c0 = arith.constant dense<[[1.796064e+00], [-6.900388e-01], [6.172278e-01], [9.449230e-01], [1.138396e+00], [-2.526532e-01], [-3.950453e-01], [-1.721390e+00], [-1.120755e+00], [1.159020e+00], [-4.534539e-01], [-8.986664e-01], [4.208824e-01], [1.096004e+00], [-1.379143e+00], [1.653772e+00], [4.897117e-01], [-1.643513e+00], [3.111877e-01], [-8.570237e-01], [-1.630489e+00], [-1.450832e+00], [1.899140e+00]]> : tensor<23x1xf32>
  %c1 = arith.constant dense<[[[1.546176e+00]], [[1.610596e+00]], [[-1.713386e+00]], [[-5.087733e-01]]]> : tensor<4x1x1xf32>
  %c2 = arith.constant dense<[3, 0, 3, 3, 0, 2, 2, 3, 3, 2, 1, 2, 0, 2, 1, 0, 3, 2, 2, 2, 2, 3, 3]> : tensor<23xi64>
  %y0 = func.call @grouped_matmul_230(%c0, %c1, %c2) : (tensor<23x1xf32>, tensor<4x1x1xf32>, tensor<23xi64>) -> (tensor<23x1xf32>)
  %c4 = arith.constant dense<[[-9.137896e-01], [-1.066922e+00], [-3.140290e-01], [-4.807516e-01], [1.760161e+00], [4.328924e-01], [6.768650e-01], [8.757973e-01], [5.702103e-01], [-1.985849e+00], [-7.303309e-01], [1.539762e+00], [6.507584e-01], [-1.877877e+00], [-2.221242e+00], [2.557022e+00], [-2.491522e-01], [2.815972e+00], [-5.331846e-01], [1.468412e+00], [2.793657e+00], [7.381447e-01], [-9.662319e-01]]> : tensor<23x1xf32>
  sparse.expect_close %y0, %c4 {atol = 1.0e-4} : (tensor<23x1xf32>, tensor<23x1xf32>) -> ()
  return
}
func.func private @attention_231(%x0: tensor<2x4xf32>, %x1: tensor<3x4xf32>, %x2: tensor<3x4xf32>, %x3: !sparse.csr<2x3xf32>, %x4: tensor<2x3xf32>) -> (tensor<2x4xf32>) {
  %y0 = sparse.attention %x0, %x1, %x2, %x3, %x4 {bias} : (tensor<2x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>, !sparse.csr<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x4xf32>)
  return %y0 : tensor<2x4xf32>
}
func.func private @check_attention_231() -> () {
  %c0 = arith.constant dense<[[-6.186278e-01, 6.374632e-01, -1.961111e+00, -8.585914e-01], [-1.784580e+00, -1.500795e+00, -4.099924e-01, 4.573374e-01]]> : tensor<2x4xf32>
  %c1 = arith.constant dense<[[1.114876e+00, 1.985177e+00, -8.296815e-01, 1.733699e+00], [-3.151624e-01, 1.957100e+00, -1.922227e+00, 1.770663e+00], [1.625159e+00, 1.303077e+00, 5.396270e-01, -1.678894e+00]]> : tensor<3x4xf32>
  %c2 = arith.constant dense<[[-1.002548e+00, 1.884037e+00, -5.917119e-01, -1.165203e+00], [3.357124e-01, 9.133860e-01, 1.544706e+00, 1.411296e+00], [-1.371476e+00, 1.084213e+00, -1.069253e+00, -6.752555e-01]]> : tensor<3x4xf32>
  %c3 = arith.constant dense<[[0, 0, 0, 1, 1, 1], [0, 1, 2, 0, 1, 2]]> : tensor<2x6xi64>
  %c4 = arith.constant dense<[1.577098e+00, -1.026233e+00, -1.304848e+00, -1.494192e+00, 7.924342e-01, -4.650077e-01]> : tensor<6xf32>
  %c5 = arith.constant dense<[2, 3]> : tensor<2xi64>
  %c6 = sparse.from_coo %c3, %c4, %c5 : (tensor<2x6xi64>, tensor<6xf32>, tensor<2xi64>) -> (!sparse.csr<2x3xf32>)
  %c7 = arith.constant dense<[[3.000000e+04, 0.000000e+00, -3.000000e+04], [-3.000000e+04, -6.000000e+04, -6.000000e+04]]> : tensor<2x3xf32>
  %y0 = func.call @attention_231(%c0, %c1, %c2, %c6, %c7) : (tensor<2x4xf32>, tensor<3x4xf32>, tensor<3x4xf32>, !sparse.csr<2x3xf32>, tensor<2x3xf32>) -> (tensor<2x4xf32>)
  %c9 = arith.constant dense<[[-1.002548e+00, 1.884037e+00, -5.917119e-01, -1.165203e+00], [-1.002548e+00, 1.884037e+00, -5.917119e-01, -1.165203e+00]]> : tensor<2x4xf32>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (tensor<2x4xf32>, tensor<2x4xf32>) -> ()
  return
}
func.func private @attention_232(%x0: tensor<5x4xf32>, %x1: tensor<7x4xf32>, %x2: tensor<7x4xf32>, %x3: !sparse.csr<5x7xf32>) -> (tensor<5x4xf32>) {
  %p3 = sparse.pattern %x3 : (!sparse.csr<5x7xf32>) -> (!sparse.pattern<csr, ?x?>)
  %y0 = sparse.attention %x0, %x1, %x2, %p3 {scale = 0.3} : (tensor<5x4xf32>, tensor<7x4xf32>, tensor<7x4xf32>, !sparse.pattern<csr, ?x?>) -> (tensor<5x4xf32>)
  return %y0 : tensor<5x4xf32>
}
func.func private @check_attention_232() -> () {
  %c0 = arith.constant dense<[[3.346335e-01, 3.537707e-01, 1.733182e+00, -6.444322e-01], [8.763656e-01, -1.716654e+00, -6.259059e-01, -1.621117e+00], [-8.180898e-01, 1.570221e+00, -9.999021e-01, 1.587516e+00], [1.495324e+00, -7.010213e-01, 4.395858e-01, -7.190812e-01], [-1.602377e+00, -6.179659e-01, -1.092787e+00, 1.415038e+00]]> : tensor<5x4xf32>
  %c1 = arith.constant dense<[[1.035956e+00, -1.548373e+00, -4.890158e-01, -1.722950e+00], [-1.535173e+00, 6.717543e-01, -1.449092e+00, 1.281158e+00], [-6.898090e-01, -5.250211e-01, -4.930754e-01, -1.813723e+00], [6.336489e-01, -1.227649e+00, -6.155261e-01, -2.592832e-01], [-2.853095e-01, 1.485719e+00, -1.543990e+00, -6.948900e-01], [1.103256e+00, 9.362623e-01, -8.860914e-01, -1.292345e+00], [-1.694106e+00, -1.649298e+00, -1.116193e+00, 1.118675e+00]]> : tensor<7x4xf32>
  %c2 = arith.constant dense<[[-1.086914e+00, 7.184230e-01, 1.454098e+00, 7.670791e-01], [-1.698594e+00, -3.957574e-01, 6.382567e-01, 8.701788e-01], [2.858545e-01, -1.003379e+00, 1.049628e+00, -1.389170e+00], [-4.815714e-01, 1.177984e+00, -8.793297e-01, 3.438565e-01], [-1.032146e+00, -4.588839e-01, -6.181743e-01, 7.383192e-01], [-8.885481e-01, 1.346231e+00, -6.895937e-01, -5.045326e-01], [9.074902e-01, -1.909168e+00, 1.024533e+00, 1.461833e+00]]> : tensor<7x4xf32>
  %c3 = arith.constant dense<[[0, 0, 1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 4], [0, 6, 1, 2, 4, 5, 0, 2, 3, 0, 1, 2, 3]]> : tensor<2x13xi64>
  %c4 = arith.constant dense<[1.071165e+00, -5.318640e-01, 1.593281e+00, -1.791716e+00, 1.286642e+00, -1.457203e+00, -1.071925e+00, -6.409476e-01, 1.054273e+00, -1.440380e+00, -7.459852e-01, -8.234042e-01, -1.419379e+00]> : tensor<13xf32>
  %c5 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c6 = sparse.from_coo %c3, %c4, %c5 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.csr<5x7xf32>)
  %y0 = func.call @attention_232(%c0, %c1, %c2, %c6) : (tensor<5x4xf32>, tensor<7x4xf32>, tensor<7x4xf32>, !sparse.csr<5x7xf32>) -> (tensor<5x4xf32>)
  %c8 = arith.constant dense<[[-6.110081e-01, 9.142549e-02, 1.351595e+00, 9.328617e-01], [-3.742561e-01, -1.619230e-01, 2.545658e-01, -6.921220e-01], [-2.807557e-01, 2.467570e-01, 2.627122e-01, -2.656530e-01], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [-1.271135e+00, -1.803880e-01, 5.273972e-01, 5.375245e-01]]> : tensor<5x4xf32>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (tensor<5x4xf32>, tensor<5x4xf32>) -> ()
  return
}
func.func private @attention_233(%x0: tensor<5x4xf32>, %x1: tensor<7x4xf32>, %x2: tensor<7x4xf32>, %x3: !sparse.coo<5x7xf32>, %x4: tensor<7xf32>) -> (tensor<5x4xf32>) {
  %y0 = sparse.attention %x0, %x1, %x2, %x3, %x4 {key_bias} : (tensor<5x4xf32>, tensor<7x4xf32>, tensor<7x4xf32>, !sparse.coo<5x7xf32>, tensor<7xf32>) -> (tensor<5x4xf32>)
  return %y0 : tensor<5x4xf32>
}
func.func private @check_attention_233() -> () {
  %c0 = arith.constant dense<[[2.685074e-01, -1.327155e+00, 1.014419e+00, 1.495080e+00], [-1.299782e+00, 1.049341e+00, 6.202619e-01, 8.878304e-01], [3.618527e-01, 1.634371e+00, -1.209239e+00, 5.070301e-01], [4.981336e-01, -1.277837e+00, -1.114886e+00, -7.324998e-01], [-1.873096e+00, 1.163318e+00, 1.779779e+00, 9.108423e-01]]> : tensor<5x4xf32>
  %c1 = arith.constant dense<[[-5.366039e-01, -4.648429e-01, 1.270940e+00, -4.560509e-01], [1.591901e+00, -1.608330e+00, 1.670174e+00, -3.110629e-01], [1.371422e+00, 1.046354e+00, -9.447255e-01, 1.123435e+00], [1.530720e+00, -9.280595e-01, 1.962202e+00, -1.276733e+00], [-1.285413e+00, -4.017408e-01, -4.991479e-01, 1.919217e+00], [-1.300844e+00, 1.281603e+00, 1.135345e+00, 1.962904e+00], [-1.723596e+00, 1.695539e+00, -1.725376e+00, 8.808531e-01]]> : tensor<7x4xf32>
  %c2 = arith.constant dense<[[-1.069408e+00, 1.939869e+00, 4.399359e-01, 8.879167e-01], [9.645505e-01, 1.860142e+00, -1.266958e+00, 7.413411e-01], [1.514937e+00, 9.155478e-01, 4.919795e-01, -1.746014e+00], [1.918432e+00, -4.593785e-01, -1.625028e+00, -3.107573e-01], [-1.533472e+00, -1.846381e+00, -1.139470e+00, 7.761429e-01], [-1.701872e+00, 1.351942e+00, -9.533080e-01, -4.468381e-01], [8.053845e-01, 5.380806e-01, 1.378505e+00, -8.629424e-01]]> : tensor<7x4xf32>
  %c3 = arith.constant dense<[[0, 0, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4], [4, 5, 1, 2, 3, 4, 6, 0, 5, 6, 0, 2, 4]]> : tensor<2x13xi64>
  %c4 = arith.constant dense<[5.642937e-01, 1.394458e+00, 1.763890e+00, 1.626767e+00, 1.996775e+00, -1.711063e+00, -5.354090e-01, -1.494729e+00, -1.054854e+00, 8.243337e-01, 1.704284e+00, 5.700875e-01, -7.260742e-01]> : tensor<13xf32>
  %c5 = arith.constant dense<[5, 7]> : tensor<2xi64>
  %c6 = sparse.from_coo %c3, %c4, %c5 : (tensor<2x13xi64>, tensor<13xf32>, tensor<2xi64>) -> (!sparse.coo<5x7xf32>)
  %c7 = arith.constant dense<[-1.352461e+00, -4.529049e-01, -9.758584e-01, -7.880314e-01, 5.207406e-01, 5.177844e-01, 9.243098e-01]> : tensor<7xf32>
  %y0 = func.call @attention_233(%c0, %c1, %c2, %c6, %c7) : (tensor<5x4xf32>, tensor<7x4xf32>, tensor<7x4xf32>, !sparse.coo<5x7xf32>, tensor<7xf32>) -> (tensor<5x4xf32>)
  %c9 = arith.constant dense<[[-1.606772e+00, -4.542365e-01, -1.058439e+00, 2.438120e-01], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [7.100468e-01, 4.097469e-01, 1.118630e+00, -8.224090e-01], [3.086751e-01, 8.020606e-01, 1.020829e+00, -5.940213e-01], [-1.430500e+00, -1.398064e+00, -9.439637e-01, 7.432357e-01]]> : tensor<5x4xf32>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (tensor<5x4xf32>, tensor<5x4xf32>) -> ()
  return
}
func.func private @conv_234(%x0: !sparse.coo<3x17x2xf32, dense_dims = 1>, %x1: tensor<4x2x3xf32>) -> (!sparse.coo<3x24x3xf32, dense_dims = 1>) {
  %y0 = sparse.conv %x0, %x1 {padding = 5} : (!sparse.coo<3x17x2xf32, dense_dims = 1>, tensor<4x2x3xf32>) -> (!sparse.coo<3x24x3xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<3x24x3xf32, dense_dims = 1>
}
func.func private @check_conv_234() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2], [5, 9, 12, 14, 15, 16, 1, 2, 3, 12, 16]]> : tensor<2x11xi64>
  %c1 = arith.constant dense<[[-1.529939e+00, 2.560797e-01], [1.117692e+00, -1.578474e+00], [1.056235e+00, -1.623870e+00], [1.462343e+00, 8.748192e-01], [1.599278e+00, -8.641595e-01], [-1.034854e+00, 1.053702e+00], [9.388707e-01, 7.288168e-01], [1.620193e+00, -7.031910e-01], [9.202616e-01, -1.617368e+00], [1.250996e+00, -1.544992e+00], [1.533500e+00, -3.611476e-01]]> : tensor<11x2xf32>
  %c2 = arith.constant dense<[3, 17, 2]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x11xi64>, tensor<11x2xf32>, tensor<3xi64>) -> (!sparse.coo<3x17x2xf32, dense_dims = 1>)
  %c4 = arith.constant dense<[[[2.608942e-01, 1.359240e+00, 5.693661e-01], [1.575148e+00, -5.078510e-01, 6.877787e-01]], [[8.876485e-01, -1.004664e+00, 1.311925e+00], [1.092878e+00, -2.652263e-01, -7.391452e-01]], [[7.081344e-01, 1.586511e+00, 2.932104e-01], [1.121343e+00, 1.279976e+00, 1.057704e+00]], [[7.876975e-01, 5.530373e-01, 1.862403e+00], [-9.424382e-01, -4.157417e-01, -1.875594e+00]]]> : tensor<4x2x3xf32>
  %y0 = func.call @conv_234(%c3, %c4) : (!sparse.coo<3x17x2xf32, dense_dims = 1>, tensor<4x2x3xf32>) -> (!sparse.coo<3x24x3xf32, dense_dims = 1>)
  %c6 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2], [7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 3, 4, 5, 6, 7, 8, 14, 15, 16, 17, 18, 19, 20, 21]]> : tensor<2x29xi64>
  %c7 = arith.constant dense<[[-1.446468e+00, -9.525762e-01, -3.329665e+00], [-7.962492e-01, -2.099489e+00, -1.777373e-01], [-1.078184e+00, 1.469155e+00, -2.196445e+00], [4.211405e-03, -2.209605e+00, -6.949691e-01], [2.368017e+00, 1.274363e+00, 5.042170e+00], [-9.785342e-01, -2.471778e-01, -1.341840e+00], [-7.329628e-01, -7.042513e-01, 2.633049e+00], [1.676591e-01, 3.580089e+00, 4.563591e+00], [-1.072958e+00, -4.027851e-01, -1.407875e+00], [-5.097060e-01, -1.854363e-01, 3.668643e+00], [1.808402e+00, 6.943859e+00, 5.437909e+00], [6.094013e-01, -1.280399e+00, -3.076868e+00], [2.683408e+00, -1.272348e-01, 4.982238e+00], [-7.109549e-01, 3.372878e+00, -1.820265e+00], [1.389750e+00, -1.941739e+00, 1.355033e-01], [5.268133e-02, 2.162310e-01, 3.815911e-01], [3.421036e+00, 3.610770e+00, 5.382514e+00], [4.237849e+00, 1.715183e+00, 5.171740e+00], [9.006454e-01, -1.145410e+00, 2.240291e+00], [-1.635649e+00, 2.063763e+00, 2.841627e+00], [-2.307503e+00, 2.072239e+00, -5.884255e-01], [2.441466e+00, 1.334165e+00, 5.227638e+00], [-8.465922e-01, 7.167033e-03, -1.267340e+00], [-5.780439e-01, -8.470577e-01, 2.783186e+00], [-2.107214e+00, 2.485030e+00, -3.503380e-01], [1.548293e+00, 9.982268e-01, 3.533362e+00], [6.809539e-01, 1.970655e+00, 6.765071e-02], [9.665185e-01, -1.444866e+00, 2.278777e+00], [-1.687798e-01, 2.267804e+00, 6.247333e-01]]> : tensor<29x3xf32>
  %c8 = arith.constant dense<[3, 24, 3]> : tensor<3xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<2x29xi64>, tensor<29x3xf32>, tensor<3xi64>) -> (!sparse.coo<3x24x3xf32, dense_dims = 1>)
  %i10 = sparse.indices %y0 : (!sparse.coo<3x24x3xf32, dense_dims = 1>) -> (tensor<2x29xi64>)
  %c11 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2], [7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 3, 4, 5, 6, 7, 8, 14, 15, 16, 17, 18, 19, 20, 21]]> : tensor<2x29xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<3x24x3xf32, dense_dims = 1>, !sparse.coo<3x24x3xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<2x29xi64>, tensor<2x29xi64>) -> ()
  return
}
func.func private @conv_235(%x0: !sparse.coo<1x9x8x4xf32, dense_dims = 1>, %x1: tensor<3x3x4x4xf32>) -> (!sparse.coo<1x9x8x4xf32, dense_dims = 1>) {
  %y0 = sparse.conv %x0, %x1 {submanifold, dilations = [2, 3], padding = 1} : (!sparse.coo<1x9x8x4xf32, dense_dims = 1>, tensor<3x3x4x4xf32>) -> (!sparse.coo<1x9x8x4xf32, dense_dims = 1>)
  return %y0 : !sparse.coo<1x9x8x4xf32, dense_dims = 1>
}
func.func private @check_conv_235() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 7, 7, 7, 8, 8], [0, 2, 3, 4, 7, 3, 2, 6, 0, 3, 4, 1, 3, 4, 6, 7, 1, 5, 7, 2, 6]]> : tensor<3x21xi64>
  %c1 = arith.constant dense<[[9.143771e-01, 8.804439e-01, 1.168523e+00, 1.440226e+00], [5.575621e-01, -1.563699e+00, -1.560381e+00, 1.710642e+00], [-1.034052e+00, 5.171448e-01, 1.371542e+00, 9.838202e-01], [1.707486e+00, 1.455670e+00, 1.645780e+00, 1.431055e+00], [-1.131986e+00, -5.473092e-01, 1.426080e+00, 5.224489e-01], [-9.535527e-01, -1.566829e+00, 1.693319e+00, -1.023447e+00], [8.464180e-01, -4.087873e-01, -7.359593e-01, -1.159968e+00], [1.603163e+00, 7.874542e-01, -7.599531e-01, 1.295547e+00], [-9.440652e-01, 1.129417e+00, 1.191323e+00, 1.672571e+00], [8.393196e-01, 1.935494e+00, 3.161520e-01, 1.088684e+00], [1.120456e+00, -1.449971e+00, -7.073329e-01, 1.756536e+00], [1.811316e+00, -1.688380e+00, 1.808550e+00, -1.723961e+00], [-4.415195e-01, 7.475730e-01, 9.339286e-01, 1.878703e+00], [-1.907676e+00, -1.685966e+00, 1.641881e+00, 9.923288e-01], [-1.007702e+00, 8.251652e-01, -1.053409e+00, -1.689132e+00], [6.613619e-01, 9.854237e-01, 1.357872e+00, 1.345284e+00], [4.493646e-01, -5.963172e-01, -1.395756e+00, 1.100846e+00], [-3.158371e-01, 1.238451e+00, -6.224858e-01, 1.041915e+00], [4.163452e-01, 1.488503e+00, -1.444700e+00, -3.564672e-01], [6.964975e-01, -1.435513e+00, -9.180531e-01, 7.413418e-01], [9.823374e-01, -1.763859e+00, -1.738686e+00, -8.812917e-01]]> : tensor<21x4xf32>
  %c2 = arith.constant dense<[1, 9, 8, 4]> : tensor<4xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x21xi64>, tensor<21x4xf32>, tensor<4xi64>) -> (!sparse.coo<1x9x8x4xf32, dense_dims = 1>)
  %c4 = arith.constant dense<[[[[-1.848753e+00, 9.274530e-01, -3.737951e-01, 8.531861e-01], [1.202437e+00, 1.387440e+00, -6.134248e-01, -1.215139e+00], [1.145613e+00, -1.957685e+00, -1.253680e+00, -1.917262e+00], [-4.479640e-01, -1.125933e+00, -1.031556e+00, 4.314695e-01]], [[1.304059e+00, -1.380535e+00, 1.007221e+00, 6.908216e-01], [-1.381127e+00, -2.878554e-01, -4.117752e-01, 3.577748e-01], [1.427683e+00, 1.446630e+00, -5.590309e-01, 1.519593e+00], [-1.888701e+00, 1.952426e+00, 1.328200e+00, -6.235798e-01]], [[1.839722e+00, 1.481036e+00, 4.527809e-01, -1.378855e+00], [1.560755e+00, -1.203358e+00, 1.461695e+00, 3.497886e-01], [-1.305426e+00, -1.983017e+00, 7.333008e-01, -8.329643e-01], [1.488476e+00, 1.153243e+00, -1.253220e+00, 1.140851e+00]]], [[[-3.019100e-01, 8.115386e-01, -1.566283e+00, 1.374836e+00], [1.511549e+00, -6.089178e-01, 5.704173e-01, 1.313276e+00], [1.355490e+00, 6.687629e-01, -4.606680e-01, -1.222809e+00], [1.162694e+00, 1.475550e+00, -1.839419e+00, 1.317090e+00]], [[6.868850e-01, -6.724342e-01, 1.751282e+00, 1.672281e+00], [-8.625140e-01, 1.047817e+00, -8.466924e-01, -4.000919e-01], [-6.678841e-01, -1.158133e+00, -9.363882e-01, -2.676997e-01], [-4.384412e-01, 1.400221e+00, 1.805956e+00, 1.501037e+00]], [[1.131101e+00, -4.043680e-01, 1.554093e+00, 1.686217e+00], [-1.070333e+00, -1.847941e+00, 1.065980e+00, 1.818138e+00], [6.424933e-01, -1.130432e+00, 1.457631e+00, -5.590126e-01], [1.700365e+00, -6.683756e-01, -1.229346e+00, 1.116758e+00]]], [[[-1.087603e+00, 1.552306e+00, 6.241391e-01, 1.672420e+00], [3.347123e-01, -1.820398e+00, -1.604500e+00, 1.921209e+00], [1.618487e+00, 1.074928e+00, -9.436259e-01, 1.752345e+00], [-1.800023e+00, -1.753846e+00, -1.099651e+00, -1.811966e+00]], [[1.962885e+00, -6.673119e-01, 1.799138e+00, -2.530206e-01], [-1.636702e+00, 9.337918e-01, 3.666273e-01, 1.847530e+00], [7.051601e-01, 1.963798e+00, 9.117879e-01, 1.731655e+00], [8.435684e-01, 7.091527e-01, 4.352456e-01, -1.330648e+00]], [[1.386672e+00, 9.716389e-01, -2.834136e-01, -1.110999e+00], [1.517572e+00, -1.128826e+00, 8.802637e-01, -8.875698e-01], [-7.778222e-01, 7.816938e-01, 3.877843e-01, -1.480324e+00], [-7.825909e-01, -1.847567e+00, -1.188924e+00, -1.006703e+00]]]]> : tensor<3x3x4x4xf32>
  %y0 = func.call @conv_235(%c3, %c4) : (!sparse.coo<1x9x8x4xf32, dense_dims = 1>, tensor<3x3x4x4xf32>) -> (!sparse.coo<1x9x8x4xf32, dense_dims = 1>)
  %c6 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 7, 7, 7, 8, 8], [0, 2, 3, 4, 7, 3, 2, 6, 0, 3, 4, 1, 3, 4, 6, 7, 1, 5, 7, 2, 6]]> : tensor<3x21xi64>
  %c7 = arith.constant dense<[[-7.122896e-01, -1.774495e+00, 2.096660e+00, 2.554442e+00], [2.856834e+00, -1.025405e+00, 7.047926e+00, 3.843148e+00], [4.804845e+00, 1.820004e+00, -7.469966e+00, -6.044158e-01], [-6.993003e-01, -1.727853e-02, 1.894911e+00, 8.628797e-01], [4.092525e+00, 2.979197e+00, -7.145403e+00, 2.859993e+00], [-4.253715e-02, -6.928842e+00, -6.160241e+00, -8.469969e-01], [-6.377698e-01, -1.006375e+00, 4.772582e+00, -3.577279e+00], [-2.610394e+00, -7.753879e+00, -5.101263e+00, 1.931474e+00], [-1.015316e+01, -6.285559e+00, 1.587838e+00, 4.323074e+00], [9.041366e+00, 6.651553e+00, -2.622476e+00, 5.102242e+00], [2.026076e+00, -8.878423e-01, 6.631592e+00, 3.060210e-01], [6.439811e+00, -8.944905e+00, -3.997465e+00, -1.055628e+01], [-8.686371e-01, 8.259439e+00, 6.627600e-01, 2.120772e-01], [-4.729695e+00, -3.226503e+00, -7.212500e-01, -9.795700e+00], [2.225001e+00, 1.970434e+00, -3.859442e+00, -3.135062e+00], [-7.304532e+00, -6.666622e-01, 1.027340e+00, 7.199450e+00], [4.997283e+00, -3.441277e+00, 4.379984e-01, 9.291771e+00], [-1.326195e+00, 3.689883e+00, 8.628334e-01, 7.069295e-01], [3.059297e+00, -5.986299e+00, -1.156872e+00, -2.346294e+00], [2.004682e+00, 1.287669e-01, 4.633686e+00, 3.097620e+00], [3.743741e+00, -1.729132e+00, 3.250306e+00, 1.491043e+00]]> : tensor<21x4xf32>
  %c8 = arith.constant dense<[1, 9, 8, 4]> : tensor<4xi64>
  %c9 = sparse.from_coo %c6, %c7, %c8 : (tensor<3x21xi64>, tensor<21x4xf32>, tensor<4xi64>) -> (!sparse.coo<1x9x8x4xf32, dense_dims = 1>)
  %i10 = sparse.indices %y0 : (!sparse.coo<1x9x8x4xf32, dense_dims = 1>) -> (tensor<3x21xi64>)
  %c11 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [1, 1, 1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 7, 7, 7, 8, 8], [0, 2, 3, 4, 7, 3, 2, 6, 0, 3, 4, 1, 3, 4, 6, 7, 1, 5, 7, 2, 6]]> : tensor<3x21xi64>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (!sparse.coo<1x9x8x4xf32, dense_dims = 1>, !sparse.coo<1x9x8x4xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i10, %c11 {atol = 1.0e-4} : (tensor<3x21xi64>, tensor<3x21xi64>) -> ()
  return
}
func.func private @conv_236(%x0: !sparse.csr<2x6x6x4xf32, dense_dims = 1>, %x1: tensor<1x1x4x6xf32>) -> (tensor<2x3x3x6xf32>) {
  %y0 = sparse.conv %x0, %x1 {strides = 2} : (!sparse.csr<2x6x6x4xf32, dense_dims = 1>, tensor<1x1x4x6xf32>) -> (tensor<2x3x3x6xf32>)
  return %y0 : tensor<2x3x3x6xf32>
}
func.func private @check_conv_236() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 1, 2, 5, 5, 0, 0, 0, 0, 0, 1, 2, 3, 3, 5, 5], [0, 1, 4, 3, 4, 5, 3, 0, 1, 0, 1, 2, 3, 4, 3, 2, 1, 3, 0, 1]]> : tensor<3x20xi64>
  %c1 = arith.constant dense<[[-8.770936e-01, -5.795610e-01, -1.142207e+00, -1.620540e+00], [-7.613928e-01, 7.796075e-01, 1.624619e+00, 1.123262e+00], [1.828676e+00, 1.702425e+00, -7.566203e-01, -9.704694e-01], [1.883054e+00, -1.746556e+00, -4.530905e-01, -9.268774e-01], [1.611117e+00, 1.858121e+00, 5.370805e-01, 3.542563e-01], [5.756043e-01, 1.770879e+00, -1.165450e+00, 3.886045e-01], [5.792116e-01, 7.808860e-01, 1.500226e+00, -6.781807e-01], [-1.674200e+00, 1.189034e+00, 1.122563e+00, 4.033639e-01], [-9.231754e-01, 1.205979e+00, -1.042886e+00, 7.076297e-01], [-1.006181e+00, -1.856084e+00, 1.381003e+00, 8.823661e-01], [1.274449e+00, -1.957577e+00, -8.493831e-01, -1.816853e+00], [-2.786489e-01, -1.946212e+00, 4.373068e-01, -1.376099e+00], [-1.197912e+00, 1.524595e+00, -1.210447e+00, 1.675365e+00], [1.394581e+00, 8.159315e-01, -1.786294e+00, -9.441224e-01], [8.965729e-01, -1.233196e+00, -1.925791e+00, -6.336829e-01], [-4.336278e-01, -1.470775e+00, 1.243738e+00, 1.018131e+00], [4.105287e-01, -4.000480e-01, -1.729478e+00, -6.059600e-01], [-4.068452e-01, -1.732344e+00, 1.861020e+00, -1.254965e+00], [-1.436705e+00, -3.057579e-01, -1.449659e+00, -9.999268e-01], [-1.538025e+00, -1.766072e+00, -1.914070e+00, -1.440020e+00]]> : tensor<20x4xf32>
  %c2 = arith.constant dense<[2, 6, 6, 4]> : tensor<4xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x20xi64>, tensor<20x4xf32>, tensor<4xi64>) -> (!sparse.csr<2x6x6x4xf32, dense_dims = 1>)
  %c4 = arith.constant dense<[[[[1.641027e+00, 5.948925e-01, -1.803019e+00, 1.149691e+00, 8.146160e-01, -1.641578e+00], [1.837037e+00, 1.250126e+00, -1.571440e+00, -1.495844e+00, 1.689188e+00, 5.691274e-01], [-1.941777e+00, 1.901437e+00, 9.478250e-01, 7.439157e-01, 4.742717e-01, 1.524662e+00], [1.661802e+00, 1.727446e+00, -1.645136e+00, -3.257709e-01, -6.457380e-01, -5.044425e-01]]]]> : tensor<1x1x4x6xf32>
  %y0 = func.call @conv_236(%c3, %c4) : (!sparse.csr<2x6x6x4xf32, dense_dims = 1>, tensor<1x1x4x6xf32>) -> (tensor<2x3x3x6xf32>)
  %c6 = arith.constant dense<[[[[-2.979116e+00, -6.217531e+00, 4.075558e+00, -4.632341e-01, -1.188754e+00, 1.859630e-01], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [5.984784e+00, 1.010128e-01, -5.092988e+00, -6.908609e-01, 4.633210e+00, -2.697063e+00]], [[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]], [[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]]], [[[-6.276148e+00, 1.231222e+00, 4.588227e+00, 2.359517e+00, -3.869733e+00, 2.255837e+00], [-7.168490e+00, -4.144402e+00, 6.239124e+00, 3.364483e+00, -2.418509e+00, 7.106891e-01], [5.687081e+00, -3.177803e+00, -3.936529e+00, -6.384540e-01, 2.276777e+00, -4.072184e+00]], [[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [-4.136592e+00, 2.027040e+00, 2.596956e+00, 2.295071e+00, -2.905233e+00, 1.257467e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]], [[0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00], [0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00]]]]> : tensor<2x3x3x6xf32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<2x3x3x6xf32>, tensor<2x3x3x6xf32>) -> ()
  return
}
func.func private @conv_transpose_237(%x0: !sparse.csr<1x5x6x3xf32, dense_dims = 1>, %x1: tensor<3x3x3x3xf32>, %x2: !sparse.coo<1x5x6x3xf32, dense_dims = 1>) -> (!sparse.csr<1x5x6x3xf32, dense_dims = 1>) {
  %y0 = sparse.conv_transpose %x0, %x1, %x2 {padding = 1} : (!sparse.csr<1x5x6x3xf32, dense_dims = 1>, tensor<3x3x3x3xf32>, !sparse.coo<1x5x6x3xf32, dense_dims = 1>) -> (!sparse.csr<1x5x6x3xf32, dense_dims = 1>)
  return %y0 : !sparse.csr<1x5x6x3xf32, dense_dims = 1>
}
func.func private @check_conv_transpose_237() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 3, 3, 4, 4], [3, 4, 0, 3, 3, 5]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[[-1.196518e+00, 1.644292e+00, -5.849090e-01], [-6.553680e-01, 1.709730e+00, 1.961836e+00], [1.454042e+00, 1.193622e+00, -2.804771e-01], [1.774246e+00, -1.323029e+00, -1.301109e+00], [-4.133543e-01, -1.636527e+00, 1.638623e+00], [8.490791e-01, -4.760654e-01, -3.625752e-01]]> : tensor<6x3xf32>
  %c2 = arith.constant dense<[1, 5, 6, 3]> : tensor<4xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6x3xf32>, tensor<4xi64>) -> (!sparse.csr<1x5x6x3xf32, dense_dims = 1>)
  %c4 = arith.constant dense<[[[[1.582484e+00, 1.645779e+00, 1.942522e+00], [-1.671145e+00, -8.090971e-01, 6.324686e-01], [-8.434307e-01, 1.075761e+00, 1.593481e+00]], [[9.082941e-01, 6.643708e-01, 1.961818e+00], [-1.870301e+00, 4.655117e-01, -1.422065e+00], [-4.378099e-01, 1.152674e+00, -1.482708e+00]], [[-8.678821e-01, -6.094636e-01, -1.446821e+00], [1.246093e+00, 1.417705e+00, 1.778594e+00], [-1.259226e+00, -5.899168e-01, -8.197618e-01]]], [[[1.028540e+00, -3.174933e-01, -1.356474e+00], [-1.747533e+00, -3.509836e-01, 1.701085e+00], [-1.876148e+00, -1.141672e+00, 8.336400e-01]], [[-1.150482e+00, -1.043683e+00, -1.456617e+00], [-7.438988e-01, -1.526164e+00, -1.343215e+00], [1.415973e+00, -7.680386e-01, -1.100286e+00]], [[1.437158e+00, -1.107998e+00, -2.788627e-01], [2.983731e-01, -1.931342e+00, -4.869962e-01], [-3.262095e-01, 3.142914e-01, 1.585315e+00]]], [[[-1.275747e+00, -1.853593e+00, 1.274022e+00], [1.326376e+00, -1.269763e+00, -6.921599e-01], [1.790568e+00, -7.743165e-01, -7.834414e-01]], [[-1.788582e+00, 8.909450e-01, 1.060626e+00], [-1.093492e+00, -8.988472e-01, -1.807133e+00], [-1.580512e+00, -4.976513e-01, -1.659442e+00]], [[-1.176525e+00, -1.677821e+00, -9.735363e-01], [1.318517e+00, 1.072507e+00, 1.306177e+00], [1.329780e+00, -1.774106e+00, -7.544506e-01]]]]> : tensor<3x3x3x3xf32>
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 3, 3, 4, 4], [3, 4, 0, 3, 3, 5]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[[1.156852e+00, -1.283809e+00, -5.877126e-01], [-6.709653e-01, 1.324599e+00, 4.744695e-01], [1.178062e+00, 2.711542e-01, -3.325902e-01], [-7.510213e-01, -9.222216e-01, 1.813808e+00], [-8.200558e-01, -8.248605e-01, 1.354930e+00], [1.622099e+00, -1.524453e+00, 1.262913e+00]]> : tensor<6x3xf32>
  %c7 = arith.constant dense<[1, 5, 6, 3]> : tensor<4xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6x3xf32>, tensor<4xi64>) -> (!sparse.coo<1x5x6x3xf32, dense_dims = 1>)
  %y0 = func.call @conv_transpose_237(%c3, %c4, %c8) : (!sparse.csr<1x5x6x3xf32, dense_dims = 1>, tensor<3x3x3x3xf32>, !sparse.coo<1x5x6x3xf32, dense_dims = 1>) -> (!sparse.csr<1x5x6x3xf32, dense_dims = 1>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 3, 3, 4, 4], [3, 4, 0, 3, 3, 5]]> : tensor<3x6xi64>
  %c11 = arith.constant dense<[[-8.017406e+00, -3.443228e+00, 5.610648e+00], [1.221860e+00, -5.465880e+00, -4.894860e+00], [-2.957932e+00, -3.123805e+00, -3.412669e+00], [-9.314275e-01, 2.019067e+00, -2.889690e-01], [4.342967e+00, 5.087951e+00, 7.429171e+00], [-1.136103e+00, 1.188568e-01, -1.983884e-01]]> : tensor<6x3xf32>
  %c12 = arith.constant dense<[1, 5, 6, 3]> : tensor<4xi64>
  %c13 = sparse.from_coo %c10, %c11, %c12 : (tensor<3x6xi64>, tensor<6x3xf32>, tensor<4xi64>) -> (!sparse.csr<1x5x6x3xf32, dense_dims = 1>)
  %i14 = sparse.indices %y0 : (!sparse.csr<1x5x6x3xf32, dense_dims = 1>) -> (tensor<3x6xi64>)
  %c15 = arith.constant dense<[[0, 0, 0, 0, 0, 0], [1, 1, 3, 3, 4, 4], [3, 4, 0, 3, 3, 5]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c13 {atol = 1.0e-4} : (!sparse.csr<1x5x6x3xf32, dense_dims = 1>, !sparse.csr<1x5x6x3xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i14, %c15 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @max_pool_238(%x0: !sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>) {
  %y0 = sparse.max_pool %x0 {window = 2, strides = 3} : (!sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  return %y0 : !sparse.csr<2x3x3x2xf32, dense_dims = 1>
}
func.func private @check_max_pool_238() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 1, 1, 1, 2, 2, 2, 2, 3, 5, 5, 6, 6, 8, 8, 8, 8, 8, 0, 0, 0, 1, 2, 2, 3, 4, 5, 5, 5, 5, 6, 8, 8, 8, 8], [0, 0, 6, 8, 0, 3, 4, 5, 1, 0, 1, 3, 6, 1, 2, 4, 5, 6, 0, 3, 4, 3, 2, 7, 5, 8, 0, 2, 3, 4, 3, 0, 1, 6, 8]]> : tensor<3x35xi64>
  %c1 = arith.constant dense<[[8.162149e-01, -1.062291e+00], [-3.958715e-01, -1.347302e+00], [8.357196e-01, -9.795411e-01], [-6.120464e-01, 1.578329e+00], [8.892085e-01, -1.180596e+00], [-1.991307e+00, 1.688417e+00], [1.122099e+00, -1.472723e+00], [1.494878e+00, 1.948761e+00], [-5.811347e-01, -1.597909e+00], [5.868937e-01, 8.488647e-01], [-2.683172e-01, 1.528139e+00], [2.593105e-01, -1.259599e+00], [-1.197748e+00, 1.568618e+00], [-1.317708e+00, -8.667407e-01], [2.858467e-01, 1.135761e+00], [-1.739892e+00, 1.936966e+00], [-1.180878e+00, -1.210642e+00], [1.140743e+00, 8.643187e-01], [-1.195217e+00, 2.614051e-01], [1.226553e+00, 7.579380e-01], [-1.641456e+00, 1.639272e+00], [-2.773058e-01, -6.261595e-01], [1.569521e+00, 4.658979e-01], [-1.848728e+00, -1.175163e+00], [-1.605838e+00, 7.668872e-01], [6.763883e-01, 1.466462e+00], [-1.551533e+00, -5.360235e-01], [-1.699028e+00, 1.729239e+00], [-1.125951e+00, -1.833504e+00], [-8.755693e-01, -1.668192e+00], [1.949793e+00, 1.501430e+00], [1.414258e+00, 1.989888e+00], [1.298699e+00, 1.728647e+00], [-1.466474e+00, 1.286415e+00], [3.914294e-01, 1.133290e+00]]> : tensor<35x2xf32>
  %c2 = arith.constant dense<[2, 9, 9, 2]> : tensor<4xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x35xi64>, tensor<35x2xf32>, tensor<4xi64>) -> (!sparse.csr<2x9x9x2xf32, dense_dims = 1>)
  %y0 = func.call @max_pool_238(%c3) : (!sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 2, 2, 0, 0, 2], [0, 2, 0, 1, 2, 0, 1, 1]]> : tensor<3x8xi64>
  %c6 = arith.constant dense<[[8.162149e-01, -1.062291e+00], [8.357196e-01, -9.795411e-01], [-5.811347e-01, -1.597909e+00], [2.593105e-01, -1.259599e+00], [-1.197748e+00, 1.568618e+00], [-1.195217e+00, 2.614051e-01], [1.226553e+00, 1.639272e+00], [1.949793e+00, 1.501430e+00]]> : tensor<8x2xf32>
  %c7 = arith.constant dense<[2, 3, 3, 2]> : tensor<4xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x8xi64>, tensor<8x2xf32>, tensor<4xi64>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x3x2xf32, dense_dims = 1>) -> (tensor<3x8xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1], [0, 0, 1, 2, 2, 0, 0, 2], [0, 2, 0, 1, 2, 0, 1, 1]]> : tensor<3x8xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x3x2xf32, dense_dims = 1>, !sparse.csr<2x3x3x2xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x8xi64>, tensor<3x8xi64>) -> ()
  return
}
func.func private @avg_pool_239(%x0: !sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>) {
  %y0 = sparse.avg_pool %x0 {window = 2, strides = 3} : (!sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  return %y0 : !sparse.csr<2x3x3x2xf32, dense_dims = 1>
}
func.func private @check_avg_pool_239() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 7, 7, 8, 0, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5, 7, 7, 8, 8, 8, 8], [0, 4, 6, 0, 1, 5, 7, 6, 4, 8, 3, 6, 8, 1, 2, 5, 5, 8, 2, 0, 3, 8, 6, 7, 0, 1, 7, 8, 0, 3, 7, 1, 2, 4, 5, 6, 7, 8, 3, 4, 5, 8]]> : tensor<3x42xi64>
  %c1 = arith.constant dense<[[-8.170881e-01, -1.370263e+00], [-1.429283e+00, -1.858531e+00], [1.084365e+00, 4.447409e-01], [3.383812e-01, 1.431544e+00], [-1.432770e+00, -1.210760e+00], [-1.286972e+00, -4.186451e-01], [-5.543104e-01, -1.522711e+00], [1.697595e+00, -4.130685e-01], [-8.966513e-01, 1.484273e+00], [1.260999e+00, 1.982104e+00], [-9.876058e-01, 3.133379e-01], [-1.522550e+00, 1.930867e+00], [-1.133845e+00, 1.411512e+00], [-1.313429e+00, 3.893659e-01], [-1.437663e+00, -1.152600e+00], [9.713774e-01, -1.886787e+00], [1.657370e+00, 5.818814e-01], [-1.311357e+00, -6.357490e-01], [-1.384300e+00, 1.417701e+00], [1.056289e+00, -9.201982e-01], [2.664323e-01, -1.881872e+00], [-1.540643e+00, 1.613236e+00], [2.523451e-01, -6.770994e-01], [1.713616e+00, -1.663741e+00], [1.743020e+00, -3.672669e-01], [-1.679696e+00, -7.864331e-01], [-4.539982e-01, -1.766902e+00], [1.962014e+00, 1.652205e+00], [-8.732064e-01, -1.596848e+00], [-1.792808e+00, -6.970416e-01], [-1.692248e+00, 1.068704e+00], [8.843905e-01, 2.986051e-01], [-1.853701e+00, -5.047075e-01], [1.288777e+00, -9.536859e-01], [1.292841e+00, 1.137287e+00], [1.157997e+00, 1.849810e+00], [6.758433e-01, -1.809710e+00], [6.441942e-01, -1.688136e+00], [-1.373731e+00, 8.739277e-01], [1.809503e+00, 4.054565e-01], [-8.866386e-01, 1.983964e+00], [-2.711229e-01, -1.320397e+00]]> : tensor<42x2xf32>
  %c2 = arith.constant dense<[2, 9, 9, 2]> : tensor<4xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x42xi64>, tensor<42x2xf32>, tensor<4xi64>) -> (!sparse.csr<2x9x9x2xf32, dense_dims = 1>)
  %y0 = func.call @avg_pool_239(%c3) : (!sparse.csr<2x9x9x2xf32, dense_dims = 1>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 2], [0, 1, 2, 1, 2, 0, 1, 0, 1, 2, 2]]> : tensor<3x11xi64>
  %c6 = arith.constant dense<[[-6.371591e-01, -3.831594e-01], [-1.429283e+00, -1.858531e+00], [2.650272e-01, -5.389852e-01], [-9.421285e-01, 8.988053e-01], [-1.522550e+00, 1.930867e+00], [1.056289e+00, -9.201982e-01], [2.664323e-01, -1.881872e+00], [-2.699608e-01, -9.168494e-01], [-1.792808e+00, -6.970416e-01], [-1.073123e+00, -3.490991e-01], [6.758433e-01, -1.809710e+00]]> : tensor<11x2xf32>
  %c7 = arith.constant dense<[2, 3, 3, 2]> : tensor<4xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x11xi64>, tensor<11x2xf32>, tensor<4xi64>) -> (!sparse.csr<2x3x3x2xf32, dense_dims = 1>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x3x2xf32, dense_dims = 1>) -> (tensor<3x11xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1], [0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 2], [0, 1, 2, 1, 2, 0, 1, 0, 1, 2, 2]]> : tensor<3x11xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x3x2xf32, dense_dims = 1>, !sparse.csr<2x3x3x2xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x11xi64>, tensor<3x11xi64>) -> ()
  return
}
func.func private @batch_norm_240(%x0: tensor<7x2xf32>, %x1: tensor<2xf32>, %x2: tensor<2xf32>, %x3: tensor<2xf32>, %x4: tensor<2xf32>) -> (tensor<7x2xf32>) {
  %y0 = sparse.batch_norm %x0, %x1, %x2, %x3, %x4 {epsilon = 0} : (tensor<7x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<7x2xf32>)
  return %y0 : tensor<7x2xf32>
}
func.func private @check_batch_norm_240() -> () {
  %c0 = arith.constant dense<[[4.638760e-01, 3.380494e-01], [7.454924e-01, -1.725170e+00], [1.450123e+00, -1.840807e+00], [1.779302e+00, 1.182566e+00], [-3.073443e-01, -6.097285e-01], [-3.301352e-01, 5.575118e-01], [1.925523e+00, -8.365122e-01]]> : tensor<7x2xf32>
  %c1 = arith.constant dense<[-4.652003e-01, -5.144891e-01]> : tensor<2xf32>
  %c2 = arith.constant dense<[1.720809e+00, -1.624687e+00]> : tensor<2xf32>
  %c3 = arith.constant dense<[-1.601105e+00, 3.405018e-01]> : tensor<2xf32>
  %c4 = arith.constant dense<[1.813673e+00, 1.636600e+00]> : tensor<2xf32>
  %y0 = func.call @batch_norm_240(%c0, %c1, %c2, %c3, %c4) : (tensor<7x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<7x2xf32>)
  %c6 = arith.constant dense<[[1.007502e+00, -1.623701e+00], [9.102229e-01, -7.939451e-01], [6.668223e-01, -7.474398e-01], [5.531138e-01, -1.963337e+00], [1.273905e+00, -1.242537e+00], [1.281777e+00, -1.711961e+00], [5.026045e-01, -1.151333e+00]]> : tensor<7x2xf32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<7x2xf32>, tensor<7x2xf32>) -> ()
  return
}
func.func private @batch_norm_241(%x0: !sparse.coo<9x2x3xf32, dense_dims = 2>, %x1: tensor<3xf32>, %x2: tensor<3xf32>) -> (!sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>) {
  %y0, %y1, %y2 = sparse.batch_norm %x0, %x1, %x2 : (!sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>) -> (!sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>)
  return %y0, %y1, %y2 : !sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>
}
func.func private @check_batch_norm_241() -> () {
  %c0 = arith.constant dense<[[0, 1, 3, 4, 5]]> : tensor<1x5xi64>
  %c1 = arith.constant dense<[[[-1.818457e+00, 1.526102e+00, -3.046747e-01], [2.563462e-01, 1.598543e+00, -1.007262e+00]], [[5.661471e-01, 1.170275e+00, 3.328059e-01], [-1.031979e+00, -1.522521e+00, 7.273491e-01]], [[1.954305e+00, 3.979768e-01, 1.288176e+00], [9.505804e-01, -1.479054e+00, -1.399264e+00]], [[-1.045524e+00, -9.586798e-01, 5.240867e-01], [-1.285903e+00, 1.302109e+00, 8.780210e-01]], [[1.367729e+00, -1.071722e+00, -3.180452e-01], [-9.958926e-01, 8.714757e-01, -3.481151e-01]]]> : tensor<5x2x3xf32>
  %c2 = arith.constant dense<[9, 2, 3]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<1x5xi64>, tensor<5x2x3xf32>, tensor<3xi64>) -> (!sparse.coo<9x2x3xf32, dense_dims = 2>)
  %c4 = arith.constant dense<[3.826206e-01, 1.413010e+00, 9.206282e-01]> : tensor<3xf32>
  %c5 = arith.constant dense<[-1.291751e+00, -1.629115e+00, -1.365434e+00]> : tensor<3xf32>
  %y0, %y1, %y2 = func.call @batch_norm_241(%c3, %c4, %c5) : (!sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>) -> (!sparse.coo<9x2x3xf32, dense_dims = 2>, tensor<3xf32>, tensor<3xf32>)
  %c7 = arith.constant dense<[[0, 1, 3, 4, 5]]> : tensor<1x5xi64>
  %c8 = arith.constant dense<[[[-1.826512e+00, -8.542148e-02, -1.752427e+00], [-1.177741e+00, -2.134357e-03, -2.547487e+00]], [[-1.080869e+00, -4.945281e-01, -1.031043e+00], [-1.580588e+00, -3.590531e+00, -5.845706e-01]], [[-6.468053e-01, -1.382467e+00, 5.007165e-02], [-9.606603e-01, -3.540555e+00, -2.991084e+00]], [[-1.584823e+00, -2.942263e+00, -8.145860e-01], [-1.659987e+00, -3.429545e-01, -4.140676e-01]], [[-8.302220e-01, -3.072231e+00, -1.767558e+00], [-1.569304e+00, -8.380687e-01, -1.801585e+00]]]> : tensor<5x2x3xf32>
  %c9 = arith.constant dense<[9, 2, 3]> : tensor<3xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<1x5xi64>, tensor<5x2x3xf32>, tensor<3xi64>) -> (!sparse.coo<9x2x3xf32, dense_dims = 2>)
  %i11 = sparse.indices %y0 : (!sparse.coo<9x2x3xf32, dense_dims = 2>) -> (tensor<1x5xi64>)
  %c12 = arith.constant dense<[[0, 1, 3, 4, 5]]> : tensor<1x5xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<9x2x3xf32, dense_dims = 2>, !sparse.coo<9x2x3xf32, dense_dims = 2>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<1x5xi64>, tensor<1x5xi64>) -> ()
  %c15 = arith.constant dense<[-1.082649e-01, 1.834505e-01, 3.730787e-02]> : tensor<3xf32>
  sparse.expect_close %y1, %c15 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  %c17 = arith.constant dense<[1.497285e+00, 1.510400e+00, 6.618542e-01]> : tensor<3xf32>
  sparse.expect_close %y2, %c17 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  return
}
func.func private @solve_242(%x0: !sparse.csr<7x7xf32>, %x1: tensor<7x2xf32>, %x2: tensor<7x2xf32>) -> (tensor<7x2xf32>) {
  %y0 = sparse.solve %x0, %x1, %x2 {method = "cg", preconditioner = "none", tolerance = 1.5e-07} : (!sparse.csr<7x7xf32>, tensor<7x2xf32>, tensor<7x2xf32>) -> (tensor<7x2xf32>)
  return %y0 : tensor<7x2xf32>
}
func.func private @check_solve_242() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6], [0, 4, 5, 6, 1, 3, 5, 2, 1, 3, 0, 4, 6, 0, 1, 5, 6, 0, 4, 5, 6]]> : tensor<2x21xi64>
  %c1 = arith.constant dense<[1.000000e+00, -3.063341e-01, 7.278777e-02, -1.208781e-01, 1.000000e+00, -1.754525e-01, 1.229086e-01, 1.000000e+00, -1.754525e-01, 1.000000e+00, -3.063341e-01, 1.000000e+00, -1.249593e-01, 7.278777e-02, 1.229086e-01, 1.000000e+00, 5.069266e-02, -1.208781e-01, -1.249593e-01, 5.069266e-02, 1.000000e+00]> : tensor<21xf32>
  %c2 = arith.constant dense<[7, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x21xi64>, tensor<21xf32>, tensor<2xi64>) -> (!sparse.csr<7x7xf32>)
  %c4 = arith.constant dense<[[1.418751e+00, 1.094580e+00], [1.965252e+00, 1.736365e+00], [-1.197597e+00, -4.583875e-01], [1.744896e+00, 3.630488e-01], [1.535759e+00, -2.611794e-01], [1.166213e+00, -8.413311e-01], [-3.246808e-01, 1.450142e+00]]> : tensor<7x2xf32>
  %c5 = arith.constant dense<[[6.663232e-01, 1.479485e+00], [9.943292e-01, 6.847603e-01], [3.903171e-01, 1.846676e+00], [-8.524477e-01, 1.495468e+00], [1.279704e+00, -1.054125e+00], [-1.669511e+00, 1.703015e+00], [1.728316e+00, 1.174331e+00]]> : tensor<7x2xf32>
  %y0 = func.call @solve_242(%c3, %c4, %c5) : (!sparse.csr<7x7xf32>, tensor<7x2xf32>, tensor<7x2xf32>) -> (tensor<7x2xf32>)
  %c7 = arith.constant dense<[[2.054073e+00, 1.531341e+00], [2.250717e+00, 2.020834e+00], [-1.197597e+00, -4.583875e-01], [2.139790e+00, 7.176092e-01], [2.184927e+00, 4.271032e-01], [7.319819e-01, -1.290088e+00], [1.595326e-01, 1.754016e+00]]> : tensor<7x2xf32>
  sparse.expect_close %y0, %c7 {atol = 1.0e-4} : (tensor<7x2xf32>, tensor<7x2xf32>) -> ()
  return
}
func.func private @factor_243(%x0: !sparse.csr<9x9xf32>) -> (!sparse.factors<f32>) {
  %y0 = sparse.factor %x0 {method = "cholesky"} : (!sparse.csr<9x9xf32>) -> (!sparse.factors<f32>)
  return %y0 : !sparse.factors<f32>
}
func.func private @check_factor_243() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8], [0, 3, 4, 5, 7, 1, 2, 3, 7, 1, 2, 3, 5, 0, 1, 2, 3, 0, 4, 5, 8, 0, 2, 4, 5, 7, 6, 7, 0, 1, 5, 6, 7, 8, 4, 7, 8]]> : tensor<2x37xi64>
  %c1 = arith.constant dense<[1.000000e+00, 7.704990e-02, 1.115262e-01, 1.180713e-01, 8.609004e-02, 1.000000e+00, 1.658767e-01, -1.580186e-01, -1.444206e-01, 1.658767e-01, 1.000000e+00, 1.751256e-01, -9.267238e-02, 7.704990e-02, -1.580186e-01, 1.751256e-01, 1.000000e+00, 1.115262e-01, 1.000000e+00, 8.416522e-02, 1.483246e-01, 1.180713e-01, -9.267238e-02, 8.416522e-02, 1.000000e+00, -1.005156e-01, 1.000000e+00, -1.148246e-01, 8.609004e-02, -1.444206e-01, -1.005156e-01, -1.148246e-01, 1.000000e+00, -5.414920e-02, 1.483246e-01, -5.414920e-02, 1.000000e+00]> : tensor<37xf32>
  %c2 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x37xi64>, tensor<37xf32>, tensor<2xi64>) -> (!sparse.csr<9x9xf32>)
  %y0 = func.call @factor_243(%c3) : (!sparse.csr<9x9xf32>) -> (!sparse.factors<f32>)
  %c5 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8], [0, 3, 4, 5, 7, 1, 2, 3, 7, 1, 2, 3, 5, 0, 1, 2, 3, 0, 4, 5, 8, 0, 2, 4, 5, 7, 6, 7, 0, 1, 5, 6, 7, 8, 4, 7, 8]]> : tensor<2x37xi64>
  %c6 = arith.constant dense<[1.000000e+00, 7.704990e-02, 1.115262e-01, 1.180713e-01, 8.609004e-02, 1.000000e+00, 1.658767e-01, -1.580186e-01, -1.444206e-01, 1.658767e-01, 1.000000e+00, 1.751256e-01, -9.267238e-02, 7.704990e-02, -1.580186e-01, 1.751256e-01, 1.000000e+00, 1.115262e-01, 1.000000e+00, 8.416522e-02, 1.483246e-01, 1.180713e-01, -9.267238e-02, 8.416522e-02, 1.000000e+00, -1.005156e-01, 1.000000e+00, -1.148246e-01, 8.609004e-02, -1.444206e-01, -1.005156e-01, -1.148246e-01, 1.000000e+00, -5.414920e-02, 1.483246e-01, -5.414920e-02, 1.000000e+00]> : tensor<37xf32>
  %c7 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<2x37xi64>, tensor<37xf32>, tensor<2xi64>) -> (!sparse.csr<9x9xf32>)
  %i9 = sparse.indices %y0 : (!sparse.factors<f32>) -> (tensor<2x37xi64>)
  %c10 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 6, 6, 7, 7, 7, 7, 7, 7, 8, 8, 8], [0, 3, 4, 5, 7, 1, 2, 3, 7, 1, 2, 3, 5, 0, 1, 2, 3, 0, 4, 5, 8, 0, 2, 4, 5, 7, 6, 7, 0, 1, 5, 6, 7, 8, 4, 7, 8]]> : tensor<2x37xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.factors<f32>, !sparse.csr<9x9xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<2x37xi64>, tensor<2x37xi64>) -> ()
  return
}
func.func private @logdet_244(%x0: !sparse.csr<9x9xf32>) -> (tensor<f32>) {
  %y0 = sparse.logdet %x0 {method = "cholesky"} : (!sparse.csr<9x9xf32>) -> (tensor<f32>)
  return %y0 : tensor<f32>
}
func.func private @check_logdet_244() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 8, 8, 8, 8, 8], [0, 5, 8, 1, 2, 4, 5, 6, 7, 1, 2, 3, 4, 5, 7, 8, 2, 3, 6, 7, 1, 2, 4, 6, 8, 0, 1, 2, 5, 1, 3, 4, 6, 8, 1, 2, 3, 7, 0, 2, 4, 6, 8]]> : tensor<2x43xi64>
  %c1 = arith.constant dense<[1.000000e+00, -7.634901e-02, 7.281901e-02, 1.000000e+00, 4.394152e-02, 8.551166e-02, -2.623132e-02, -9.134276e-02, 1.705279e-01, 4.394152e-02, 1.000000e+00, 9.708389e-02, 7.743911e-02, -1.136647e-01, -1.007710e-01, 6.709982e-02, 9.708389e-02, 1.000000e+00, 4.435483e-02, -5.499237e-02, 8.551166e-02, 7.743911e-02, 1.000000e+00, -1.298964e-01, -1.428815e-01, -7.634901e-02, -2.623132e-02, -1.136647e-01, 1.000000e+00, -9.134276e-02, 4.435483e-02, -1.298964e-01, 1.000000e+00, 9.228803e-02, 1.705279e-01, -1.007710e-01, -5.499237e-02, 1.000000e+00, 7.281901e-02, 6.709982e-02, -1.428815e-01, 9.228803e-02, 1.000000e+00]> : tensor<43xf32>
  %c2 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x43xi64>, tensor<43xf32>, tensor<2xi64>) -> (!sparse.csr<9x9xf32>)
  %y0 = func.call @logdet_244(%c3) : (!sparse.csr<9x9xf32>) -> (tensor<f32>)
  %c5 = arith.constant dense<-1.524678e-01> : tensor<f32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<f32>, tensor<f32>) -> ()
  return
}
func.func private @lstsq_245(%x0: !sparse.csr<2x4x3xf32>, %x1: tensor<2x4x2xf32>) -> (tensor<2x3x2xf32>) {
  %y0 = sparse.lstsq %x0, %x1 {damping = 2.0} : (!sparse.csr<2x4x3xf32>, tensor<2x4x2xf32>) -> (tensor<2x3x2xf32>)
  return %y0 : tensor<2x3x2xf32>
}
func.func private @check_lstsq_245() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 3], [1, 0, 0, 1, 1, 1]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[-1.255165e+00, -7.498792e-01, 1.785244e+00, 1.185065e+00, 1.239800e+00, 1.419708e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 4, 3]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x4x3xf32>)
  %c4 = arith.constant dense<[[[-1.798540e+00, 1.917584e+00], [1.027596e+00, -4.730659e-01], [-1.806161e+00, -9.889737e-01], [1.972356e+00, 7.411320e-01]], [[1.330869e+00, 1.885337e+00], [-5.092084e-01, -1.054889e+00], [-5.818402e-01, 4.371547e-01], [4.697088e-01, 1.798696e+00]]]> : tensor<2x4x2xf32>
  %y0 = func.call @lstsq_245(%c3, %c4) : (!sparse.csr<2x4x3xf32>, tensor<2x4x2xf32>) -> (tensor<2x3x2xf32>)
  %c6 = arith.constant dense<[[[0.000000e+00, 0.000000e+00], [4.066102e-01, 2.226417e-01], [0.000000e+00, 0.000000e+00]], [[-2.416157e-01, -5.149049e-01], [-1.638841e-02, 3.276573e-01], [0.000000e+00, 0.000000e+00]]]> : tensor<2x3x2xf32>
  sparse.expect_close %y0, %c6 {atol = 1.0e-4} : (tensor<2x3x2xf32>, tensor<2x3x2xf32>) -> ()
  return
}
func.func private @eigsh_246(%x0: !sparse.csr<7x7xf32>) -> (tensor<3xf32>, tensor<7x3xf32>) {
  %y0, %y1 = sparse.eigsh %x0 {k = 3} : (!sparse.csr<7x7xf32>) -> (tensor<3xf32>, tensor<7x3xf32>)
  return %y0, %y1 : tensor<3xf32>, tensor<7x3xf32>
}
func.func private @check_eigsh_246() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6], [0, 1, 2, 4, 6, 0, 1, 2, 3, 5, 0, 1, 2, 4, 5, 1, 3, 4, 5, 6, 0, 2, 3, 4, 5, 6, 1, 2, 3, 4, 5, 6, 0, 3, 4, 5, 6]]> : tensor<2x37xi64>
  %c1 = arith.constant dense<[-3.500000e+00, -6.369737e-02, 3.505064e-02, -6.106348e-02, -6.622844e-02, -6.369737e-02, 2.500000e+00, -3.938965e-02, 4.257846e-02, 3.582646e-02, 3.505064e-02, -3.938965e-02, 3.500000e+00, -2.911424e-02, -4.300315e-02, 4.257846e-02, -1.500000e+00, -6.689937e-02, 4.654887e-02, 1.729788e-02, -6.106348e-02, -2.911424e-02, -6.689937e-02, 1.500000e+00, 5.167201e-02, -1.941428e-02, 3.582646e-02, -4.300315e-02, 4.654887e-02, 5.167201e-02, -2.500000e+00, 7.294952e-02, -6.622844e-02, 1.729788e-02, -1.941428e-02, 7.294952e-02, -5.000000e-01]> : tensor<37xf32>
  %c2 = arith.constant dense<[7, 7]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x37xi64>, tensor<37xf32>, tensor<2xi64>) -> (!sparse.csr<7x7xf32>)
  %y0, %y1 = func.call @eigsh_246(%c3) : (!sparse.csr<7x7xf32>) -> (tensor<3xf32>, tensor<7x3xf32>)
  %c5 = arith.constant dense<[-3.503068e+00, -2.506029e+00, -1.500120e+00]> : tensor<3xf32>
  sparse.expect_close %y0, %c5 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  %c7 = arith.constant dense<[[9.996060e-01, 3.907631e-03, 3.742934e-04], [1.059092e-02, -6.645506e-03, -1.102708e-02], [-4.909844e-03, 7.013823e-03, 4.279305e-04], [5.958789e-05, -4.619686e-02, 9.984621e-01], [1.228806e-02, -1.370948e-02, 2.135876e-02], [-2.838553e-03, 9.981384e-01, 4.570204e-02], [2.219295e-02, -3.590276e-02, -2.016335e-02]]> : tensor<7x3xf32>
  sparse.expect_close %y1, %c7 {atol = 1.0e-4} : (tensor<7x3xf32>, tensor<7x3xf32>) -> ()
  return
}
func.func private @eigsh_247(%x0: !sparse.coo<8x8xf32>, %x1: !sparse.coo<8x8xf32>) -> (tensor<2xf32>, tensor<8x2xf32>) {
  %y0, %y1 = sparse.eigsh %x0, %x1 {k = 2, which = "largest"} : (!sparse.coo<8x8xf32>, !sparse.coo<8x8xf32>) -> (tensor<2xf32>, tensor<8x2xf32>)
  return %y0, %y1 : tensor<2xf32>, tensor<8x2xf32>
}
func.func private @check_eigsh_247() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 5, 6, 6, 6, 6, 6, 7, 7, 7, 7, 7], [0, 1, 2, 3, 4, 5, 7, 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 4, 5, 6, 7, 0, 1, 3, 6, 0, 1, 2, 4, 0, 1, 2, 5, 6, 7, 1, 2, 3, 5, 6, 0, 1, 2, 5, 7]]> : tensor<2x46xi64>
  %c1 = arith.constant dense<[-5.000000e-01, 3.511750e-02, 6.045516e-02, 1.704976e-02, -6.270622e-02, -4.951749e-02, -2.515387e-02, 3.511750e-02, 3.500000e+00, -5.710930e-02, -5.758720e-02, -1.433986e-02, 5.697454e-02, -1.215390e-02, -1.609599e-02, 6.045516e-02, -5.710930e-02, -3.500000e+00, -3.355532e-02, -4.035414e-02, 2.730507e-02, 1.352882e-02, 1.704976e-02, -5.758720e-02, 1.500000e+00, -3.500143e-02, -6.270622e-02, -1.433986e-02, -3.355532e-02, 2.500000e+00, -4.951749e-02, 5.697454e-02, -4.035414e-02, -2.500000e+00, 2.817972e-02, 6.433487e-02, -1.215390e-02, 2.730507e-02, -3.500143e-02, 2.817972e-02, -1.500000e+00, -2.515387e-02, -1.609599e-02, 1.352882e-02, 6.433487e-02, 5.000000e-01]> : tensor<46xf32>
  %c2 = arith.constant dense<[8, 8]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x46xi64>, tensor<46xf32>, tensor<2xi64>) -> (!sparse.coo<8x8xf32>)
  %c4 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 7], [0, 2, 3, 7, 1, 2, 3, 4, 6, 7, 0, 1, 2, 7, 0, 1, 3, 4, 6, 7, 1, 3, 4, 5, 7, 1, 3, 6, 0, 1, 2, 3, 5, 7]]> : tensor<2x34xi64>
  %c5 = arith.constant dense<[1.250000e+00, -4.249255e-02, 7.507768e-02, -5.828240e-02, 1.250000e+00, -6.795805e-02, 5.171353e-02, -5.914935e-02, -1.240548e-02, -1.628221e-02, -4.249255e-02, -6.795805e-02, 1.250000e+00, -2.337556e-02, 7.507768e-02, 5.171353e-02, 1.250000e+00, -7.292899e-02, -3.729413e-02, 1.298569e-02, -5.914935e-02, -7.292899e-02, 1.250000e+00, 1.250000e+00, -7.196381e-02, -1.240548e-02, -3.729413e-02, 1.250000e+00, -5.828240e-02, -1.628221e-02, -2.337556e-02, 1.298569e-02, -7.196381e-02, 1.250000e+00]> : tensor<34xf32>
  %c6 = arith.constant dense<[8, 8]> : tensor<2xi64>
  %c7 = sparse.from_coo %c4, %c5, %c6 : (tensor<2x34xi64>, tensor<34xf32>, tensor<2xi64>) -> (!sparse.coo<8x8xf32>)
  %y0, %y1 = func.call @eigsh_247(%c3, %c7) : (!sparse.coo<8x8xf32>, !sparse.coo<8x8xf32>) -> (tensor<2xf32>, tensor<8x2xf32>)
  %c9 = arith.constant dense<[2.013994e+00, 2.833362e+00]> : tensor<2xf32>
  sparse.expect_close %y0, %c9 {atol = 1.0e-4} : (tensor<2xf32>, tensor<2xf32>) -> ()
  %c11 = arith.constant dense<[[-2.597046e-02, 1.084387e-02], [-6.946208e-02, 8.925359e-01], [-6.519181e-03, 1.699208e-02], [1.424598e-01, -7.877989e-02], [8.856682e-01, 1.144798e-01], [-6.349834e-04, 8.738702e-03], [1.151648e-03, 3.107536e-03], [-3.870488e-03, 1.148215e-02]]> : tensor<8x2xf32>
  sparse.expect_close %y1, %c11 {atol = 1.0e-4} : (tensor<8x2xf32>, tensor<8x2xf32>) -> ()
  return
}
func.func private @sample_neighbors_248(%x0: !sparse.coo<9x9xf32>, %x1: tensor<4xi64>, %x2: tensor<i64>) -> (!sparse.coo<4x9xf32>) {
  %y0, %y1 = sparse.sample_neighbors %x0, %x1, %x2 {k = 2} : (!sparse.coo<9x9xf32>, tensor<4xi64>, tensor<i64>) -> (!sparse.coo<4x9xf32>, tensor<9xi64>)
  return %y0 : !sparse.coo<4x9xf32>
}
func.func private @check_sample_neighbors_248() -> () {
  %c0 = arith.constant dense<[[0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 5, 5, 5, 7, 7, 7, 8, 8], [0, 3, 4, 5, 2, 6, 7, 0, 7, 0, 5, 6, 8, 4, 6, 1, 2, 4, 7, 8, 2, 3, 5, 7, 8]]> : tensor<2x25xi64>
  %c1 = arith.constant dense<[1.075790e+00, -8.876857e-01, 7.270468e-01, 1.034862e+00, -7.173131e-01, 2.640811e-01, 1.998397e+00, 1.942510e+00, -5.942221e-01, 9.831216e-01, -1.733674e+00, -1.085134e+00, -1.747395e+00, -1.272800e+00, -1.094366e+00, 9.747905e-01, 6.677715e-01, 1.461375e+00, 1.230482e+00, 5.139031e-01, -5.053553e-01, 1.058427e+00, 1.209773e+00, -1.118552e+00, -1.439333e+00]> : tensor<25xf32>
  %c2 = arith.constant dense<[9, 9]> : tensor<2xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x25xi64>, tensor<25xf32>, tensor<2xi64>) -> (!sparse.coo<9x9xf32>)
  %c4 = arith.constant dense<[8, 3, 0, 5]> : tensor<4xi64>
  %c5 = arith.constant dense<-20240229> : tensor<i64>
  %y0 = func.call @sample_neighbors_248(%c3, %c4, %c5) : (!sparse.coo<9x9xf32>, tensor<4xi64>, tensor<i64>) -> (!sparse.coo<4x9xf32>)
  %c7 = arith.constant dense<[[0, 0, 1, 1, 2, 2, 3, 3], [0, 8, 0, 7, 2, 6, 4, 5]]> : tensor<2x8xi64>
  %c8 = arith.constant dense<[-1.439333e+00, -1.118552e+00, -1.747395e+00, -1.085134e+00, 1.075790e+00, 7.270468e-01, 9.747905e-01, 6.677715e-01]> : tensor<8xf32>
  %c9 = arith.constant dense<[4, 9]> : tensor<2xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<2x8xi64>, tensor<8xf32>, tensor<2xi64>) -> (!sparse.coo<4x9xf32>)
  %i11 = sparse.indices %y0 : (!sparse.coo<4x9xf32>) -> (tensor<2x8xi64>)
  %c12 = arith.constant dense<[[0, 0, 1, 1, 2, 2, 3, 3], [0, 8, 0, 7, 2, 6, 4, 5]]> : tensor<2x8xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.coo<4x9xf32>, !sparse.coo<4x9xf32>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<2x8xi64>, tensor<2x8xi64>) -> ()
  return
}
func.func private @sample_neighbors_249(%x0: !sparse.csr<7x7x3xf32, dense_dims = 1>, %x1: tensor<5xi64>, %x2: tensor<i64>) -> (!sparse.csr<5x6x3xf32, dense_dims = 1>) {
  %y0, %y1 = sparse.sample_neighbors %x0, %x1, %x2 {k = 1, stream = 3} : (!sparse.csr<7x7x3xf32, dense_dims = 1>, tensor<5xi64>, tensor<i64>) -> (!sparse.csr<5x6x3xf32, dense_dims = 1>, tensor<6xi64>)
  return %y0 : !sparse.csr<5x6x3xf32, dense_dims = 1>
}
func.func private @check_sample_neighbors_249() -> () {
  %c0 = arith.constant dense<[[0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 4, 4, 6, 6], [5, 6, 0, 3, 4, 0, 1, 5, 0, 2, 0, 2, 3, 4, 5, 1, 4]]> : tensor<2x17xi64>
  %c1 = arith.constant dense<[[2.691820e-01, -1.277549e+00, 1.889316e+00], [-1.493484e+00, 4.720044e-01, -9.084609e-01], [1.060060e+00, 1.422302e+00, 4.945154e-01], [8.361397e-01, 1.594994e+00, -9.803218e-01], [-2.944437e-01, 1.368851e+00, -1.620590e+00], [8.842824e-01, -1.811671e+00, 4.663727e-01], [-7.714492e-01, -1.379010e+00, 1.953051e+00], [-5.315733e-01, -1.131774e+00, -1.922138e+00], [-1.524325e+00, 1.785276e+00, -1.239203e+00], [-1.277472e+00, -1.233185e+00, 1.490542e+00], [-9.051141e-01, -1.985987e+00, -1.731420e+00], [-7.341095e-01, -1.491703e+00, -6.090398e-01], [-9.451635e-01, -1.960660e+00, 1.350580e+00], [-6.533137e-01, -6.428980e-01, -5.685776e-01], [1.037512e+00, -1.648754e+00, -1.918181e+00], [-1.970382e+00, 1.616038e+00, 1.321957e+00], [1.070200e+00, 1.809613e+00, 4.801008e-01]]> : tensor<17x3xf32>
  %c2 = arith.constant dense<[7, 7, 3]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<2x17xi64>, tensor<17x3xf32>, tensor<3xi64>) -> (!sparse.csr<7x7x3xf32, dense_dims = 1>)
  %c4 = arith.constant dense<[4, 1, 5, 2, 3]> : tensor<5xi64>
  %c5 = arith.constant dense<-20240229> : tensor<i64>
  %y0 = func.call @sample_neighbors_249(%c3, %c4, %c5) : (!sparse.csr<7x7x3xf32, dense_dims = 1>, tensor<5xi64>, tensor<i64>) -> (!sparse.csr<5x6x3xf32, dense_dims = 1>)
  %c7 = arith.constant dense<[[0, 1, 3, 4], [4, 5, 1, 3]]> : tensor<2x4xi64>
  %c8 = arith.constant dense<[[-9.451635e-01, -1.960660e+00, 1.350580e+00], [1.060060e+00, 1.422302e+00, 4.945154e-01], [-7.714492e-01, -1.379010e+00, 1.953051e+00], [-1.277472e+00, -1.233185e+00, 1.490542e+00]]> : tensor<4x3xf32>
  %c9 = arith.constant dense<[5, 6, 3]> : tensor<3xi64>
  %c10 = sparse.from_coo %c7, %c8, %c9 : (tensor<2x4xi64>, tensor<4x3xf32>, tensor<3xi64>) -> (!sparse.csr<5x6x3xf32, dense_dims = 1>)
  %i11 = sparse.indices %y0 : (!sparse.csr<5x6x3xf32, dense_dims = 1>) -> (tensor<2x4xi64>)
  %c12 = arith.constant dense<[[0, 1, 3, 4], [4, 5, 1, 3]]> : tensor<2x4xi64>
  sparse.expect_close %y0, %c10 {atol = 1.0e-4} : (!sparse.csr<5x6x3xf32, dense_dims = 1>, !sparse.csr<5x6x3xf32, dense_dims = 1>) -> ()
  sparse.expect_close %i11, %c12 {atol = 1.0e-4} : (tensor<2x4xi64>, tensor<2x4xi64>) -> ()
  return
}
func.func private @stop_gradient_250(%x0: !sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>) {
  %y0 = sparse.stop_gradient %x0 : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  return %y0 : !sparse.csr<2x3x4xf32>
}
func.func private @check_stop_gradient_250() -> () {
  %c0 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 2], [2, 1, 1, 3, 1, 2]]> : tensor<3x6xi64>
  %c1 = arith.constant dense<[1.790362e+00, -1.530270e+00, 7.927344e-01, -1.264065e+00, 1.610471e+00, 1.764021e+00]> : tensor<6xf32>
  %c2 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c3 = sparse.from_coo %c0, %c1, %c2 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %y0 = func.call @stop_gradient_250(%c3) : (!sparse.csr<2x3x4xf32>) -> (!sparse.csr<2x3x4xf32>)
  %c5 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 2], [2, 1, 1, 3, 1, 2]]> : tensor<3x6xi64>
  %c6 = arith.constant dense<[1.790362e+00, -1.530270e+00, 7.927344e-01, -1.264065e+00, 1.610471e+00, 1.764021e+00]> : tensor<6xf32>
  %c7 = arith.constant dense<[2, 3, 4]> : tensor<3xi64>
  %c8 = sparse.from_coo %c5, %c6, %c7 : (tensor<3x6xi64>, tensor<6xf32>, tensor<3xi64>) -> (!sparse.csr<2x3x4xf32>)
  %i9 = sparse.indices %y0 : (!sparse.csr<2x3x4xf32>) -> (tensor<3x6xi64>)
  %c10 = arith.constant dense<[[0, 1, 1, 1, 1, 1], [2, 0, 1, 1, 2, 2], [2, 1, 1, 3, 1, 2]]> : tensor<3x6xi64>
  sparse.expect_close %y0, %c8 {atol = 1.0e-4} : (!sparse.csr<2x3x4xf32>, !sparse.csr<2x3x4xf32>) -> ()
  sparse.expect_close %i9, %c10 {atol = 1.0e-4} : (tensor<3x6xi64>, tensor<3x6xi64>) -> ()
  return
}
func.func private @stop_gradient_251(%x0: tensor<3xf32>) -> (tensor<3xf32>) {
  %y0 = sparse.stop_gradient %x0 : (tensor<3xf32>) -> (tensor<3xf32>)
  return %y0 : tensor<3xf32>
}
func.func private @check_stop_gradient_251() -> () {
  %c0 = arith.constant dense<[1.131097e+00, -1.946961e+00, 4.787407e-01]> : tensor<3xf32>
  %y0 = func.call @stop_gradient_251(%c0) : (tensor<3xf32>) -> (tensor<3xf32>)
  %c2 = arith.constant dense<[1.131097e+00, -1.946961e+00, 4.787407e-01]> : tensor<3xf32>
  sparse.expect_close %y0, %c2 {atol = 1.0e-4} : (tensor<3xf32>, tensor<3xf32>) -> ()
  return
}
func.func @main() {
  call @check_control() : () -> ()
  call @check_random() : () -> ()
  call @check_abs_0() : () -> ()
  call @check_abs_1() : () -> ()
  call @check_negate_2() : () -> ()
  call @check_negate_3() : () -> ()
  call @check_square_4() : () -> ()
  call @check_square_5() : () -> ()
  call @check_sqrt_6() : () -> ()
  call @check_sqrt_7() : () -> ()
  call @check_rsqrt_8() : () -> ()
  call @check_rsqrt_9() : () -> ()
  call @check_exp_10() : () -> ()
  call @check_exp_11() : () -> ()
  call @check_expm1_12() : () -> ()
  call @check_expm1_13() : () -> ()
  call @check_log_14() : () -> ()
  call @check_log_15() : () -> ()
  call @check_log1p_16() : () -> ()
  call @check_log1p_17() : () -> ()
  call @check_sin_18() : () -> ()
  call @check_sin_19() : () -> ()
  call @check_cos_20() : () -> ()
  call @check_cos_21() : () -> ()
  call @check_tan_22() : () -> ()
  call @check_tan_23() : () -> ()
  call @check_asin_24() : () -> ()
  call @check_asin_25() : () -> ()
  call @check_acos_26() : () -> ()
  call @check_acos_27() : () -> ()
  call @check_atan_28() : () -> ()
  call @check_atan_29() : () -> ()
  call @check_sinh_30() : () -> ()
  call @check_sinh_31() : () -> ()
  call @check_cosh_32() : () -> ()
  call @check_cosh_33() : () -> ()
  call @check_tanh_34() : () -> ()
  call @check_tanh_35() : () -> ()
  call @check_asinh_36() : () -> ()
  call @check_asinh_37() : () -> ()
  call @check_acosh_38() : () -> ()
  call @check_acosh_39() : () -> ()
  call @check_atanh_40() : () -> ()
  call @check_atanh_41() : () -> ()
  call @check_erf_42() : () -> ()
  call @check_erf_43() : () -> ()
  call @check_sigmoid_44() : () -> ()
  call @check_sigmoid_45() : () -> ()
  call @check_silu_46() : () -> ()
  call @check_silu_47() : () -> ()
  call @check_softplus_48() : () -> ()
  call @check_softplus_49() : () -> ()
  call @check_relu_50() : () -> ()
  call @check_relu_51() : () -> ()
  call @check_relu6_52() : () -> ()
  call @check_relu6_53() : () -> ()
  call @check_leaky_relu_54() : () -> ()
  call @check_leaky_relu_55() : () -> ()
  call @check_elu_56() : () -> ()
  call @check_elu_57() : () -> ()
  call @check_gelu_58() : () -> ()
  call @check_gelu_59() : () -> ()
  call @check_gelu_60() : () -> ()
  call @check_gelu_61() : () -> ()
  call @check_sign_62() : () -> ()
  call @check_sign_63() : () -> ()
  call @check_floor_64() : () -> ()
  call @check_floor_65() : () -> ()
  call @check_ceil_66() : () -> ()
  call @check_ceil_67() : () -> ()
  call @check_round_68() : () -> ()
  call @check_round_69() : () -> ()
  call @check_conj_70() : () -> ()
  call @check_conj_71() : () -> ()
  call @check_real_72() : () -> ()
  call @check_real_73() : () -> ()
  call @check_imag_74() : () -> ()
  call @check_imag_75() : () -> ()
  call @check_isnan_76() : () -> ()
  call @check_isnan_77() : () -> ()
  call @check_cast_78() : () -> ()
  call @check_cast_79() : () -> ()
  call @check_pow_80() : () -> ()
  call @check_pow_81() : () -> ()
  call @check_pow_82() : () -> ()
  call @check_atan2_83() : () -> ()
  call @check_atan2_84() : () -> ()
  call @check_atan2_85() : () -> ()
  call @check_clamp_86() : () -> ()
  call @check_clamp_87() : () -> ()
  call @check_maximum_88() : () -> ()
  call @check_maximum_89() : () -> ()
  call @check_maximum_90() : () -> ()
  call @check_minimum_91() : () -> ()
  call @check_minimum_92() : () -> ()
  call @check_minimum_93() : () -> ()
  call @check_compare_94() : () -> ()
  call @check_compare_95() : () -> ()
  call @check_compare_96() : () -> ()
  call @check_select_97() : () -> ()
  call @check_select_98() : () -> ()
  call @check_add_99() : () -> ()
  call @check_add_100() : () -> ()
  call @check_add_101() : () -> ()
  call @check_subtract_102() : () -> ()
  call @check_subtract_103() : () -> ()
  call @check_subtract_104() : () -> ()
  call @check_multiply_105() : () -> ()
  call @check_multiply_106() : () -> ()
  call @check_multiply_107() : () -> ()
  call @check_divide_108() : () -> ()
  call @check_divide_109() : () -> ()
  call @check_divide_110() : () -> ()
  call @check_add_grad_111() : () -> ()
  call @check_add_grad_112() : () -> ()
  call @check_add_grad_113() : () -> ()
  call @check_divide_grad_114() : () -> ()
  call @check_divide_grad_115() : () -> ()
  call @check_divide_grad_116() : () -> ()
  call @check_from_coo_117() : () -> ()
  call @check_from_csr_118() : () -> ()
  call @check_from_dense_119() : () -> ()
  call @check_to_dense_120() : () -> ()
  call @check_convert_121() : () -> ()
  call @check_values_122() : () -> ()
  call @check_indices_123() : () -> ()
  call @check_nnz_124() : () -> ()
  call @check_with_values_125() : () -> ()
  call @check_full_like_126() : () -> ()
  call @check_full_like_127() : () -> ()
  call @check_mask_as_128() : () -> ()
  call @check_transpose_129() : () -> ()
  call @check_transpose_130() : () -> ()
  call @check_transpose_131() : () -> ()
  call @check_from_ranges_132() : () -> ()
  call @check_from_ranges_133() : () -> ()
  call @check_window_mask_134() : () -> ()
  call @check_window_mask_135() : () -> ()
  call @check_shape_136() : () -> ()
  call @check_dim_137() : () -> ()
  call @check_reshape_138() : () -> ()
  call @check_broadcast_139() : () -> ()
  call @check_eye_140() : () -> ()
  call @check_iota_141() : () -> ()
  call @check_reshape_142() : () -> ()
  call @check_broadcast_143() : () -> ()
  call @check_gather_144() : () -> ()
  call @check_gather_145() : () -> ()
  call @check_gather_grad_146() : () -> ()
  call @check_gather_grad_147() : () -> ()
  call @check_scatter_add_148() : () -> ()
  call @check_scatter_add_149() : () -> ()
  call @check_gather_grad_150() : () -> ()
  call @check_gather_151() : () -> ()
  call @check_gather_grad_152() : () -> ()
  call @check_gather_grad_153() : () -> ()
  call @check_scatter_add_154() : () -> ()
  call @check_scatter_add_155() : () -> ()
  call @check_slice_156() : () -> ()
  call @check_slice_157() : () -> ()
  call @check_slice_158() : () -> ()
  call @check_concat_159() : () -> ()
  call @check_concat_160() : () -> ()
  call @check_diagonal_161() : () -> ()
  call @check_diagonal_162() : () -> ()
  call @check_diagonal_163() : () -> ()
  call @check_diagonal_164() : () -> ()
  call @check_prune_165() : () -> ()
  call @check_prune_166() : () -> ()
  call @check_top_k_167() : () -> ()
  call @check_top_k_168() : () -> ()
  call @check_top_k_169() : () -> ()
  call @check_sort_170() : () -> ()
  call @check_sort_171() : () -> ()
  call @check_sort_172() : () -> ()
  call @check_unique_173() : () -> ()
  call @check_radius_graph_174() : () -> ()
  call @check_knn_graph_175() : () -> ()
  call @check_sum_176() : () -> ()
  call @check_sum_177() : () -> ()
  call @check_mean_178() : () -> ()
  call @check_mean_179() : () -> ()
  call @check_max_180() : () -> ()
  call @check_max_181() : () -> ()
  call @check_min_182() : () -> ()
  call @check_min_183() : () -> ()
  call @check_argmax_184() : () -> ()
  call @check_argmax_185() : () -> ()
  call @check_argmax_186() : () -> ()
  call @check_sum_187() : () -> ()
  call @check_sum_188() : () -> ()
  call @check_mean_189() : () -> ()
  call @check_mean_190() : () -> ()
  call @check_max_191() : () -> ()
  call @check_max_192() : () -> ()
  call @check_min_193() : () -> ()
  call @check_min_194() : () -> ()
  call @check_prod_195() : () -> ()
  call @check_prod_196() : () -> ()
  call @check_prod_197() : () -> ()
  call @check_norm_198() : () -> ()
  call @check_norm_199() : () -> ()
  call @check_norm_200() : () -> ()
  call @check_logsumexp_201() : () -> ()
  call @check_logsumexp_202() : () -> ()
  call @check_logsumexp_203() : () -> ()
  call @check_prod_204() : () -> ()
  call @check_norm_205() : () -> ()
  call @check_logsumexp_206() : () -> ()
  call @check_cumsum_207() : () -> ()
  call @check_cumsum_208() : () -> ()
  call @check_softmax_209() : () -> ()
  call @check_softmax_210() : () -> ()
  call @check_softmax_211() : () -> ()
  call @check_log_softmax_212() : () -> ()
  call @check_log_softmax_213() : () -> ()
  call @check_log_softmax_214() : () -> ()
  call @check_cross_entropy_215() : () -> ()
  call @check_binary_cross_entropy_216() : () -> ()
  call @check_binary_cross_entropy_217() : () -> ()
  call @check_layer_norm_218() : () -> ()
  call @check_layer_norm_219() : () -> ()
  call @check_layer_norm_220() : () -> ()
  call @check_matmul_221() : () -> ()
  call @check_matmul_222() : () -> ()
  call @check_matmul_223() : () -> ()
  call @check_masked_matmul_224() : () -> ()
  call @check_matmul_225() : () -> ()
  call @check_einsum_226() : () -> ()
  call @check_einsum_227() : () -> ()
  call @check_segment_reduce_228() : () -> ()
  call @check_segment_softmax_229() : () -> ()
  call @check_grouped_matmul_230() : () -> ()
  call @check_attention_231() : () -> ()
  call @check_attention_232() : () -> ()
  call @check_attention_233() : () -> ()
  call @check_conv_234() : () -> ()
  call @check_conv_235() : () -> ()
  call @check_conv_236() : () -> ()
  call @check_conv_transpose_237() : () -> ()
  call @check_max_pool_238() : () -> ()
  call @check_avg_pool_239() : () -> ()
  call @check_batch_norm_240() : () -> ()
  call @check_batch_norm_241() : () -> ()
  call @check_solve_242() : () -> ()
  call @check_factor_243() : () -> ()
  call @check_logdet_244() : () -> ()
  call @check_lstsq_245() : () -> ()
  call @check_eigsh_246() : () -> ()
  call @check_eigsh_247() : () -> ()
  call @check_sample_neighbors_248() : () -> ()
  call @check_sample_neighbors_249() : () -> ()
  call @check_stop_gradient_250() : () -> ()
  call @check_stop_gradient_251() : () -> ()
  return
}
