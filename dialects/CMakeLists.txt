set(out ${PROJECT_BINARY_DIR}/include/sparse-mlir/Dialect)
file(MAKE_DIRECTORY ${out})

function(sparse_tablegen source output)
  set(inputs ${CMAKE_CURRENT_SOURCE_DIR}/${source}.td)
  list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
  add_custom_command(OUTPUT ${out}/${output}
    COMMAND ${SPARSE_TABLEGEN} ${ARGN} --write-if-changed ${includes}
            -I${CMAKE_CURRENT_SOURCE_DIR} ${inputs} -o ${out}/${output}
    DEPENDS ${inputs} Base.td)
  set(generated ${generated} ${out}/${output} PARENT_SCOPE)
endfunction()

sparse_tablegen(Base Dialect.h.inc -gen-dialect-decls)
sparse_tablegen(Base Dialect.cpp.inc -gen-dialect-defs)
sparse_tablegen(Base Types.h.inc -gen-typedef-decls)
sparse_tablegen(Base Types.cpp.inc -gen-typedef-defs)
sparse_tablegen(Interfaces Interfaces.h.inc -gen-op-interface-decls)
sparse_tablegen(Interfaces Interfaces.cpp.inc -gen-op-interface-defs)
sparse_tablegen(Passes Passes.h.inc -gen-pass-decls -name Sparse)
foreach(family Elementwise Structure Math Control Plan Kernel Internal
               Attention Spgemm Solve Convolution Selection Shard)
  sparse_tablegen(${family}Ops ${family}Ops.h.inc -gen-op-decls)
  sparse_tablegen(${family}Ops ${family}Ops.cpp.inc -gen-op-defs)
endforeach()
add_custom_target(SparseGenerated DEPENDS ${generated})
