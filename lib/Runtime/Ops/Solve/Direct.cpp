#include "Direct.h"

#include "HostTensor.h"
#include "Square.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

namespace sparse_mlir::runtime {
namespace {

kernels::HostVector<int32_t> narrowIndices(Context &context, const Tensor &indices) {
  HostTensor given(context, indices);
  auto narrowed = [&](const auto *first) {
    return kernels::HostVector<int32_t>(first, first + indices.elements(), hostMemory());
  };
  return indices.dtype() == DType::I32 ? narrowed(given.array().as<int32_t>())
                                       : narrowed(given.array().as<int64_t>());
}

/// A device's memory for one factorization.
class FrontMemory final : public kernels::Workspace {
public:
  struct NoRoom {};

  explicit FrontMemory(Allocator &allocator) : allocator_(allocator) {}

  void *borrow(int64_t bytes) override {
    if (!buffers_.emplace_back(allocator_.tryAllocate(bytes)))
      throw NoRoom();
    return buffers_.back()->data();
  }

private:
  Allocator &allocator_;
  std::vector<Ref<Buffer>> buffers_;
};

bool factorOnDevice(Context &context, const kernels::FrontProblem &problem) {
  FrontMemory memory(context.device().allocator());
  try {
    return context.kernels<kernels::FrontalKernels>().factor(context.stream(), memory, problem);
  } catch (FrontMemory::NoRoom) {
    return false;
  }
}

template <class T>
std::unique_ptr<kernels::Factors> factor(Context &context, const EliminationPlan &plan,
                                         const Pattern &pattern, const Tensor &values,
                                         double precision) {
  SystemMatrices matrices(context, pattern, values);
  if (plan.mustBeDefinite)
    matrices.requireHermitian(precision);
  auto isHermitian = [&] { return plan.mustBeDefinite || matrices.areHermitian(); };
  HostTensor given(context, values);
  constexpr bool kIsNarrow = !std::is_same_v<T, Wide<T>>;
  kernels::HostVector<Wide<T>> widened(kIsNarrow ? values.elements() : 0, hostMemory());
  std::transform(given.array().as<T>(), given.array().as<T>() + widened.size(), widened.begin(),
                 converted<Wide<T>, T>);
  kernels::Array wide{kIsNarrow ? widened.data() : given.array().as<void>(), kDTypeOf<Wide<T>>};
  auto onDevice = [&](const kernels::FrontProblem &problem) {
    return factorOnDevice(context, problem);
  };
  kernels::Accelerator accelerator = onDevice;
  bool hasAccelerator =
      context.device().backend().kernelTable().find(kernels::FrontalKernels::kName);
  std::unique_ptr<kernels::Factors> factors;
  runOnHost(context, [&](kernels::Stream &stream) {
    factors =
        plan.elimination->factor(stream, {wide, isHermitian, kIsNarrow, hostAllocator().limit(),
                                          hasAccelerator ? &accelerator : nullptr});
  });
  return factors;
}

template <class T>
Ref<Tensor> substitute(Context &context, const kernels::Factors &factors, const Tensor &rhs,
                       bool adjoint, bool backward) {
  int64_t columns = rhs.shape().back();
  int64_t rows = rhs.elements() / columns;
  kernels::HostVector<Wide<T>> vectors(rhs.elements(), hostMemory());
  auto forEach = [&](T *elements, const char *what, const auto &move) {
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = 0; column < columns; ++column) {
        T &element = elements[row * columns + column];
        move(element, vectors[column * rows + row]);
        if (!kernels::isFinite(element) && !backward)
          fail(what, describeRow(row, rhs.shape()[rhs.rank() - 2]));
      }
  };
  runOnHost(context, [&](kernels::Stream &stream) {
    forEach(HostTensor(context, rhs).array().as<T>(), "the right side is NaN or Inf in ",
            [](T element, Wide<T> &wide) { wide = converted<Wide<T>>(element); });
    factors.solve(stream, vectors.data(), columns, adjoint);
  });
  Ref<Buffer> solution = allocateOnHost(rhs.bytes());
  forEach(static_cast<T *>(solution->data()),
          "the matrix is nearly singular: the solution overflows in ",
          [](T &element, Wide<T> wide) { element = converted<T>(wide); });
  return Tensor::upload(context, rhs.dtype(), rhs.shape(), solution->data());
}

std::unique_ptr<kernels::Elimination> analyse(Context &context, const Pattern &pattern,
                                              bool mustBeDefinite) {
  std::unique_ptr<kernels::Elimination> elimination;
  runOnHost(context, [&](kernels::Stream &stream) {
    elimination = kernels::planElimination(stream, blockDiagonalOf(context, pattern),
                                           mustBeDefinite, hostAllocator().limit());
  });
  // An ordering leaves free blocks of many sizes, which the factors cannot use.
  constexpr int64_t kEntriesWorthTrimming = 1 << 20;
  if (pattern.nnz() >= kEntriesWorthTrimming)
    hostAllocator().trim();
  return elimination;
}

} // namespace

