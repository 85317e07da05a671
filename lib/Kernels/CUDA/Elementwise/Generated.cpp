// Launches generated PTX. `CudaKernel.cpp` in the compiler describes its parameters.
#include "Kernels/CUDA/Core/LaunchQueue.h"
#include "Kernels/CUDA/Reduction/Partials.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Support/Arithmetic.h"

#include <future>
#include <numeric>
#include <thread>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int64_t kThreadElements = 4;
constexpr int kThreadsInBlock = 256;

/// The elements as `segments` runs of `length`, each shared by `threads` that stride through it.
/// A thread's partial sums then have the shape `partials`, and add up to the shape `summed`.
struct Tiling {
  int64_t segments, length, threads;
  Shape partials, summed;
};

/// The dimensions that `output` is summed along, if they are adjacent.
std::optional<AxisShape> summedAxis(const Shape &shape, const Shape &output) {
  Shape kept = output.padded(shape.rank());
  AxisShape axis{1, 1, 1};
  for (int dimension = 0; dimension < shape.rank(); ++dimension) {
    if (kept[dimension] == shape[dimension])
      (axis.size == 1 ? axis.outer : axis.inner) *= shape[dimension];
    else if (axis.inner == 1)
      axis.size *= shape[dimension];
    else
      return std::nullopt;
  }
  return axis;
}

std::optional<Tiling> tileSums(const GeneratedKernel &kernel, const MapProblem &problem) {
  std::optional<Shape> common;
  for (size_t output = 0; output < problem.outputs.size(); ++output)
    if ((kernel.summedOutputs >> output & 1) != 0) {
      Shape shape = problem.outputs[output].shape.padded(problem.shape.rank());
      if (common && shape != common)
        return std::nullopt;
      common = shape;
    }
  std::optional<AxisShape> axis = common ? summedAxis(problem.shape, *common) : std::nullopt;
  if (!axis || axis->size == 1)
    return std::nullopt;
  // Enough threads to fill a large GPU; a constant, so that the order of the sums is one too.
  constexpr int64_t kThreads = 1 << 18;
  int64_t length = axis->size * axis->inner;
  // Eight threads read a cache line together, but on a short segment their partial sums would be as
  // many as its elements. Two still read whole sectors.
  int64_t fewestThreads = std::clamp<int64_t>(length / 64 * 2, 2, 8);
  int64_t threads =
      std::min(std::max(kThreads / axis->outer, fewestThreads), ceilDiv(length, kThreadElements));
  threads = std::max(threads, ceilDiv(length, kThreadElements * kLongestRun));
  threads = roundUp(threads, axis->inner / std::gcd(axis->inner, kThreadElements));
  return Tiling{axis->outer,
                length,
                threads,
                {axis->outer, threads * kThreadElements / axis->inner, axis->inner},
                {axis->outer, 1, axis->inner}};
}

/// What the kernel multiplies by to divide by `divisor`.
int64_t reciprocal(int64_t divisor) { return static_cast<int64_t>(UINT64_MAX / divisor); }

void loadKernel(GeneratedKernel &kernel) {
  cudaLibrary_t library = nullptr;
  cudaKernel_t entry = nullptr;
  cudaFuncAttributes attributes;
  require(
      cudaLibraryLoadData(&library, kernel.ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  require(cudaLibraryGetKernel(&entry, library, kernel.entryName.c_str()));
  kernel.loaded = std::shared_ptr<void>(entry, [library](void *) {
    LaunchQueue::forgetAll();
    cudaLibraryUnload(library);
  });
  // The driver would otherwise put off compiling it until its first launch.
  require(cudaFuncGetAttributes(&attributes, entry));
}

struct Kernels final : GeneratedKernels {
  void load(std::span<GeneratedKernel> kernels) const override {
    int device = 0;
    require(cudaGetDevice(&device));
    size_t workers = std::clamp<size_t>(std::thread::hardware_concurrency(), 1, 8);
    std::vector<std::future<void>> loads;
    for (size_t worker = 0; worker < std::min(workers, kernels.size()); ++worker)
      loads.push_back(std::async(std::launch::async, [=] {
        require(cudaSetDevice(device));
        for (size_t index = worker; index < kernels.size(); index += workers)
          loadKernel(kernels[index]);
      }));
    for (std::future<void> &load : loads)
      load.get();
  }

  void run(Stream &stream, const GeneratedKernel &kernel,
           const MapProblem &problem) const override {
    int64_t elements = problem.shape.elements();
    std::optional<Tiling> sums = tileSums(kernel, problem);
    // Otherwise each thread takes one step, and a summed output is written out in full.
    Tiling tiling =
        sums.value_or(Tiling{1, elements, ceilDiv(elements, kThreadElements), problem.shape, {}});
    int64_t threads = tiling.segments * tiling.threads;
    bool isAligned = tiling.segments == 1 || tiling.length % kThreadElements == 0;
    std::vector<int64_t> words = {threads, tiling.threads, reciprocal(tiling.threads),
                                  tiling.length, isAligned ? 1 : 0};
    Shape shape = problem.shape.padded(kernel.rank);
    for (int64_t size : shape)
      words.insert(words.end(), {size, reciprocal(size)});
    for (const TensorView &input : problem.inputs) {
      words.insert(words.end(), {reinterpret_cast<int64_t>(input.array.data),
                                 input.shape.elements() == elements ? 1 : 0});
      for (int64_t stride : broadcastStrides(input.shape, shape))
        words.push_back(stride);
    }
    std::vector<std::pair<TensorView, TensorView>> reductions;
    for (size_t index = 0; index < problem.outputs.size(); ++index) {
      const TensorView &output = problem.outputs[index];
      Array written = output.array;
      if ((kernel.summedOutputs >> index & 1) != 0) {
        written.dtype = accumulatorOf(written.dtype);
        written.data = stream.scratch<char>(threads * kThreadElements * sizeOf(written.dtype));
        reductions.push_back(
            {{written, tiling.partials},
             {output.array, sums ? tiling.summed : output.shape.padded(problem.shape.rank())}});
      }
      words.push_back(reinterpret_cast<int64_t>(written.data));
    }

    std::vector<Parameter> parameters;
    parameters.reserve(words.size());
    for (const int64_t &word : words)
      parameters.push_back(std::as_bytes(std::span(&word, 1)));
    auto grid = static_cast<unsigned>(ceilDiv(threads, kThreadsInBlock));
    of(stream).enqueue(kernel.loaded.get(), {dim3(grid), dim3(kThreadsInBlock)}, parameters);
    for (const auto &[partials, output] : reductions)
      reduce(stream, Reduction::Sum, partials, output);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
