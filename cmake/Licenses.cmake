# What we pass on of others' libraries goes with their licences.

# Shared libraries that a plain Linux has, and that we therefore do not carry.
set(SPARSE_ON_EVERY_HOST "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc[+][+])[.]so")

# Adds to `linked_in` the header `name`, as a file of the library that it belongs to.
macro(sparse_link_in_header name)
  unset(header)
  find_file(header ${name} HINTS ${ARGN} NO_CACHE REQUIRED)
  list(APPEND linked_in ${header})
endmacro()

# sparse_install_licenses(COMPONENT DESTINATION TARGET...)
#
# Shared libraries are found from the targets. Static and header-only ones leave no trace in a
# binary, so they are listed here.
function(sparse_install_licenses component destination)
  set(linked_in)
  get_target_property(eigen Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
  sparse_link_in_header(Eigen/Core ${eigen})
  sparse_link_in_header(hwy/highway.h ${Highway_INCLUDE_DIRS})
  if(sparse-run IN_LIST ARGN OR sparse-python IN_LIST ARGN)
    get_target_property(fast_float FastFloat::fast_float INTERFACE_INCLUDE_DIRECTORIES)
    get_target_property(json nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
    sparse_link_in_header(fast_float/fast_float.h ${fast_float})
    sparse_link_in_header(nlohmann/json.hpp ${json})
    list(APPEND linked_in $<TARGET_FILE:LLVMCore> $<TARGET_FILE:MLIRIR>)
  endif()
  if(sparse-python IN_LIST ARGN)
    sparse_link_in_header(nanobind/nanobind.h ${nanobind_DIR}/../include)
  endif()
  if(sparse-cuda IN_LIST ARGN)
    list(TRANSFORM CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES APPEND /cccl OUTPUT_VARIABLE cccl)
    sparse_link_in_header(cub/version.cuh ${cccl} ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    list(APPEND linked_in ${CUDA_cudart_static_LIBRARY})
  endif()

  set(binaries)
  foreach(target IN LISTS ARGN)
    list(APPEND binaries $<TARGET_FILE:${target}>)
  endforeach()
  if(component MATCHES "^bundle")
    set(only_if_named EXCLUDE_FROM_ALL)
  endif()
  install(CODE "block()
    set(component ${component})
    set(destination \"${destination}\")
    set(binaries \"${binaries}\")
    set(linked_in \"${linked_in}\")
    set(on_every_host \"${SPARSE_ON_EVERY_HOST}\")
    include(\"${PROJECT_SOURCE_DIR}/cmake/CopyLicenses.cmake\")
    endblock()" COMPONENT ${component} ${only_if_named})
endfunction()
