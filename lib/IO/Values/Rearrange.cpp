#include "Rearrange.h"

#include "Numbers.h"
#include "RawArray.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

/// The negative, or nothing if the type cannot hold it.
template <class T>
std::optional<T> negated(T number) {
  if constexpr (kIsFloat<T>)
    return narrow<T>(-widen(number));
  else if constexpr (kIsComplex<T>)
    return -number;
  else if constexpr (std::is_signed_v<T>)
    return number == std::numeric_limits<T>::min() ? std::nullopt : std::optional<T>(-number);
  else
    return number == T{} ? std::optional(number) : std::nullopt;
}

/// Negates or conjugates the entries from `first` on.
void reflectValues(const HostValue &matrix, int64_t first, Symmetry symmetry) {
  dispatch(matrix.values->dtype(), [&]<class T>() {
    T *values = matrix.values->array().as<T>();
    for (int64_t entry = first, end = matrix.values->elements(); entry < end; ++entry) {
      std::optional<T> image =
          symmetry == Symmetry::Skew ? negated(values[entry]) : conjugate(values[entry]);
      if (!image)
        fail("the negated entry at ", formatPosition(Entries(matrix).position(entry)),
             " does not fit ", kDTypeOf<T>);
      values[entry] = *image;
    }
  });
}

template <class Index>
HostValue appendMirrorImages(Context &host, const HostValue &matrix) {
  int64_t listed = matrix.coords->shape()[1];
  const Index *rows = matrix.coords->array().as<Index>();
  const Index *columns = rows + listed;
  int64_t total = listed;
  for (int64_t entry = 0; entry < listed; ++entry)
    total += rows[entry] != columns[entry] ? 1 : 0;

  Shape block = matrix.values->shape().from(1);
  HostValue full = cooValue(matrix.shape, host.allocate(kDTypeOf<Index>, {2, total}),
                            host.allocate(matrix.values->dtype(), Shape{total} + block));
  Index *fullRows = full.coords->array().as<Index>();
  Index *fullColumns = fullRows + total;
  char *values = full.values->array().as<char>();
  int64_t blockBytes = block.elements() * sizeOf(full.values->dtype());
  host.stream().copy(fullRows, rows, listed * sizeof(Index));
  host.stream().copy(fullColumns, columns, listed * sizeof(Index));
  host.stream().copy(values, matrix.values->data(), matrix.values->bytes());
  for (int64_t entry = 0, image = listed; entry < listed; ++entry) {
    if (rows[entry] == columns[entry])
      continue;
    fullRows[image] = columns[entry];
    fullColumns[image] = rows[entry];
    std::memcpy(values + image++ * blockBytes, values + entry * blockBytes, blockBytes);
  }
  return full;
}

/// Calls `visit(element, entry, position, offset)` for each element of a sparse value, with its
/// place among entries of `rank` coordinates. A new entry starts where the last cannot take it.
template <class Visit>
int64_t forEachRegrouped(const HostValue &value, int rank, const Visit &visit) {
  Entries entries(value);
  int64_t count = 0;
  Shape lastPosition;
  int64_t lastOffset = 0;
  for (int64_t element = 0, end = value.values->elements(); element < end; ++element) {
    Shape full = entries.elementPosition(element);
    int64_t offset = 0;
    for (int axis = rank; axis < full.rank(); ++axis) {
      if (full[axis] < 0 || full[axis] >= value.shape[axis])
        fail("the position ", formatPosition(full), " is outside the shape ", value.shape);
      offset = offset * value.shape[axis] + full[axis];
    }
    if (full.slice(0, rank) != lastPosition || offset <= lastOffset)
      ++count;
    lastPosition = full.slice(0, rank);
    lastOffset = offset;
    visit(element, count - 1, lastPosition, offset);
  }
  return count;
}

} // namespace

HostValue denseValue(Ref<Tensor> values) {
  return {Layout::Dense, values->shape(), std::move(values), {}, {}, {}};
}

HostValue cooValue(const Shape &shape, Ref<Tensor> coords, Ref<Tensor> values) {
  return {Layout::Coo, shape, std::move(values), std::move(coords), {}, {}};
}

