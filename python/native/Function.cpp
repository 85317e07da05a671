#include "Function.h"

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
    if (!nb::isinstance<nb::tuple>(item)) {
      operands.push_back({std::nullopt, toArray(item)});
      continue;
    }
    nb::object values = item[1];
    operands.push_back(
        {nb::cast<const Positions &>(item[0]), values.is_none() ? Array() : toArray(values)});
  }
  return operands;
}

/// A value taken apart; either part may be null.
struct Parts {
  Ref<runtime::Pattern> pattern;
  Ref<Tensor> values;

  /// It takes over the reference, so that values which nothing else holds are exclusive.
  static Parts of(Ref<Object> &held) {
    Ref<Object> object = std::move(held);
    if (object->kind() == Object::Kind::Tensor)
      return {{}, static_cast<Tensor *>(object.get())};
    if (object->kind() == Object::Kind::Pattern)
      return {static_cast<runtime::Pattern *>(object.get()), {}};
    const auto &sparse = static_cast<runtime::Sparse &>(*object);
    return {sparse.pattern, sparse.values};
  }

  Ref<Object> assemble() const {
    if (pattern && values)
      return runtime::make<runtime::Sparse>(pattern, values);
    return pattern ? Ref<Object>(pattern) : Ref<Object>(values);
  }

  void require(const ValueType &type) const {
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
};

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
  try {
    session_.use(0, [&](Context &context) {
      context.synchronize();
      executable_.reset();
    });
  } catch (const std::exception &) {
    // Its kernels may still run, or belong to the parent of this process.
    std::ignore = executable_.release();
  }
}

Function::Made Function::makeObjects(Context &context, std::span<const Operand> operands,
                                     std::span<const ValueType> types, const char *role) const {
  if (operands.size() != types.size())
    fail("expected ", types.size(), " ", role, "s, but found ", operands.size());
  Made made{{}, std::vector<Ref<runtime::Buffer>>(operands.size())};
  for (size_t index = 0; index < operands.size(); ++index) {
    const auto &[positions, array] = operands[index];
    try {
      Parts parts;
      if (array.is_valid())
        parts.values = toTensor(session_, context, array);
      if (parts.values && parts.values->buffer()->isBorrowed())
        made.borrowed[index] = parts.values->buffer();
      if (positions) {
        if (&positions->session().device() != &session_.device())
          fail("expected a pattern on ", session_.name(), ", but found one on ",
               positions->session().name());
        parts.pattern = positions->pattern();
        if (parts.values)
          parts.values = positions->sum(context, std::move(parts.values));
      }
      parts.require(types[index]);
      made.objects.push_back(parts.assemble());
    } catch (const Error &error) {
      fail(signature().location, ": error: ", role, " ", index, ": ", error.what());
    }
  }
  return made;
}

nb::list Function::call(const nb::list &arguments, Receiver receiver, StreamHandle stream,
                        Tape *tape) {
  if ((tape == nullptr) != backwardFor_.empty())
    throw nb::type_error("a forward half takes a tape, and a whole function none");
  std::vector<Operand> operands = readOperands(arguments);
  std::vector<Ref<runtime::Buffer>> borrowed;
  std::vector<Parts> results;
  session_.use(stream, [&](Context &context) {
    Made made = makeObjects(context, operands, signature().arguments, "argument");
    borrowed = std::move(made.borrowed);
    Executable::Values objects =
        executable_->callForward(context, std::move(made.objects), kCallOptions);
    if (tape) {
      tape->residuals = std::move(objects.back());
      objects.pop_back();
    }
    for (Ref<Object> &object : objects)
      if (Parts &parts = results.emplace_back(Parts::of(object)); parts.values)
        parts.values = makeOwn(context, std::move(parts.values), receiver);
  });
  if (tape) {
    for (size_t index = 0; index < operands.size(); ++index)
      if (!borrowed[index] || !borrowed[index]->isShared())
        operands[index].values = {};
    tape->arguments = std::move(operands);
  }
  nb::list handed;
  for (auto &[pattern, values] : results) {
    nb::object array = values ? handOver(session_, std::move(values), receiver) : nb::none();
    handed.append(pattern ? nb::make_tuple(Positions(session_, pattern), array) : array);
  }
  return handed;
}

nb::list Function::backward(const Tape &tape, const nb::list &cotangents, StreamHandle stream) {
  if (backwardFor_.empty() || !tape.residuals)
    throw nb::type_error("a backward half takes the tape of its forward half");
  std::vector<Operand> operands = readOperands(cotangents);
  std::vector<ValueType> types(signature().results.begin(), signature().results.end() - 1);
  std::erase_if(types, [](const ValueType &type) { return isInteger(type.dtype); });
  std::vector<Ref<Tensor>> gradients;
  session_.use(stream, [&](Context &context) {
    Executable::Values objects = makeObjects(context, operands, types, "cotangent").objects;
    objects.push_back(tape.residuals);
    objects = executable_->callBackward(context, std::move(objects), kCallOptions);
    for (size_t index = 0; index < objects.size(); ++index) {
      Ref<Tensor> values = Parts::of(objects[index]).values;
      if (const auto &positions = tape.arguments[backwardFor_[index]].positions)
        values = positions->spread(context, std::move(values));
      gradients.push_back(makeOwn(context, std::move(values), Receiver::PyTorch));
    }
  });
  nb::list handed;
  for (Ref<Tensor> &gradient : gradients)
    handed.append(handOver(session_, std::move(gradient), Receiver::PyTorch));
  return handed;
}

} // namespace sparse_mlir::python
