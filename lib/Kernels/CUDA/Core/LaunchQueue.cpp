#include "LaunchQueue.h"

#include "Hazards.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Optimizations.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace sparse_mlir::kernels::cuda {
namespace {

/// A shorter run gains only microseconds, so it gets a graph only once its parameters repeat too.
constexpr size_t kFewestSteps = 5;
constexpr size_t kMostSteps = 4096;
constexpr size_t kMostRuns = 16;
constexpr size_t kMostGraphs = 12;

using Nodes = std::vector<cudaGraphNode_t>;

/// The nodes that the next captured launch would wait for.
Nodes lastCaptured(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaGraphNode_t *nodes = nullptr;
  size_t count = 0;
#if CUDART_VERSION >= 13000
  require(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, nullptr, &count));
#else
  require(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &count));
#endif
  return {nodes, nodes + count};
}

void captureAfter(cudaStream_t stream, Nodes nodes) {
#if CUDART_VERSION >= 13000
  require(cudaStreamUpdateCaptureDependencies(stream, nodes.data(), nullptr, nodes.size(),
                                              cudaStreamSetCaptureDependencies));
#else
  require(cudaStreamUpdateCaptureDependencies(stream, nodes.data(), nodes.size(),
                                              cudaStreamSetCaptureDependencies));
#endif
}

/// The limit never falls, as a launch that is held back or replayed may need the higher one.
void allowSharedBytes(const void *kernel, int bytes) {
  cudaFuncAttributes attributes;
  require(cudaFuncGetAttributes(&attributes, kernel));
  if (attributes.maxDynamicSharedSizeBytes < bytes)
    require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

/// Whether the two differ in a word that is too small to be an address.
bool differInSizes(Parameter a, Parameter b) {
  for (size_t offset = 0; offset < a.size(); offset += sizeof(uint64_t)) {
    uint64_t first = 0, second = 0;
    std::memcpy(&first, &a[offset], sizeof(first));
    std::memcpy(&second, &b[offset], sizeof(second));
    if (first != second && std::max(first, second) <= UINT32_MAX)
      return true;
  }
  return false;
}

std::atomic<uint64_t> forgettings = 0;

/// This thread's queues that have an open run. Between runs, a queue may move to another thread.
std::vector<LaunchQueue *> &queuesOfThisThread() {
  thread_local std::vector<LaunchQueue *> queues;
  return queues;
}

} // namespace

LaunchQueue::LaunchQueue(bool replays)
    : replays_(replays && !isDisabled("replay")), overlaps_(!isDisabled("overlap")) {
  require(cudaStreamCreateWithFlags(&own_, cudaStreamNonBlocking));
  require(cudaEventCreateWithFlags(&handover_, cudaEventDisableTiming));
  stream_ = own_;
}

LaunchQueue::~LaunchQueue() {
  std::erase(queuesOfThisThread(), this);
  cudaEventDestroy(handover_);
  cudaStreamDestroy(own_);
}

bool LaunchQueue::redirect(cudaStream_t foreign) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  require(cudaStreamIsCapturing(foreign, &status));
  flush();
  if (status != cudaStreamCaptureStatusNone) {
    beforeCapture_ = std::exchange(stream_, foreign);
    return true;
  }
  if (foreign_.empty())
    require(cudaStreamSynchronize(own_));
  if (std::ranges::count(foreign_, foreign) == 0)
    foreign_.push_back(foreign);
  // Freed results are reused at once, and any of these streams may still be reading one.
  for (cudaStream_t other : foreign_)
    if (other != foreign) {
      require(cudaEventRecord(handover_, other));
      require(cudaStreamWaitEvent(foreign, handover_));
    }
  stream_ = foreign;
  return false;
}

void LaunchQueue::endCapture() {
  stream_ = std::exchange(beforeCapture_, std::nullopt).value_or(stream_);
}

void LaunchQueue::beginRun() {
  queuesOfThisThread().push_back(this);
  if (uint64_t count = forgettings; std::exchange(forgettingsSeen_, count) != count)
    known_.clear();
}

void LaunchQueue::add(const void *kernel, const LaunchShape &shape,
                      std::span<const Parameter> parameters) {
  const auto &[grid, block, sharedBytes] = shape;
  constexpr unsigned kSharedUnasked = 48 << 10;
  if (sharedBytes > kSharedUnasked && sharedBytes > allowedShared_[kernel]) {
    allowSharedBytes(kernel, static_cast<int>(sharedBytes));
    allowedShared_[kernel] = sharedBytes;
  }
  add({kernel, nullptr, {grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes}},
      parameters);
}

