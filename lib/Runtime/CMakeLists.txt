sparse_add_objects(SparseRuntime SparseSupport ${CMAKE_DL_LIBS})
