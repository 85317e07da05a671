#include "Handles.h"

#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Words.h"

#include <dlfcn.h>

using namespace sparse_mlir;
using namespace sparse_mlir::runtime;

namespace {

InstructionSet bestInstructionSet() {
#ifdef __x86_64__
  std::string_view limit = environment("SPARSE_CPU_ISA");
  if (limit != "portable" && limit != "avx2" && __builtin_cpu_supports("x86-64-v4"))
    return InstructionSet::Avx512;
  if (limit != "portable" && __builtin_cpu_supports("x86-64-v3"))
    return InstructionSet::Avx2;
#endif
  return InstructionSet::Baseline;
}

void *findImport(const std::string &name) {
  for (auto [known, address] : abiSymbols())
    if (name == known)
      return address;
  if (void *address = dlsym(RTLD_DEFAULT, name.c_str()))
    return address;
  fail("the graph calls ", name, ", which this runtime lacks; use the one it was compiled with");
}

Image load(const sparse_module &module, Context &context) {
  if (module.abiVersion != kAbiVersion)
    fail("the graph was compiled for version ", module.abiVersion,
         " of the runtime, and this is version ", kAbiVersion, "; compile it again");
  Image image = deserialize({module.image, static_cast<size_t>(module.imageBytes)});
  if (const std::string &device = context.device().kind(); image.device != device)
    fail("the graph was compiled for ", image.device, "; compile it with --device=", device);
  {
    static std::mutex mutex;
    std::scoped_lock lock(mutex);
    for (size_t index = 0; index < image.imports.size(); ++index)
      if (!module.imports[index])
        module.imports[index] = findImport(image.imports[index]);
  }
  std::vector<kernels::GeneratedKernel> &kernels = image.program.kernels;
  size_t first = static_cast<size_t>(bestInstructionSet()) * kernels.size();
  for (size_t index = 0; image.device == "cpu" && index < kernels.size(); ++index)
    kernels[index].block = module.kernels[first + index];
  if (!kernels.empty())
    context.kernels<kernels::GeneratedKernels>().load(kernels);
  return image;
}

size_t findFunction(const Image &image, std::string_view name) {
  std::vector<std::string> names;
  for (const Signature &function : image.functions) {
    if (function.name == name)
      return names.size();
    names.push_back(function.name);
  }
  fail("the graph has no public function @", printable(name), suggestion(name, names));
}

/// Layouts mix freely, and a sparse value serves as its pattern.
Ref<Object> asArgument(const sparse_value &value, const ValueType &wanted) {
  const ValueType &type = value.type;
  if (wanted.isPattern && type.isSparse() &&
      conforms(type.shape.slice(0, type.sparseRank()), wanted.shape))
    return type.isPattern ? value.object : static_cast<const Sparse &>(*value.object).pattern;
  if (wanted.isPattern || type.isPattern || type.isSparse() != wanted.isSparse() ||
      type.dtype != wanted.dtype || type.denseDims != wanted.denseDims ||
      !conforms(type.shape, wanted.shape))
    fail("expected ", wanted, ", found ", type);
  return value.object;
}

Ref<Tensor> unborrowed(Context &context, const Ref<Tensor> &tensor) {
  if (!tensor->buffer()->isBorrowed())
    return tensor;
  return Tensor::upload(context, tensor->dtype(), tensor->shape(), tensor->data());
}

sparse_value asResult(Context &context, Ref<Object> object, ValueType type) {
  type.shape = shapeOf(*object);
  if (object->kind() == Object::Kind::Sparse) {
    const auto &sparse = static_cast<const Sparse &>(*object);
    object = make<Sparse>(sparse.pattern, unborrowed(context, sparse.values));
  } else if (!type.isPattern) {
    object = unborrowed(context, static_cast<Tensor *>(object.get()));
  }
  return {object, type, &context.device()};
}

void call(sparse_context &handle, const sparse_module &module, std::string_view name,
          std::span<sparse_value *const> arguments, std::span<sparse_value *> results) {
  Context &context = handle.context;
  auto loaded = handle.loaded.find(&module);
  if (loaded == handle.loaded.end())
    loaded = handle.loaded.emplace(&module, load(module, context)).first;
  Image &image = loaded->second;
  size_t function = findFunction(image, name);
  const Signature &signature = image.functions[function];
  if (arguments.size() != signature.arguments.size() || results.size() != signature.results.size())
    fail("cannot call ", signature, " with ", counted(std::ssize(arguments), "argument"), " and ",
         counted(std::ssize(results), "result"));

  std::vector<Ref<Object>> objects;
  for (const sparse_value *argument : arguments) {
    try {
      capi::requireDevice(*argument, handle);
      objects.push_back(asArgument(*argument, signature.arguments[objects.size()]));
    } catch (const Error &error) {
      fail(signature.location, ": error: argument ", objects.size() + 1, " of @", name, ": ",
           error.what());
    }
  }
  objects = Run(context, image.program, nullptr)
                .call(module.entries[function], std::move(objects), results.size());
  std::vector<std::unique_ptr<sparse_value>> made;
  made.reserve(objects.size());
  for (const Ref<Object> &object : objects)
    made.push_back(
        std::make_unique<sparse_value>(asResult(context, object, signature.results[made.size()])));
  std::ranges::transform(made, results.begin(), &std::unique_ptr<sparse_value>::release);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming)
int sparse_call(sparse_context *context, const sparse_module *module, const char *function,
                sparse_value *const *arguments, int32_t argument_count, sparse_value **results,
                int32_t result_count) {
  std::span given(arguments, arguments ? std::max(argument_count, 0) : 0);
  std::span wanted(results, results ? std::max(result_count, 0) : 0);
  bool isComplete = std::ranges::count(given, nullptr) == 0;
  bool succeeded = capi::attempt(context, {module, isComplete ? function : nullptr},
                                 [&] { call(*context, *module, function, given, wanted); });
  if (!succeeded)
    std::ranges::fill(wanted, nullptr);
  return succeeded ? 0 : -1;
}
// NOLINTEND(readability-identifier-naming)
