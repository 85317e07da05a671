// The logarithm of the determinant, and its derivatives.
#include "Direct.h"
#include "HostTensor.h"
#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

#include <cfloat>
#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::HostPattern;
using kernels::HostVector;

template <class T>
Ref<Tensor> uploadAs(Context &context, const Shape &shape, const auto &elementAt) {
  HostVector<T> elements(shape.elements(), hostMemory());
  for (int64_t index = 0; index < shape.elements(); ++index)
    elements[index] = converted<T>(elementAt(index));
  return Tensor::upload(context, kDTypeOf<T>, shape, elements.data());
}

/// Each entry becomes a full block with this many rows, which stays together in the ordering.
HostPattern withBlocks(const HostPattern &pattern, int32_t side) {
  if (int64_t{pattern.nnz()} * side * side > kMostDirectEntries)
    fail("the matrix has too many entries for a derivative of this order");
  HostPattern larger{HostVector<int32_t>(1, hostMemory()), HostVector<int32_t>(hostMemory())};
  larger.columns.reserve(pattern.columns.size() * side * side);
  for (int32_t row = 0; row < pattern.size() * side; ++row) {
    for (int32_t column : pattern[row / side])
      for (int32_t within = 0; within < side; ++within)
        larger.columns.push_back(column * side + within);
    larger.offsets.push_back(static_cast<int32_t>(larger.columns.size()));
  }
  return larger;
}

/// The product of inverses is, up to its sign, a corner of the inverse of
///
///   [A  B1      ]
///   [   A  ...  ]
///   [       A Bk]
///   [         A ]
///
/// whose blocks are interleaved here. The `B` are scaled down so far that they sway no pivot.
template <class T>
class InverseProduct {
public:
  explicit InverseProduct(const SelectedInverseCall &call)
      : call_(call), context_(call.context()), pattern_(blockDiagonalOf(context_, call.pattern())),
        side_(call.between().size() + 1),
        values_(pattern_.columns.size() * side_ * side_, hostMemory()) {}

  Ref<Tensor> run() {
    const Shape &shape = call_.values().shape();
    if (!load())
      return uploadAs<T>(context_, shape, [](int64_t) { return std::nan(""); });
    invert();
    HostVector<Wide<T>> corner(pattern_.nnz(), hostMemory());
    pattern_.forEachEntry([&](int32_t row, int32_t entry) {
      corner[entry] = timesPowerOfTwo(at(row, entry, side_ - 1, 0), -exponent_);
    });
    return uploadAs<T>(context_, shape, [&](int64_t entry) {
      return side_ % 2 == 0 ? -corner[entry] : corner[entry];
    });
  }

private:
  static Wide<T> timesPowerOfTwo(Wide<T> value, int exponent) {
    auto [re, im] = kernels::toComplex(value);
    return kernels::fromComplex<Wide<T>>({std::ldexp(re, exponent), std::ldexp(im, exponent)});
  }

  Wide<T> &at(int32_t row, int32_t entry, int64_t blockRow, int64_t blockColumn) {
    int64_t first = pattern_.offsets[row], length = pattern_.offsets[row + 1] - first;
    return values_[(first * side_ + blockRow * length + entry - first) * side_ + blockColumn];
  }

