// Direct solvers, which run on the host whatever the device. A batch is one block-diagonal matrix.
#include "sparse-mlir/Kernels/Solve/Direct.h"

#include "Square.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {

/// The symbolic factorization: an order of the unknowns, and the pattern of the factors.
class EliminationPlan final : public Plan {
public:
  int64_t bytes() const override { return elimination ? elimination->bytes() : 0; }

  Shape shape;
  int64_t nnz = 0;
  bool mustBeDefinite = false;
  /// Null if there are no rows; so are `Factorization::factors`.
  std::unique_ptr<kernels::Elimination> elimination;
};

/// The numeric factorization.
class Factorization final : public Plan {
public:
  /// Factors are never in the plan cache, so it need not count them.
  int64_t bytes() const override { return 0; }

  DType dtype = DType::F64;
  Ref<EliminationPlan> plan;
  std::unique_ptr<kernels::Factors> factors;
};

namespace {

/// The memory of direct solvers counts against the CPU's limit, on any device.
Ref<Buffer> allocateOnHost(int64_t bytes) {
  static Device &host = Device::open("cpu");
  Allocator &allocator = host.allocator();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  LoopCaches::clearOnThisThread();
  host.plans().clear();
  if (Ref<Buffer> buffer = allocator.tryAllocate(bytes))
    return buffer;
  auto text = [](int64_t count) { return formatBytes(static_cast<double>(count)); };
  fail("out of memory on cpu: the factors need ", text(bytes), " more, with ",
       text(allocator.statistics().liveBytes), " in use and a limit of ", text(allocator.limit()),
       "; cg and bicgstab need none");
}

/// Serves containers from `allocateOnHost`. Each block starts with the address of its `Buffer`.
class BufferResource final : public kernels::HostMemory {
  static constexpr int64_t kHeaderBytes = kernels::Backend::kAlignment;

  void *do_allocate(size_t bytes, size_t) override {
    Buffer *buffer = allocateOnHost(static_cast<int64_t>(bytes) + kHeaderBytes).detach();
    *static_cast<Buffer **>(buffer->data()) = buffer;
    return static_cast<std::byte *>(buffer->data()) + kHeaderBytes;
  }

  void do_deallocate(void *data, size_t, size_t) override {
    (*reinterpret_cast<Buffer **>(static_cast<std::byte *>(data) - kHeaderBytes))->release();
  }

  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }
};

kernels::HostMemory *hostMemory() {
  // Never destroyed, like the devices whose plans point to it.
  static auto *memory = new BufferResource;
  return memory;
}

/// Direct solvers compute in double precision, whatever `T` is.
template <class T>
using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

template <class To, class From>
To converted(From value) {
  return kernels::fromComplex<To>(kernels::toComplex(value));
}

/// A tensor's elements on the host, which are copied only from another device.
class HostElements {
public:
  HostElements(Context &context, const Tensor &tensor) : data_(tensor.data()) {
    context.raiseFaults();
    if (context.isHost())
      return;
    copy_ = allocateOnHost(tensor.bytes());
    tensor.download(context, data_ = copy_->data());
  }

  template <class T>
  T *as() const {
    return static_cast<T *>(data_);
  }

private:
  void *data_;
  Ref<Buffer> copy_;
};

kernels::HostVector<int32_t> narrowIndices(Context &context, const Tensor &indices) {
  HostElements given(context, indices);
  auto narrowed = [&](const auto *first) {
    return kernels::HostVector<int32_t>(first, first + indices.elements(), hostMemory());
  };
  return indices.dtype() == DType::I32 ? narrowed(given.as<int32_t>())
                                       : narrowed(given.as<int64_t>());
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

template <class T>
std::unique_ptr<kernels::Factors> factor(Context &context, const EliminationPlan &plan,
                                         const Pattern &pattern, const Tensor &values,
                                         double precision) {
  SystemMatrices matrices(context, pattern, values);
  if (plan.mustBeDefinite)
    matrices.requireHermitian(precision);
  auto isHermitian = [&] { return plan.mustBeDefinite || matrices.areHermitian(); };
  HostElements given(context, values);
  constexpr bool kIsNarrow = !std::is_same_v<T, Wide<T>>;
  kernels::HostVector<Wide<T>> widened(kIsNarrow ? values.elements() : 0, hostMemory());
  std::transform(given.as<T>(), given.as<T>() + widened.size(), widened.begin(),
                 converted<Wide<T>, T>);
  kernels::Array wide{kIsNarrow ? widened.data() : given.as<void>(), kDTypeOf<Wide<T>>};
  auto factors = plan.elimination->factor({wide, isHermitian, kIsNarrow});
  if (!factors)
    fail(plan.mustBeDefinite ? "the matrix is not positive definite: it is indefinite, or singular "
                               "to working precision; lu takes an indefinite one"
                             : "the matrix is singular to working precision");
  return factors;
}

/// In a `backward` pass NaN and Inf flow on, as a loss scaler expects.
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
  forEach(HostElements(context, rhs).as<T>(), "the right side is NaN or Inf in ",
          [](T element, Wide<T> &wide) { wide = converted<Wide<T>>(element); });
  factors.solve(vectors.data(), columns, adjoint);
  Ref<Buffer> solution = allocateOnHost(rhs.bytes());
  forEach(static_cast<T *>(solution->data()),
          "the matrix is nearly singular: the solution overflows in ",
          [](T &element, Wide<T> wide) { element = converted<T>(wide); });
  return Tensor::upload(context, rhs.dtype(), rhs.shape(), solution->data());
}

} // namespace

void execute(const PlanEliminateCall &call) {
  const Pattern &pattern = call.pattern();
  requireSquare(pattern);
  bool mustBeDefinite = call.method() == PlanEliminateCall::Method::Cholesky;
  auto analyse = [&] {
    auto plan = make<EliminationPlan>();
    plan->shape = pattern.shape();
    plan->nnz = pattern.nnz();
    plan->mustBeDefinite = mustBeDefinite;
    if (pattern.rowCount() > 0)
      plan->elimination =
          kernels::planElimination(blockDiagonalOf(call.context(), pattern), mustBeDefinite,
                                   Device::open("cpu").allocator().limit());
    return plan;
  };
  PlanKey key{mustBeDefinite ? "cholesky" : "lu", &pattern};
  call.setPlan(call.context().plans().get<EliminationPlan>(key, analyse));
}

void execute(const FactorCall &call) {
  EliminationPlan &plan = call.plan();
  const Pattern &pattern = call.pattern();
  if (plan.shape != pattern.shape() || plan.nnz != pattern.nnz())
    fail("the plan was made for another pattern");
  Factorization &result = call.setFactors(make<Factorization>());
  result.dtype = call.values().dtype();
  result.plan = &plan;
  if (plan.elimination)
    result.factors = dispatch<kernels::SolvableTypes>(result.dtype, [&]<class T>() {
      return factor<T>(call.context(), plan, pattern, call.values(), call.precision());
    });
}

void execute(const SubstituteCall &call) {
  Tensor &rhs = call.rhs();
  const Factorization &factorization = call.factors();
  requireRightSide(factorization.plan->shape, rhs);
  if (rhs.dtype() != factorization.dtype)
    fail("the factors are of ", factorization.dtype, ", but the right side is of ", rhs.dtype());
  auto solve = [&]<class T>() {
    return substitute<T>(call.context(), *factorization.factors, rhs, call.adjoint(),
                         call.backward());
  };
  call.setResult(rhs.elements() == 0 ? &rhs : dispatch<kernels::SolvableTypes>(rhs.dtype(), solve));
}

} // namespace sparse_mlir::runtime
