#pragma once

namespace sparse_mlir::kernels {

/// While one lives, this thread's CPU kernels run on the threads of OpenMP, if the process has it.
///
/// Those spin for milliseconds after another library's op, and would take cores from our own. But
/// OpenMP hangs in a fork of a process that has used it, so only that library's callers may ask.
class OnOpenMpThreads {
public:
  explicit OnOpenMpThreads(bool isWanted);
  OnOpenMpThreads(const OnOpenMpThreads &) = delete;
  ~OnOpenMpThreads();

private:
  bool wasOn_;
};

} // namespace sparse_mlir::kernels
