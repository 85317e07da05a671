// Where a partition has put the user's rows. A row's *place* is its position in the ranks' rows,
// one rank after the other. Like a division, a numbering holds for all split values with as many
// rows.
#pragma once

#include "Lists.h"

namespace sparse_mlir::runtime {

/// No rank holds more of it than its share of the rows.
struct Numbering {
  /// Null if each of so many rows is at the place of its number.
  static const Numbering *of(int64_t total);
  static bool isAnySet();
  /// Collective. Gives this rank the rows that have these `numbers`, and sets the division to that.
  static void set(IndexList numbers);
  static void forgetAll();

  /// Collective.
  IndexList placesOf(std::span<const int64_t> wanted) const {
    return RemoteElements(starts, wanted).read(places);
  }

  Counts starts;
  /// The user's numbers of this rank's rows.
  IndexList numbers;
  /// The places of the rows whose numbers lie in this rank's range.
  IndexList places;
};

/// Collective. Replaces the user's numbers of some rows out of `total` by their places.
void findPlaces(int64_t total, std::span<int64_t> numbers);

} // namespace sparse_mlir::runtime