  /// False if a `B` is not finite.
  bool load() {
    constexpr int kNegligibleBits = 40;
    HostTensor own(context_, call_.values());
    HostVector<double> rowSizes(pattern_.size(), hostMemory());
    pattern_.forEachEntry([&](int32_t row, int32_t entry) {
      rowSizes[row] = std::max(rowSizes[row], kernels::magnitudeOf(own.array().as<T>()[entry]));
      for (int32_t block = 0; block < side_; ++block)
        at(row, entry, block, block) = converted<Wide<T>>(own.array().as<T>()[entry]);
    });
    int wanted = std::ilogb(std::ranges::min(rowSizes)) - kNegligibleBits;
    for (int32_t block = 1; block < side_; ++block) {
      checkValueCount(call_.between()[block - 1].shape(), pattern_.nnz());
      HostTensor given(context_, call_.between()[block - 1]);
      double largest = 0;
      for (T value : given.as<T>()) {
        if (!kernels::isFinite(value))
          return false;
        largest = std::max(largest, kernels::magnitudeOf(value));
      }
      int exponent = largest > 0 ? wanted - std::min(std::ilogb(largest), DBL_MAX_EXP) : 0;
      pattern_.forEachEntry([&](int32_t row, int32_t entry) {
        at(row, entry, block - 1, block) =
            timesPowerOfTwo(converted<Wide<T>>(given.array().as<T>()[entry]), exponent);
      });
      exponent_ += exponent;
    }
    return true;
  }

  void invert() {
    int64_t limit = hostAllocator().limit();
    runOnHost(context_, [&](kernels::Stream &stream) {
      PlanKey key{"lu with blocks", &call_.pattern(), nullptr, {side_}};
      auto plan = context_.plans().get<EliminationPlan>(key, [&] {
        auto made = make<EliminationPlan>();
        made->elimination =
            kernels::planElimination(stream, withBlocks(pattern_, side_), false, limit);
        return made;
      });
      auto isHermitian = [] { return false; };
      auto factors = plan->elimination->factor(
          stream, {{values_.data(), kDTypeOf<Wide<T>>}, isHermitian, false, limit});
      if (!factors)
        fail("the matrix is too close to singular for a derivative of this order");
      HostVector<Wide<T>> inverse(values_.size(), hostMemory());
      factors->invertAtPattern(stream, inverse.data());
      values_ = std::move(inverse);
    });
  }

  const SelectedInverseCall &call_;
  Context &context_;
  const HostPattern pattern_;
  const int32_t side_;
  HostVector<Wide<T>> values_;
  /// The product is too large by this power of two.
  int exponent_ = 0;
};

void requireFactorsOf(const Pattern &pattern, const Tensor &values, const Factorization &factors) {
  checkValueCount(values.shape(), pattern.nnz());
  if (factors.plan->shape != pattern.shape() || factors.plan->nnz != pattern.nnz() ||
      factors.dtype != values.dtype())
    fail("the factors were made for another matrix");
}

} // namespace

void execute(const LogdetCall &call) {
  const Pattern &pattern = call.pattern();
  requireFactorsOf(pattern, call.values(), call.factors());
  HostVector<double> logarithms(pattern.rowCount(), hostMemory());
  if (call.factors().factors)
    call.factors().factors->findLogPivots(logarithms.data());
  auto sumOf = [&](int64_t member) {
    const double *first = logarithms.data() + member * pattern.columnCount();
    return static_cast<double>(std::accumulate(first, first + pattern.columnCount(), 0.0L));
  };
  Shape batch = pattern.shape().slice(0, pattern.rank() - 2);
  DType dtype = call.values().dtype();
  call.setResult(dtype == DType::F64 || dtype == DType::C64
                     ? uploadAs<double>(call.context(), batch, sumOf)
                     : uploadAs<float>(call.context(), batch, sumOf));
}

void execute(const SelectedInverseCall &call) {
  const Tensor &values = call.values();
  requireFactorsOf(call.pattern(), values, call.factors());
  call.setResult(dispatch<kernels::SolvableTypes>(values.dtype(), [&]<class T>() {
    if (!call.factors().factors)
      return call.context().allocate(values.dtype(), values.shape());
    if (call.between().size() > 0)
      return InverseProduct<T>(call).run();
    HostVector<Wide<T>> inverse(values.elements(), hostMemory());
    runOnHost(call.context(), [&](kernels::Stream &stream) {
      call.factors().factors->invertAtPattern(stream, inverse.data());
    });
    return uploadAs<T>(call.context(), values.shape(),
                       [&](int64_t entry) { return inverse[entry]; });
  }));
}

} // namespace sparse_mlir::runtime
