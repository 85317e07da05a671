#pragma once

#include "sparse-mlir/Runtime/Core/PlanCache.h"

namespace sparse_mlir::runtime {

/// A fingerprint that takes in one more word.
constexpr uint64_t mixed(uint64_t fingerprint, uint64_t word) {
  constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
  return fingerprint * kOdd + word;
}

/// Decides what the plan cache keeps for data that has no id, such as the contents of a tensor.
/// Each recent fingerprint may have a token, whose end takes what is cached under it out of the
/// cache. So data that is new in every step leaves nothing behind but its fingerprint.
///
/// Make one with `new` and never destroy it, as the cache that its tokens point to may go first.
class Sightings {
public:
  /// A fingerprint has a token from its second sighting on. With an `asker`, which is any address
  /// that tells one op from the others, it has one at once, unless that op keeps seeing new data.
  /// That token lasts until the op sees the next new fingerprint, or for good if this one returns.
  Ref<Token> note(uint64_t fingerprint, const void *asker = nullptr);
  /// Its next `ignored` sightings then do not count either.
  void forget(uint64_t fingerprint, int ignored = 0);

private:
  struct Sighting {
    uint64_t fingerprint;
    Ref<Token> token;
    /// Null once it has come again.
    const void *asker;
    int ignored = 0;
  };

  /// Nobody waits for it, as a thread may have held it when the process forked.
  std::mutex mutex_;
  /// The latest is first.
  std::list<Sighting> recent_;
};

} // namespace sparse_mlir::runtime
