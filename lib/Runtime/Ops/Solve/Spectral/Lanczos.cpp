// Block Lanczos with thick restarts, on `(A - shift M)^-1 M`. That operator is symmetric under the
// mass's inner product, and its largest eigenvalues are `1 / (value - shift)` for the smallest
// values.
//
// A block of random vectors finds as many copies of an eigenvalue as it has vectors. So the block
// doubles whenever one eigenvalue fills it, and no copy is missed.
#include "Lanczos.h"

#include "Runtime/Ops/Solve/HostTensor.h"
#include "Runtime/Ops/Solve/Square.h"

#include <random>

namespace sparse_mlir::runtime {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// A basis `V` and a next block `Q`, all orthonormal, with `Op V = H V + R Q` for their rows. Only
/// the last block of `V` has a share `R` in `Q`.
class KrylovSpace {
public:
  /// With a `width` of all unknowns, one step gives all pairs.
  KrylovSpace(Context &context, const Pencil &pencil, int64_t width, int64_t capacity)
      : algebra_(context), pencil_(pencil), width_(width),
        room_(context.allocate(DType::F64, {capacity, pencil.size()})),
        projected_(capacity, capacity), leak_(width, width) {
    // One application damps what the highest eigenvalues, such as a penalty's, would spread as
    // noise.
    next_ = isWhole() ? Block(Tensor::upload(context, DType::F64, {width, width},
                                             Small::identity(width).elements.data()))
                      : apply(randomBlock());
    orthonormalize();
  }

  bool isWhole() const { return width_ == pencil_.size(); }
  int64_t size() const { return size_; }
  bool isFull() const { return size_ + width_ > room_.count; }

  void grow() {
    algebra_.copy(room_.part(size_, width_), next_);
    size_ += width_;
    next_ = apply(next_);
    Small along = isWhole() ? algebra_.inner(pencil_.timesMass(algebra_.context, next_), room_)
                            : orthonormalize();
    for (int64_t row = 0; row < size_; ++row)
      for (int64_t column = 0; column < width_; ++column)
        projected_(row, size_ - width_ + column) = along(column, row);
    firstCoupled_ = size_ - width_;
    if (isWhole())
      leak_ = Small(width_, width_);
  }

  /// Approximate eigenpairs of the operator, descending.
  struct Ritz {
    double residual(int64_t index) const { return leaks.normOfRow(index); }

    std::vector<double> values;
    /// For each pair, its vector in terms of `V`, and its residual in terms of `Q`.
    Small vectors, leaks;
  };

  Ritz project() const {
    Small vectors = projected_.part(size_, 0, size_);
    std::vector<double> values = vectors.diagonalize();
    return {values, vectors, vectors.part(size_, size_ - width_, width_) * leak_};
  }

  /// Makes the first `count` pairs the basis.
  void restart(const Ritz &ritz, int64_t count) {
    algebra_.copy(room_,
                  algebra_.combine(ritz.vectors.part(count, 0, size_), room_.part(0, size_)));
    std::ranges::fill(projected_.elements, 0);
    for (int64_t index = 0; index < count; ++index)
      projected_(index, index) = ritz.values[index];
    size_ = count;
    firstCoupled_ = 0;
  }

  /// The first `count` vectors, with one more application of the operator, which costs nothing.
  Block vectorsOf(const Ritz &ritz, int64_t count) const {
    Block plain = algebra_.combine(ritz.vectors.part(count, 0, size_), room_.part(0, size_));
    if (isWhole())
      return plain;
    Small steps = ritz.leaks.part(count, 0, width_);
    for (int64_t at = 0; at < std::ssize(steps.elements); ++at)
      steps.elements[at] /= ritz.values[at / width_];
    return algebra_.addCombination(plain, steps, next_);
  }

private:
  Block apply(const Block &vectors) const {
    return pencil_.solve(algebra_.context, pencil_.timesMass(algebra_.context, vectors));
  }

  Block randomBlock() {
    HostTensor block(algebra_.context, DType::F64, {width_, pencil_.size()});
    for (double &element : block.as<double>())
      element = static_cast<double>(static_cast<int64_t>(random_())) * 0x1p-63;
    return block.toDevice();
  }

