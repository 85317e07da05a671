#include "Handover.h"

#include <nanobind/stl/string.h>

namespace sparse_mlir::python {
namespace {

using runtime::Buffer;
using runtime::Context;
using runtime::Tensor;

/// A call that allocates more often is in a long loop, beside which a copy costs nothing.
constexpr size_t kMostCounted = 1024;

Ref<Tensor> download(Context &context, const Tensor &tensor) {
  Buffer::Lender heap{std::free, std::malloc(std::max<int64_t>(tensor.bytes(), 1))};
  if (!heap.state)
    throw std::bad_alloc();
  auto copy = runtime::make<Tensor>(tensor.dtype(), tensor.shape(),
                                    runtime::make<Buffer>(heap.state, tensor.bytes(), heap));
  tensor.download(context, copy->data());
  return copy;
}

nb::tuple sizesOf(const Shape &shape) {
  nb::list sizes;
  for (int64_t size : shape)
    sizes.append(size);
  return nb::tuple(sizes);
}

nb::object allocateTensor(Session &session, DType dtype, const Shape &shape) {
  try {
    return session.allocate(toString(dtype), sizesOf(shape));
  } catch (const nb::python_error &error) {
    if (!error.matches(PyExc_RuntimeError))
      throw;
  }
  // PyTorch may have run out of memory that our free blocks hold.
  session.device().allocator().trim();
  return session.allocate(toString(dtype), sizesOf(shape));
}

void releaseObject(void *object) {
  nb::gil_scoped_acquire acquire;
  nb::handle(static_cast<PyObject *>(object)).dec_ref();
}

} // namespace

Handover::Handover(Session &session, Receiver receiver, Forecast *forecast)
    : session_(session), receiver_(receiver),
      usesBlocks_(receiver == Receiver::PyTorch && session.allocate.is_valid()),
      forecast_(usesBlocks_ ? forecast : nullptr) {
  if (forecast_)
    expected_ = *forecast_;
}

Handover::~Handover() {
  for (const Block &block : blocks_)
    if (session_.sharing() && block.data)
      session_.sharing()->endWriting(block.data);
}

nb::list Handover::run(StreamHandle stream, FunctionRef<void(Context &)> work) {
  try {
    session_.use(
        stream,
        [&](Context &context) {
          isCaptured_ = context.isCaptured();
          work(context);
        },
        forecast_ ? this : nullptr);
  } catch (const Error &) {
    if (failure_)
      std::rethrow_exception(failure_);
    throw;
  }
  if (forecast_)
    *forecast_ = std::move(found_);
  nb::list arrays;
  for (Item &item : items_)
    arrays.append(toPython(item));
  return arrays;
}

Ref<Tensor> Handover::offer(DType dtype, const Shape &shape) {
  if (shape.elements() > session_.device().allocator().limit() / sizeOf(dtype))
    return {};
  // Plans hold integers and are made only in some calls, so those would upset the count.
  if (isInteger(dtype) || std::ranges::count(expected_, allocations_.size()) == 0 ||
      shape.elements() == 0)
    return isCaptured_ ? allocateTemporary(dtype, shape) : Ref<Tensor>();
  Ref<Buffer> buffer;
  session_.callPython([&] {
    const Block &block = allocateBlock(dtype, shape);
    // If the forecast is wrong, the buffer may live on, as on a tape.
    buffer = runtime::make<Buffer>(block.data, shape.elements() * sizeOf(dtype),
                                   Buffer::Lender{releaseObject, block.tensor.inc_ref().ptr()});
  });
  allocations_.push_back({buffer->data(), blocks_.size() - 1});
  return runtime::make<Tensor>(dtype, shape, std::move(buffer));
}

void Handover::note(const Tensor &tensor) {
  if (!isInteger(tensor.dtype()) && allocations_.size() < kMostCounted)
    allocations_.push_back({tensor.data()});
}

Ref<Tensor> Handover::allocateTemporary(DType dtype, const Shape &shape) {
  int64_t bytes = std::max<int64_t>(shape.elements() * sizeOf(dtype), 1);
  Ref<Buffer> buffer;
  session_.callPython([&] {
    Block block = fromPyTorch(DType::UI8, {bytes});
    buffer = runtime::make<Buffer>(block.data, bytes,
                                   Buffer::Lender{releaseObject, block.tensor.release().ptr()});
  });
  auto tensor = runtime::make<Tensor>(dtype, shape, std::move(buffer));
  note(*tensor);
  return tensor;
}

Handover::Block Handover::fromPyTorch(DType dtype, const Shape &shape) {
  try {
    nb::object tensor = allocateTensor(session_, dtype, shape);
    auto *data = reinterpret_cast<void *>(nb::cast<uintptr_t>(tensor.attr("data_ptr")()));
    return {std::move(tensor), data, dtype, shape};
  } catch (const nb::python_error &) {
    failure_ = std::current_exception();
    fail("PyTorch has given no memory for a result");
  }
}

Handover::Block &Handover::allocateBlock(DType dtype, const Shape &shape) {
  Block &block = blocks_.emplace_back(fromPyTorch(dtype, shape));
  if (session_.sharing() && block.data)
    session_.sharing()->beginWriting(block.data, shape.elements() * sizeOf(dtype));
  return block;
}

void Handover::add(Context &context, Ref<Tensor> tensor) {
  if (tensor && usesBlocks_)
    return addAsBlock(context, *tensor, tensor->isExclusive());
  if (tensor && receiver_ == Receiver::NumPy && !session_.isHost()) {
    tensor = download(context, *tensor);
  } else if (tensor && !tensor->isExclusive()) {
    // It is also an argument, a constant, another result, or part of a pattern or a tape.
    Ref<Tensor> copy = context.allocate(tensor->dtype(), tensor->shape());
    context.stream().copy(copy->data(), tensor->data(), tensor->bytes());
    tensor = std::move(copy);
  }
  items_.push_back({std::move(tensor)});
}

void Handover::addReadOnly(Context &context, Ref<Tensor> tensor) {
  if (usesBlocks_)
    return addAsBlock(context, *tensor, true);
  items_.push_back({std::move(tensor)});
}

void Handover::addAsBlock(Context &context, const Tensor &tensor, bool mayShare) {
  std::optional<size_t> index;
  // An address may have served several tensors, of which only the last is left.
  auto made = std::ranges::find(allocations_.rbegin(), allocations_.rend(), tensor.data(),
                                &Allocation::data);
  if (mayShare && made != allocations_.rend() && allocations_.size() < kMostCounted) {
    found_.push_back(allocations_.rend() - made - 1);
    index = made->block;
  }
  if (!index || blocks_[*index].dtype != tensor.dtype() ||
      blocks_[*index].shape.elements() != tensor.elements()) {
    index = blocks_.size();
    session_.callPython([&] { allocateBlock(tensor.dtype(), tensor.shape()); });
    context.stream().copy(blocks_.back().data, tensor.data(), tensor.bytes());
  }
  items_.push_back({.block = index, .shape = tensor.shape()});
}

nb::object Handover::toPython(Item &item) const {
  if (item.block) {
    const Block &block = blocks_[*item.block];
    // Unlike a view, it leaves a tensor that autograd lets the caller change in place.
    return block.shape == item.shape ? block.tensor
                                     : block.tensor.attr("resize_")(sizesOf(item.shape));
  }
  if (!item.tensor)
    return nb::none();
  std::array<size_t, Shape::kCapacity> sizes{};
  std::ranges::copy(item.tensor->shape(), sizes.begin());
  nb::capsule owner(item.tensor.get(),
                    [](void *held) noexcept { static_cast<Tensor *>(held)->release(); });
  const Tensor &held = *item.tensor.detach();
  nb::ndarray<> array(held.data(), held.rank(), sizes.data(), owner, nullptr,
                      describe(held.dtype(), receiver_), nb::device::cpu::value);
  return receiver_ == Receiver::NumPy ? nb::cast(nb::ndarray<nb::numpy>(array)) : nb::cast(array);
}

} // namespace sparse_mlir::python
