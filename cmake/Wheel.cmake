# What a wheel holds beside the Python files. Included from python/.

get_property(tools GLOBAL PROPERTY SPARSE_TOOLS)
list(TRANSFORM tools REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE programs)
set(binaries $<TARGET_SONAME_FILE:sparse-runtime> $<TARGET_SONAME_FILE:sparse-compiler>)
set(carried sparse-runtime sparse-compiler ${tools})
if(SPARSE_HAS_CUDA)
  list(APPEND binaries $<TARGET_FILE:sparse-cuda>)
  list(APPEND carried sparse-cuda)
endif()
add_dependencies(sparse-python ${carried})
sparse_install_licenses(wheel ${SKBUILD_METADATA_DIR}/licenses/third-party sparse-python ${carried})
find_program(SPARSE_PATCHELF patchelf REQUIRED)
install(CODE "
  set(module \"$<TARGET_FILE:sparse-python>\")
  set(libraries \"${binaries}\")
  set(programs \"${programs}\")
  set(patchelf \"${SPARSE_PATCHELF}\")
  set(strip \"${CMAKE_STRIP}\")
  include(\"${PROJECT_SOURCE_DIR}/cmake/WheelBinaries.cmake\")" COMPONENT wheel)

# A wheel cannot hold the usual symbolic link.
set(link ${CMAKE_CURRENT_BINARY_DIR}/libsparse-runtime.so)
file(GENERATE OUTPUT ${link} CONTENT "INPUT($<TARGET_SONAME_FILE_NAME:sparse-runtime>)\n")
install(FILES ${link} DESTINATION sparse_mlir/lib COMPONENT wheel)
install(FILES ${PROJECT_SOURCE_DIR}/include/sparse_mlir.h
  DESTINATION sparse_mlir/include COMPONENT wheel)
install(FILES sparse_mlir_tools.py DESTINATION . COMPONENT wheel)
