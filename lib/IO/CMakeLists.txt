sparse_add_objects(SparseIO SparseSupport ZLIB::ZLIB PkgConfig::Zip PNG::PNG Threads::Threads)
target_link_libraries(SparseIO PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json)
# For the CPU device's thread pool.
target_include_directories(SparseIO PRIVATE ${PROJECT_SOURCE_DIR}/lib)

# For tools that write files but have no tensors, and so no runtime.
add_library(SparseOutputFiles STATIC Folders.cpp OutputFiles.cpp Temporary.cpp)
target_link_libraries(SparseOutputFiles PUBLIC SparseSupport ZLIB::ZLIB Threads::Threads)
