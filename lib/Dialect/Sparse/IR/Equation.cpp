#include "Equation.h"

#include "sparse-mlir/Support/Error.h"

#include "llvm/ADT/StringExtras.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// The labels of `...` count up from here, from its last dimension to its first.
constexpr Label kLastOfEllipsis = 128;

std::string nameOf(Label label) {
  return label < kLastOfEllipsis ? concat("'", std::string(1, static_cast<char>(label)), "'")
                                 : "a dimension of '...'";
}

/// The letters of one operand or of the output, and where among them `...` stands.
struct Subscripts {
  explicit Subscripts(StringRef text) {
    while (!(text = text.ltrim(' ')).empty()) {
      if (!ellipsis && text.consume_front("...")) {
        ellipsis = letters.size();
        continue;
      }
      if (!llvm::isAlpha(text.front()))
        fail("cannot read its equation at \"", text.str(),
             "\"; an operand has letters and at most one '...'");
      letters.push_back(text.front());
      text = text.drop_front();
    }
  }

  Labels withEllipsisOf(int rank) const {
    Labels labels = letters;
    for (int axis = 0; axis < rank; ++axis)
      labels.insert(*ellipsis, 1, static_cast<Label>(kLastOfEllipsis + axis));
    return labels;
  }

  Labels letters;
  std::optional<size_t> ellipsis;
};

/// One dimension of one operand.
struct Occurrence {
  size_t operand;
  int64_t size;
  bool isOfTensor;

  bool stretches() const { return isOfTensor && size == 1; }
};

int64_t commonSize(Label label, ArrayRef<Occurrence> occurrences) {
  for (const Occurrence &a : occurrences)
    for (const Occurrence &b : occurrences) {
      if (a.size == b.size || a.size == kAnySize || b.size == kAnySize)
        continue;
      if (a.operand == b.operand)
        fail("needs equal sizes for the diagonal along ", nameOf(label), " of operand ", a.operand,
             ", but has ", a.size, " and ", b.size);
      if (!a.stretches() && !b.stretches())
        fail("has the size ", a.size, " for ", nameOf(label), " in operand ", a.operand, ", but ",
             b.size, " in operand ", b.operand,
             std::min(a.size, b.size) == 1 ? "; a sparse operand is never stretched" : "");
    }
  int64_t size = 1;
  for (const Occurrence &each : occurrences) {
    if (each.size != kAnySize && !each.stretches())
      return each.size;
    size = std::min(size, each.size);
  }
  return size;
}

} // namespace

Labels common(const Labels &a, const Labels &b) {
  Labels labels = a;
  std::erase_if(labels, [&](Label label) { return !has(b, label); });
  return labels;
}

Labels without(const Labels &a, const Labels &b) {
  Labels labels = a;
  std::erase_if(labels, [&](Label label) { return has(b, label); });
  return labels;
}

Equation::Equation(EinsumOp op) {
  if (!op.getEquation().contains("->"))
    fail("needs an equation with an explicit output, such as \"ij,jk->ik\"");
  auto [left, right] = op.getEquation().split("->");
  SmallVector<StringRef> texts;
  left.split(texts, ',');
  if (texts.size() != op.getInputs().size())
    fail("has an equation for ", texts.size(), texts.size() == 1 ? " operand" : " operands",
         ", but has ", op.getInputs().size());

  int ellipsisRank = 0;
  std::map<Label, SmallVector<Occurrence>> occurrences;
  for (auto [operand, text, value] : llvm::enumerate(texts, op.getInputs())) {
    ValueType type = describe(value);
    Subscripts subscripts(text);
    int unnamed = type.shape.rank() - static_cast<int>(subscripts.letters.size());
    if (unnamed < 0 || (unnamed > 0 && !subscripts.ellipsis))
      fail("has the labels \"", text.trim().str(), "\" for operand ", operand, ", which has rank ",
           type.shape.rank());
    ellipsisRank = std::max(ellipsisRank, unnamed);
    for (auto [label, size] :
         llvm::zip(inputs.emplace_back(subscripts.withEllipsisOf(unnamed)), type.shape))
      occurrences[label].push_back({operand, size, !type.isSparse()});
  }
  for (const auto &[label, all] : occurrences)
    sizes[label] = commonSize(label, all);

  Subscripts result(right);
  if (ellipsisRank > 0 && !result.ellipsis)
    fail("needs '...' in its output too, as that stands for dimensions of an operand");
  output = result.withEllipsisOf(ellipsisRank);
  for (Label label : output) {
    if (!sizes.contains(label))
      fail("has ", nameOf(label), " in its output, but in no operand");
    if (llvm::count(output, label) > 1)
      fail("has ", nameOf(label), " more than once in its output");
  }
  if (output.size() > kMaxRank)
    fail("has an output of rank above the limit of ", kMaxRank);
}

} // namespace sparse_mlir::compiler::sparse
