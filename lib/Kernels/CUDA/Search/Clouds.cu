#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Search/Clouds.h"
#include "Rows.cuh"

namespace sparse_mlir::kernels::cuda {

struct AddingLoops : Loops {
  __device__ static void add(int64_t &word, int64_t amount) { addAtomically(word, amount); }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonCloudKernels<AddingLoops>>();

} // namespace sparse_mlir::kernels::cuda
