#include "sparse-mlir/Runtime/Distributed/Ranks.h"

#include "Numbering.h"
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Installation.h"

#include <cstring>
#include <numeric>

namespace sparse_mlir::runtime {
namespace {

/// Open MPI 4 lets each process that it starts join a job once, be it through a child, and aborts
/// on a second attempt without saying why. So a rank leaves a mark in a folder that mpirun removes.
void requireFirstJob() {
  std::string_view session = environment("OMPI_MCA_orte_jobfam_session_dir");
  std::error_code error;
  if (!session.empty() &&
      !std::filesystem::create_directory(concat(session, "/sparse-mlir-", environment("PMIX_ID")),
                                         error) &&
      !error)
    fail("one mpirun can run only one process with sparse.shard on each rank; launch this one by "
         "itself, or put all in one --batch");
}

Transport *loadTransport() {
  std::filesystem::path path = pluginPath("mpi");
  if (std::error_code ignored; !std::filesystem::exists(path, ignored))
    fail("a graph with sparse.shard runs on several ranks only with the MPI plugin, which pip's "
         "wheels and builds without MPI lack; install MPI's headers, and build with scripts/build");
  requireFirstJob();
  // MPI's own plugins need its symbols.
  void *entry = pluginEntry(path, "MPI", "sparse_transport", /*sharesSymbols=*/true);
  return reinterpret_cast<Transport *(*)()>(entry)();
}

} // namespace

Counts startsOf(const Counts &counts) {
  Counts starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

Ranks &Ranks::all() {
  // Never destroyed: after a failure, MPI may still be writing to its buffers.
  static auto &ranks = *new Ranks();
  return ranks;
}

void Ranks::join() {
  if (!transport_)
    transport_ = loadTransport();
  place_ = transport_->place();
}

void Ranks::standAlone() {
  place_ = {};
  divisions_.clear();
  Numbering::forgetAll();
}

void Ranks::leave() {
  if (transport_)
    transport_->finish();
}

Counts Ranks::division(int64_t total) const {
  if (auto known = divisions_.find(total); known != divisions_.end())
    return known->second;
  Counts starts(size() + 1);
  for (int rank = 0; rank <= size(); ++rank)
    starts[rank] = total / size() * rank + std::min<int64_t>(rank, total % size());
  return starts;
}

void Ranks::allGather(const void *own, int64_t bytes, void *gathered) {
  if (transport())
    transport()->allGather(own, bytes, gathered);
  else if (bytes > 0)
    std::memcpy(gathered, own, bytes);
  sentBytes_ += transport() ? bytes * (size() - 1) : 0;
}

Counts Ranks::swapCounts(const Counts &outgoing) {
  Counts incoming(size());
  Counts ones(size(), 1);
  exchangeOnHost(outgoing.data(), ones, incoming.data(), ones, sizeof(int64_t));
  return incoming;
}

void Ranks::exchangeOnHost(const void *sent, const Counts &outgoing, void *received,
                           const Counts &incoming, int64_t itemBytes) {
  auto *source = static_cast<char *>(const_cast<void *>(sent));
  auto *target = static_cast<char *>(received);
  std::vector<Transport::Message> sends;
  std::vector<Transport::Message> receives;
  for (int peer = 0; peer < size(); ++peer) {
    int64_t bytes = outgoing[peer] * itemBytes;
    if (peer == rank()) {
      std::copy_n(source, bytes, target);
    } else {
      sends.push_back({peer, source, bytes});
      receives.push_back({peer, target, incoming[peer] * itemBytes});
      sentBytes_ += bytes;
    }
    source += bytes;
    target += incoming[peer] * itemBytes;
  }
  if (transport())
    transport()->start(sends, receives)->wait();
}

Ref<Tensor> Ranks::start(Context &context, Ref<Tensor> rows, std::span<const Range> outgoing,
                         const Counts &incoming) {
  Counts starts = startsOf(incoming);
  Shape block = rows->shape().from(1);
  int64_t rowBytes = block.elements() * sizeOf(rows->dtype());
  Ref<Tensor> result = context.allocate(rows->dtype(), Shape{starts.back()} + block);
  char *source = rows->array().as<char>();
  char *target = result->array().as<char>();
  if (int64_t kept = outgoing[rank()].count * rowBytes; kept > 0)
    context.stream().copy(target + starts[rank()] * rowBytes,
                          source + outgoing[rank()].first * rowBytes, kept);
  if (!transport())
    return result;

  Pending &pending = pending_[result->data()] = {nullptr, rows, result};
  bool isStaged = !context.isHost() && !place_.readsDevices;
  if (isStaged) {
    pending.outbox.resize(rows->bytes());
    pending.inbox.resize(result->bytes());
    rows->download(context, source = pending.outbox.data());
    target = pending.inbox.data();
  }
  context.synchronize();
  std::vector<Transport::Message> sends;
  for (int peer = 0; peer < size(); ++peer) {
    if (peer == rank())
      continue;
    auto [first, count] = outgoing[peer];
    sends.push_back({peer, source + first * rowBytes, count * rowBytes});
    pending.receives.push_back({peer, target + starts[peer] * rowBytes, incoming[peer] * rowBytes});
    sentBytes_ += count * rowBytes;
  }
  pending.transfer = transport()->start(sends, pending.receives);
  return result;
}

Ref<Tensor> Ranks::start(Context &context, Ref<Tensor> rows, const Counts &outgoing,
                         const Counts &incoming) {
  std::vector<Range> ranges;
  for (int64_t first = 0; int64_t count : outgoing)
    ranges.push_back({std::exchange(first, first + count), count});
  return start(context, std::move(rows), ranges, incoming);
}

void Ranks::wait(Context &context, const Tensor &started) {
  auto found = transport() ? pending_.find(started.data()) : pending_.end();
  if (found == pending_.end())
    return;
  Pending &pending = found->second;
  pending.transfer->wait();
  for (auto [peer, data, bytes] : pending.receives)
    if (!pending.inbox.empty() && bytes > 0)
      context.stream().upload(started.array().as<char>() +
                                  (static_cast<char *>(data) - pending.inbox.data()),
                              data, bytes);
  pending_.erase(found);
}

Ref<Tensor> Ranks::joinRows(Context &context, Ref<Tensor> rows, const Counts &counts) {
  return exchange(context, std::move(rows), std::vector(size(), Range{0, counts[rank()]}), counts);
}

/// A reduce-scatter and an all-gather. For few elements it is quicker to gather all terms at once,
/// and let each rank add up everything.
Ref<Tensor> sumOverRanks(Context &context, const Tensor &x) {
  constexpr int64_t kMostBytesAtOnce = 1 << 18;
  Ranks &ranks = Ranks::all();
  int64_t count = x.elements();
  if (x.bytes() * ranks.size() <= kMostBytesAtOnce) {
    Ref<Tensor> all = ranks.joinRows(context, x.reshaped({1, count}), Counts(ranks.size(), 1));
    return reduceTo(context, *all, {1, count})->reshaped(x.shape());
  }
  Counts parts(ranks.size(), count / ranks.size());
  parts.back() += count % ranks.size();
  int64_t own = parts[ranks.rank()];
  Ref<Tensor> terms =
      ranks.exchange(context, x.reshaped({count}), parts, Counts(ranks.size(), own));
  Ref<Tensor> sums = reduceTo(context, *terms->reshaped({ranks.size(), own}), {1, own});
  return ranks.joinRows(context, sums->reshaped({own}), parts)->reshaped(x.shape());
}

} // namespace sparse_mlir::runtime
