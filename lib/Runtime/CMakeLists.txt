sparse_add_objects(SparseRuntime SparseSupport ${CMAKE_DL_LIBS})
target_include_directories(SparseRuntime PRIVATE ${PROJECT_SOURCE_DIR}/lib)
