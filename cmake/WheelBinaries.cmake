# Installs `module`, `libraries` and `programs` into a wheel, with the shared libraries that a plain
# Linux lacks. Those get names of their own, for the loader takes one library of each name for a
# whole process.

cmake_policy(VERSION 3.25)

set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/sparse_mlir)
file(MAKE_DIRECTORY ${package}/bin ${package}/lib)
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} ${libraries} EXECUTABLES ${programs}
  RESOLVED_DEPENDENCIES_VAR needed
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\\+\\+|z)\\.so"
  "^libsparse-")

function(private_name path result)
  cmake_path(GET path FILENAME name)
  string(REGEX REPLACE "^lib" libsparse-private- name ${name})
  set(${result} ${name} PARENT_SCOPE)
endfunction()

function(install_binary from to search_path)
  execute_process(COMMAND ${strip} --strip-unneeded -o ${to} ${from} COMMAND_ERROR_IS_FATAL ANY)
  set(renamings)
  foreach(path IN LISTS needed)
    cmake_path(GET path FILENAME name)
    private_name(${path} renamed)
    list(APPEND renamings --replace-needed ${name} ${renamed})
  endforeach()
  cmake_path(GET to FILENAME name)
  set(naming --set-soname ${name})
  if(from IN_LIST programs)
    set(naming)
  endif()
  # One change at a time: patchelf can damage a file when it makes several kinds at once.
  foreach(change IN ITEMS "${renamings}" "${naming}" "--set-rpath;${search_path}")
    if(change)
      execute_process(COMMAND ${patchelf} ${change} ${to} COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endfunction()

cmake_path(GET module FILENAME name)
install_binary(${module} ${package}/${name} $ORIGIN/lib)
foreach(path IN LISTS libraries)
  cmake_path(GET path FILENAME name)
  # The second folder is that of the cuBLAS from NVIDIA's Python packages.
  install_binary(${path} ${package}/lib/${name} $ORIGIN:$ORIGIN/../../nvidia/cu13/lib)
endforeach()
foreach(path IN LISTS programs)
  cmake_path(GET path FILENAME name)
  install_binary(${path} ${package}/bin/${name} $ORIGIN/../lib)
endforeach()
foreach(path IN LISTS needed)
  private_name(${path} name)
  install_binary(${path} ${package}/lib/${name} $ORIGIN)
endforeach()