void LaunchQueue::add(CudaStream::LibraryCall call, Parameter arguments) {
  add({nullptr, call}, {&arguments, 1});
}

void LaunchQueue::add(Step step, std::span<const Parameter> parameters) {
  if (steps_.empty())
    beginRun();
  step.begin = parameters_.size();
  step.firstOffset = offsets_.size();
  for (Parameter parameter : parameters) {
    offsets_.push_back(parameters_.size());
    parameters_.insert(parameters_.end(), parameter.begin(), parameter.end());
    parameters_.resize(roundUp(std::ssize(parameters_), alignof(std::max_align_t)));
  }
  step.end = parameters_.size();
  bool followsAny = false;
  for (KnownRun &run : known_) {
    run.isFollowed &=
        !isCaptured() && steps_.size() < run.steps.size() && run.steps[steps_.size()] == step;
    followsAny |= run.isFollowed;
  }
  steps_.push_back(step);
  readOnlyRanges_.emplace_back(0, 0);
  if (!followsAny)
    submitPending();
  if (steps_.size() == kMostSteps)
    flush();
}

void LaunchQueue::endOp(std::span<const void *const> readOnly) {
  if (firstOfOp_ == steps_.size())
    return;
  for (size_t index = firstOfOp_; index < steps_.size(); ++index)
    readOnlyRanges_[index] = {readOnly_.size(), readOnly.size()};
  readOnly_.insert(readOnly_.end(), readOnly.begin(), readOnly.end());
}

void LaunchQueue::flush() {
  if (steps_.empty())
    return;
  auto run = std::ranges::find_if(known_, [&](const KnownRun &candidate) {
    return candidate.isFollowed && candidate.steps.size() == steps_.size();
  });
  if (run != known_.end()) {
    known_.splice(known_.begin(), known_, run);
    if (replay(*run))
      submitted_ = steps_.size();
  } else if (replays_ && !isCaptured()) {
    remember();
  }
  submitPending();
  std::erase(queuesOfThisThread(), this);
  steps_.clear();
  parameters_.clear();
  offsets_.clear();
  readOnlyRanges_.clear();
  readOnly_.clear();
  submitted_ = firstOfOp_ = 0;
  for (KnownRun &known : known_)
    known.isFollowed = true;
}

void LaunchQueue::remember() {
  known_.push_front({steps_});
  // Short runs are many, and must not push out the long ones.
  size_t alike = 0;
  std::erase_if(known_, [&](const KnownRun &run) {
    return (run.steps.size() < kFewestSteps) == (steps_.size() < kFewestSteps) &&
           ++alike > kMostRuns;
  });
}

void LaunchQueue::forgetAll() noexcept {
  ++forgettings;
  for (LaunchQueue *queue : queuesOfThisThread()) {
    queue->known_.clear();
    try {
      queue->submitPending();
    } catch (const std::exception &) {
      continue; // The launch is still pending, and fails again where that can be reported.
    }
  }
}

void LaunchQueue::submitPending() {
  for (; submitted_ < steps_.size(); ++submitted_)
    submit(submitted_);
}

cudaKernelNodeParams LaunchQueue::nodeParameters(size_t index) {
  const Step &step = steps_[index];
  addresses_.clear();
  for (size_t next = step.firstOffset; next < offsets_.size() && offsets_[next] < step.end; ++next)
    addresses_.push_back(&parameters_[offsets_[next]]);
  const auto &shape = step.shape;
  return {const_cast<void *>(step.kernel),
          dim3(shape[0], shape[1], shape[2]),
          dim3(shape[3], shape[4], shape[5]),
          shape[6],
          addresses_.data(),
          nullptr};
}

void LaunchQueue::submit(size_t index) {
  if (const Step &step = steps_[index]; step.call)
    return step.call(&parameters_[step.begin], stream_);
  cudaKernelNodeParams launch = nodeParameters(index);
  require(cudaLaunchKernel(launch.func, launch.gridDim, launch.blockDim, launch.kernelParams,
                           launch.sharedMemBytes, stream_));
}

bool LaunchQueue::differs(const Graph &graph, const Step &step) const {
  return std::memcmp(&graph.parameters[step.begin], &parameters_[step.begin],
                     step.end - step.begin) != 0;
}

bool LaunchQueue::canUpdate(const Graph &graph, const Step &step) const {
  // A kernel's parameters can be changed in a graph, and a library's cannot.
  return step.kernel &&
         !(graph.overlaps && differInAddresses(step.in(graph.parameters), step.in(parameters_)));
}

