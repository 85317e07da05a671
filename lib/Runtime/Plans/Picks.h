#pragma once

#include "PatternArrays.h"
#include "sparse-mlir/Support/Progression.h"

#include <variant>

namespace sparse_mlir::runtime {

/// A gather map: for each entry of a result, the entry of a source whose value it takes. It is a
/// strided range, a bit mask or a list, whichever is cheapest.
class Picks final : public Plan {
public:
  struct List {
    Ref<Tensor> sources;
    bool mayRepeat;
  };
  using Form = std::variant<Progression, Selection, List>;

  Picks(int64_t sourceCount, Form form) : sourceCount(sourceCount), form(std::move(form)) {}

  int64_t count() const;
  int64_t bytes() const override;

  const int64_t sourceCount;
  const Form form;
};

/// These do what the ops of their names do. The result may share memory with `values`.
Ref<Tensor> pick(Context &context, const Picks &picks, const Tensor &values);
Ref<Tensor> unpick(Context &context, const Picks &picks, const Tensor &values);

/// A pattern, and where its values come from.
struct PickedPattern {
  Ref<Picks> picks;
  Ref<Pattern> pattern;

  /// `pattern`, whose values are those of the source as they stand.
  static PickedPattern inOrder(Ref<Pattern> pattern);
  /// A pattern of `shape` with no entries.
  static PickedPattern none(Context &context, int64_t sourceCount, const Shape &shape);
};

/// The selected positions, as indices of `type`.
Ref<Tensor> listSelected(Context &context, const Selection &selection, DType type);

/// The selected entries; `selection` need not know their count yet. If it has all, the result is
/// `pattern` itself.
PickedPattern filter(Context &context, Pattern &pattern, Selection selection);

} // namespace sparse_mlir::runtime
