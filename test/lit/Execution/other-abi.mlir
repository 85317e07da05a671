// A graph that another version lowered says so, even if its types are unknown here.
// RUN: not sparse-run %s 2>&1 | FileCheck %s
// CHECK: the graph was lowered for version 1 of the runtime{{.*}}lower its source again
module attributes {sparse.program = {abi = 1 : i64, sites = [{results = [!sparse.alignment]}]}} {}
