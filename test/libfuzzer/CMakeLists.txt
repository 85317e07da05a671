# Other builds only compile the targets' sources, which keeps them up to date.
add_library(SparseReaderFuzzer OBJECT Reader.cpp)
target_link_libraries(SparseReaderFuzzer PRIVATE SparseSupport ZLIB::ZLIB)
add_library(SparseTypeFuzzer OBJECT TypeParser.cpp)
target_link_libraries(SparseTypeFuzzer PRIVATE SparseMlirHeaders SparseDialect)
if(NOT SPARSE_SANITIZE OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

set(coverage -fsanitize=fuzzer-no-link)
target_compile_options(SparseIO PRIVATE ${coverage})
target_compile_options(SparseFiles PRIVATE ${coverage})
target_compile_options(SparseSupport PRIVATE ${coverage})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/Dialect/Sparse/IR/Types.cpp TARGET_DIRECTORY SparseDialect
  APPEND PROPERTY COMPILE_OPTIONS ${coverage})
set_property(SOURCE ${PROJECT_SOURCE_DIR}/lib/Dialect/Sparse/IR/Types.cpp TARGET_DIRECTORY SparseDialect
  PROPERTY SKIP_PRECOMPILE_HEADERS ON)

add_custom_target(fuzzers)
function(sparse_add_fuzzer name)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL)
  target_link_libraries(fuzz-${name} PRIVATE ${ARGN})
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endfunction()

# Each takes its format from its name.
foreach(format mtx npy npz csv tns safetensors literal)
  sparse_add_fuzzer(${format} SparseReaderFuzzer SparseIO SparseRuntime SparseCpuKernels)
endforeach()
sparse_add_fuzzer(type SparseTypeFuzzer SparseDialect MLIRAsmParser ${SPARSE_LLVM_LIBRARIES})
