#include "Sightings.h"

#include <vector>

namespace sparse_mlir::runtime {

Ref<Token> Sightings::note(uint64_t fingerprint, const void *asker) {
  // Of those with a token, and again of those without.
  constexpr int kMostSightings = 32;
  constexpr int kMostWastedTokens = 2;
  // They end after the lock does, as that frees plans.
  std::vector<Ref<Token>> dropped;
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock)
    return {};
  auto known = std::ranges::find(recent_, fingerprint, &Sighting::fingerprint);
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    known->asker = nullptr;
    if (known->token || known->ignored-- > 0)
      return known->token;
    known->token = make<Token>();
  } else {
    int wasted = 0;
    for (Sighting &earlier : recent_)
      if (asker && earlier.asker == asker) {
        dropped.push_back(std::move(earlier.token));
        ++wasted;
      }
    recent_.push_front(
        {fingerprint, asker && wasted < kMostWastedTokens ? make<Token>() : Ref<Token>(), asker});
  }
  std::array<int, 2> counts = {};
  for (auto each = recent_.begin(); each != recent_.end();)
    if (++counts[each->token ? 1 : 0] > kMostSightings) {
      dropped.push_back(std::move(each->token));
      each = recent_.erase(each);
    } else {
      ++each;
    }
  return recent_.front().token;
}

void Sightings::forget(uint64_t fingerprint, int ignored) {
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock)
    return;
  std::erase_if(recent_, [&](const Sighting &each) { return each.fingerprint == fingerprint; });
  if (ignored > 0)
    recent_.push_front({fingerprint, {}, nullptr, ignored});
}

} // namespace sparse_mlir::runtime
