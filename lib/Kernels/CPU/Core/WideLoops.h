// `Loops::forEach` with its body compiled for one instruction set, for a common kernel that the
// compiler vectorises. Include it after `EachTarget.h`.
#include "Parallel.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

struct WideLoops {
  template <class Body>
  static void forEach(Stream &stream, int64_t count, const Body &body, int64_t work = 1) {
    parallelFor(stream, count, ceilDiv(kTaskWork, work),
                [&](int64_t begin, int64_t end) { run(body, begin, end); });
  }

private:
  template <class Body>
  HWY_FLATTEN static void run(Body body, int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i)
      body(i);
  }
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
