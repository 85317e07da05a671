// CG and BiCGSTAB with a Jacobi preconditioner, on one rank or several. The scalars of each system
// stay on the device, and the host only polls now and then whether any still runs.
#include "sparse-mlir/Kernels/Solve/Krylov.h"
#include "Runtime/Ops/Matmul/Products.h"
#include "Runtime/Ops/Shard/Shard.h"
#include "Square.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Solve/Preconditioner.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::KrylovState;
using kernels::KrylovStatus;
using kernels::KrylovStep;
using kernels::KrylovSums;

/// The halo of a matrix that is split by rows over ranks. A rank's part has only the columns that
/// it uses, so the vector's elements for those are fetched from their owners before each product.
struct Halo {
  const Exchange &plan;
  /// The rows of this rank's vector that it sends, rank by rank.
  const Tensor &sent;
  /// The number of unknowns on all ranks.
  int64_t wholeSize;
};

/// `vectors` has a row for each column of each of the pattern's matrices.
void multiplyColumns(Context &context, const Pattern &pattern, const Tensor &values,
                     const void *vectors, int64_t columns, void *products) {
  int64_t width = pattern.columnCount();
  bool isBatch = pattern.rank() > 2 && pattern.rowCount() > width;
  multiplyRows(context, pattern,
               {pattern.withOffsets(context),
                values.array(),
                {vectors, pattern.rowCount(), width, isBatch ? width : 0},
                {1, 1, columns},
                kernels::RowReduction::Sum,
                {},
                products});
}

/// See `kernels::Preconditioner`.
struct Preconditioner {
  explicit Preconditioner(const Ref<Tensor> &inverses)
      : inverseDiagonal(inverses), rowScales(inverses), weights(inverses) {}

  Ref<Tensor> inverseDiagonal, rowScales, weights;
};

/// The Jacobi preconditioner `inverses`, corrected in the rows whose diagonal is weak.
Preconditioner guarded(Context &context, const Sparse &matrix, const Ref<Tensor> &inverses) {
  Preconditioner result(inverses);
  const auto &kernels = context.kernels<kernels::PreconditionerKernels>();
  kernels::SquareMatrices view = viewOf(context, *matrix.pattern, *matrix.values);
  if (!kernels.hasWeakDiagonal(context.stream(), view, inverses->data()))
    return result;
  auto like = [&](const Tensor &other) { return context.allocate(other.dtype(), other.shape()); };
  result.rowScales = like(*inverses);
  result.weights = like(*inverses);
  kernels::Preconditioner arrays{inverses->data(), result.rowScales->data(),
                                 result.weights->data()};
  Ref<Tensor> terms = like(*matrix.values), sums = like(*inverses);
  kernels.findSchurTerms(context.stream(), view, arrays, terms->data());
  multiplyColumns(context, *matrix.pattern, *terms, arrays.weights, 1, sums->data());
  kernels.guardDiagonal(context.stream(), view, sums->data(), arrays);
  return result;
}

class Iteration {
public:
  /// `call` is of `iterate`, or with a halo of `shard.iterate`.
  Iteration(const auto &call, const Sparse &matrix, bool isCg, const Halo *halo = nullptr)
      : run_(call.run()), context_(call.context()),
        kernels_(context_.kernels<kernels::KrylovKernels>()), matrix_(matrix), rhs_(call.rhs()),
        isCg_(isCg), halo_(halo), tolerance_(call.tolerance()),
        maxIterations_(call.maxIterations()) {
    problem_.letsNanFlow = call.backward() ? 1 : 0;
  }

  Ref<Tensor> solve(const Preconditioner &preconditioner, bool conjugates) {
    Ref<Tensor> solution = context_.allocate(rhs_.dtype(), rhs_.shape());
    setUp();
    problem_.conjugates = conjugates ? 1 : 0;
    problem_.inverseDiagonal = preconditioner.inverseDiagonal->data();
    problem_.rowScales = preconditioner.rowScales->data();
    problem_.weights = preconditioner.weights->data();
    problem_.solution = solution->data();
    run(KrylovStep::Measure);
    // This first poll reports a bad matrix, and leaves the later launches alike for replay.
    judge();
    for (int round = 1; isAnyRunning(); ++round) {
      do {
        for (int64_t turn = iterationsBetweenPolls(); turn > 0; --turn)
          iterate();
        poll();
      } while (isAnyRunning());
      run(KrylovStep::Correct);
      multiply(problem_.solution, problem_.product);
      if (round >= kernels::KrylovProblem::kFirstRoundWithTerms)
        multiply(problem_.direction, problem_.residual, magnitudes().get());
      judge();
    }
    return solution;
  }

private:
  void *hold(const Ref<Tensor> &tensor) { return held_.emplace_back(tensor)->data(); }

