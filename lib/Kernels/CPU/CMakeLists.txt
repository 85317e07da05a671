sparse_add_objects(SparseCpuKernels SparseSupport PkgConfig::Highway Threads::Threads)
target_link_libraries(SparseCpuKernels PRIVATE Eigen3::Eigen)
# Highway includes each kernel file again, by its name, for each instruction set.
target_include_directories(SparseCpuKernels PRIVATE .)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(SPARSE_CPU_TARGETS "HWY_AVX2|HWY_AVX3" CACHE STRING "Highway targets beside the portable one")
  target_compile_definitions(SparseCpuKernels PRIVATE
    "HWY_DISABLED_TARGETS=(((1LL << 15) - 1) & ~(${SPARSE_CPU_TARGETS}))")

  # Eigen takes its instruction set from the compiler's flags. These copies are archives, linked
  # after all portable objects, so that those keep their own copy of any inline function they share.
  set(Avx2_flags -mavx2 -mfma)
  set(Avx512_flags ${Avx2_flags} -mavx512f -mavx512dq $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  foreach(isa Avx2 Avx512)
    add_library(SparseEigen${isa} STATIC EigenProduct.cpp)
    target_compile_definitions(SparseEigen${isa} PRIVATE SPARSE_EIGEN_ISA=${isa})
    target_compile_options(SparseEigen${isa} PRIVATE ${${isa}_flags})
    target_link_libraries(SparseEigen${isa} PRIVATE Eigen3::Eigen)
    target_link_libraries(SparseCpuKernels PUBLIC SparseEigen${isa})
  endforeach()
endif()
