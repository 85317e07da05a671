file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(SparseSupport STATIC ${sources})
