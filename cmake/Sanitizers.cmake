# SPARSE_SANITIZE: every finding ends the program.

if(SPARSE_SANITIZE)
  # MLIR's archives have no type information for `vptr` and no prologues for `function`.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    list(APPEND sanitizers -fno-sanitize=function)
  endif()
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-O1;-g1;-fno-omit-frame-pointer>")
  add_link_options(${sanitizers})
endif()
