// Checks gradients by finite differences. Each difference has an uncertainty, from rounding,
// curvature and kinks. A gradient counts as wrong only beyond that, and only if it is also wrong at
// points nearby: exactly on a kink, either side's slope is right.
#include "CheckGradients.h"

#include "Objective.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Support/Words.h"

#include <cmath>
#include <set>
#include <sstream>

namespace sparse_mlir::driver {
namespace {

using Point = Objective::Point;

/// An argument with more components than this is sampled.
constexpr int64_t kCheckedInFull = 64;
constexpr int64_t kSamples = 16;
/// A point to confirm at lies this many steps away, so that its differences avoid the first point.
constexpr double kStepsAway = 2.5;

/// A change of consecutive components of an argument.
struct Perturbation {
  int64_t first;
  Components offsets;

  Perturbation half(bool upper) const {
    auto middle = offsets.begin() + std::ssize(offsets) / 2;
    return upper ? Perturbation{first + (middle - offsets.begin()), {middle, offsets.end()}}
                 : Perturbation{first, {offsets.begin(), middle}};
  }
};

/// How far the objective's change over a move is from the gradient's prediction.
struct Deviation {
  double error;
  double uncertainty;
  /// The size of the prediction's terms.
  double scale;

  bool exceeds(double tolerance) const { return std::abs(error) > uncertainty + tolerance * scale; }
};

/// The outcome for one component, with the finite difference and its uncertainty as slopes.
struct Verdict {
  bool agrees;
  double numeric;
  double uncertainty;
  double step;
};

struct Tally {
  int64_t compared = 0, skipped = 0;
  /// How many of the comparisons were too uncertain to prove much.
  int64_t rough = 0;

  std::string summary() const {
    return concat("The gradients agree with finite differences at ", counted(compared, "value"),
                  rough > 0 ? concat(", though rounding or kinks blur ", rough, " of them") : "",
                  skipped > 0 ? concat("; ", skipped, " more could not be measured") : "", ".\n");
  }
};

double finiteOrZero(double number) { return std::isfinite(number) ? number : 0; }

/// The machine epsilon of the coarsest real or complex type in the signature.
double epsilonOf(const Signature &signature) {
  constexpr std::array kEpsilons = {0x1p-10, 0x1p-7, 0x1p-23, 0x1p-52};
  double epsilon = 0;
  for (const auto *types : {&signature.arguments, &signature.results})
    for (const ValueType &type : *types)
      if (isDifferentiable(type))
        epsilon = std::max(epsilon, kEpsilons[static_cast<int>(runtime::componentOf(type.dtype))]);
  return epsilon;
}

class ArgumentCheck {
public:
  struct Fault {
    /// Nothing if the error shows only over many components together.
    std::optional<int64_t> component;
    double analytic = 0;
    double numeric = 0;
    double uncertainty = 0;
  };

  ArgumentCheck(const Objective &objective, int argument, double epsilon, std::mt19937_64 &random,
                Tally &tally)
      : objective_(objective), random_(random), tally_(tally), epsilon_(epsilon),
        step_(std::cbrt(epsilon)),
        origin_(objective.differentiate(argument, objective.valuesOf(argument))),
        size_(std::ssize(origin_.values)) {
    for (double value : origin_.values)
      typical_ += std::abs(finiteOrZero(value)) / static_cast<double>(size_);
    if (typical_ == 0)
      typical_ = 1;
  }

  std::optional<Fault> run() {
    for (int64_t component : sample())
      if (std::optional<Fault> fault = checkComponent(component))
        return fault;
    if (size_ <= kCheckedInFull)
      return std::nullopt;
    for (double step : {step_, std::sqrt(step_)})
      if (std::optional<Fault> fault = checkDirection(step))
        return fault;
    return std::nullopt;
  }

private:
  std::set<int64_t> sample() {
    std::set<int64_t> chosen;
    if (size_ <= kCheckedInFull) {
      for (int64_t component = 0; component < size_; ++component)
        chosen.insert(component);
      return chosen;
    }
    auto severity = [](double slope) { return std::isnan(slope) ? HUGE_VAL : std::abs(slope); };
    auto steepest = std::ranges::max_element(origin_.gradient, {}, severity);
    chosen = {0, size_ - 1, steepest - origin_.gradient.begin()};
    while (std::ssize(chosen) < kSamples)
      chosen.insert(static_cast<int64_t>(random_() % size_));
    return chosen;
  }

  Components moved(const Point &point, const Perturbation &move, double times) const {
    Components values = point.values;
    for (int64_t index = 0; index < std::ssize(move.offsets); ++index) {
      double &value = values[move.first + index];
      value = objective_.round(point.argument, value + times * move.offsets[index]);
    }
    return values;
  }

