#include "sparse-mlir/Driver/Main.h"

#include "CHeader.h"
#include "Driver/Flags.h"
#include "Driver/Tool.h"
#include "IO/Files/Temporary.h"
#include "sparse-mlir/Execution/ObjectFile.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/Support/Environment.h"

#include <cstring>
#include <filesystem>
#include <iterator>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <unistd.h>

namespace sparse_mlir::driver {
namespace {

namespace fs = std::filesystem;

constexpr Text kTool = "sparse-compile";

struct Settings {
  ObjectOptions object;
  std::string output, header, prefix;
  bool showsHelp = false;
  bool showsVersion = false;
};

void setDevice(Settings &settings, Text device) {
  if (device != "cpu" && device != "cuda")
    failOnValue("cpu or cuda", device);
  settings.object.device = device;
}

void setPrefix(Settings &settings, Text prefix) {
  if (toIdentifier(prefix) != prefix)
    failOnValue("a name that C allows", prefix);
  settings.prefix = prefix;
}

constexpr Flag<Settings> kFlags[] = {
    {"-o", " FILE", "A shared library, libNAME.so, or an object file, NAME.o",
     [](Settings &s, Text v) { s.output = v; }, "Flags"},
    {"--header", "=FILE", "Default: NAME.h, beside the library",
     [](Settings &s, Text v) { s.header = v; }},
    {"--prefix", "=WORD", "Starts each C name; default: NAME", setPrefix},
    {"--device", "=cpu|cuda", "Default: cpu", setDevice},
    {"--precision", "=full|tf32", "tf32 lets a GPU round the f32 inputs of products",
     [](Settings &s, Text v) { s.object.precision = parsePrecision(v); }},
    {"-O0", "", "No hoisting or fusion", [](Settings &s, Text) { s.object.optimize = false; }},
    {"--help", "", "Show this text", [](Settings &s, Text) { s.showsHelp = true; }},
    {"--version", "", "Show the version", [](Settings &s, Text) { s.showsVersion = true; }},
};

/// `$CC` may hold several words, as in `ccache gcc`.
void runCCompiler(std::initializer_list<std::string> arguments) {
  std::istringstream compiler{std::string(environment("CC"))};
  std::vector<std::string> words{std::istream_iterator<std::string>(compiler), {}};
  if (words.empty())
    words = {"cc"};
  words.insert(words.end(), arguments);
  std::vector<char *> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string &word) { return word.data(); });
  pid_t child = 0;
  if (int error = posix_spawnp(&child, pointers[0], nullptr, nullptr, pointers.data(), environ))
    fail("cannot run the C compiler '", printable(words[0]), "' to link: ", std::strerror(error),
         "; name one in CC, or ask for an object file with -o NAME.o");
  if (int status = 0; waitpid(child, &status, 0) < 0 || status != 0)
    fail("the C compiler '", printable(words[0]), "' could not link the library");
}

std::string linkLibrary(std::string_view object, const std::string &name) {
  auto input = io::Temporary::withContents(object);
  auto library = io::Temporary::withContents("");
  runCCompiler({"-shared", "-o", library->path(), input->path(), "-lm", "-Xlinker", "-soname",
                "-Xlinker", name});
  return std::string(GraphFile(library->path()).bytes.view());
}

void compile(const std::string &graphPath, Settings settings) {
  if (settings.output.empty())
    fail("no output is given; add -o libNAME.so");
  fs::path output = settings.output;
  bool isObject = output.extension() == ".o";
  if (!isObject && output.extension() != ".so")
    failOnValue("an output that ends in .so or .o", settings.output);
  std::string name = output.stem();
  if (!isObject && name.starts_with("lib") && name != "lib")
    name.erase(0, 3);
  if (settings.prefix.empty())
    settings.prefix = toIdentifier(name);
  if (settings.header.empty())
    settings.header = output.parent_path() / (name + ".h");

  io::OutputFiles outputs;
  io::OutputFiles::Destination codeFile = outputs.reserve(settings.output);
  io::OutputFiles::Destination headerFile = outputs.reserve(settings.header);
  GraphFile graph(graphPath);
  settings.object.symbol = settings.prefix + "_module";
  ObjectFile object = ObjectFile::compile(graph.bytes.view(), graph.name, settings.object);
  std::string header = makeCHeader(settings.prefix, object.functions);
  std::string code = isObject ? object.bytes : linkLibrary(object.bytes, output.filename());
  outputs.add(codeFile, [&](io::Sink sink) { sink(code); });
  outputs.add(headerFile, [&](io::Sink sink) { sink(header); });
  outputs.commit();
}

} // namespace

int compileMain(const std::vector<std::string> &arguments) {
  return runTool(kTool, [&] {
    constexpr Text kUsage = "sparse-compile GRAPH -o libNAME.so [FLAGS]";
    Flags<Settings> flags(kFlags);
    Settings settings;
    std::vector<std::string> graphs = flags.parse(arguments, settings);
    if (settings.showsHelp)
      printText(concat("Usage: ", kUsage, "\n\nCompiles a graph's public functions to a library ",
                       "and a C header, for libsparse-runtime.\n", flags.help()));
    else if (settings.showsVersion)
      printVersion(kTool);
    else if (graphs.size() == 1)
      compile(graphs[0], settings);
    else
      fail("expected one graph, found ", graphs.size(), "; usage: ", kUsage);
  });
}

} // namespace sparse_mlir::driver
