// Direct solvers, which run on the host whatever the device. A batch is one block-diagonal matrix.
#include "sparse-mlir/Kernels/Direct.h"

#include "Square.h"
#include "sparse-mlir/Kernels/Numbers.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {
namespace {

struct EliminationPlan final : Plan {
  int64_t bytes() const override { return elimination ? elimination->bytes() : 0; }

  Shape shape;
  int64_t nnz = 0;
  bool mustBeDefinite = false;
  /// Null if there are no rows; so are `Factorization::factors`.
  std::unique_ptr<kernels::Elimination> elimination;
};

struct Factorization final : Plan {
  /// It is never cached.
  int64_t bytes() const override { return 0; }

  DType dtype = DType::F64;
  Ref<EliminationPlan> plan;
  std::unique_ptr<kernels::Factors> factors;
};

/// What direct solvers compute `T` in.
template <class T>
using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

template <class To, class From>
To converted(From value) {
  return kernels::fromComplex<To>(kernels::toComplex(value));
}

template <class T>
std::vector<T> downloaded(Context &context, const Tensor &tensor) {
  std::vector<T> elements(tensor.elements());
  tensor.download(context, elements.data());
  return elements;
}

std::vector<int32_t> narrowIndices(Context &context, const Tensor &indices) {
  if (indices.dtype() == DType::I32)
    return downloaded<int32_t>(context, indices);
  std::vector<int64_t> wide = downloaded<int64_t>(context, indices);
  return {wide.begin(), wide.end()};
}

kernels::HostPattern blockDiagonalOf(Context &context, const Pattern &pattern) {
  // Eigen's orderings index some five times as many places with 32 bits.
  constexpr int64_t kMostEntries = int64_t{1} << 27;
  if (pattern.nnz() < pattern.rowCount())
    fail("the matrix is singular: it has ", pattern.rowCount(), " rows, but only ", pattern.nnz(),
         " stored entries");
  if (pattern.nnz() > kMostEntries)
    fail("a direct method takes at most ", kMostEntries, " stored entries, but there are ",
         pattern.nnz(), "; use cg or bicgstab");
  kernels::HostPattern host{narrowIndices(context, *pattern.offsets(context)),
                            narrowIndices(context, *pattern.columns())};
  auto size = static_cast<int32_t>(pattern.columnCount());
  for (int32_t row = 0; row < host.size(); ++row)
    if (host.offsets[row] == host.offsets[row + 1])
      fail("the matrix is singular: ", describeRow(row, size), " is empty");
  for (int32_t top = size; top < host.size(); top += size)
    for (int32_t entry = host.offsets[top]; entry < host.offsets[top + size]; ++entry)
      host.columns[entry] += top;
  return host;
}

Allocator &hostAllocator() { return Device::open("cpu").allocator(); }

std::shared_ptr<void> allocateOnHost(int64_t bytes) {
  Allocator &allocator = hostAllocator();
  Ref<Buffer> buffer = bytes <= allocator.limit() ? allocator.tryAllocate(bytes) : Ref<Buffer>();
  if (!buffer)
    fail("out of memory on cpu: the factors need ", formatBytes(static_cast<double>(bytes)),
         ", with a limit of ", formatBytes(static_cast<double>(allocator.limit())),
         "; cg and bicgstab need none");
  return {buffer->data(), [buffer](void *) {}};
}

template <class T>
std::unique_ptr<kernels::Factors> factor(Context &context, const EliminationPlan &plan,
                                         const Pattern &pattern, const Tensor &values,
                                         double precision) {
  SystemMatrices matrices(context, pattern, values);
  if (plan.mustBeDefinite)
    matrices.requireHermitian(precision);
  auto isHermitian = [&] { return plan.mustBeDefinite || matrices.areHermitian(); };
  std::vector<T> given = downloaded<T>(context, values);
  std::vector<Wide<T>> wide(given.size());
  std::ranges::transform(given, wide.begin(), converted<Wide<T>, T>);
  // What rounding the values, to no fewer than 32 bits, or the elimination itself may leave of 0.
  constexpr int64_t kFewestRoundings = 8;
  double negligible =
      std::max(std::min<double>(precision, std::numeric_limits<float>::epsilon()),
               static_cast<double>(std::max(pattern.columnCount(), kFewestRoundings)) *
                   std::numeric_limits<double>::epsilon());
  auto factors =
      plan.elimination->factor({{wide.data(), kDTypeOf<Wide<T>>}, isHermitian, negligible},
                               [](int64_t bytes) { return allocateOnHost(bytes); });
  if (!factors)
    fail(plan.mustBeDefinite ? "the matrix is not positive definite: it is indefinite, or singular "
                               "to working precision; lu takes an indefinite one"
                             : "the matrix is singular to working precision");
  return factors;
}

template <class T>
Ref<Tensor> substitute(Context &context, const kernels::Factors &factors, const Tensor &rhs,
                       bool adjoint) {
  int64_t columns = rhs.shape().back();
  int64_t rows = rhs.elements() / columns;
  std::vector<T> elements = downloaded<T>(context, rhs);
  std::vector<Wide<T>> vectors(elements.size());
  auto forEach = [&](const char *what, const auto &move) {
    for (int64_t row = 0; row < rows; ++row)
      for (int64_t column = 0; column < columns; ++column) {
        T &element = elements[row * columns + column];
        move(element, vectors[column * rows + row]);
        if (!kernels::isFinite(element))
          fail(what, describeRow(row, rhs.shape()[rhs.rank() - 2]));
      }
  };
  forEach(adjoint ? "the gradient of the solution is NaN or Inf in "
                  : "the right side is NaN or Inf in ",
          [](T element, Wide<T> &wide) { wide = converted<Wide<T>>(element); });
  factors.solve(vectors.data(), columns, adjoint);
  forEach("the matrix is nearly singular: the solution overflows in ",
          [](T &element, Wide<T> wide) { element = converted<T>(wide); });
  return Tensor::upload(context, rhs.dtype(), rhs.shape(), elements.data());
}

} // namespace

