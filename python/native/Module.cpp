// The module `sparse_mlir._native`. `_native.pyi` describes it.
#include "Function.h"
#include "Inference.h"
#include "sparse-mlir/Execution/Derive.h"
#include "sparse-mlir/Execution/EntryOrder.h"
#include "sparse-mlir/Execution/Inspect.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace sparse_mlir::python {
namespace {

using namespace nb::literals;

std::string_view viewOf(const nb::bytes &bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<int64_t> listOf(const Shape &shape) { return {shape.begin(), shape.end()}; }

void defineError(nb::module_ &module) {
  PyObject *type = PyErr_NewExceptionWithDoc(
      "sparse_mlir.Error", "A bad graph, bad data or a failed run.", PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *pythonType) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error &error) {
          // Unlike `PyErr_SetString`, it survives a message that quotes bytes which are no text.
          PyErr_Format(static_cast<PyObject *>(pythonType), "%s", error.what());
        }
      },
      type);
}

void defineDevices(nb::module_ &module) {
  nb::enum_<Receiver>(module, "Receiver")
      .value("NUMPY", Receiver::NumPy)
      .value("PYTORCH", Receiver::PyTorch);
  nb::class_<Session>(module, "Session")
      .def_static("open", &Session::open, nb::rv_policy::reference)
      .def_prop_ro("name", &Session::name)
      .def_static("all", &Session::all, nb::rv_policy::reference)
      .def("set_allocate",
           [](Session &self, nb::callable allocate) { self.allocate = std::move(allocate); })
      .def("empty_cache", &Session::emptyCache)
      .def(
          "set_memory_limit",
          [](Session &self, std::optional<int64_t> bytes) {
            int64_t most = self.device().backend().memoryBytes();
            self.device().setMemoryLimit(std::min(bytes.value_or(most), most));
          },
          "bytes"_a.none())
      .def("are_equal", &areEqual);
  module.def("list_devices", [] {
    std::vector<std::pair<std::string, std::string>> devices;
    for (const auto &[name, description] : runtime::Device::list())
      devices.emplace_back(name, description);
    return devices;
  });
}

void defineValues(nb::module_ &module) {
  nb::class_<ValueType>(module, "ValueType")
      .def_prop_ro("is_sparse", &ValueType::isSparse)
      .def_prop_ro("is_csr", [](const ValueType &type) { return type.layout == Layout::Csr; })
      .def_ro("is_pattern", &ValueType::isPattern)
      .def_ro("is_factors", &ValueType::isFactors)
      .def_prop_ro("rank", [](const ValueType &type) { return type.shape.rank(); })
      .def_prop_ro("sparse_rank", &ValueType::sparseRank)
      .def_prop_ro("element", [](const ValueType &type) { return toString(type.dtype); })
      .def("__str__", [](const ValueType &type) { return toString(type); });
  nb::class_<Positions>(module, "Positions")
      .def(nb::init<Session &, const nb::tuple &, const std::vector<int64_t> &, StreamHandle>())
      .def_prop_ro("session", &Positions::session, nb::rv_policy::reference)
      .def_prop_ro("shape", [](const Positions &self) { return listOf(self.pattern()->shape()); })
      .def_prop_ro("nnz", [](const Positions &self) { return self.pattern()->nnz(); })
      .def_prop_ro("is_canonical", &Positions::isCanonical)
      .def_prop_ro("has_repeats", &Positions::hasRepeats)
      .def("canonical", &Positions::canonical)
      .def("coordinates", &Positions::coordinates)
      .def("indices", &Positions::indices)
      .def("coalesce", &Positions::coalesce)
      .def("spread", &Positions::spreadArray);
}

void defineAnalyses(nb::module_ &module) {
  module.def("derive_graph",
             [](const nb::bytes &graph, const std::string &file, const std::string &function,
                const std::vector<std::pair<bool, std::vector<int64_t>>> &given) {
               std::vector<Derivative> steps;
               steps.reserve(given.size());
               for (const auto &[isForward, wrt] : given)
                 steps.push_back({isForward, wrt});
               std::string bytecode = deriveGraph(viewOf(graph), file, function, steps);
               return nb::bytes(bytecode.data(), bytecode.size());
             });
  nb::class_<SymbolicSize>(module, "SymbolicSize")
      .def_ro("constant", &SymbolicSize::constant)
      .def_ro("sources", &SymbolicSize::sources);
  nb::class_<FunctionFacts>(module, "FunctionFacts")
      .def_ro("result_sizes", &FunctionFacts::resultSizes)
      .def_ro("read_arguments", &FunctionFacts::readArguments);
  module.def("inspect_function",
             [](const nb::bytes &graph, const std::string &file, const std::string &function) {
               return inspectFunction(viewOf(graph), file, function);
             });
  module.def("find_argument_names",
             [](const nb::bytes &graph, const std::string &file, const std::string &function) {
               return findArgumentNames(viewOf(graph), file, function);
             });
}

void defineFunctions(nb::module_ &module) {
  module.def("list_functions", [](const nb::bytes &graph, const std::string &file) {
    return Executable::listFunctions(viewOf(graph), file);
  });
  module.def("find_entry_order_use", [](const nb::bytes &graph, const std::string &file,
                                        const std::string &function, unsigned argument) {
    auto [pairedAt, isReturned] = findEntryOrderUse(viewOf(graph), file, function, argument);
    return std::pair(pairedAt, isReturned);
  });
  nb::class_<Contents>(module, "Contents").def(nb::init<>());
  nb::class_<Tape>(module, "Tape").def(nb::init<>());
  nb::class_<Function>(module, "Function")
      .def("__init__",
           [](Function *self, Session &session, const nb::bytes &graph, const std::string &file,
              const std::string &name, bool optimize, const std::string &precision,
              const std::vector<int64_t> &backwardFor) {
             new (self) Function(session, viewOf(graph), file,
                                 {.optimize = optimize,
                                  .precision = precision,
                                  .function = name,
                                  .backwardFor = backwardFor});
           })
      .def_prop_ro("signature", [](const Function &self) { return toString(self.signature()); })
      .def_prop_ro("location", [](const Function &self) { return self.signature().location; })
      .def_prop_ro("arguments", [](const Function &self) { return self.signature().arguments; })
      .def_prop_ro("results", [](const Function &self) { return self.signature().results; })
      .def_rw("uses_openmp", &Function::usesOpenMp)
      .def("call", &Function::call)
      .def("forward", &Function::forward)
      .def("backward", &Function::backward);
}

} // namespace
} // namespace sparse_mlir::python

NB_MODULE(_native, module) {
  using namespace sparse_mlir::python;
  // Tensors and caches of other modules may hold our objects until the very end.
  nb::set_leak_warnings(false);
  module.attr("version") = SPARSE_VERSION;
  defineError(module);
  defineDevices(module);
  defineValues(module);
  defineAnalyses(module);
  defineFunctions(module);
  defineInference(module);
}
