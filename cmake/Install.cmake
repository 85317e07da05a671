# A tree that may be moved: it holds the shared libraries that a plain Linux lacks, and every path
# in it is relative.

include(CMakePackageConfigHelpers)

set(private_libraries lib/sparse-mlir)
set(licenses share/sparse-mlir/licenses)
set(plugins)
if(SPARSE_HAS_CUDA)
  set(plugins sparse-cuda)
endif()
set(libraries sparse-runtime ${plugins})
get_property(tools GLOBAL PROPERTY SPARSE_TOOLS)
set(compiler)
if(tools)
  set(compiler sparse-compiler)
endif()
set(metis)
if(SPARSE_HAS_METIS)
  set(metis sparse-metis)
endif()

set_target_properties(sparse-runtime PROPERTIES VERSION ${PROJECT_VERSION})
# With a path of its own, the build tree would be given padding that means the current folder.
set_target_properties(${libraries} ${compiler} ${tools} ${metis} PROPERTIES
  INSTALL_RPATH $ORIGIN/../${private_libraries}
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET ${tools} APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib)
foreach(target IN LISTS libraries compiler tools metis)
  # Unlike the newer RUNPATH, an RPATH also serves the libraries that those libraries need.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

install(TARGETS sparse-runtime EXPORT SparseMLIR RUNTIME_DEPENDENCY_SET needed
  LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT development)
if(SPARSE_HAS_CUDA)
  install(TARGETS sparse-cuda LIBRARY DESTINATION lib COMPONENT runtime)
endif()
if(TARGET sparse-mpi)
  # It uses the MPI of the machine, which must be the kind that it was built with.
  install(TARGETS sparse-mpi LIBRARY DESTINATION lib COMPONENT tools)
endif()
if(tools)
  install(TARGETS ${tools} EXPORT SparseMLIR RUNTIME_DEPENDENCY_SET needed_by_tools
    RUNTIME DESTINATION bin COMPONENT tools)
  install(TARGETS ${compiler} EXPORT SparseMLIRCompiler RUNTIME_DEPENDENCY_SET needed_by_tools
    INCLUDES DESTINATION include LIBRARY DESTINATION lib COMPONENT tools NAMELINK_SKIP)
  if(metis)
    install(TARGETS ${metis} RUNTIME_DEPENDENCY_SET needed_by_tools LIBRARY DESTINATION lib COMPONENT tools)
  endif()
endif()

function(sparse_install_dependencies set component)
  install(RUNTIME_DEPENDENCY_SET ${set} DESTINATION ${private_libraries} COMPONENT ${component}
    PRE_EXCLUDE_REGEXES ${SPARSE_ON_EVERY_HOST})
endfunction()
sparse_install_dependencies(needed runtime)
sparse_install_licenses(runtime ${licenses} ${libraries})
install(FILES LICENSE DESTINATION share/sparse-mlir COMPONENT runtime)
if(tools)
  sparse_install_dependencies(needed_by_tools tools)
  sparse_install_licenses(tools ${licenses} ${compiler} ${tools} ${metis})
  # For scripts/bundle. The other tools and libraries need nothing that these do not.
  sparse_install_licenses(bundle licenses ${compiler} sparse-run ${plugins} ${metis})
endif()
if(TARGET sparse-python)
  sparse_install_licenses(bundle-python licenses sparse-python)
endif()

set(package lib/cmake/SparseMLIR)
write_basic_package_version_file(SparseMLIRConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT SparseMLIR NAMESPACE SparseMLIR:: FILE SparseMLIRTargets.cmake
  DESTINATION ${package} COMPONENT development)
install(FILES cmake/SparseMLIRConfig.cmake ${PROJECT_BINARY_DIR}/SparseMLIRConfigVersion.cmake
  DESTINATION ${package} COMPONENT development)
install(FILES include/sparse_mlir.h DESTINATION include COMPONENT development)
if(tools)
  set_target_properties(${compiler} PROPERTIES EXPORT_NAME Compiler INTERFACE_COMPILE_FEATURES cxx_std_20)
  install(EXPORT SparseMLIRCompiler NAMESPACE SparseMLIR:: DESTINATION ${package} COMPONENT development)
  install(DIRECTORY include/sparse-mlir ${PROJECT_BINARY_DIR}/include/sparse-mlir
    DESTINATION include COMPONENT development)
  install(DIRECTORY dialects DESTINATION share/sparse-mlir COMPONENT development
    FILES_MATCHING PATTERN *.td)
endif()
install(FILES README.md CHANGELOG.md DESTINATION share/sparse-mlir COMPONENT manual)
install(DIRECTORY docs examples DESTINATION share/sparse-mlir COMPONENT manual
  PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR TXZ)
set(CPACK_THREADS 0)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS)
foreach(component runtime tools development manual)
  list(APPEND CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} ${component} /)
endforeach()
include(CPack)