Ref<Tensor> ones(Context &host, DType dtype, const Shape &shape) {
  Ref<Tensor> one = host.allocate(dtype, {});
  ElementStore({.dtype = dtype}, one->data()).store({1, 0}, 0);
  return broadcastTo(host, *one, shape);
}

Ref<Tensor> reverseAxes(Context &host, const Tensor &tensor) {
  Shape permutation;
  for (int axis = tensor.rank() - 1; axis >= 0; --axis)
    permutation.append(axis);
  return transpose(host, tensor, permutation);
}

HostValue widened(Context &host, HostValue value) {
  if (value.values && isHalf(value.values->dtype())) {
    RawArray halves{.type = RawType::of(value.values->dtype()),
                    .shape = value.values->shape(),
                    .storage = value.values};
    value.values = toElements(host, halves, {.dtype = DType::F32});
  }
  return value;
}

HostValue inLayout(Context &host, HostValue value, Layout layout) {
  if (!value.values)
    value.values = ones(host, DType::I1, {Entries(value).count()});
  if (value.layout == layout)
    return value;
  ValueType type{layout, value.values->dtype(), value.shape,
                 layout == Layout::Dense ? 0 : value.denseDims()};
  return download(host, host, *upload(host, value, type), type);
}

HostValue withRank(Context &host, HostValue value, int rank) {
  // Each new axis is an old one, or none.
  constexpr int kNew = -1;
  std::vector<int> axes;
  int surplus = value.shape.rank() - rank;
  for (int axis = value.shape.rank() - 1; axis >= 0; --axis) {
    if (surplus > 0 && value.shape[axis] == 1)
      --surplus;
    else
      axes.insert(axes.begin(), axis);
  }
  if (surplus == -1 && rank == 2)
    axes.push_back(kNew);
  if (rank == value.shape.rank() || std::ssize(axes) != rank)
    return value;

  if (rank == 0)
    value = inLayout(host, value, Layout::Dense);
  Shape shape;
  for (int axis : axes)
    shape.append(axis == kNew ? 1 : value.shape[axis]);
  if (value.layout == Layout::Dense)
    return denseValue(value.values->reshaped(shape));
  int64_t count = value.coords->shape()[1];
  int64_t rowBytes = count * sizeOf(value.coords->dtype());
  Ref<Tensor> coords = host.zeros(value.coords->dtype(), {rank, count});
  for (int axis = 0; axis < rank; ++axis)
    if (axes[axis] != kNew)
      host.stream().copy(coords->array().as<char>() + axis * rowBytes,
                         value.coords->array().as<char>() + axes[axis] * rowBytes, rowBytes);
  return cooValue(shape, coords, value.values);
}

HostValue withDenseDims(Context &host, const HostValue &value, int denseDims) {
  if (value.denseDims() == denseDims)
    return value;
  int rank = value.shape.rank() - denseDims;
  Shape block = value.shape.from(rank);
  int64_t blockSize = block.elements();
  int64_t count = forEachRegrouped(value, rank, [](auto &&...) {});
  HostValue result = cooValue(value.shape, host.allocate(DType::I64, {rank, count}),
                              host.zeros(value.values->dtype(), Shape{count} + block));
  int64_t size = sizeOf(value.values->dtype());
  forEachRegrouped(
      value, rank, [&](int64_t element, int64_t entry, const Shape &position, int64_t offset) {
        for (int axis = 0; axis < rank; ++axis)
          result.coords->array().as<int64_t>()[axis * count + entry] = position[axis];
        std::memcpy(result.values->array().as<char>() + (entry * blockSize + offset) * size,
                    value.values->array().as<char>() + element * size, size);
      });
  return result;
}

HostValue mirrored(Context &host, const HostValue &matrix, Symmetry symmetry) {
  if (symmetry == Symmetry::General)
    return matrix;
  HostValue full = dispatch<IndexTypes>(matrix.coords->dtype(), [&]<class Index>() {
    return appendMirrorImages<Index>(host, matrix);
  });
  if (symmetry != Symmetry::Symmetric)
    reflectValues(full, matrix.values->elements(), symmetry);
  return full;
}

} // namespace sparse_mlir::io