SPARSE_RUNTIME_OP(plan_eliminate) {
  const Pattern &pattern = call.pattern(0);
  requireSquare(pattern);
  bool mustBeDefinite = call.text("method") == "cholesky";
  auto analyse = [&] {
    auto plan = make<EliminationPlan>();
    plan->shape = pattern.shape();
    plan->nnz = pattern.nnz();
    plan->mustBeDefinite = mustBeDefinite;
    if (pattern.rowCount() > 0)
      plan->elimination = kernels::planElimination(blockDiagonalOf(call.context(), pattern),
                                                   mustBeDefinite, hostAllocator().limit());
    return plan;
  };
  PlanKey key{mustBeDefinite ? "cholesky" : "lu", &pattern};
  call.setResult(0, call.context().plans().get<EliminationPlan>(key, analyse));
}

SPARSE_RUNTIME_OP(factor) {
  auto &plan = call.plan<EliminationPlan>(0);
  const Pattern &pattern = call.pattern(1);
  const Tensor &values = call.tensor(2);
  if (plan.shape != pattern.shape() || plan.nnz != pattern.nnz())
    fail("the plan was made for another pattern");
  auto result = make<Factorization>();
  result->dtype = values.dtype();
  result->plan = &plan;
  if (plan.elimination)
    result->factors = dispatch<kernels::SolvableTypes>(values.dtype(), [&]<class T>() {
      return factor<T>(call.context(), plan, pattern, values, call.number("precision"));
    });
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(substitute) {
  Tensor &rhs = call.tensor(2);
  const auto &factorization = call.plan<Factorization>(3);
  requireRightSide(factorization.plan->shape, rhs);
  if (rhs.dtype() != factorization.dtype)
    fail("the factors are of ", factorization.dtype, ", but the right side is of ", rhs.dtype());
  if (rhs.elements() == 0)
    return call.setResult(0, &rhs);
  call.setResult(0, dispatch<kernels::SolvableTypes>(rhs.dtype(), [&]<class T>() {
                   return substitute<T>(call.context(), *factorization.factors, rhs,
                                        call.flag("adjoint"));
                 }));
}

} // namespace sparse_mlir::runtime
