#include "Kernels/Common/Convolution/Pooling.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/WideLoops.h"

SPARSE_REGISTER_EACH_TARGET(PoolingKernels, CommonPoolingKernels<WideLoops>)