  void setUp() {
    constexpr int64_t kIterationsPerUnknown = 10;
    constexpr int64_t kFewestIterations = 100;
    problem_.size = rhs_.shape()[rhs_.rank() - 2];
    problem_.members = rhs_.shape().slice(0, rhs_.rank() - 2).elements();
    problem_.columns = rhs_.shape().back();
    bool isDouble = rhs_.dtype() == DType::F64 || rhs_.dtype() == DType::C64;
    problem_.epsilon =
        isDouble ? std::numeric_limits<double>::epsilon() : std::numeric_limits<float>::epsilon();
    // The residual may always be as large as one rounding of the right side.
    problem_.tolerance = std::max(tolerance_, problem_.epsilon);
    int64_t unknowns = halo_ ? halo_->wholeSize : problem_.size;
    problem_.mostIterations =
        maxIterations_.value_or(std::max(kIterationsPerUnknown * unknowns, kFewestIterations));
    problem_.rightSide = rhs_.data();
    for (void **vector :
         {&problem_.correction, &problem_.residual, &problem_.direction, &problem_.product})
      *vector = hold(context_.allocate(rhs_.dtype(), rhs_.shape()));
    if (!isCg_)
      for (void **vector : {&problem_.shadow, &problem_.search, &problem_.secondProduct})
        *vector = hold(context_.allocate(rhs_.dtype(), rhs_.shape()));
    int64_t systems = problem_.members * problem_.columns;
    problem_.states = static_cast<KrylovState *>(
        hold(context_.zeros(DType::UI8, {systems, sizeof(KrylovState)})));
    if (halo_)
      problem_.totals = static_cast<KrylovSums *>(
          hold(context_.zeros(DType::UI8, {systems, sizeof(KrylovSums)})));
    if (problem_.size > 0)
      problem_.room = hold(context_.zeros(DType::UI8, {kernels_.roomBytes(problem_)}));
    states_.resize(systems);
  }

  void run(KrylovStep step) {
    if (problem_.size > 0)
      kernels_.run(context_.stream(), step, rhs_.dtype(), problem_);
    if (halo_ && step != KrylovStep::CgTurn)
      concludeWithOthers(step);
  }

  void judge() {
    for (KrylovStep step : {KrylovStep::Judge, KrylovStep::Restart, KrylovStep::Deliver})
      run(step);
    poll();
  }

  Ref<Tensor> magnitudes() const {
    const Tensor &values = *matrix_.values;
    Ref<Tensor> result = context_.allocate(values.dtype(), values.shape());
    context_.kernels<kernels::SquareKernels>().findMagnitudes(context_.stream(), values.array(),
                                                              values.elements(), result->data());
    return result;
  }

  /// Every rank adds up all ranks' sums in their order, and so comes to the same state.
  void concludeWithOthers(KrylovStep step) {
    std::vector<KrylovSums> totals(states_.size());
    context_.download(totals.data(), problem_.totals,
                      static_cast<int64_t>(std::span(totals).size_bytes()));
    std::vector<KrylovSums> all = Ranks::all().allGather<KrylovSums>(totals);
    std::ranges::fill(totals, KrylovSums{});
    for (size_t at = 0; at < all.size(); ++at)
      totals[at % totals.size()] = totals[at % totals.size()] + all[at];
    kernels::KrylovProblem onHost = problem_;
    onHost.states = states_.data();
    onHost.totals = totals.data();
    kernels_.conclude(step, rhs_.dtype(), onHost);
    context_.stream().upload(problem_.states, states_.data(),
                             static_cast<int64_t>(std::span(states_).size_bytes()));
  }

  Ref<Tensor> fetch(const void *vectors) {
    int64_t count = halo_->sent.elements();
    Ref<Tensor> sent = context_.allocate(rhs_.dtype(), {count, problem_.columns});
    context_.kernels<kernels::GatherKernels>().gather(
        context_.stream(), {halo_->sent.array(), 1, count, problem_.size, problem_.columns},
        {const_cast<void *>(vectors), rhs_.dtype()}, sent->array());
    return Ranks::all().exchange(context_, sent, halo_->plan.sent, halo_->plan.received);
  }

  /// Multiplies by the matrix, or by other `values` on its pattern.
  void multiply(const void *vectors, void *products, const Tensor *values = nullptr) {
    Ref<Tensor> fetched = halo_ ? fetch(vectors) : nullptr;
    if (problem_.size > 0)
      multiplyColumns(context_, *matrix_.pattern, values ? *values : *matrix_.values,
                      fetched ? fetched->data() : vectors, problem_.columns, products);
    // The product's scratch memory goes back, for the next one to use.
    context_.releaseScratch();
  }

  void iterate() {
    multiply(problem_.direction, problem_.product);
    if (isCg_) {
      for (KrylovStep step : {KrylovStep::CgProject, KrylovStep::CgAdvance, KrylovStep::CgTurn})
        run(step);
      return;
    }
    run(KrylovStep::StabProject);
    run(KrylovStep::StabHalve);
    multiply(problem_.direction, problem_.secondProduct);
    for (KrylovStep step : {KrylovStep::StabWeigh, KrylovStep::StabAdvance, KrylovStep::StabTurn})
      run(step);
  }

