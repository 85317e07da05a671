// CG, BiCGSTAB and GMRES, on one rank or several. The scalars of each system stay on the device,
// and the host only polls now and then whether any still runs.
#include "sparse-mlir/Kernels/Solve/Krylov.h"

#include "Preconditioner.h"
#include "Runtime/Ops/Solve/Square.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"
#include "sparse-mlir/Kernels/Solve/Preconditioner.h"
#include "sparse-mlir/Runtime/Calls/Shard.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"
#include "sparse-mlir/Runtime/Core/Run.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::KrylovState;
using kernels::KrylovStatus;
using kernels::KrylovStep;
using kernels::KrylovSums;
using Kind = Preconditioner::Kind;
using Method = IterateCall::Method;

/// See `kernels::DiagonalScales`.
struct DiagonalScales {
  explicit DiagonalScales(const Ref<Tensor> &inverses)
      : inverseDiagonal(inverses), rowScales(inverses), weights(inverses) {}

  Ref<Tensor> inverseDiagonal, rowScales, weights;
};

/// Jacobi's `inverses`, corrected in the rows whose diagonal is weak.
DiagonalScales guarded(Context &context, const SystemMatrix &matrix, const Ref<Tensor> &inverses) {
  DiagonalScales result(inverses);
  const auto &kernels = context.kernels<kernels::PreconditionerKernels>();
  auto view = [&] { return viewOf(context, *matrix.pattern, *matrix.values); };
  if (!kernels.hasWeakDiagonal(context.stream(), view(), inverses->data()))
    return result;
  auto like = [&](const Tensor &other) { return context.allocate(other.dtype(), other.shape()); };
  result.inverseDiagonal = like(*inverses);
  context.stream().copy(result.inverseDiagonal->data(), inverses->data(), inverses->bytes());
  result.rowScales = like(*inverses);
  result.weights = like(*inverses);
  kernels::DiagonalScales arrays{result.inverseDiagonal->data(), result.rowScales->data(),
                                 result.weights->data()};
  Ref<Tensor> terms = like(*matrix.values), sums = like(*inverses);
  kernels.findSchurTerms(context.stream(), view(), arrays, terms->data());
  matrix.withValues(terms).multiply(context, arrays.weights, 1, sums->data());
  kernels.guardDiagonal(context.stream(), view(), sums->data(), arrays);
  return result;
}

Ref<Tensor> onesLike(Context &context, const Tensor &like) {
  return dispatch<kernels::SolvableTypes>(like.dtype(), [&]<class T>() {
    T one = kernels::fromComplex<T>({1, 0});
    return broadcastTo(context, *Tensor::upload(context, like.dtype(), {}, &one), like.shape());
  });
}

class Iteration {
public:
  /// `call` is of `iterate` or of `shard.iterate`.
  Iteration(const auto &call, Method method)
      : run_(call.run()), context_(call.context()),
        kernels_(context_.kernels<kernels::KrylovKernels>()),
        preconditioner_(call.preconditioner()),
        isAdjoint_(call.adjoint() && !preconditioner_.isDefinite),
        matrix_(isAdjoint_ ? preconditioner_.matrix.adjoint(context_) : preconditioner_.matrix),
        rhs_(call.rhs()), method_(method), tolerance_(call.tolerance()),
        maxIterations_(call.maxIterations()) {
    problem_.letsNanFlow = call.backward() ? 1 : 0;
    // It must not be null even on a rank without rows, as all ranks take the same steps.
    if (const Tensor *guess = call.guess())
      problem_.guess = guess->elements() > 0 ? guess->data() : this;
  }