  /// Turns `next_` into `Q`. What it was is the result times `V`, plus `leak_` times `Q`. The first
  /// pass takes only the vectors that it is not orthogonal to in exact arithmetic.
  Small orthonormalize() {
    constexpr int kMostPasses = 12;
    Small along(width_, size_);
    leak_ = Small::identity(width_);
    double largest = 0;
    for (int pass = 0; pass < kMostPasses; ++pass) {
      int64_t first = pass == 0 ? firstCoupled_ : 0;
      Block basis = room_.part(first, size_ - first);
      Small shares = algebra_.inner(pencil_.timesMass(algebra_.context, next_), basis);
      next_ = algebra_.addCombination(next_, -shares, basis);
      shares = leak_ * shares;
      for (int64_t row = 0; row < width_; ++row) {
        largest = std::max(largest, shares.normOfRow(row));
        for (int64_t column = 0; column < basis.count; ++column)
          along(row, first + column) += shares(row, column);
      }
      if (normalize(largest) && pass > 0)
        return along;
    }
    fail("the mass is singular to working precision: no vectors stay orthogonal under it");
  }

  /// Makes the vectors of `next_` orthonormal among themselves, and says whether they nearly were.
  /// A direction that is only the rounding of the `largest` share gives way to a random one.
  bool normalize(double &largest) {
    constexpr double kResolved = 64 * kEpsilon, kNearly = 0.25;
    Small axes = algebra_.inner(pencil_.timesMass(algebra_.context, next_), next_);
    std::vector<double> squares = axes.diagonalize();
    Small shares = axes * leak_.transposed();
    std::vector<double> isLost(width_);
    for (int64_t axis = 0; axis < width_; ++axis) {
      double length = std::sqrt(std::max({squares[axis], kResolved * squares[0], 0.0}));
      double share = length * shares.normOfRow(axis);
      largest = std::max(largest, share);
      bool isShort = !(squares[axis] > kNearly);
      // A random vector has no share from the start, and may stay.
      bool isNoise = length == 0 || (isShort && share > 0 && share <= kEpsilon * largest);
      isLost[axis] = isNoise ? 1 : 0;
      for (int64_t column = 0; column < width_; ++column) {
        shares(axis, column) *= isNoise ? 0 : length;
        axes(axis, column) = isNoise ? 0 : axes(axis, column) / length;
      }
    }
    leak_ = shares.transposed();
    next_ = algebra_.combine(axes, next_);
    if (std::ranges::count(isLost, 1) == 0)
      return squares.back() > kNearly && squares[0] < 1 / kNearly;
    next_ = algebra_.addMultiples(next_, 1, isLost, randomBlock());
    return false;
  }

  BlockAlgebra algebra_;
  const Pencil &pencil_;
  int64_t width_, size_ = 0, firstCoupled_ = 0;
  Block room_, next_;
  /// The upper triangle of `H`, and `R`.
  Small projected_, leak_;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): results must repeat.
  std::mt19937_64 random_{1};
};

class Search {
public:
  Search(const Run &run, Context &context, Pencil &pencil, int64_t count, double tolerance)
      : run_(run), context_(context), pencil_(pencil), count_(count),
        last_(std::min(count, pencil.size() - 1)), tolerance_(tolerance),
        width_(std::clamp<int64_t>(count / 8, 4, 16)) {}

  /// Nothing if the search must start again, with another shift or a wider block.
  std::optional<RitzPairs> attempt() {
    constexpr int kMostRestarts = 100;
    int64_t capacity = 3 * (count_ + 1) + 8 * width_;
    if (capacity + 2 * width_ >= pencil_.size())
      capacity = width_ = pencil_.size();
    KrylovSpace space(context_, pencil_, width_, capacity);
    for (int64_t lastLook = 0;;) {
      run_.failIfInterrupted();
      space.grow();
      // A look costs the cube of the size.
      if (!space.isFull() && (space.size() <= last_ || space.size() < lastLook + lastLook / 16))
        continue;
      Ritz ritz = space.project();
      bool isDone = hasConverged(ritz);
      if ((isDone || space.isFull()) &&
          (movesShift(ritz, isDone, space.isWhole()) || (isDone && widens(ritz))))
        return std::nullopt;
      if (isDone)
        return pairsOf(space, ritz);
      if (space.isFull() && ++restarts_ > kMostRestarts)
        fail("eigsh did not converge: after ", kMostRestarts, " restarts the relative residual is ",
             describeNumber(ritz.residual(count_ - 1) / ritz.values[count_ - 1]),
             ", as many eigenvalues lie close to the last one; raise k to take them in");
      if (space.isFull())
        space.restart(ritz, (2 * last_ + capacity) / 3);
      lastLook = space.size();
    }
  }

private:
  using Ritz = KrylovSpace::Ritz;

