// MPI's own error handler ends the job, so no call's status is looked at.
#include "sparse-mlir/Runtime/Distributed/Transport.h"

#include <mpi.h>
#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

namespace sparse_mlir::runtime {
namespace {

using namespace std::chrono_literals;

constexpr int kDataTag = 0;
constexpr int kFailureTag = 1;
/// MPI counts in `int`.
constexpr int64_t kLongestMessage = int64_t{1} << 30;
/// MPI sends a shorter message eagerly, so it needs no progress thread.
constexpr int64_t kEagerBytes = 32 << 10;

bool readsDevices() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

class Mpi final : public Transport {
public:
  Mpi() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.size);
    MPI_Comm machine{};
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place_.localRank);
    MPI_Comm_size(machine, &place_.localSize);
    MPI_Comm_free(&machine);
    place_.readsDevices = readsDevices();
    if (level >= MPI_THREAD_SERIALIZED)
      std::thread([this] { keepMoving(); }).detach();
  }

  Place place() const override { return place_; }

  void allGather(const void *own, int64_t bytes, void *all) override {
    std::scoped_lock lock(mutex_);
    auto count = static_cast<int>(bytes);
    MPI_Allgather(own, count, MPI_BYTE, all, count, MPI_BYTE, MPI_COMM_WORLD);
  }

  std::unique_ptr<Transfer> start(std::span<const Message> sends,
                                  std::span<const Message> receives) override {
    std::scoped_lock lock(mutex_);
    Requests &requests = moving_.emplace_back();
    bool isLarge = false;
    auto post = [&](std::span<const Message> messages, auto function) {
      for (auto [peer, data, bytes] : messages) {
        isLarge |= bytes > kEagerBytes;
        for (int64_t done = 0; done < bytes; done += kLongestMessage)
          function(static_cast<char *>(data) + done,
                   static_cast<int>(std::min(bytes - done, kLongestMessage)), MPI_BYTE, peer,
                   kDataTag, MPI_COMM_WORLD, &requests.emplace_back());
      }
    };
    post(receives, MPI_Irecv);
    post(sends, MPI_Isend);
    if (isLarge)
      started_.notify_one();
    return std::make_unique<Pending>(*this, std::prev(moving_.end()));
  }

  void finish() override {
    std::scoped_lock lock(mutex_);
    MPI_Finalize();
  }

  /// A rank that has heard of a failure keeps quiet. Of those that fail at once, the lowest speaks.
  void claimFailure() override {
    // Never unlocked: the job is ending.
    mutex_.lock();
    bool isFirst = lowestFailedRank(0ms) == place_.size;
    for (int peer = 0; isFirst && peer < place_.size; ++peer)
      if (MPI_Request request{}; peer != place_.rank) {
        MPI_Isend(nullptr, 0, MPI_BYTE, peer, kFailureTag, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
      }
    if (!isFirst || lowestFailedRank(300ms) < place_.rank)
      std::this_thread::sleep_for(30s);
  }

  [[noreturn]] void abort() override {
    MPI_Abort(MPI_COMM_WORLD, 1);
    std::_Exit(1);
  }

private:
  using Requests = std::vector<MPI_Request>;

  class Pending final : public Transfer {
  public:
    Pending(Mpi &mpi, std::list<Requests>::iterator requests) : mpi_(mpi), requests_(requests) {}

    void wait() override {
      std::scoped_lock lock(mpi_.mutex_);
      MPI_Waitall(static_cast<int>(requests_->size()), requests_->data(), MPI_STATUSES_IGNORE);
      mpi_.moving_.erase(requests_);
    }

  private:
    Mpi &mpi_;
    std::list<Requests>::iterator requests_;
  };

  /// The progress thread: MPI moves a long message only during its calls, and the caller computes.
  void keepMoving() {
    std::unique_lock lock(mutex_);
    for (;;) {
      int areDone = 1;
      for (auto each = moving_.begin(); each != moving_.end() && areDone != 0; ++each)
        MPI_Testall(static_cast<int>(each->size()), each->data(), &areDone, MPI_STATUSES_IGNORE);
      if (areDone != 0)
        started_.wait(lock);
      else
        started_.wait_for(lock, 200us);
    }
  }

  /// The lowest rank that announces a failure within `patience`; the number of ranks if none does.
  int lowestFailedRank(std::chrono::milliseconds patience) const {
    int lowest = place_.size;
    auto end = std::chrono::steady_clock::now() + patience + 5ms;
    while (std::chrono::steady_clock::now() < end) {
      int isThere = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, kFailureTag, MPI_COMM_WORLD, &isThere, &status);
      if (isThere != 0) {
        lowest = std::min(lowest, status.MPI_SOURCE);
        MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, kFailureTag, MPI_COMM_WORLD, &status);
      }
      std::this_thread::yield();
    }
    return lowest;
  }

  Place place_;
  /// Guards every call of MPI.
  std::mutex mutex_;
  std::condition_variable started_;
  std::list<Requests> moving_;
};

} // namespace
} // namespace sparse_mlir::runtime

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] sparse_mlir::runtime::Transport *sparse_transport() {
  // Never destroyed: its thread waits on until the process ends.
  static auto *const transport = new sparse_mlir::runtime::Mpi();
  return transport;
}
