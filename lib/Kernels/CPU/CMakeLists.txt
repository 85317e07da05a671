sparse_add_objects(SparseCpuKernels SparseSupport PkgConfig::Highway Threads::Threads)
target_link_libraries(SparseCpuKernels PRIVATE Eigen3::Eigen)
target_include_directories(SparseCpuKernels PRIVATE ${PROJECT_SOURCE_DIR}/lib)

# Highway includes a file again for each instruction set, and must be told its name.
get_target_property(sources SparseCpuKernels SOURCES)
foreach(source IN LISTS sources)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/lib ${source})
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS "HWY_TARGET_INCLUDE=\"${name}\"")
endforeach()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SPARSE_CPU_TARGETS "HWY_AVX2|HWY_AVX3" CACHE STRING "Highway targets beside the portable one")
  target_compile_definitions(SparseCpuKernels PRIVATE
    "HWY_DISABLED_TARGETS=(((1LL << 15) - 1) & ~(${SPARSE_CPU_TARGETS}))")
endif()
