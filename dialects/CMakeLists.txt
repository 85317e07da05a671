set(out ${PROJECT_BINARY_DIR}/include/sparse-mlir/Dialect)
file(GLOB_RECURSE records CONFIGURE_DEPENDS *.td)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
set_property(DIRECTORY PROPERTY generated)

function(sparse_tablegen source output)
  add_custom_command(OUTPUT ${out}/${output}
    COMMAND ${SPARSE_TABLEGEN} ${ARGN} --write-if-changed ${includes} -I${CMAKE_CURRENT_SOURCE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source}.td -o ${out}/${output}
    DEPENDS ${records})
  set_property(DIRECTORY APPEND PROPERTY generated ${out}/${output})
endfunction()

# NAME.h.inc and NAME.cpp.inc, of one kind of records.
function(sparse_tablegen_pair source name kind)
  sparse_tablegen(${source} ${name}.h.inc -gen-${kind}-decls)
  sparse_tablegen(${source} ${name}.cpp.inc -gen-${kind}-defs)
endfunction()

# The ops of each family are defined in a file of their own, which keeps those files quick to compile.
# Families.h.inc lists the ops of each family as FAMILYOps, and those lists as Families.
function(sparse_tablegen_families dialect)
  set(index ${dialect}/${dialect}Ops)
  sparse_tablegen(${index} ${dialect}/IR/Ops.h.inc -gen-op-decls)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${index}.td)
  file(STRINGS ${index}.td families REGEX "^include")
  list(TRANSFORM families REPLACE ".*/(.*)\\.td.*" "\\1")
  foreach(family IN LISTS families)
    sparse_tablegen(${dialect}/${family} ${dialect}/IR/${family}.cpp.inc -gen-op-defs)
    string(APPEND lists
      "using ${family}Ops = OpList<\n#define GET_OP_LIST\n#include \"${family}.cpp.inc\"\n>;\n")
  endforeach()
  list(JOIN families "Ops, " names)
  file(CONFIGURE OUTPUT ${out}/${dialect}/IR/Families.h.inc
    CONTENT "${lists}using Families = OpList<${names}Ops>;\n")
endfunction()

foreach(dialect Sparse Plan Runtime)
  file(MAKE_DIRECTORY ${out}/${dialect}/IR)
  sparse_tablegen_pair(${dialect}/Dialect ${dialect}/IR/Dialect dialect)
endforeach()
foreach(dialect Sparse Plan)
  sparse_tablegen_pair(${dialect}/Dialect ${dialect}/IR/Types typedef)
  sparse_tablegen_pair(${dialect}/Dialect ${dialect}/IR/Interfaces op-interface)
  sparse_tablegen_families(${dialect})
endforeach()
sparse_tablegen_pair(Runtime/RuntimeOps Runtime/IR/Ops op)
sparse_tablegen_pair(Rules Rules op-interface)
sparse_tablegen(Passes Passes.h.inc -gen-pass-decls -name Sparse)

get_property(generated DIRECTORY PROPERTY generated)
add_custom_target(SparseGenerated DEPENDS ${generated})
