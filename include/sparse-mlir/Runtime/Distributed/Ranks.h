// The processes that run one graph together. Until `join`, this one is the only rank.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Distributed/Transport.h"

#include <map>

namespace sparse_mlir::runtime {

/// A number of rows for each rank, or their prefix sums.
using Counts = std::vector<int64_t>;

/// Exclusive prefix sums, followed by the total.
Counts startsOf(const Counts &counts);

class Ranks {
public:
  static Ranks &all();

  /// Meets the other processes that an MPI launcher has started; the first call loads the plugin.
  void join();
  /// Makes this the only rank again, until the next `join`.
  void standAlone();
  /// Null unless there are several ranks.
  Transport *transport() const { return place_.size > 1 ? transport_ : nullptr; }
  /// Finalises MPI, after the last collective.
  void leave();

  const Transport::Place &place() const { return place_; }
  int rank() const { return place_.rank; }
  int size() const { return place_.size; }

  /// Where each rank's rows start among `total`: as `setDivision` said, or else evenly.
  Counts division(int64_t total) const;
  void setDivision(const Counts &starts) { divisions_[starts.back()] = starts; }

  /// Collective. The `own` of every rank, one after the other.
  template <class T>
  std::vector<T> allGather(std::span<const T> own) {
    std::vector<T> gathered(own.size() * size());
    allGather(own.data(), static_cast<int64_t>(own.size_bytes()), gathered.data());
    return gathered;
  }
  Counts allGather(int64_t own) { return allGather(std::span<const int64_t>(&own, 1)); }
  /// Collective. An all-to-all of counts: gives how many rows each rank has for this one.
  Counts swapCounts(const Counts &outgoing);

  /// Collective. An all-to-all of items in the host's memory, which lie rank by rank.
  void exchangeOnHost(const void *sent, const Counts &outgoing, void *received,
                      const Counts &incoming, int64_t itemBytes);

  /// Rows of a tensor that go to one rank.
  struct Range {
    int64_t first, count;
  };
  /// Collective. Starts an all-to-all that sends `outgoing[r]` to rank `r`. Once `wait` has
  /// returned for the result, it holds `incoming[r]` rows from each rank in turn.
  Ref<Tensor> start(Context &context, Ref<Tensor> rows, std::span<const Range> outgoing,
                    const Counts &incoming);
  /// The same for ranges that follow each other.
  Ref<Tensor> start(Context &context, Ref<Tensor> rows, const Counts &outgoing,
                    const Counts &incoming);
  void wait(Context &context, const Tensor &started);
  template <class Outgoing>
  Ref<Tensor> exchange(Context &context, Ref<Tensor> rows, const Outgoing &outgoing,
                       const Counts &incoming) {
    Ref<Tensor> result = start(context, std::move(rows), outgoing, incoming);
    wait(context, *result);
    return result;
  }
  /// Collective. An all-gather of rows, of which rank `r` has `counts[r]`.
  Ref<Tensor> joinRows(Context &context, Ref<Tensor> rows, const Counts &counts);

  /// The bytes sent to other ranks so far.
  int64_t sentBytes() const { return sentBytes_; }

private:
  struct Pending {
    std::unique_ptr<Transport::Transfer> transfer;
    Ref<Tensor> source, result;
    std::vector<Transport::Message> receives = {};
    /// Copies on the host, if the transport cannot reach the device.
    std::vector<char> outbox = {}, inbox = {};
  };

  void allGather(const void *own, int64_t bytes, void *gathered);

  Transport *transport_ = nullptr;
  Transport::Place place_;
  std::map<int64_t, Counts> divisions_;
  /// The transfers under way, by the address of their result.
  std::map<const void *, Pending> pending_;
  int64_t sentBytes_ = 0;
};

/// Collective. An all-reduce in a fixed order, so that every rank gets the same bits.
Ref<Tensor> sumOverRanks(Context &context, const Tensor &x);

} // namespace sparse_mlir::runtime
