sparse_add_objects(SparseDriver SparseSupport)
target_link_libraries(SparseDriver PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(Tool.cpp PROPERTIES
  COMPILE_DEFINITIONS SPARSE_VERSION="${PROJECT_VERSION}")
