// Least squares by the augmented system `[[p I, A], [A^H, -q I]]`, which the direct solver factors.
// Unlike the normal equations it does not square the condition, and a full row does not fill it.
#include "Direct.h"
#include "HostTensor.h"
#include "Runtime/Core/SizeChecks.h"
#include "Square.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {
namespace {

/// The entries of a batch of matrices, for the host to read.
struct Entries {
  Entries(Context &context, const Pattern &pattern)
      : rows(pattern.shape()[pattern.rank() - 2]), columns(pattern.columnCount()),
        size(rows + columns), batch(pattern.shape().slice(0, pattern.rank() - 2)),
        nnz(pattern.nnz()), stackedRows(context, *pattern.rows(context)),
        columnsOf(context, *pattern.columns(context)) {}

  /// Those of the augmented matrices, in the order: `A`, `A^H`, the diagonal.
  int64_t augmentedCount() const { return 2 * nnz + batch.elements() * size; }

  int64_t rows, columns, size;
  Shape batch;
  int64_t nnz;
  HostTensor stackedRows, columnsOf;
};

class Augmented final : public Plan {
public:
  explicit Augmented(GroupedPattern sorted) : sorted(std::move(sorted)) {}
  int64_t bytes() const override { return sorted.pattern->bytes() + sorted.grouping->bytes(); }

  const GroupedPattern sorted;
};

Ref<Augmented> augmentPattern(Context &context, const Entries &a) {
  int64_t count = a.augmentedCount(), next = 0;
  HostTensor room(context, DType::I64, {3, count});
  std::span<int64_t> coords = room.as<int64_t>();
  auto add = [&](int64_t member, int64_t row, int64_t column) {
    coords[next] = member;
    coords[count + next] = row;
    coords[2 * count + next++] = column;
  };
  for (bool isMirrored : {false, true})
    for (int64_t entry = 0; entry < a.nnz; ++entry) {
      auto [member, row] = std::div(a.stackedRows.indices()[entry], a.rows);
      int64_t column = a.rows + a.columnsOf.indices()[entry];
      add(member, isMirrored ? column : row, isMirrored ? row : column);
    }
  for (int64_t row = 0; row < a.batch.elements() * a.size; ++row)
    add(row / a.size, row % a.size, row % a.size);
  return make<Augmented>(fromCoo(context, *room.toDevice(), {a.batch.elements(), a.size, a.size}));
}

/// The larger of `p` and `q` is about as large as the matrix's entries. That leaves `x` as it is,
/// and keeps the rest of the solution in range.
template <class T>
Ref<Tensor> augmentValues(Context &context, const Entries &a, const Tensor &values,
                          double damping) {
  HostTensor given(context, values), room(context, values.dtype(), {a.augmentedCount()});
  std::span<T> result = room.as<T>();
  std::vector<double> largest(a.batch.elements(), damping);
  for (int64_t entry = 0; entry < a.nnz; ++entry) {
    T value = given.as<T>()[entry];
    int64_t row = a.stackedRows.indices()[entry];
    if (!kernels::isFinite(value))
      fail("the matrix must be finite, but ", describeRow(row, a.rows), " holds NaN or Inf");
    result[entry] = value;
    result[a.nnz + entry] = conjugate(value);
    largest[row / a.rows] = std::max(largest[row / a.rows], kernels::magnitudeOf(value) / 2);
  }
  for (int64_t row = 0; row < a.batch.elements() * a.size; ++row) {
    double size = largest[row / a.size];
    double unit = size > 0 ? std::ldexp(1.0, std::ilogb(size)) : 1;
    bool isUpper = row % a.size < a.rows;
    double element = isUpper == (a.rows >= a.columns) ? unit : damping / unit * damping;
    result[2 * a.nnz + row] = kernels::fromComplex<T>({isUpper ? element : -element, 0});
  }
  return room.toDevice();
}

} // namespace

void execute(const FactorAugmentedCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  checkValueCount(call.values().shape(), pattern.nnz());
  Entries a(context, pattern);
  auto plan = context.plans().get<Augmented>({"augmented", &pattern},
                                             [&] { return augmentPattern(context, a); });
  Ref<Tensor> values = dispatch<kernels::SolvableTypes>(call.values().dtype(), [&]<class T>() {
    return augmentValues<T>(context, a, call.values(), call.damping());
  });
  const auto &[grouping, augmented] = plan->sorted;
  Ref<Factorization> factors =
      tryFactor(context, *planElimination(context, *augmented, false), *augmented,
                *groupSum(context, *grouping, *values), call.precision());
  if (!factors)
    fail("the rank of ", a.batch.elements() > 1 ? "a" : "the", " matrix is below ",
         std::min(a.rows, a.columns), " to working precision: its ",
         a.rows >= a.columns ? "columns" : "rows", " depend on each other; ",
         call.damping() > 0 ? "raise the damping" : "give a damping");
  call.setFactors(factors);
}

void execute(const SubstituteAugmentedCall &call) {
  Context &context = call.context();
  const Shape &shape = call.pattern().shape();
  const Tensor &upper = call.upper(), &lower = call.lower();
  Shape batch = shape.slice(0, shape.rank() - 2);
  int64_t members = batch.elements(), columns = upper.shape().back();
  requireRightSide(shape, upper);
  if (lower.shape() != batch + Shape{shape.back(), columns})
    fail("the right side of shape ", lower.shape(), " does not fit a matrix of shape ", shape);
  HostTensor joined(context, upper.dtype(), {members, shape[batch.rank()] + shape.back(), columns});
  // Calls `copy(whole, part, bytes)` for each member of each part.
  auto forEachPart = [&](const HostTensor &whole, const HostTensor &first, const HostTensor &second,
                         const auto &copy) {
    char *next = whole.array().as<char>();
    for (int64_t member = 0; member < members; ++member)
      for (auto [part, bytes] : {std::pair(&first, upper.bytes() / members),
                                 std::pair(&second, lower.bytes() / members)})
        copy(std::exchange(next, next + bytes), part->array().template as<char>() + member * bytes,
             bytes);
  };
  forEachPart(joined, HostTensor(context, upper), HostTensor(context, lower),
              [](char *whole, char *part, int64_t bytes) { std::copy_n(part, bytes, whole); });
  HostTensor solution(
      context, *substitute(context, call.factors(), *joined.toDevice(), false, call.backward()));
  HostTensor first(context, upper.dtype(), upper.shape()),
      second(context, lower.dtype(), lower.shape());
  forEachPart(solution, first, second,
              [](char *whole, char *part, int64_t bytes) { std::copy_n(whole, bytes, part); });
  call.setUpperResult(first.toDevice());
  call.setLowerResult(second.toDevice());
}

} // namespace sparse_mlir::runtime