kernels::HostPattern blockDiagonalOf(Context &context, const Pattern &pattern) {
  if (pattern.nnz() < pattern.rowCount())
    fail("the matrix is singular: it has ", pattern.rowCount(), " rows, but only ", pattern.nnz(),
         " stored entries");
  if (pattern.nnz() > kMostDirectEntries)
    fail("a direct method takes at most ", kMostDirectEntries, " stored entries, but there are ",
         pattern.nnz(), "; use cg or bicgstab");
  kernels::HostPattern host{narrowIndices(context, *pattern.offsets(context)),
                            narrowIndices(context, *pattern.columns(context))};
  auto size = static_cast<int32_t>(pattern.columnCount());
  for (int32_t row = 0; row < host.size(); ++row)
    if (host.offsets[row] == host.offsets[row + 1])
      fail("the matrix is singular: ", describeRow(row, size), " is empty");
  for (int32_t top = size; top < host.size(); top += size)
    for (int32_t entry = host.offsets[top]; entry < host.offsets[top + size]; ++entry)
      host.columns[entry] += top;
  return host;
}

Ref<EliminationPlan> planElimination(Context &context, const Pattern &pattern,
                                     bool mustBeDefinite) {
  requireSquare(pattern);
  return context.plans().get<EliminationPlan>({mustBeDefinite ? "cholesky" : "lu", &pattern}, [&] {
    auto plan = make<EliminationPlan>();
    plan->shape = pattern.shape();
    plan->nnz = pattern.nnz();
    plan->mustBeDefinite = mustBeDefinite;
    if (pattern.rowCount() > 0)
      plan->elimination = analyse(context, pattern, mustBeDefinite);
    return plan;
  });
}

Ref<Factorization> tryFactor(Context &context, EliminationPlan &plan, const Pattern &pattern,
                             const Tensor &values, double precision) {
  if (plan.shape != pattern.shape() || plan.nnz != pattern.nnz())
    fail("the plan was made for another pattern");
  auto result = make<Factorization>();
  result->dtype = values.dtype();
  result->patternId = pattern.id();
  result->precision = precision;
  result->plan = &plan;
  if (!plan.elimination)
    return result;
  result->factors = dispatch<kernels::SolvableTypes>(result->dtype, [&]<class T>() {
    return factor<T>(context, plan, pattern, values, precision);
  });
  return result->factors ? result : Ref<Factorization>();
}

Ref<Factorization> factor(Context &context, EliminationPlan &plan, const Pattern &pattern,
                          const Tensor &values, double precision) {
  if (Ref<Factorization> factors = tryFactor(context, plan, pattern, values, precision))
    return factors;
  fail(plan.mustBeDefinite ? "the matrix is not positive definite: it is indefinite, or singular "
                             "to working precision; lu takes an indefinite one"
                           : "the matrix is singular to working precision");
}

Ref<Tensor> substitute(Context &context, const Factorization &factorization, Tensor &rhs,
                       bool adjoint, bool backward) {
  requireRightSide(factorization.plan->shape, rhs);
  if (rhs.dtype() != factorization.dtype)
    fail("the factors are of ", factorization.dtype, ", but the right side is of ", rhs.dtype());
  if (rhs.elements() == 0)
    return &rhs;
  return dispatch<kernels::SolvableTypes>(rhs.dtype(), [&]<class T>() {
    return substitute<T>(context, *factorization.factors, rhs, adjoint, backward);
  });
}

void execute(const PlanEliminateCall &call) {
  call.setPlan(planElimination(call.context(), call.pattern(),
                               call.method() == PlanEliminateCall::Method::Cholesky));
}

void execute(const FactorCall &call) {
  call.setFactors(
      factor(call.context(), call.plan(), call.pattern(), call.values(), call.precision()));
}

void execute(const SubstituteCall &call) {
  call.setResult(
      substitute(call.context(), call.factors(), call.rhs(), call.adjoint(), call.backward()));
}

} // namespace sparse_mlir::runtime