  std::optional<Point> pointAway(const Perturbation &move, double side) const {
    Components values = moved(origin_, move, side * kStepsAway);
    if (!objective_.evaluate(origin_.argument, values))
      return std::nullopt;
    return objective_.differentiate(origin_.argument, std::move(values));
  }

  /// The change less its prediction, and a bound on its rounding. Differences are taken before they
  /// are summed, so that what has not changed cancels exactly.
  std::pair<double, double> residual(const Point &point, const Perturbation &move,
                                     double times) const {
    Components values = moved(point, move, times);
    std::optional<Components> results = objective_.evaluate(point.argument, values);
    if (!results)
      return {NAN, 0};
    double change = 0, changedSquares = 0, largest = 0;
    for (size_t index = 0; index < results->size(); ++index) {
      double before = point.results[index], after = (*results)[index];
      double weight = objective_.cotangents()[index];
      if (weight == 0)
        continue;
      change += weight * (after - before);
      changedSquares += after == before ? 0 : after * after;
      largest = std::max(largest, std::abs(before));
    }
    for (int64_t at = move.first; at < move.first + std::ssize(move.offsets); ++at)
      change -= finiteOrZero(point.gradient[at] * (values[at] - point.values[at]));
    // A change may also vanish in the rounding of a large result.
    return {change, 2 * epsilon_ * (std::sqrt(changedSquares) + largest)};
  }

  /// Five points give the slope, and third and fourth differences that tell how far to trust it.
  std::optional<Deviation> measure(const Point &point, const Perturbation &move) const {
    constexpr std::array kTimes = {-1.0, -0.5, 0.5, 1.0};
    std::array<double, kTimes.size()> at{};
    double noise = 0;
    for (size_t index = 0; index < kTimes.size(); ++index) {
      auto [change, rounding] = residual(point, move, kTimes[index]);
      if (!std::isfinite(change))
        return std::nullopt;
      at[index] = change;
      noise = std::max(noise, rounding);
    }
    double error = at[2] - at[1];
    double third = (at[3] - at[0]) / 2 - error;
    double fourth = (at[3] + at[0]) - 4 * (at[2] + at[1]);
    double scale = 0;
    for (int64_t index = 0; index < std::ssize(move.offsets); ++index)
      scale =
          std::hypot(scale, finiteOrZero(point.gradient[move.first + index]) * move.offsets[index]);
    return Deviation{error, 4 * (std::abs(third) + std::abs(fourth)) + noise, scale};
  }

  /// The function may vary on the scale of the argument, of this one value, or of 1.
  std::vector<double> stepsFor(double value) const {
    std::vector<double> steps;
    for (double scale : {std::max(std::abs(value), typical_), std::abs(value), 1.0})
      for (double factor : {step_, std::sqrt(step_), step_ / 8})
        if (double step = scale * factor;
            step > 4 * epsilon_ * std::abs(value) && std::ranges::count(steps, step) == 0)
          steps.push_back(step);
    return steps;
  }

  /// Stops at a step that agrees closely; else the most certain one decides.
  std::optional<Verdict> judge(const Point &point, int64_t component) const {
    constexpr double kClose = 0.02;
    double analytic = point.gradient[component];
    // Beside a result that is not finite, such a gradient is no fault.
    if (!std::isfinite(analytic) && std::ranges::count(objective_.cotangents(), 0) > 0)
      return std::nullopt;
    std::optional<Verdict> best;
    for (double step : stepsFor(point.values[component])) {
      std::optional<Deviation> found = measure(point, {component, {step}});
      if (!found)
        continue;
      Verdict verdict{!found->exceeds(step_), finiteOrZero(analytic) + found->error / step,
                      found->uncertainty / step, step};
      if (!std::isfinite(analytic))
        verdict.agrees = verdict.uncertainty > kClose * std::max(std::abs(verdict.numeric), 1.0);
      else if (verdict.agrees && found->uncertainty <= std::max(kClose, step_) * found->scale)
        return verdict;
      if (!best || verdict.uncertainty < best->uncertainty)
        best = verdict;
    }
    return best;
  }

  std::optional<Fault> checkComponent(int64_t component) {
    constexpr double kRough = 0.25;
    constexpr int kConfirmations = 2;
    double analytic = origin_.gradient[component];
    std::optional<Verdict> verdict = judge(origin_, component);
    ++(verdict ? tally_.compared : tally_.skipped);
    if (!verdict)
      return std::nullopt;
    bool isFlat = analytic == 0 && verdict->numeric == 0;
    if (!verdict->agrees || (!isFlat && verdict->uncertainty > kRough * std::abs(analytic)))
      ++tally_.rough;
    if (verdict->agrees)
      return std::nullopt;
    int confirmations = 0;
    for (double side : {1, -1, 2, -2}) {
      std::optional<Point> point = pointAway({component, {verdict->step}}, side);
      std::optional<Verdict> second = point ? judge(*point, component) : std::nullopt;
      if (second && !second->agrees && ++confirmations == kConfirmations)
        return Fault{component, analytic, verdict->numeric, verdict->uncertainty};
    }
    return std::nullopt;
  }