  /// A poll idles a GPU for about as long as a small product takes, while each iteration after
  /// convergence wastes a product. So small systems poll less often.
  int64_t iterationsBetweenPolls() const {
    constexpr int64_t kWorkBetweenPolls = int64_t{1} << 26;
    if (context_.isHost() || halo_)
      return 1;
    int64_t work = std::max<int64_t>(matrix_.pattern->nnz() * problem_.columns, 1);
    return std::clamp<int64_t>(kWorkBetweenPolls / work, 4, 16) / (isCg_ ? 1 : 2);
  }

  /// Reads the systems' states. It fails only once all have stopped, so that the message always
  /// names the same system.
  void poll() {
    run_.failIfInterrupted();
    context_.download(states_.data(), problem_.states,
                      static_cast<int64_t>(std::span(states_).size_bytes()));
    if (isAnyRunning())
      return;
    for (int64_t system = 0; system < std::ssize(states_); ++system)
      if (states_[system].status > KrylovStatus::Solved)
        fail(describeFailure(states_[system]), describeSystem(system));
  }

  bool isAnyRunning() const {
    return std::ranges::count(states_, KrylovStatus::Running, &KrylovState::status) > 0;
  }

  std::string describeSystem(int64_t system) const {
    if (states_.size() == 1)
      return "";
    return concat(" (column ", system % problem_.columns,
                  problem_.members > 1 ? concat(" for matrix ", system / problem_.columns) : "",
                  ")");
  }

  std::string describeFailure(const KrylovState &state) const {
    std::string outcome =
        concat(isCg_ ? "cg" : "bicgstab", " did not converge: after ", state.iterations,
               " iterations the relative residual is ", describeNumber(state.residual),
               ", above the tolerance ", describeNumber(tolerance_));
    switch (state.status) {
    case KrylovStatus::RightSideNotFinite:
      return "the right side holds NaN or Inf";
    case KrylovStatus::Overflowed:
      return "the matrix is nearly singular: the solution overflows";
    case KrylovStatus::Indefinite:
      return concat("the matrix is not positive definite, as iteration ", state.iterations,
                    " of cg shows: it is indefinite or singular");
    case KrylovStatus::Exhausted:
      return outcome + "; raise max_iterations, or use a direct method";
    case KrylovStatus::Stalled:
      return concat(outcome, "; the matrix is singular, or too nearly so for ", rhs_.dtype());
    case KrylovStatus::Diverged:
      return outcome + "; the matrix may be singular";
    default:
      return outcome + ", and the method keeps breaking down; use lu";
    }
  }

  const Run &run_;
  Context &context_;
  const kernels::KrylovKernels &kernels_;
  const Sparse &matrix_;
  const Tensor &rhs_;
  const bool isCg_;
  const Halo *halo_;
  const double tolerance_;
  const std::optional<int64_t> maxIterations_;
  kernels::KrylovProblem problem_ = {};
  std::vector<Ref<Tensor>> held_;
  std::vector<KrylovState> states_;
};

} // namespace

void execute(const IterateCall &call) {
  Context &context = call.context();
  Ref<Sparse> matrix = make<Sparse>(&call.pattern(), &call.values());
  Tensor &rhs = call.rhs();
  requireRightSide(matrix->pattern->shape(), rhs);
  requireSquare(*matrix->pattern);
  if (rhs.elements() == 0) {
    call.setResult(&rhs);
    return;
  }
  SystemMatrices checked(context, *matrix->pattern, *matrix->values);
  bool isCg = call.method() == IterateCall::Method::Cg;
  if (isCg)
    checked.requireHermitian(call.precision());
  Ref<Tensor> inverseDiagonal = checked.inverseDiagonal(isCg);
  // A^H x = b is A^T conj(x) = conj(b).
  bool transposes = call.adjoint() && !isCg;
  if (transposes) {
    auto [grouping, transposed] = transposeMatrices(context, call.pattern());
    matrix = make<Sparse>(transposed, groupSum(context, *grouping, call.values()));
  }
  Preconditioner preconditioner =
      isCg ? Preconditioner(inverseDiagonal) : guarded(context, *matrix, inverseDiagonal);
  call.setResult(Iteration(call, *matrix, isCg).solve(preconditioner, transposes));
}

void execute(const ShardIterateCall &call) {
  Ref<Sparse> matrix = make<Sparse>(&call.pattern(), &call.values());
  Tensor &rhs = call.rhs();
  Division own = Division::of(call.division());
  Halo halo{call.plan(), call.sent(), own.total};
  Shape expected = {own.length(), startsOf(halo.plan.received).back()};
  if (matrix->pattern->shape() != expected ||
      matrix->values->elements() != matrix->pattern->nnz() || rhs.shape()[0] != own.length() ||
      call.inverseDiagonal().elements() != own.length() ||
      halo.sent.elements() != startsOf(halo.plan.sent).back())
    fail("the right side, ", rhs.shape(), " on this rank, does not fit the matrix, ", expected);
  Preconditioner jacobi(&call.inverseDiagonal());
  bool isEmpty = own.total == 0 || rhs.shape()[1] == 0;
  call.setResult(isEmpty ? &rhs : Iteration(call, *matrix, true, &halo).solve(jacobi, false));
}

} // namespace sparse_mlir::runtime
