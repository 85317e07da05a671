#pragma once

#include "Stream.h"

#include <array>
#include <list>
#include <map>
#include <optional>

namespace sparse_mlir::kernels::cuda {

/// Replays a *run*, the launches between two flushes, as one CUDA graph if it has been seen before.
///
/// The host code of a loop runs in every iteration, so nothing has to be proved about it: launches
/// are held back for as long as they match a known run, and go out one by one once they differ. In
/// a graph, independent launches run concurrently. `SPARSE_DISABLE=replay,overlap` turns these off.
class LaunchQueue {
public:
  explicit LaunchQueue(bool replays);
  LaunchQueue(const LaunchQueue &) = delete;
  ~LaunchQueue();

  cudaStream_t stream() const { return stream_; }
  /// See `DeviceSharing`.
  bool redirect(cudaStream_t foreign);
  void endCapture();
  bool isCaptured() const { return beforeCapture_.has_value(); }
  void add(const void *kernel, const LaunchShape &shape, std::span<const Parameter> parameters);
  void add(CudaStream::LibraryCall call, Parameter arguments);
  /// See `OverlapHints`.
  void beginOp() { firstOfOp_ = steps_.size(); }
  void endOp(std::span<const void *const> readOnly);
  /// Ends the current run, and puts all of it on the stream.
  void flush();
  /// Submits what this thread's queues hold back and drops the graphs of every queue, all of which
  /// may refer to memory or kernels that are about to go.
  static void forgetAll() noexcept;

private:
  /// What makes two launches the same step of a run; their parameters may differ.
  struct Step {
    const void *kernel = nullptr;
    CudaStream::LibraryCall call = nullptr;
    std::array<unsigned, 7> shape = {};
    /// Its bytes in a run's parameters, and its first entry in `offsets_`.
    size_t begin = 0, end = 0, firstOffset = 0;

    Parameter in(Parameter all) const { return all.subspan(begin, end - begin); }
    bool operator==(const Step &) const = default;
  };
  /// A loop's buffers often alternate between two addresses, so a run may have several graphs.
  struct Graph {
    std::shared_ptr<CUgraph_st> source;
    std::shared_ptr<CUgraphExec_st> executable;
    std::vector<cudaGraphNode_t> nodes;
    std::vector<std::byte> parameters;
    /// Whether launches run concurrently. That is valid only for the addresses that it was captured
    /// with.
    bool overlaps = false;
  };
  struct KnownRun {
    std::vector<Step> steps;
    std::vector<Graph> graphs = {};
    /// The parameters of a short run, the last few times that it had no graph.
    std::list<std::vector<std::byte>> sightings = {};
    /// The parameters of a long run, the last time that it came.
    std::vector<std::byte> latest = {};
    int64_t repeats = 0;
    /// Whether the current run is a prefix of it.
    bool isFollowed = true;
  };

  void add(Step step, std::span<const Parameter> parameters);
  void beginRun();
  void submitPending();
  void submit(size_t index);
  cudaKernelNodeParams nodeParameters(size_t index);
  bool differs(const Graph &graph, const Step &step) const;
  bool canUpdate(const Graph &graph, const Step &step) const;
  void remember();
  Graph *exactGraph(KnownRun &run);
  /// Whether many launches have other sizes than the last time, which this then becomes.
  bool hasNewSizes(KnownRun &run) const;
  Graph *updatedGraph(KnownRun &run);
  /// False if the run is better launched step by step.
  bool replay(KnownRun &run);
  Graph capture(bool overlaps);
  void captureSteps(Graph &graph);

  /// Graphs are captured on the queue's own stream, wherever they then run.
  cudaStream_t own_ = nullptr, stream_ = nullptr;
  std::vector<cudaStream_t> foreign_;
  /// While another library captures `stream_`: the stream to go back to.
  std::optional<cudaStream_t> beforeCapture_;
  cudaEvent_t handover_ = nullptr;
  uint64_t forgettingsSeen_ = 0;
  bool replays_, overlaps_;
  /// The shared memory that a kernel is known to be allowed. To ask costs as much as a launch.
  std::map<const void *, unsigned> allowedShared_;
  /// The most recently used is first.
  std::list<KnownRun> known_;
  std::vector<Step> steps_;
  std::vector<std::byte> parameters_;
  std::vector<size_t> offsets_;
  std::vector<void *> addresses_;
  /// For each step, the range of `readOnly_` that lists what it does not write.
  std::vector<std::pair<size_t, size_t>> readOnlyRanges_;
  std::vector<const void *> readOnly_;
  size_t submitted_ = 0;
  size_t firstOfOp_ = 0;
};

} // namespace sparse_mlir::kernels::cuda