  /// A random direction, small enough for every value to keep its sign.
  Perturbation randomMove(double step) {
    Perturbation move{0, origin_.values};
    for (double &offset : move.offsets) {
      double length = step * (0.5 + static_cast<double>(random_() % 1024) / 2048);
      offset = (offset == 0 ? typical_ : finiteOrZero(offset)) * (random_() % 2 ? length : -length);
    }
    return move;
  }

  /// Moves all components at once, then halves the move until one is left to blame.
  std::optional<Fault> checkDirection(double step) {
    Perturbation move = randomMove(step);
    std::optional<Deviation> whole = measure(origin_, move);
    if (!whole || !whole->exceeds(0))
      return std::nullopt;
    auto errorOf = [&](const Perturbation &part) {
      return std::abs(measure(origin_, part).value_or(Deviation{}).error);
    };
    while (move.offsets.size() > 1)
      move = move.half(errorOf(move.half(true)) > errorOf(move.half(false)));
    if (std::optional<Fault> fault = checkComponent(move.first))
      return fault;
    return isWrongInBulk(step) ? std::optional(Fault{}) : std::nullopt;
  }

  /// Adds up errors over several directions, for results whose rounding hides any one component.
  bool isWrongInBulk(double step) {
    constexpr int kDirections = 4;
    constexpr double kTolerance = 0.05;
    std::optional<Point> point = pointAway(randomMove(step_), 1);
    Deviation total{};
    for (int direction = 0; point && direction < kDirections; ++direction) {
      Deviation found = measure(*point, randomMove(step)).value_or(Deviation{});
      total = {total.error + std::abs(found.error), total.uncertainty + found.uncertainty,
               total.scale + found.scale};
    }
    return total.exceeds(std::max(kTolerance, step_));
  }

  const Objective &objective_;
  std::mt19937_64 &random_;
  Tally &tally_;
  const double epsilon_;
  /// Relative to a value; also the relative tolerance.
  const double step_;
  const Point origin_;
  const int64_t size_;
  double typical_ = 0;
};

std::string describe(const ArgumentCheck::Fault &fault, const runtime::HostValue &value) {
  if (!fault.component)
    return " along random directions, though the results are too coarse to show it for one element";
  std::ostringstream text;
  int64_t element = *fault.component;
  if (isComplex(value.values->dtype())) {
    text << (element % 2 == 0 ? " in the real part" : " in the imaginary part");
    element /= 2;
  }
  if (value.shape.rank() > 0)
    text << " at element "
         << runtime::formatPosition(runtime::Entries(value).elementPosition(element));
  text << ": it is " << fault.analytic << ", but finite differences give " << fault.numeric;
  text.precision(1);
  text << " (to within " << fault.uncertainty << ")";
  return text.str();
}

} // namespace

std::string checkGradients(Executable &executable, runtime::Context &context,
                           runtime::Context &host, const Executable::Values &arguments) {
  const Signature &signature = executable.signature();
  if (std::ranges::none_of(signature.arguments, isDifferentiable) ||
      std::ranges::none_of(signature.results, isDifferentiable))
    fail("--check-grad needs a real or complex argument and result, but the function is ",
         signature);
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a check must give the same verdict each time.
  std::mt19937_64 random(0);
  Objective objective(executable, context, host, arguments, random);
  const Components &cotangents = objective.cotangents();
  if (!cotangents.empty() && std::ranges::count(cotangents, 0) == std::ssize(cotangents))
    fail("--check-grad could compare nothing: no result of @", signature.name, " is finite");
  Tally tally;
  for (int argument = 0; argument < std::ssize(arguments); ++argument) {
    const ValueType &type = signature.arguments[argument];
    if (!isDifferentiable(type))
      continue;
    ArgumentCheck check(objective, argument, epsilonOf(signature), random, tally);
    if (std::optional<ArgumentCheck::Fault> fault = check.run())
      throw runtime::LocatedError(
          concat(signature.location, ": error: the gradient of @", signature.name, " for argument ",
                 argument + 1, " (", type, ") is wrong",
                 describe(*fault, download(context, host, *arguments[argument], type))));
  }
  if (tally.compared == 0 && tally.skipped > 0)
    fail("--check-grad could compare nothing: near these inputs, @", signature.name,
         " fails, is not finite or changes its pattern");
  return tally.summary();
}

} // namespace sparse_mlir::driver
