// Training steps of a three-layer GraphSAGE, as PyG's SAGEConv and PyTorch's Adam take them.
// `@main` samples its blocks, and `@given_blocks` takes one step on those that it is given. Both
// give the last loss and the first layer's weights.

!csr = !sparse.csr<?x?xf32>
!m = tensor<?x?xf32>
!ids = tensor<?xi64>
!real = tensor<f32>
!int = tensor<i64>

func.func private @layer(%block: !csr, %h: !m, %for_own: !m, %for_others: !m, %row: !m) -> !m {
  %count = sparse.dim %block : (!csr) -> !int
  %own = sparse.slice %h, 0, %count : (!m, !int) -> !m
  %mean = sparse.matmul %block, %h {reduce = "mean"} : (!csr, !m) -> !m
  %from_own = sparse.matmul %own, %for_own : !m
  %from_others = sparse.matmul %mean, %for_others : !m
  %sum = sparse.add %from_own, %from_others : !m
  %bias = tensor.cast %row : !m to tensor<1x?xf32>
  %y = sparse.add %sum, %bias : (!m, tensor<1x?xf32>) -> !m
  return %y : !m
}

func.func private @loss(%o1: !m, %n1: !m, %b1: !m, %o2: !m, %n2: !m, %b2: !m, %o3: !m, %n3: !m,
    %b3: !m, %outer: !csr, %middle: !csr, %inner: !csr, %sources: !ids, %x: !m, %labels: !ids)
    -> !real {
  %h0 = sparse.gather %x, %sources : (!m, !ids) -> !m
  %z1 = func.call @layer(%outer, %h0, %o1, %n1, %b1) : (!csr, !m, !m, !m, !m) -> !m
  %h1 = sparse.relu %z1 : !m
  %z2 = func.call @layer(%middle, %h1, %o2, %n2, %b2) : (!csr, !m, !m, !m, !m) -> !m
  %h2 = sparse.relu %z2 : !m
  %logits = func.call @layer(%inner, %h2, %o3, %n3, %b3) : (!csr, !m, !m, !m, !m) -> !m
  %loss = sparse.cross_entropy %logits, %labels : (!m, !ids) -> !real
  return %loss : !real
}

// Step `%t` counts from 1.
func.func private @adam(%w: !m, %m: !m, %v: !m, %g: !m, %t: !real) -> (!m, !m, !m) {
  %m_gap = sparse.subtract %g, %m : !m
  %m_move = sparse.multiply %m_gap, 0.1 : !m
  %m_next = sparse.add %m, %m_move : !m
  %square = sparse.square %g : !m
  %v_gap = sparse.subtract %square, %v : !m
  %v_move = sparse.multiply %v_gap, 0.001 : !m
  %v_next = sparse.add %v, %v_move : !m
  %m_decay = sparse.pow 0.9, %t : !real
  %m_weight = sparse.subtract 1.0, %m_decay : !real
  %rate = sparse.divide 0.01, %m_weight : !real
  %v_decay = sparse.pow 0.999, %t : !real
  %v_weight = sparse.subtract 1.0, %v_decay : !real
  %variance = sparse.divide %v_next, %v_weight : (!m, !real) -> !m
  %root = sparse.sqrt %variance : !m
  %size = sparse.add %root, 1.0e-8 : !m
  %scaled = sparse.multiply %m_next, %rate : (!m, !real) -> !m
  %change = sparse.divide %scaled, %size : !m
  %w_next = sparse.subtract %w, %change : !m
  return %w_next, %m_next, %v_next : !m, !m, !m
}

