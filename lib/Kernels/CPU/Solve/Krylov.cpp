#include "Kernels/Common/Solve/Krylov.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// The rows of each member, cut so that a tile's columns are in the cache together.
struct Tiles {
  explicit Tiles(const KrylovProblem &problem)
      : rows(std::min(problem.size, std::max<int64_t>(4096 / problem.columns, 64))),
        perMember(ceilDiv(problem.size, rows)) {}

  int64_t rows;
  int64_t perMember;
};

/// Runs a step on one contiguous column. Separate sums for each lane let the loop vectorise. Their
/// number is the same for every instruction set, and so are the bits of the result.
template <class Step>
KrylovSums sweepVector(const Step step, int64_t begin, int64_t end) {
  constexpr int64_t kLanes = 64;
  double real[kLanes] = {}, imaginary[kLanes] = {}, scaled[kLanes] = {}, plain[kLanes] = {};
  for (int64_t first = begin; first < end; first += kLanes) {
    int64_t count = std::min(kLanes, end - first);
    for (int64_t lane = 0; lane < count; ++lane) {
      KrylovSums terms = step(first + lane, first + lane);
      if constexpr (krylov::kHasSums<Step>) {
        real[lane] += terms.dot.re;
        scaled[lane] += terms.norms.scaled;
        plain[lane] += terms.norms.plain;
        if constexpr (Step::kSumsImaginaryParts)
          imaginary[lane] += terms.dot.im;
      }
    }
  }
  KrylovSums sums{};
  for (int64_t lane = 0; lane < std::min(kLanes, end - begin); ++lane)
    sums = sums + KrylovSums{{real[lane], imaginary[lane]}, {scaled[lane], plain[lane]}};
  return sums;
}

KrylovSums sumPairwise(const KrylovSums *terms, int64_t count) {
  return count == 1
             ? *terms
             : sumPairwise(terms, count / 2) + sumPairwise(terms + count / 2, count - count / 2);
}

template <class Step>
KrylovSums sweepColumn(const Step step, int64_t begin, int64_t end, int64_t column,
                       int64_t columns) {
  KrylovSums sums{};
  for (int64_t row = begin; row < end; ++row)
    sums = sums + step(row * columns + column, row);
  return sums;
}

struct Sweeps {
  static int64_t roomBytes(const KrylovProblem &problem) {
    return problem.members * problem.columns * Tiles(problem).perMember *
           static_cast<int64_t>(sizeof(KrylovSums));
  }

  template <class Step>
  static void run(Stream &stream, const KrylovProblem &problem) {
    Tiles tiles(problem);
    auto *partials = static_cast<KrylovSums *>(problem.room);
    int64_t columns = problem.columns;
    auto sweepTile = [&](int64_t index, int) HWY_ATTR {
      int64_t member = index / tiles.perMember, tile = index % tiles.perMember;
      int64_t begin = member * problem.size + tile * tiles.rows;
      int64_t end = std::min(begin + tiles.rows, (member + 1) * problem.size);
      for (int64_t column = 0; column < columns; ++column) {
        int64_t system = member * columns + column;
        if (problem.states[system].status != Step::kNeeds)
          continue;
        Step step(problem, problem.states[system]);
        KrylovSums &sums = partials[system * tiles.perMember + tile];
        if constexpr (Step::kVectorises)
          if (columns == 1) {
            sums = sweepVector(step, begin, end);
            continue;
          }
        sums = sweepColumn(step, begin, end, column, columns);
      }
    };
    parallelForEach(stream, problem.members * tiles.perMember,
                    ceilDiv(kTaskWork / 4, tiles.rows * columns), sweepTile);
    if constexpr (krylov::kHasSums<Step>)
      for (int64_t system = 0; system < problem.members * columns; ++system)
        if (const KrylovSums *own = partials + system * tiles.perMember;
            problem.states[system].status == Step::kNeeds)
          krylov::settle<Step>(problem, problem.states[system], sumPairwise(own, tiles.perMember));
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(KrylovKernels, krylov::CommonKernels<Sweeps>)
