file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sparse-runtime SHARED ${sources})
set_target_properties(sparse-runtime PROPERTIES SOVERSION 0 EXPORT_NAME Runtime)
# Where scripts/bundle puts the shared libraries.
set_target_properties(sparse-runtime PROPERTIES BUILD_RPATH $ORIGIN/private)
target_link_libraries(sparse-runtime PRIVATE SparseRuntime SparseCpuKernels ${SPARSE_KEEP_SLEEF})
target_include_directories(sparse-runtime INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
# Without this it would also export the standard library's templates.
target_link_options(sparse-runtime PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
