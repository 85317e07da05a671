// The micro-kernel of dense products and convolutions: a *strip* of rows of the left operand times
// a *panel* of columns of the right one, summed in vector registers. Include it after
// `EachTarget.h`.
#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

constexpr int kStripRows = 6;
/// With this many vectors in each row, the sums take three quarters of the registers.
constexpr int kPanelVectors = HWY_MAX_BYTES >= 64 ? 4 : 2;

template <class A>
constexpr int64_t kLanes = hn::MaxLanes(hn::ScalableTag<A>());
template <class A>
constexpr int64_t kPanelWidth = kPanelVectors * kLanes<A>;

template <class A, int kRows, int kVectors>
struct RegisterTile {
  using Tag = hn::ScalableTag<A>;

  HWY_INLINE RegisterTile() {
#pragma GCC unroll 24
    for (auto &sum : sums)
      sum = hn::Zero(Tag());
  }

  /// Adds the outer product of the column `factorOf(row)` and a row of a panel.
  template <class FactorOf, class T>
  HWY_INLINE void add(const FactorOf &factorOf, const T *panelRow) {
#pragma GCC unroll 24
    for (int cell = 0; cell < kRows * kVectors; ++cell)
      sums[cell] = hn::MulAdd(hn::Set(Tag(), factorOf(cell / kVectors)),
                              loadWide(Tag(), panelRow + cell % kVectors * kLanes<A>), sums[cell]);
  }

  template <class RowOf>
  HWY_INLINE void addTo(const RowOf &rowOf) const {
#pragma GCC unroll 24
    for (int cell = 0; cell < kRows * kVectors; ++cell) {
      A *to = rowOf(cell / kVectors) + cell % kVectors * kLanes<A>;
      hn::Store(hn::Add(hn::Load(Tag(), to), sums[cell]), Tag(), to);
    }
  }

  template <class RowOf>
  HWY_INLINE void storeTo(const RowOf &rowOf) const {
#pragma GCC unroll 24
    for (int cell = 0; cell < kRows * kVectors; ++cell)
      hn::Store(sums[cell], Tag(), rowOf(cell / kVectors) + cell % kVectors * kLanes<A>);
  }

  hn::Vec<Tag> sums[kRows * kVectors];
};

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
