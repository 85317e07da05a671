#include "Handles.h"

#include "sparse-mlir/Runtime/Core/Entries.h"

using namespace sparse_mlir;
using namespace sparse_mlir::runtime;

static_assert(SPARSE_MAX_RANK == kMaxRank);
static_assert(SPARSE_COMPLEX_F64 == static_cast<int>(DType::C64));
static_assert(SPARSE_CSR == static_cast<int>(Layout::Csr));

namespace {

/// C lets an enumeration hold any number, and C++ does not.
template <class Field>
int checked(const Field &field, const char *name, int least, int most) {
  auto number = std::bit_cast<int32_t>(field);
  if (number < least || number > most)
    fail("expected a ", name, " from ", least, " to ", most, ", found ", number);
  return number;
}

ValueType typeOf(const sparse_view &view) {
  ValueType type;
  int layout = checked(view.layout, "layout", SPARSE_DENSE, SPARSE_CSR);
  type.layout = static_cast<Layout>(layout);
  type.isPattern = checked(view.is_pattern, "flag is_pattern", 0, type.isSparse() ? 1 : 0) != 0;
  type.dtype = type.isPattern
                   ? DType::I1
                   : static_cast<DType>(checked(view.dtype, "dtype", 0, SPARSE_COMPLEX_F64));
  int leastRank = layout == SPARSE_CSR ? 2 : static_cast<int>(type.isSparse());
  int rank = checked(view.rank, "rank", leastRank, kMaxRank);
  type.denseDims = checked(view.dense_dims, "count of dense_dims", 0,
                           type.isSparse() && !type.isPattern ? rank - leastRank : 0);
  type.shape = Shape(std::span(view.shape, rank));
  for (int64_t size : type.shape + Shape{view.nnz})
    if (size < 0)
      fail("the size ", size, " is negative");
  return type;
}

Ref<Tensor> borrow(Context &host, DType dtype, const Shape &shape, const void *data,
                   const char *name) {
  if (shape.elements() == 0)
    return host.allocate(dtype, shape);
  if (!data)
    fail("the ", name, " are NULL");
  return Tensor::borrow(host, dtype, shape, data, {});
}

HostValue hostValueOf(Context &host, const sparse_view &view, const ValueType &type) {
  HostValue value{type.layout, type.shape, {}, {}, {}, {}};
  int rank = type.sparseRank();
  if (!type.isPattern)
    value.values = borrow(host, type.dtype,
                          type.isSparse() ? Shape{view.nnz} + type.shape.from(rank) : type.shape,
                          view.values, "values");
  if (!type.isSparse())
    return value;
  int index = std::bit_cast<int32_t>(view.index_dtype);
  if (index != SPARSE_I32 && index != SPARSE_I64)
    fail("the index_dtype must be SPARSE_I32 or SPARSE_I64");
  // A pattern may keep the arrays that it is made from.
  auto copy = [&](const Shape &shape, const void *data, const char *name) {
    Ref<Tensor> borrowed = borrow(host, static_cast<DType>(index), shape, data, name);
    return Tensor::upload(host, borrowed->dtype(), shape, borrowed->data());
  };
  if (type.layout == Layout::Coo) {
    value.coords = copy({rank, view.nnz}, view.coords, "coords");
  } else {
    value.offsets = copy({type.shape.slice(0, rank - 1).elements() + 1}, view.offsets, "offsets");
    value.columns = copy({view.nnz}, view.columns, "columns");
  }
  return value;
}

/// Whether checked entries are sorted and without repeats.
template <class Index>
bool areCanonical(const sparse_view &view, const ValueType &type) {
  int rank = type.sparseRank();
  if (type.layout == Layout::Csr) {
    const auto *offsets = static_cast<const Index *>(view.offsets);
    const auto *columns = static_cast<const Index *>(view.columns);
    for (int64_t row = 0, rows = type.shape.slice(0, rank - 1).elements(); row < rows; ++row)
      for (int64_t entry = offsets[row] + 1; entry < offsets[row + 1]; ++entry)
        if (columns[entry - 1] >= columns[entry])
          return false;
    return true;
  }
  for (int64_t entry = 1; entry < view.nnz; ++entry) {
    const Index *along = static_cast<const Index *>(view.coords) + entry;
    for (int axis = 1; axis < rank && along[-1] == along[0]; ++axis)
      along += view.nnz;
    if (along[-1] >= along[0])
      return false;
  }
  return true;
}

sparse_view viewOf(const HostValue &value, const ValueType &type) {
  auto dataOf = [](const Ref<Tensor> &tensor) { return tensor ? tensor->data() : nullptr; };
  sparse_view view{};
  view.layout = static_cast<sparse_layout>(type.layout);
  view.dtype = static_cast<sparse_dtype>(type.dtype);
  view.rank = type.shape.rank();
  std::ranges::copy(type.shape, view.shape);
  view.values = dataOf(value.values);
  if (const Ref<Tensor> &indices = value.coords ? value.coords : value.columns) {
    view.dense_dims = type.denseDims;
    view.is_pattern = type.isPattern ? 1 : 0;
    view.nnz = indices->shape().back();
    view.index_dtype = static_cast<sparse_dtype>(indices->dtype());
    view.coords = dataOf(value.coords);
    view.offsets = dataOf(value.offsets);
    view.columns = dataOf(value.columns);
  }
  return view;
}

} // namespace

