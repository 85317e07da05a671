# libsparse-compiler: the compiler with MLIR and LLVM, the runtime and the CPU kernels. The tools and
# the Python package link it in place of a copy each. The file formats stay in the tools, so that
# importing the package loads no libzip and no OpenSSL.

add_library(sparse-compiler SHARED Random.cpp)
# Its C++ interface changes with each minor version.
set_target_properties(sparse-compiler PROPERTIES
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Of these archives the library takes every object, also those that only its users call.
get_property(ours GLOBAL PROPERTY SPARSE_COMPILER_LIBRARIES)
set(public ${ours} SparseSupport MLIRIR MLIRPass MLIRSupport MLIROptLib MLIRLspServerLib)
list(TRANSFORM public REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE whole)
target_link_options(sparse-compiler PRIVATE LINKER:--push-state,--whole-archive ${whole}
  LINKER:--pop-state)
# MLIR's archives name none of LLVM's, which therefore come last.
target_link_libraries(sparse-compiler PRIVATE
  SparseRuntime SparseCpuKernels SparseExecution ${public} LLVMSupportLSP ${SPARSE_LLVM_LIBRARIES})

# It exports our symbols, MLIR's and those of LLVM's support library. LLVM's IR and code generators
# stay private, which lets the linker drop what we do not use of them.
set(private ${LLVM_AVAILABLE_LIBS})
list(REMOVE_ITEM private LLVMSupport LLVMSupportLSP)
list(TRANSFORM private REPLACE ".+" "lib\\0.a")
list(JOIN private : private)
sparse_limit_exports(sparse-compiler ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(sparse-compiler PRIVATE LINKER:--exclude-libs=${private})

# The process may hold another LLVM, such as Triton's. Ours must never call into that one, nor share
# a variable with it.
target_link_options(sparse-compiler PRIVATE LINKER:-Bsymbolic)
if(SPARSE_HAS_LLD)
  target_link_options(sparse-compiler PRIVATE LINKER:--no-gnu-unique)
endif()
# The sanitizers' functions are in the program.
if(NOT SPARSE_SANITIZE)
  target_link_options(sparse-compiler PRIVATE LINKER:--no-undefined)
endif()
