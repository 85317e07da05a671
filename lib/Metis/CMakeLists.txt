add_library(sparse-metis MODULE Metis.cpp)
target_include_directories(sparse-metis SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
target_link_libraries(sparse-metis PRIVATE ${METIS_LIBRARY})