void capi::requireDevice(const sparse_value &value, const sparse_context &context) {
  if (value.device != &context.context.device())
    fail("the value is on another device than the context");
}

sparse_value *sparse_value_create(sparse_context *context, const sparse_view *view) {
  sparse_value *value = nullptr;
  capi::attempt(context, {view}, [&] {
    ValueType type = typeOf(*view);
    Ref<Object> object = upload(context->context, hostValueOf(context->host, *view, type), type);
    auto isCanonical = std::bit_cast<int32_t>(view->index_dtype) == SPARSE_I32
                           ? areCanonical<int32_t>
                           : areCanonical<int64_t>;
    value = new sparse_value{object, type, &context->context.device(),
                             type.isSparse() && !isCanonical(*view, type)};
  });
  return value;
}

sparse_value *sparse_value_with_values(sparse_context *context, const sparse_value *like,
                                       const void *values) {
  sparse_value *value = nullptr;
  capi::attempt(context, {like}, [&] {
    capi::requireDevice(*like, *context);
    if (!like->type.isSparse() || like->type.isPattern)
      fail("expected a sparse value to take the pattern of, found ", like->type);
    if (like->wasRearranged && !like->shown)
      fail("the value was made from unsorted or repeated entries, so new values would meet other "
           "entries than the first did; give them in the order that sparse_value_view shows, or "
           "sort the entries");
    const auto &sparse = static_cast<const Sparse &>(*like->object);
    ValueType type{Layout::Dense, like->type.dtype, sparse.values->shape()};
    Ref<Tensor> borrowed = borrow(context->host, type.dtype, type.shape, values, "values");
    Ref<Object> placed =
        upload(context->context, {Layout::Dense, type.shape, borrowed, {}, {}, {}}, type);
    value = new sparse_value{make<Sparse>(sparse.pattern, static_cast<Tensor *>(placed.get())),
                             like->type, like->device};
  });
  return value;
}

int sparse_value_view(sparse_context *context, sparse_value *value, sparse_view *view) {
  bool succeeded = capi::attempt(context, {value, view}, [&] {
    capi::requireDevice(*value, *context);
    if (!value->shown)
      value->shown = download(context->context, context->host, *value->object, value->type);
    *view = viewOf(*value->shown, value->type);
  });
  return succeeded ? 0 : -1;
}

void sparse_value_release(sparse_value *value) { delete value; }
