# Finds MLIR 22, and defines how the compiler's libraries are built.

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "MLIR 22 is needed, but MLIR_DIR holds ${LLVM_PACKAGE_VERSION}")
endif()
find_program(SPARSE_TABLEGEN mlir-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

# Distributions tie MLIR's archives to the shared LLVM. Linked to LLVM's archives instead, the
# compiler is smaller, starts sooner and runs where MLIR is not installed.
llvm_map_components_to_libnames(SPARSE_LLVM_LIBRARIES
  core support analysis asmparser bitreader bitwriter irreader linker transformutils scalaropts ipo
  instcombine frontendopenmp orcjit nativecodegen NVPTXCodeGen NVPTXDesc NVPTXInfo)
foreach(library IN LISTS MLIR_EXPORTED_TARGETS)
  if(TARGET ${library})
    get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
    if(links)
      list(REMOVE_ITEM links LLVM)
      set_target_properties(${library} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}")
    endif()
  endif()
endforeach()

add_library(SparseMlirHeaders INTERFACE)
target_include_directories(SparseMlirHeaders SYSTEM INTERFACE
  ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
# Little of a run is spent in our own passes, and this halves their build time.
target_compile_options(SparseMlirHeaders INTERFACE $<$<CONFIG:Release>:-O1>)

# A library of the sources in the current folder. All share the first one's precompiled header, and
# all become part of libsparse-compiler.
function(sparse_add_compiler_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  add_dependencies(${name} SparseGenerated)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  set_property(GLOBAL APPEND PROPERTY SPARSE_COMPILER_LIBRARIES ${name})
  target_link_libraries(${name} PUBLIC SparseSupport PRIVATE SparseMlirHeaders ${ARGN})
  if(name STREQUAL SparseDialect)
    target_precompile_headers(${name} PRIVATE
      <mlir/Dialect/Arith/IR/Arith.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/SCF/IR/SCF.h>
      <mlir/Dialect/Tensor/IR/Tensor.h> <mlir/IR/BuiltinOps.h> <mlir/IR/DialectImplementation.h>
      <mlir/IR/IRMapping.h> <llvm/ADT/TypeSwitch.h>
      <sparse-mlir/Dialect/Sparse/IR/Ops.h> <sparse-mlir/Dialect/Plan/IR/Ops.h>)
  else()
    target_precompile_headers(${name} REUSE_FROM SparseDialect)
  endif()
endfunction()
