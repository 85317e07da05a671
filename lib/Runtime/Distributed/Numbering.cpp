#include "Numbering.h"

namespace sparse_mlir::runtime {
namespace {

/// By the number of rows. Never destroyed, as the allocator might be gone by then.
std::map<int64_t, Numbering> &numberings() {
  static auto &all = *new std::map<int64_t, Numbering>();
  return all;
}

} // namespace

const Numbering *Numbering::of(int64_t total) {
  auto found = numberings().find(total);
  return found == numberings().end() ? nullptr : &found->second;
}

bool Numbering::isAnySet() { return !numberings().empty(); }

void Numbering::forgetAll() { numberings().clear(); }

void Numbering::set(IndexList numbers) {
  Ranks &ranks = Ranks::all();
  Counts starts = startsOf(ranks.allGather(std::ssize(numbers)));
  IndexList places(numbers.size());
  RemoteElements(starts, numbers)
      .write([&](int64_t row) { return starts[ranks.rank()] + row; },
             [&](int64_t element, int64_t place) { places[element] = place; });
  ranks.setDivision(starts);
  numberings()[starts.back()] = {starts, std::move(numbers), std::move(places)};
}

void findPlaces(int64_t total, std::span<int64_t> numbers) {
  const Numbering *numbering = Numbering::of(total);
  if (!numbering)
    return;
  Distinct named(std::ssize(numbers), total, [&](int64_t at) { return numbers[at]; });
  IndexList places = numbering->placesOf(named.numbers);
  for (int64_t &number : numbers)
    number = places[named.positionOf(number)];
}

} // namespace sparse_mlir::runtime
