cmake_minimum_required(VERSION 3.25)
project(classify C)

find_package(SparseMLIR REQUIRED)
sparse_mlir_add_graph(gcn ../train.mlir)

add_executable(classify classify.c)
target_link_libraries(classify PRIVATE gcn)
