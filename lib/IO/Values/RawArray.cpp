#include "RawArray.h"

#include "IO/Tasks.h"
#include "Numbers.h"
#include "Rearrange.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"

#include <bit>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

static_assert(std::endian::native == std::endian::little);

template <class T>
constexpr std::pair<RawType, Load> loader(char kind) {
  return {{kind, sizeof(T)}, load<T>};
}

/// The first twelve are in the order of `DType`.
constexpr std::array kLoaders = {
    loader<Half>('f'),           loader<BFloat16>(RawType::kBrainFloat),
    loader<float>('f'),          loader<double>('f'),
    loader<Bool>('b'),           loader<int8_t>('i'),
    loader<uint8_t>('u'),        loader<int16_t>('i'),
    loader<int32_t>('i'),        loader<int64_t>('i'),
    loader<Complex<float>>('c'), loader<Complex<double>>('c'),
    loader<uint16_t>('u'),       loader<uint32_t>('u'),
    loader<uint64_t>('u'),       loader<long double>('f'),
    loader<Exact>('c')};

Load loaderFor(RawType type) {
  for (const auto &[candidate, function] : kLoaders)
    if (candidate == type)
      return function;
  fail("expected numbers, found elements of NumPy's type ", std::string(1, type.kind), type.size);
}

void swapBytes(Context &host, const RawArray &array) {
  int64_t size = array.type.kind == 'c' ? array.type.size / 2 : array.type.size;
  char *bytes = array.storage->array().as<char>();
  forEachRange(host, array.bytes() / size, [&](int64_t begin, int64_t end) {
    for (int64_t word = begin; word < end; ++word)
      std::reverse(bytes + word * size, bytes + (word + 1) * size);
  });
}

Shape reversed(Shape shape) {
  std::reverse(&shape[0], &shape[0] + shape.rank());
  return shape;
}

/// The fast path from doubles to floats. False if one is infinite, which may be an overflow.
bool roundToFinite(const double *doubles, int64_t count, float *floats) {
  int isInfinite = 0;
  for (int64_t index = 0; index < count; ++index) {
    floats[index] = static_cast<float>(doubles[index]);
    isInfinite |= std::isinf(floats[index]);
  }
  return isInfinite == 0;
}

/// Leaves the elements in the file's order, of which `shape` is the row-major shape.
Ref<Tensor> convert(Context &host, const RawArray &array, const Shape &shape,
                    const ValueType &type) {
  Load loadElement = loaderFor(array.type);
  if (array.isBigEndian)
    swapBytes(host, array);
  // A file's booleans may be other bytes than 0 and 1.
  if (array.type == RawType::of(type.dtype) && type.dtype != DType::I1)
    return make<Tensor>(type.dtype, shape, array.storage->buffer());

  Ref<Tensor> result = host.allocate(type.dtype, shape);
  const void *source = array.storage->data();
  bool roundsDoubles = array.type == RawType::of(DType::F64) && type.dtype == DType::F32;
  ElementStore elements(type, result->data());
  forEachRange(host, shape.elements(), [&](int64_t index, int64_t end) {
    if (roundsDoubles && roundToFinite(static_cast<const double *>(source) + index, end - index,
                                       result->array().as<float>() + index))
      return;
    try {
      for (; index < end; ++index)
        elements.store(loadElement(source, index), index);
    } catch (const Error &error) {
      Shape position = unravel(index, shape);
      position[0] += array.firstRow;
      fail("element ", formatPosition(array.isColumnMajor ? reversed(position) : position), ": ",
           error.what());
    }
  });
  return result;
}

} // namespace

RawType RawType::of(DType dtype) { return kLoaders[static_cast<int>(dtype)].first; }

int64_t RawArray::bytes() const {
  int64_t bytes = 0;
  if (__builtin_mul_overflow(shape.elements(), type.size, &bytes))
    fail("the shape ", shape, " takes more than 2^63 bytes");
  return bytes;
}

Ref<Tensor> toElements(Context &host, const RawArray &array, const ValueType &type) {
  bool mayBeIndex = !type.isSparse() && type.shape.rank() == 1 &&
                    (type.dtype == DType::I32 || type.dtype == DType::I64);
  if (mayBeIndex && array.type == RawType::of(DType::I1))
    fail("expected integers, but found booleans; for the positions in a mask use nonzero, and for "
         "0 and 1 convert the type");
  if (!array.isColumnMajor)
    return convert(host, array, array.shape, type);
  return reverseAxes(host, *convert(host, array, reversed(array.shape), type));
}

} // namespace sparse_mlir::io
