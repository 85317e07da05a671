#include "Function.h"

#include "Parts.h"
#include "sparse-mlir/Kernels/Core/OpenMp.h"

namespace sparse_mlir::python {
namespace {

using runtime::Context;
using runtime::Object;
using runtime::Tensor;

constexpr runtime::CallOptions kCallOptions{.waits = false, .isInterrupted = hasSignalRaised};

std::vector<Operand> readOperands(const nb::list &list) {
  std::vector<Operand> operands;
  operands.reserve(list.size());
  for (nb::handle item : list) {
    Operand &operand = operands.emplace_back();
    if (nb::isinstance<nb::int_>(item)) {
      operand.integer = nb::cast<int64_t>(item);
    } else if (!nb::isinstance<nb::tuple>(item)) {
      operand.values = toArray(item);
    } else {
      nb::object first = item[0], values = item[1];
      if (nb::isinstance<Contents>(first))
        operand.note = {nb::cast<const Contents &>(first).token, nb::cast<bool>(item[2])};
      else
        operand.positions = nb::cast<const Positions &>(first);
      if (!values.is_none())
        operand.values = toArray(values);
    }
  }
  return operands;
}

void require(const Parts &parts, const ValueType &type) {
  const auto &[pattern, values] = parts;
  ValueType found{pattern ? Layout::Coo : Layout::Dense, values ? values->dtype() : DType::I1,
                  pattern ? pattern->shape() : values->shape(), 0, !values};
  if (pattern && type.isSparse())
    found.layout = type.layout;
  if (pattern && values) {
    found.denseDims = values->rank() - 1;
    found.shape.append(values->shape().from(1));
  }
  if (found.layout != type.layout || found.dtype != type.dtype ||
      found.denseDims != type.denseDims || found.isPattern != type.isPattern ||
      !conforms(found.shape, type.shape))
    fail("expected ", type, ", but found ", found);
}

/// It takes over the reference, so that values which nothing else holds are exclusive.
Parts takeApart(Ref<Object> &held) {
  Ref<Object> object = std::move(held);
  return Parts::of(object);
}

/// A CUDA graph does not tell when it is gone.
void keepForReplays(const Positions &positions) {
  static auto &kept = *new std::list<Positions>;
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  kept.push_back(positions);
}

/// For each result its pattern, if it is sparse, and its factors, if it has any.
using Patterns = std::vector<std::pair<Ref<runtime::Pattern>, Ref<runtime::Plan>>>;

/// Adds the values of each result, and gives the patterns.
Patterns handOver(Context &context, Handover &handover, Executable::Values &results,
                  std::span<const ValueType> types) {
  Patterns patterns;
  for (Ref<Object> &result : results) {
    auto [pattern, values] = takeApart(result);
    bool isFactors = types[patterns.size()].isFactors;
    patterns.emplace_back(std::move(pattern), isFactors ? values->factors() : Ref<runtime::Plan>());
    handover.add(context, std::move(values));
  }
  return patterns;
}

/// The results in the form of `Operand`, from the first of `arrays`.
nb::list joinResults(Session &session, const Patterns &patterns, const nb::list &arrays) {
  nb::list results;
  for (size_t index = 0; index < patterns.size(); ++index)
    if (const auto &[pattern, factors] = patterns[index]; pattern)
      results.append(nb::make_tuple(Positions(session, pattern, factors), arrays[index]));
    else
      results.append(arrays[index]);
  return results;
}

} // namespace

Function::Function(Session &session, std::string_view graph, const std::string &file,
                   const CompileOptions &options)
    : session_(session), backwardFor_(options.backwardFor) {
  session.use(0, [&](Context &context) {
    executable_ = Executable::compile(graph, file, context, options);
  });
}

Function::~Function() {
  if (session_.isHost())
    return;
  if (wasCaptured_) {
    std::ignore = executable_.release();
    return;
  }
  try {
    session_.use(kSameStream, [&](Context &context) {
      context.synchronize();
      executable_.reset();
    });
  } catch (const std::exception &) {
    // Its kernels may still run, or belong to the parent of this process.
    std::ignore = executable_.release();
  }
}

Executable::Values Function::makeObjects(Context &context, std::span<const Operand> operands,
                                         std::span<const ValueType> types, const char *role) {
  if (context.isCaptured())
    wasCaptured_ = true;
  if (operands.size() != types.size())
    fail("expected ", types.size(), " ", role, "s, but found ", operands.size());
  Executable::Values objects;
  for (size_t index = 0; index < operands.size(); ++index) {
    const auto &[positions, array, note, integer] = operands[index];
    try {
      Parts parts;
      if (integer) {
        parts.values = Tensor::ofIntegers({*integer}, 0);
      } else if (array.is_valid()) {
        parts.values = toTensor(session_, context, array);
        parts.values->setNote(note);
      } else if (!positions) {
        fail("expected an array");
      }
      if (positions) {
        if (context.isCaptured())
          keepForReplays(*positions);
        if (&positions->session().device() != &session_.device())
          fail("expected a pattern on ", session_.name(), ", but found one on ",
               positions->session().name());
        parts.pattern = positions->pattern();
        if (parts.values)
          parts.values = positions->sum(context, std::move(parts.values));
        if (parts.values && positions->factors())
          parts.values->setFactors(positions->factors());
      }
      require(parts, types[index]);
      objects.push_back(parts.assemble());
    } catch (const Error &error) {
      fail(signature().location, ": error: ", role, " ", index, ": ", error.what());
    }
  }
  return objects;
}

nb::list Function::call(const nb::list &arguments, Receiver receiver, StreamHandle stream) {
  if (!backwardFor_.empty())
    throw nb::type_error("this function is cut into halves");
  std::vector<Operand> operands = readOperands(arguments);
  Patterns patterns;
  kernels::OnOpenMpThreads threads(usesOpenMp);
  Handover handover(session_, receiver, &results_);
  nb::list arrays = handover.run(stream, [&](Context &context) {
    Executable::Values results = executable_->callForward(
        context, makeObjects(context, operands, signature().arguments, "argument"), kCallOptions);
    patterns = handOver(context, handover, results, signature().results);
  });
  return joinResults(session_, patterns, arrays);
}

nb::tuple Function::forward(const nb::list &arguments, StreamHandle stream, Tape &tape,
                            bool savesAll) {
  if (backwardFor_.empty() || tape.isRecorded())
    throw nb::type_error("only a forward half fills a tape, and only a new one");
  std::vector<Operand> operands = readOperands(arguments);
  Patterns patterns;
  // For each tensor to save, the argument that it is part of.
  std::vector<std::optional<size_t>> origins;
  kernels::OnOpenMpThreads threads(usesOpenMp);
  Handover handover(session_, Receiver::PyTorch, &results_);
  nb::list arrays = handover.run(stream, [&](Context &context) {
    Executable::Values objects = makeObjects(context, operands, signature().arguments, "argument");
    // Only compared: a buffer that is gone by then cannot be on the tape.
    std::vector<const runtime::Buffer *> borrowed;
    for (const Ref<Object> &object : objects) {
      Ref<Tensor> values = Parts::of(object).values;
      const runtime::Buffer *buffer = values ? values->buffer().get() : nullptr;
      borrowed.push_back(buffer && buffer->isBorrowed() ? buffer : nullptr);
    }
    tape.isCaptured = context.isCaptured();
    objects = executable_->callForward(context, std::move(objects), kCallOptions);
    Ref<Object> residuals = std::move(objects.back());
    objects.pop_back();
    patterns = handOver(context, handover, objects, signature().results);
    for (Ref<Tensor> &tensor : tape.record(std::move(residuals), savesAll)) {
      if (tensor->buffer()->isBorrowed()) {
        origins.emplace_back(std::ranges::find(borrowed, tensor->buffer().get()) -
                             borrowed.begin());
      } else {
        origins.emplace_back();
        handover.addReadOnly(context, std::move(tensor));
      }
    }
  });
  for (Operand &operand : operands)
    tape.positions.push_back(std::move(operand.positions));
  nb::list saved;
  size_t next = patterns.size();
  for (const std::optional<size_t> &argument : origins)
    saved.append(argument ? nb::cast(*argument) : nb::object(arrays[next++]));
  return nb::make_tuple(joinResults(session_, patterns, arrays), saved);
}

nb::list Function::backward(Tape &tape, const nb::list &saved, const nb::list &cotangents,
                            StreamHandle stream) {
  if (backwardFor_.empty() || !tape.isRecorded())
    throw nb::type_error("a backward half takes the tape of its forward half");
  std::vector<Operand> arrays = readOperands(saved);
  std::vector<Operand> operands = readOperands(cotangents);
  std::vector<ValueType> types(signature().results.begin(), signature().results.end() - 1);
  std::erase_if(types, [](const ValueType &type) { return isInteger(type.dtype); });
  kernels::OnOpenMpThreads threads(usesOpenMp);
  Handover handover(session_, Receiver::PyTorch, &gradients_);
  return handover.run(stream, [&](Context &context) {
    // The plans of one half would not follow the replays of the other.
    if (context.isCaptured() != tape.isCaptured)
      fail("a forward pass and its backward pass must both be captured in CUDA graphs, or neither");
    Executable::Values objects = makeObjects(context, operands, types, "cotangent");
    std::vector<Ref<Tensor>> tensors;
    tensors.reserve(arrays.size());
    for (const Operand &array : arrays)
      tensors.emplace_back(toTensor(session_, context, array.values))->setNote(array.note);
    tape.replay(tensors, [&](const Ref<Object> &residuals) {
      objects.push_back(residuals);
      objects = executable_->callBackward(context, std::move(objects), kCallOptions);
    });
    for (size_t index = 0; index < objects.size(); ++index) {
      Ref<Tensor> values = takeApart(objects[index]).values;
      if (const auto &positions = tape.positions[backwardFor_[index]])
        values = positions->spread(context, std::move(values));
      handover.add(context, std::move(values));
    }
  });
}

} // namespace sparse_mlir::python
