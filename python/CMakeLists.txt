# The package `sparse_mlir`, in the build folder's `python` and in wheels.

# Python itself would have to be built with the sanitizers.
if(SPARSE_SANITIZE)
  return()
endif()

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3.1 QUIET CONFIG)
endif()
if(NOT nanobind_FOUND AND SKBUILD)
  message(FATAL_ERROR "The Python package needs Python's headers and nanobind 3.1 or later")
elseif(NOT nanobind_FOUND)
  message(STATUS "Python package: OFF (it needs Python 3.11, its headers and nanobind 3.1)")
  return()
endif()

# With nanobind's own code in a package of its own, one build serves every version of Python.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
nanobind_add_module(sparse-python BACKEND_MODULE nanobind_backend STABLE_ABI_VERSION 3.11
  NB_DOMAIN sparse_mlir NB_SUPPRESS_WARNINGS ${sources})
set(package ${CMAKE_CURRENT_BINARY_DIR}/sparse_mlir)
set_target_properties(sparse-python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
  INSTALL_RPATH $ORIGIN/lib BUILD_WITH_INSTALL_RPATH ON)
set_source_files_properties(native/Module.cpp PROPERTIES
  COMPILE_DEFINITIONS SPARSE_VERSION="${PROJECT_VERSION}")
sparse_limit_exports(sparse-python ${CMAKE_CURRENT_SOURCE_DIR}/native/exports.map)
target_link_libraries(sparse-python PRIVATE sparse-compiler)
if(SKBUILD)
  include(Wheel)
endif()

# Links, so that an edit of a Python file needs no build.
function(sparse_link_into_package path link)
  cmake_path(GET link PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${folder})
  file(CREATE_LINK ${path} ${link} SYMBOLIC)
endfunction()

set(origin ${CMAKE_CURRENT_SOURCE_DIR}/sparse_mlir)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${origin}
  ${origin}/*.py ${origin}/*.pyi ${origin}/py.typed)
foreach(module IN LISTS modules)
  sparse_link_into_package(${origin}/${module} ${package}/${module})
endforeach()
cmake_path(GET CMAKE_LIBRARY_OUTPUT_DIRECTORY FILENAME libraries)
sparse_link_into_package(${CMAKE_LIBRARY_OUTPUT_DIRECTORY} ${package}/${libraries})

# Lets `torch.compile` find the back end by its name here too, as pyproject.toml does for a wheel.
set(metadata ${CMAKE_CURRENT_BINARY_DIR}/sparse_mlir_build-0.dist-info)
file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: sparse-mlir-build\nVersion: 0\n")
file(WRITE ${metadata}/entry_points.txt
  "[torch_dynamo_backends]\nsparse_mlir = sparse_mlir.torch:backend\n")
