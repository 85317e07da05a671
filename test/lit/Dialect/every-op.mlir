// The newest frozen graph has every op. Each survives text, bytecode and the generic form.
// RUN: sparse-opt %every_op -o %t
// RUN: sparse-opt %t | diff - %t
// RUN: sparse-opt %t --emit-bytecode | sparse-opt | diff - %t
// RUN: sparse-opt %t --mlir-print-op-generic | sparse-opt | diff - %t
