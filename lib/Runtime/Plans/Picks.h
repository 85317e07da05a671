#pragma once

#include "PatternArrays.h"
#include "sparse-mlir/Support/Progression.h"

#include <variant>

namespace sparse_mlir::runtime {

/// For each entry of a result, the entry of a source whose value it takes.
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

  /// From as many entries, in the same order.
  static PickedPattern inOrder(Ref<Pattern> pattern);
  /// With no entries.
  static PickedPattern none(Context &context, int64_t sourceCount, const Shape &shape);
};

/// The selected positions, as indices of `type`.
Ref<Tensor> listSelected(Context &context, const Selection &selection, DType type);

/// The selected entries, of which `selection` need not know the count yet. All of them are the
/// pattern itself.
PickedPattern filter(Context &context, Pattern &pattern, Selection selection);

} // namespace sparse_mlir::runtime
