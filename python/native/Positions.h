#pragma once

#include "Arrays.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::python {

/// A pattern on one device, and where the caller's entries lie in it.
class Positions {
public:
  /// The caller's entries are the pattern's own.
  Positions(Session &session, Ref<runtime::Pattern> pattern, Ref<runtime::Plan> factors = {})
      : session_(&session), pattern_(std::move(pattern)), factors_(std::move(factors)) {}
  /// Copies `indices`: `(coordinates,)` or `(offsets, columns)`, in any order and with repeats.
  Positions(Session &session, const nb::tuple &indices, const std::vector<int64_t> &shape,
            StreamHandle stream);

  Session &session() const { return *session_; }
  const Ref<runtime::Pattern> &pattern() const { return pattern_; }
  /// Null, or the factors of the values that these positions were a result with.
  const Ref<runtime::Plan> &factors() const { return factors_; }
  Positions canonical() const { return {*session_, pattern_}; }
  bool hasRepeats() const { return grouping_ && grouping_->memberCount != pattern_->nnz(); }
  /// Whether the caller's entries are the pattern's own, in its order.
  bool isCanonical() const { return !grouping_ || (!grouping_->order && !hasRepeats()); }

  /// From a value for each of the caller's entries to one for each of the pattern's.
  Ref<runtime::Tensor> sum(runtime::Context &context, Ref<runtime::Tensor> values) const;
  /// The gradient of `sum`.
  Ref<runtime::Tensor> spread(runtime::Context &context, Ref<runtime::Tensor> values) const;

  /// Copies of the pattern's `(offsets, columns)`, or else of its `(coordinates,)`.
  nb::tuple indices(bool compressed, Receiver receiver, StreamHandle stream) const;
  /// Of the caller's entries.
  nb::object coordinates(Receiver receiver, StreamHandle stream) const;
  nb::object coalesce(nb::handle values, Receiver receiver, StreamHandle stream) const;
  /// `spread`, for an array of Python's.
  nb::object spreadArray(nb::handle values, Receiver receiver, StreamHandle stream) const;

private:
  Session *session_;
  Ref<runtime::Pattern> pattern_;
  Ref<runtime::Grouping> grouping_;
  Ref<runtime::Plan> factors_;
};

/// Whether two arrays of indices have one type, one shape and the same contents.
bool areEqual(Session &session, nb::handle first, nb::handle second, StreamHandle stream);

} // namespace sparse_mlir::python
