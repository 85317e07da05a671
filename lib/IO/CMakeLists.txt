# These need no runtime, so sparse-opt links them alone.
file(GLOB files CONFIGURE_DEPENDS Files/*.cpp)
add_library(SparseFiles STATIC ${files})
target_link_libraries(SparseFiles PUBLIC SparseSupport ZLIB::ZLIB Threads::Threads)

sparse_add_objects(SparseIO SparseFiles PkgConfig::Zip PNG::PNG EXCEPT ${files})
target_link_libraries(SparseIO PRIVATE FastFloat::fast_float nlohmann_json::nlohmann_json)
