# SPARSE_MINIMAL=cpu|cuda: code for this machine's processor and GPU alone, and no MPI plugin. These
# are no cache variables, so the options are back when SPARSE_MINIMAL is OFF again.

set(SPARSE_MINIMAL OFF CACHE STRING "cpu or cuda: build only what this machine needs for that")
if(NOT SPARSE_MINIMAL MATCHES "^(OFF|cpu|cuda)$")
  message(FATAL_ERROR "SPARSE_MINIMAL: expected OFF, cpu or cuda, found '${SPARSE_MINIMAL}'")
elseif(NOT SPARSE_MINIMAL)
  return()
endif()

set(SPARSE_ENABLE_MPI OFF)

# Highway always adds its portable target.
file(STRINGS /proc/cpuinfo features REGEX ^flags LIMIT_COUNT 1)
if(features MATCHES " avx512vl" AND features MATCHES " avx512bw" AND features MATCHES " avx512dq")
  set(SPARSE_CPU_TARGETS HWY_AVX3)
elseif(features MATCHES " avx2")
  set(SPARSE_CPU_TARGETS HWY_AVX2)
else()
  set(SPARSE_CPU_TARGETS 0)
endif()

if(SPARSE_MINIMAL STREQUAL cpu)
  set(SPARSE_ENABLE_CUDA OFF)
elseif(NOT CMAKE_CUDA_ARCHITECTURES)
  # Of the two default architectures, one will do if it serves every GPU here.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE capabilities ERROR_QUIET)
  if(capabilities MATCHES "^(8[.][0-9]\n)+$")
    set(CMAKE_CUDA_ARCHITECTURES 80-real)
  elseif(capabilities MATCHES "^((9|1[0-9])[.][0-9]\n)+$")
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
endif()