  Ref<Tensor> solve() {
    Ref<Tensor> solution = context_.allocate(rhs_.dtype(), rhs_.shape());
    problem_.solution = solution->data();
    setUp();
    setUpPreconditioner();
    run(KrylovStep::Measure);
    // This first poll reports a bad matrix, and leaves the later launches alike for replay.
    judge();
    for (int round = 1; isAny(KrylovStatus::Running) || isAny(KrylovStatus::Stopped); ++round) {
      while (isAny(KrylovStatus::Running)) {
        advance();
        poll();
      }
      run(KrylovStep::Correct);
      multiply(problem_.solution, problem_.product);
      if (round >= kernels::KrylovProblem::kFirstRoundWithTerms)
        matrix_.withValues(magnitudes())
            .multiply(context_, problem_.direction, problem_.columns, problem_.residual);
      judge();
    }
    return solution;
  }

private:
  void *hold(const Ref<Tensor> &tensor) { return held_.emplace_back(tensor)->data(); }
  /// Never null.
  void *newVector() {
    return hold(context_.allocate(rhs_.dtype(), {std::max<int64_t>(rhs_.elements(), 1)}));
  }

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
    problem_.mostIterations = maxIterations_.value_or(
        std::max(kIterationsPerUnknown * preconditioner_.unknowns, kFewestIterations));
    problem_.rightSide = rhs_.data();
    for (void **vector :
         {&problem_.correction, &problem_.residual, &problem_.direction, &problem_.product})
      *vector = newVector();
    if (method_ == Method::Bicgstab)
      for (void **vector : {&problem_.shadow, &problem_.search, &problem_.secondProduct})
        *vector = newVector();
    if (method_ == Method::Gmres) {
      // Longer cycles are for hard problems, and only while the basis is of a modest size.
      constexpr int64_t kMostElements = int64_t{1} << 28;
      constexpr int64_t kFirst = kernels::GmresState::kFirstLength;
      problem_.longestCycle =
          std::min(problem_.size, std::clamp(kMostElements / rhs_.elements(), kFirst, 16 * kFirst));
    }
    int64_t systems = problem_.members * problem_.columns;
    problem_.states = static_cast<KrylovState *>(
        hold(context_.zeros(DType::UI8, {systems, sizeof(KrylovState)})));
    if (matrix_.halo)
      problem_.totals = static_cast<KrylovSums *>(
          hold(context_.zeros(DType::UI8, {systems, sizeof(KrylovSums)})));
    if (problem_.size > 0)
      problem_.room = hold(context_.zeros(DType::UI8, {kernels_.roomBytes(problem_)}));
    states_.resize(systems);
  }

  void setUpPreconditioner() {
    bool isCg = method_ == Method::Cg;
    Ref<Tensor> inverses = preconditioner_.inverseDiagonal;
    DiagonalScales scales =
        isCg ? DiagonalScales(inverses)
             : guarded(context_, matrix_, isAdjoint_ ? conjugated(context_, inverses) : inverses);
    if (preconditioner_.inverse) {
      approximateInverse_ =
          preconditioner_.inverse->prepare(context_, problem_.columns, isAdjoint_);
      preconditioned_ = newVector();
    }
    if (preconditioner_.choice != Kind::Jacobi && isCg)
      problem_.preconditioned = preconditioned_ ? preconditioned_ : problem_.residual;
    else if (preconditioner_.choice != Kind::Jacobi)
      scales.inverseDiagonal = onesLike(context_, *inverses);
    problem_.inverseDiagonal = hold(scales.inverseDiagonal);
    problem_.rowScales = hold(scales.rowScales);
    problem_.weights = hold(scales.weights);
  }

  void run(KrylovStep step) {
    if (problem_.size > 0)
      kernels_.run(context_.stream(), step, rhs_.dtype(), problem_);
    if (matrix_.halo && step != KrylovStep::CgTurn)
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

  void multiply(const void *vectors, void *products) {
    matrix_.multiply(context_, vectors, problem_.columns, products);
  }

  /// For BiCGSTAB and GMRES. The direction is preconditioned first.
  void multiplyDirection(void *products) {
    if (approximateInverse_) {
      approximateInverse_(problem_.direction, preconditioned_);
      std::swap(problem_.direction, preconditioned_);
    }
    multiply(problem_.direction, products);
  }

  /// The work between two polls.
  void advance() {
    if (method_ == Method::Gmres)
      return cycleGmres();
    for (int64_t turn = iterationsBetweenPolls(); turn > 0; --turn)
      method_ == Method::Cg ? iterateCg() : iterateBicgstab();
  }

  void iterateCg() {
    if (approximateInverse_)
      approximateInverse_(problem_.residual, preconditioned_);
    if (problem_.preconditioned) {
      run(KrylovStep::CgWeigh);
      run(KrylovStep::CgTurn);
    }
    multiply(problem_.direction, problem_.product);
    run(KrylovStep::CgProject);
    run(KrylovStep::CgAdvance);
    if (!problem_.preconditioned)
      run(KrylovStep::CgTurn);
  }

  void iterateBicgstab() {
    multiplyDirection(problem_.product);
    run(KrylovStep::StabProject);
    run(KrylovStep::StabHalve);
    multiplyDirection(problem_.secondProduct);
    for (KrylovStep step : {KrylovStep::StabWeigh, KrylovStep::StabAdvance, KrylovStep::StabTurn})
      run(step);
  }

  /// All systems start a cycle together. One that is done with it waits for the others.
  void cycleGmres() {
    makeRoomForCycle();
    run(KrylovStep::GmresOrthogonalize);
    for (int64_t newest = 1; newest <= problem_.basisRoom && isAny(KrylovStatus::Running);
         ++newest) {
      run(KrylovStep::GmresTurn);
      multiplyDirection(problem_.product);
      for (int64_t compared = 0; compared <= newest; ++compared)
        run(KrylovStep::GmresOrthogonalize);
      if (newest % iterationsBetweenPolls() == 0)
        readStates();
    }
    run(KrylovStep::GmresCombine);
    multiplyDirection(problem_.product);
    run(KrylovStep::GmresAdvance);
  }

  void makeRoomForCycle() {
    int64_t length = 0;
    for (const KrylovState &state : states_)
      if (state.status == KrylovStatus::Running)
        length = std::max(length, state.gmres.length(problem_.longestCycle));
    if (length <= problem_.basisRoom)
      return;
    basis_ = projections_ = {};
    basis_ = context_.allocate(rhs_.dtype(), {length + 1, rhs_.elements()});
    projections_ =
        context_.allocate(kDTypeOf<Complex<double>>,
                          {std::ssize(states_), kernels::KrylovProblem::projectionSize(length)});
    problem_.basisRoom = length;
    problem_.basis = basis_->data();
    problem_.projections = projections_->array().as<Complex<double>>();
  }

  /// A poll idles a GPU for about as long as a small product takes, while each iteration after
  /// convergence wastes a product. So small systems poll less often.
  int64_t iterationsBetweenPolls() const {
    constexpr int64_t kWorkBetweenPolls = int64_t{1} << 26;
    if (context_.isHost() || matrix_.halo || approximateInverse_)
      return 1;
    int64_t work = std::max<int64_t>(matrix_.pattern->nnz() * problem_.columns, 1);
    return std::clamp<int64_t>(kWorkBetweenPolls / work, 4, 16) / (method_ == Method::Cg ? 1 : 2);
  }

  void readStates() {
    run_.failIfInterrupted();
    context_.download(states_.data(), problem_.states,
                      static_cast<int64_t>(std::span(states_).size_bytes()));
  }

  /// It fails only once all systems have stopped, so that the message always names the same one.
  void poll() {
    readStates();
    if (isAny(KrylovStatus::Running))
      return;
    for (int64_t system = 0; system < std::ssize(states_); ++system)
      if (states_[system].status > KrylovStatus::Solved)
        fail(describeFailure(states_[system]), describeSystem(system));
  }

  bool isAny(KrylovStatus status) const {
    return std::ranges::count(states_, status, &KrylovState::status) > 0;
  }

  std::string describeSystem(int64_t system) const {
    if (states_.size() == 1)
      return "";
    return concat(" (column ", system % problem_.columns,
                  problem_.members > 1 ? concat(" for matrix ", system / problem_.columns) : "",
                  ")");
  }

  /// What to try when the iteration gets nowhere.
  std::string describeAlternatives() const {
    bool isCg = method_ == Method::Cg;
    const char *others = preconditioner_.choice == Kind::Amg   ? "ilu"
                         : preconditioner_.choice == Kind::Ilu ? "amg or jacobi"
                                                               : "amg or ilu";
    return concat("use the preconditioner ", others, ", or the method ", isCg ? "cholesky" : "lu");
  }

  std::string describeFailure(const KrylovState &state) const {
    constexpr const char *kNames[] = {"cg", "bicgstab", "gmres"};
    std::string outcome =
        concat(kNames[static_cast<int>(method_)], " did not converge: after ", state.iterations,
               " iterations the relative residual is ", describeNumber(state.residual),
               ", above the tolerance ", describeNumber(tolerance_));
    switch (state.status) {
    case KrylovStatus::RightSideNotFinite:
      return "the right side holds NaN or Inf";
    case KrylovStatus::GuessNotFinite:
      return "the guess holds NaN or Inf";
    case KrylovStatus::Overflowed:
      return "the matrix is nearly singular: the solution overflows";
    case KrylovStatus::Indefinite:
      return concat(
          "the matrix is not positive definite, as iteration ", state.iterations,
          " of cg shows: it is indefinite or singular; lu and gmres take an indefinite one");
    case KrylovStatus::Exhausted:
      return concat(outcome, "; raise max_iterations, ", describeAlternatives());
    case KrylovStatus::Stalled:
      return concat(outcome, "; the matrix is singular, or too nearly so for ", rhs_.dtype());
    case KrylovStatus::Diverged:
      return concat(outcome, "; the matrix may be singular; if not, ", describeAlternatives());
    case KrylovStatus::Stagnated:
      return concat(outcome, ", and falls no further; the matrix may be singular; if not, ",
                    describeAlternatives());
    default:
      return concat(outcome,
                    ", and the method keeps breaking down; the matrix may be singular; if not, ",
                    describeAlternatives());
    }
  }

  const Run &run_;
  Context &context_;
  const kernels::KrylovKernels &kernels_;
  const Preconditioner &preconditioner_;
  const bool isAdjoint_;
  const SystemMatrix matrix_;
  const Tensor &rhs_;
  const Method method_;
  const double tolerance_;
  const std::optional<int64_t> maxIterations_;
  kernels::KrylovProblem problem_ = {};
  ApproximateInverse::Application approximateInverse_;
  /// Where its results go.
  void *preconditioned_ = nullptr;
  std::vector<Ref<Tensor>> held_;
  Ref<Tensor> basis_, projections_;
  std::vector<KrylovState> states_;
};

void solve(const auto &call, Method method) {
  const Preconditioner &preconditioner = call.preconditioner();
  const Pattern &pattern = *preconditioner.matrix.pattern;
  Tensor &rhs = call.rhs();
  requireRightSide(pattern.shape(), rhs);
  if (rhs.dtype() != preconditioner.matrix.dtype() ||
      preconditioner.isDefinite != (method == Method::Cg))
    fail("the preconditioner was made for another element type or method");
  if (call.guess() && call.guess()->shape() != rhs.shape())
    fail("the guess of shape ", call.guess()->shape(), " does not fit a right side of shape ",
         rhs.shape());
  bool isEmpty =
      preconditioner.unknowns == 0 || !preconditioner.inverseDiagonal || rhs.shape().back() == 0;
  call.setResult(isEmpty ? &rhs : Iteration(call, method).solve());
}

} // namespace

void execute(const IterateCall &call) { solve(call, call.method()); }

void execute(const ShardIterateCall &call) { solve(call, Method::Cg); }

} // namespace sparse_mlir::runtime
