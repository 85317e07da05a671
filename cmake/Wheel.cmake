# What a wheel holds beside the Python files. Included from python/.

# The tools become part of the module, so that the wheel has one copy of LLVM and not five.
get_directory_property(tools DIRECTORY ${PROJECT_SOURCE_DIR}/tools BUILDSYSTEM_TARGETS)
foreach(tool IN LISTS tools)
  set(source ${PROJECT_SOURCE_DIR}/tools/${tool}.cpp)
  string(MAKE_C_IDENTIFIER ${tool}_main symbol)
  configure_file(native/Tool.cpp.in ${tool}.cpp @ONLY)
  get_target_property(libraries ${tool} LINK_LIBRARIES)
  list(REMOVE_ITEM libraries ${SPARSE_LLVM_LIBRARIES})
  add_library(${tool}-linked OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${tool}.cpp)
  target_include_directories(${tool}-linked PRIVATE native)
  target_link_libraries(${tool}-linked PRIVATE ${libraries})
  list(REMOVE_ITEM libraries SparseMlirHeaders)
  target_link_libraries(sparse-python PRIVATE ${tool}-linked ${libraries})
endforeach()

set(binaries "$<TARGET_SONAME_FILE:sparse-runtime>")
set(carried sparse-runtime)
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
