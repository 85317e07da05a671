add_library(sparse-mpi MODULE Transport.cpp)
target_compile_definitions(sparse-mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(sparse-mpi PRIVATE MPI::MPI_C Threads::Threads)