LaunchQueue::Graph *LaunchQueue::exactGraph(KnownRun &run) {
  // Two sets of addresses may alternate. A set that recurs only by chance is not worth a graph.
  constexpr size_t kMostKept = 2;
  constexpr ptrdiff_t kSightingsWithout = 3;
  constexpr size_t kMostSightings = kMostKept * kSightingsWithout;
  if (auto graph = std::ranges::find(run.graphs, parameters_, &Graph::parameters);
      graph != run.graphs.end())
    return &*graph;
  if (std::ranges::count(run.sightings, parameters_) == kSightingsWithout) {
    run.sightings.remove(parameters_);
    if (run.graphs.size() == kMostKept)
      run.graphs.erase(run.graphs.begin());
    return &run.graphs.emplace_back(capture(overlaps_));
  }
  if (run.sightings.size() == kMostSightings)
    run.sightings.pop_front();
  run.sightings.push_back(parameters_);
  return nullptr;
}

bool LaunchQueue::hasNewSizes(KnownRun &run) const {
  auto isResized = [&](const Step &step) {
    return differInSizes(step.in(run.latest), step.in(parameters_));
  };
  if (run.latest == parameters_)
    return false;
  // A few may hold a loop's counter.
  bool hasNew = !run.latest.empty() && std::ranges::count_if(steps_, isResized) >
                                           std::max<ptrdiff_t>(2, std::ssize(steps_) / 4);
  run.latest = parameters_;
  return hasNew;
}

LaunchQueue::Graph *LaunchQueue::updatedGraph(KnownRun &run) {
  // Batches of changing sizes repeat a run by chance, and a graph costs some 70 launches.
  constexpr int64_t kFewestRepeats = 3;
  if (hasNewSizes(run))
    run.repeats = 0;
  if (++run.repeats < kFewestRepeats)
    return nullptr;
  Graph *closest = nullptr;
  size_t fewest = steps_.size();
  for (Graph &graph : run.graphs) {
    size_t changes = 0;
    for (const Step &step : steps_)
      if (differs(graph, step))
        changes += canUpdate(graph, step) ? 1 : steps_.size();
    if (changes < fewest)
      std::tie(closest, fewest) = std::pair(&graph, changes);
  }
  // If addresses keep changing, the last graph is a serial one, which is valid for any addresses.
  if (fewest > std::max<size_t>(2, steps_.size() / 2) && run.graphs.size() < kMostGraphs)
    closest = &run.graphs.emplace_back(capture(overlaps_ && run.graphs.size() + 1 < kMostGraphs));
  if (!closest)
    return nullptr;
  for (size_t index = 0; index < steps_.size(); ++index)
    if (differs(*closest, steps_[index])) {
      cudaKernelNodeParams changed = nodeParameters(index);
      require(cudaGraphExecKernelNodeSetParams(closest->executable.get(), closest->nodes[index],
                                               &changed));
    }
  closest->parameters = parameters_;
  return closest;
}

bool LaunchQueue::replay(KnownRun &run) {
  Graph *graph = steps_.size() < kFewestSteps ? exactGraph(run) : updatedGraph(run);
  if (graph)
    require(cudaGraphLaunch(graph->executable.get(), stream_));
  return graph != nullptr;
}

void LaunchQueue::captureSteps(Graph &graph) {
  Hazards hazards;
  std::vector<Nodes> ends;
  for (size_t index = 0; index < steps_.size(); ++index) {
    if (graph.overlaps) {
      auto [first, count] = readOnlyRanges_[index];
      std::set<cudaGraphNode_t> before;
      for (size_t earlier :
           hazards.add(steps_[index].in(parameters_), std::span(readOnly_).subspan(first, count)))
        before.insert(ends[earlier].begin(), ends[earlier].end());
      captureAfter(stream_, {before.begin(), before.end()});
    }
    submit(index);
    ends.push_back(lastCaptured(stream_));
    graph.nodes.push_back(steps_[index].kernel ? ends.back()[0] : nullptr);
  }
}

LaunchQueue::Graph LaunchQueue::capture(bool overlaps) {
  Graph graph{{}, {}, {}, parameters_, overlaps};
  cudaGraph_t source = nullptr;
  require(cudaStreamBeginCapture(own_, cudaStreamCaptureModeThreadLocal));
  cudaStream_t target = std::exchange(stream_, own_);
  try {
    captureSteps(graph);
  } catch (...) {
    stream_ = target;
    cudaStreamEndCapture(own_, &source);
    throw;
  }
  stream_ = target;
  require(cudaStreamEndCapture(own_, &source));
  graph.source = {source, cudaGraphDestroy};
  cudaGraphExec_t executable = nullptr;
  require(cudaGraphInstantiate(&executable, source));
  graph.executable = {executable, cudaGraphExecDestroy};
  return graph;
}

} // namespace sparse_mlir::kernels::cuda
