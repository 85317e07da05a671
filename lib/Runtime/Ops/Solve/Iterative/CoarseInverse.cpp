// The inverse of a hierarchy's last level. It is small, so the host of every rank finds all of it.
#include "Hierarchy.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::fromComplex;
using kernels::magnitudeOf;
using kernels::toComplex;

/// Gauss-Jordan elimination in place, with pivots on the diagonal. Each of the `size` rows has one
/// more element, which is its noise.
template <class Wide>
void invert(std::span<Wide> matrix, int64_t size, double rounding, bool isDefinite) {
  auto rowAt = [&](int64_t row) { return matrix.data() + row * (size + 1); };
  const Wide one = fromComplex<Wide>({1, 0});
  std::vector<Wide> diagonal(size);
  for (int64_t row = 0; row < size; ++row)
    diagonal[row] = rowAt(row)[row];
  for (int64_t step = 0; step < size; ++step) {
    Wide *own = rowAt(step);
    double noise = magnitudeOf(own[size]);
    double pivot = isDefinite ? toComplex(own[step]).re : magnitudeOf(own[step]);
    if (!(pivot > std::max(noise, rounding * magnitudeOf(diagonal[step])))) {
      for (int64_t other = 0; other < size; ++other)
        own[other] = rowAt(other)[step] = Wide{};
      own[step] = magnitudeOf(diagonal[step]) > noise ? one / diagonal[step] : Wide{};
      continue;
    }
    Wide inverse = one / std::exchange(own[step], one);
    for (int64_t column = 0; column < size; ++column)
      own[column] = own[column] * inverse;
    for (int64_t row = 0; row < size; ++row) {
      Wide *other = rowAt(row);
      if (row == step || other[step] == Wide{})
        continue;
      Wide factor = std::exchange(other[step], Wide{});
      for (int64_t column = 0; column < size; ++column)
        other[column] = other[column] - factor * own[column];
    }
  }
}

/// The number among all ranks of the unknown that each column stands for.
std::vector<int64_t> numberColumns(Context &context, const SystemMatrix &matrix, int64_t first) {
  std::vector<int64_t> numbers(matrix.rowCount());
  std::iota(numbers.begin(), numbers.end(), first);
  if (!matrix.halo)
    return numbers;
  Ref<Tensor> own = Tensor::upload(context, DType::I64, {matrix.rowCount()}, numbers.data());
  Ref<Tensor> all = matrix.halo->fetch(context, own->array(), matrix.rowCount(), 1);
  numbers.resize(all->elements());
  all->download(context, numbers.data());
  return numbers;
}

template <class T>
Ref<Tensor> invertAs(Context &context, const SystemMatrix &matrix, const Tensor &noise,
                     double rounding, bool isDefinite) {
  using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;
  int64_t rows = matrix.rowCount();
  Counts counts = matrix.onEachRank(rows), starts = startsOf(counts);
  int64_t size = starts.back(), first = matrix.halo ? starts[Ranks::all().rank()] : 0;
  std::vector<int64_t> numbers = numberColumns(context, matrix, first);
  OwnRowsOnHost host(context, matrix);
  HostTensor values(context, *matrix.values), noises(context, noise);
  std::vector<Wide> dense(rows * (size + 1));
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t entry = host.view.offsets[row]; entry < host.view.offsets[row + 1]; ++entry)
      dense[row * (size + 1) + numbers[host.view.columns[entry]]] =
          fromComplex<Wide>(toComplex(values.as<T>()[entry]));
    dense[row * (size + 1) + size] = fromComplex<Wide>({noises.as<double>()[row], 0});
  }
  if (matrix.halo) {
    Ref<Tensor> own = Tensor::upload(context, kDTypeOf<Wide>, {rows, size + 1}, dense.data());
    dense.resize(size * (size + 1));
    Ranks::all().joinRows(context, own, counts)->download(context, dense.data());
  }
  invert<Wide>(dense, size, rounding, isDefinite);
  HostTensor result(context, matrix.dtype(), {size, rows});
  std::span<T> transposed = result.as<T>();
  for (int64_t column = 0; column < size; ++column)
    for (int64_t row = 0; row < rows; ++row)
      transposed[column * rows + row] =
          fromComplex<T>(toComplex(dense[(first + row) * (size + 1) + column]));
  return result.toDevice();
}

} // namespace

Ref<Tensor> invertDensely(Context &context, const SystemMatrix &matrix, const Tensor &noise,
                          double rounding, bool isDefinite) {
  return dispatch<kernels::SolvableTypes>(matrix.dtype(), [&]<class T>() {
    return invertAs<T>(context, matrix, noise, rounding, isDefinite);
  });
}

} // namespace sparse_mlir::runtime