// If it `%samples`, `%a` is the graph, and the other blocks and the sources go unused. `%seeds` has
// those of one step after the other.
func.func private @train(%samples: i1, %a: !csr, %given_middle: !csr, %given_inner: !csr,
    %given_sources: !ids, %x: !m, %labels: !ids, %seeds: !ids, %steps: index,
    %o1_0: !m, %n1_0: !m, %o2_0: !m, %n2_0: !m, %o3_0: !m, %n3_0: !m) -> (!real, !m, !m) {
  %z1 = sparse.full_like %o1_0, 0.0 : !m
  %z2 = sparse.full_like %o2_0, 0.0 : !m
  %z3 = sparse.full_like %o3_0, 0.0 : !m
  %b0 = sparse.slice %z2, 0, 1 : !m
  %b3_0 = sparse.slice %z3, 0, 1 : !m
  %none = arith.constant dense<0.0> : !real
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = tensor.dim %seeds, %c0 : !ids
  %size = arith.divui %total, %steps : index
  %last:28 = scf.for %step = %c0 to %steps step %c1 iter_args(%previous = %none,
      %o1 = %o1_0, %mo1 = %z1, %vo1 = %z1,
      %n1 = %n1_0, %mn1 = %z1, %vn1 = %z1,
      %b1 = %b0, %mb1 = %b0, %vb1 = %b0,
      %o2 = %o2_0, %mo2 = %z2, %vo2 = %z2,
      %n2 = %n2_0, %mn2 = %z2, %vn2 = %z2,
      %b2 = %b0, %mb2 = %b0, %vb2 = %b0,
      %o3 = %o3_0, %mo3 = %z3, %vo3 = %z3,
      %n3 = %n3_0, %mn3 = %z3, %vn3 = %z3,
      %b3 = %b3_0, %mb3 = %b3_0, %vb3 = %b3_0)
      -> (!real, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m,
          !m, !m, !m, !m, !m, !m, !m) {
    %begin = arith.muli %step, %size : index
    %end = arith.addi %begin, %size : index
    %from = sparse.cast %begin : (index) -> !int
    %to = sparse.cast %end : (index) -> !int
    %batch = sparse.slice %seeds, %from, %to : (!ids, !int, !int) -> !ids
    %blocks:4 = scf.if %samples -> (!csr, !csr, !csr, !ids) {
      %inner, %near = sparse.sample_neighbors %a, %batch, %from {k = 15}
          : (!csr, !ids, !int) -> (!csr, !ids)
      %middle, %far = sparse.sample_neighbors %a, %near, %from {k = 10}
          : (!csr, !ids, !int) -> (!csr, !ids)
      %outer, %sources = sparse.sample_neighbors %a, %far, %from {k = 5}
          : (!csr, !ids, !int) -> (!csr, !ids)
      scf.yield %outer, %middle, %inner, %sources : !csr, !csr, !csr, !ids
    } else {
      scf.yield %a, %given_middle, %given_inner, %given_sources : !csr, !csr, !csr, !ids
    }
    %wanted = sparse.gather %labels, %batch : !ids
    %g:10 = sparse.grad @loss(%o1, %n1, %b1, %o2, %n2, %b2, %o3, %n3, %b3,
        %blocks#0, %blocks#1, %blocks#2, %blocks#3, %x, %wanted) {wrt = [0, 1, 2, 3, 4, 5, 6, 7, 8]}
        : (!m, !m, !m, !m, !m, !m, !m, !m, !m, !csr, !csr, !csr, !ids, !m, !ids)
        -> (!real, !m, !m, !m, !m, !m, !m, !m, !m, !m)
    %taken = arith.addi %step, %c1 : index
    %t = sparse.cast %taken : (index) -> !real
    %next_o1:3 = func.call @adam(%o1, %mo1, %vo1, %g#1, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_n1:3 = func.call @adam(%n1, %mn1, %vn1, %g#2, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_b1:3 = func.call @adam(%b1, %mb1, %vb1, %g#3, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_o2:3 = func.call @adam(%o2, %mo2, %vo2, %g#4, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_n2:3 = func.call @adam(%n2, %mn2, %vn2, %g#5, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_b2:3 = func.call @adam(%b2, %mb2, %vb2, %g#6, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_o3:3 = func.call @adam(%o3, %mo3, %vo3, %g#7, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_n3:3 = func.call @adam(%n3, %mn3, %vn3, %g#8, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    %next_b3:3 = func.call @adam(%b3, %mb3, %vb3, %g#9, %t) : (!m, !m, !m, !m, !real) -> (!m, !m, !m)
    scf.yield %g#0, %next_o1#0, %next_o1#1, %next_o1#2, %next_n1#0, %next_n1#1, %next_n1#2,
        %next_b1#0, %next_b1#1, %next_b1#2, %next_o2#0, %next_o2#1, %next_o2#2, %next_n2#0,
        %next_n2#1, %next_n2#2, %next_b2#0, %next_b2#1, %next_b2#2, %next_o3#0, %next_o3#1,
        %next_o3#2, %next_n3#0, %next_n3#1, %next_n3#2, %next_b3#0, %next_b3#1, %next_b3#2
        : !real, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m, !m,
          !m, !m, !m, !m, !m, !m, !m
  }
  return %last#0, %last#1, %last#4 : !real, !m, !m
}

func.func @main(%a: !csr, %x: !m, %labels: !ids, %seeds: !ids, %count: !int,
    %o1: !m, %n1: !m, %o2: !m, %n2: !m, %o3: !m, %n3: !m) -> (!real, !m, !m) {
  %samples = arith.constant true
  %number = tensor.extract %count[] : !int
  %steps = arith.index_cast %number : i64 to index
  %0:3 = func.call @train(%samples, %a, %a, %a, %seeds, %x, %labels, %seeds, %steps,
      %o1, %n1, %o2, %n2, %o3, %n3)
      : (i1, !csr, !csr, !csr, !ids, !m, !ids, !ids, index, !m, !m, !m, !m, !m, !m)
      -> (!real, !m, !m)
  return %0#0, %0#1, %0#2 : !real, !m, !m
}

func.func @given_blocks(%outer: !csr, %middle: !csr, %inner: !csr, %sources: !ids, %x: !m,
    %labels: !ids, %seeds: !ids, %o1: !m, %n1: !m, %o2: !m, %n2: !m, %o3: !m, %n3: !m)
    -> (!real, !m, !m) {
  %samples = arith.constant false
  %one = arith.constant 1 : index
  %0:3 = func.call @train(%samples, %outer, %middle, %inner, %sources, %x, %labels, %seeds, %one,
      %o1, %n1, %o2, %n2, %o3, %n3)
      : (i1, !csr, !csr, !csr, !ids, !m, !ids, !ids, index, !m, !m, !m, !m, !m, !m)
      -> (!real, !m, !m)
  return %0#0, %0#1, %0#2 : !real, !m, !m
}
