cmake_minimum_required(VERSION 3.25)
project(graphs-plugin LANGUAGES C CXX)

find_package(SparseMLIR REQUIRED COMPONENTS Compiler)
find_program(TABLEGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

set(includes ${MLIR_INCLUDE_DIRS} ${SparseMLIR_TABLEGEN_DIR})
list(TRANSFORM includes PREPEND -I)
foreach(part dialect-decls dialect-defs op-decls op-defs)
  add_custom_command(OUTPUT ${part}.inc DEPENDS Ops.td VERBATIM
    COMMAND ${TABLEGEN} -gen-${part} ${includes} ${PROJECT_SOURCE_DIR}/Ops.td -o ${part}.inc)
  list(APPEND generated ${part}.inc)
endforeach()

# It links no MLIR of its own: the one in SparseMLIR::Compiler is that of sparse-opt.
add_library(graphs MODULE Plugin.cpp ${generated})
target_include_directories(graphs PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(graphs PRIVATE SparseMLIR::Compiler)

find_program(LIT lit REQUIRED)
add_custom_target(check DEPENDS graphs VERBATIM
  COMMAND ${LIT} --verbose ${PROJECT_SOURCE_DIR}/test -Dplugin=$<TARGET_FILE:graphs>
          -Dtools=$<TARGET_FILE_DIR:SparseMLIR::sparse-opt> -Dllvm=${LLVM_TOOLS_BINARY_DIR})