  bool hasConverged(const Ritz &ritz) const {
    constexpr double kApart = 16;
    for (int64_t index = 0; index <= last_; ++index) {
      double allowed = tolerance_ * std::fabs(ritz.values[index]);
      if (index == count_)
        allowed = std::max(allowed, (ritz.values[index - 1] - ritz.values[index]) / kApart);
      if (!(ritz.residual(index) <= allowed))
        return false;
    }
    return true;
  }

  /// Too near the first eigenvalue, its rounding drowns the others. Too far, all converge slowly.
  bool movesShift(const Ritz &ritz, bool isDone, bool isWhole) {
    constexpr int kMostMoves = 16;
    if (moves_ == kMostMoves)
      return false;
    // Distances from the shift.
    double nearest = 1 / ritz.values[0];
    double farthest = 1 / std::max(ritz.values[count_ - 1], kEpsilon * ritz.values[0]);
    // Where factoring costs nothing, no digit is given up.
    double leastRatio = isWhole ? 0x1p-2 : 0x1p-20, safeRatio = isWhole ? 1 : 0x1p-7;
    double from = pencil_.shift();
    if (nearest < leastRatio * farthest) {
      ++moves_;
      return pencil_.tryShift(context_, from - safeRatio * farthest);
    }
    double spread = 1 / ritz.values[last_] - nearest;
    double margin = std::max(spread / 8, 0x1p-10 * nearest);
    double step = 1 / (ritz.values[0] + ritz.residual(0)) - margin;
    if (isDone || nearest < 2 * spread || step < nearest / 2)
      return false;
    ++moves_;
    return pencil_.tryShift(context_, from + step) || pencil_.tryShift(context_, from + step / 2);
  }

  /// A cluster that reaches beyond the wanted pairs needs no further copies.
  bool widens(const Ritz &ritz) {
    constexpr double kEqual = 1e-8;
    for (int64_t index = 1, copies = 1; index <= last_ && width_ < pencil_.size(); ++index) {
      if (ritz.values[index] > ritz.values[index - 1] * (1 - kEqual)) {
        ++copies;
      } else if (std::exchange(copies, 1) >= width_) {
        width_ *= 2;
        return true;
      }
    }
    return false;
  }

  RitzPairs pairsOf(const KrylovSpace &space, const Ritz &ritz) const {
    constexpr double kRough = 0.25;
    int64_t kept = last_ + 1, most = std::min(space.size(), 2 * count_ + 8);
    while (kept < most && ritz.residual(kept) < kRough * ritz.values[kept])
      ++kept;
    RitzPairs pairs{{}, space.vectorsOf(ritz, kept)};
    for (int64_t index = 0; index < kept; ++index)
      pairs.values.push_back(pencil_.shift() +
                             1 / std::max(ritz.values[index], kEpsilon * ritz.values[0]));
    return pairs;
  }

  const Run &run_;
  Context &context_;
  Pencil &pencil_;
  /// The pair `last_` is the one behind those wanted, if there is one.
  const int64_t count_, last_;
  const double tolerance_;
  int64_t width_;
  int restarts_ = 0, moves_ = 0;
};

} // namespace

RitzPairs findSmallest(const Run &run, Context &context, Pencil &pencil, int64_t count,
                       double tolerance) {
  for (Search search(run, context, pencil, count, tolerance);;)
    if (std::optional<RitzPairs> pairs = search.attempt())
      return *pairs;
}

} // namespace sparse_mlir::runtime
