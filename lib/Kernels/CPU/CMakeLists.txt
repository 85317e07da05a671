sparse_add_objects(SparseCpuKernels SparseSupport PkgConfig::Highway Threads::Threads)
target_link_libraries(SparseCpuKernels PRIVATE Eigen3::Eigen)
target_include_directories(SparseCpuKernels PRIVATE ${PROJECT_SOURCE_DIR}/lib)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SPARSE_CPU_TARGETS "HWY_AVX2|HWY_AVX3" CACHE STRING "Highway targets beside the portable one")
  target_compile_definitions(SparseCpuKernels PRIVATE
    "HWY_DISABLED_TARGETS=(((1LL << 15) - 1) & ~(${SPARSE_CPU_TARGETS}))")
endif()
