#include "Options.h"

#include "Flags.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <cmath>
#include <limits>

namespace sparse_mlir::driver {
namespace {

template <class T>
std::optional<T> parseWhole(Text text) {
  T number = 0;
  auto [stop, status] = std::from_chars(text.begin(), text.end(), number);
  return status == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

int64_t parseCount(Text text, int64_t least, int64_t most = std::numeric_limits<int32_t>::max()) {
  std::optional<int64_t> count = parseWhole<int64_t>(text);
  if (!count || *count < least || *count > most)
    failOnValue(concat("an integer from ", least, " to ", most), text);
  return *count;
}

double parseAmount(Text text) {
  std::optional<double> amount = parseWhole<double>(text);
  if (!amount || !(*amount >= 0))
    failOnValue("a number that is not negative", text);
  return *amount;
}

/// Such as `512M`, `1.5g` or `2GiB`, in powers of 1024.
int64_t parseBytes(Text text) {
  constexpr Text kUnits = "KMGT";
  constexpr double kMost = 0x1p62;
  size_t letters = std::min(text.find_first_of("KMGTBkmgtb"), text.size());
  double bytes = parseWhole<double>(text.substr(0, letters)).value_or(0);
  std::string unit(text.substr(letters));
  std::ranges::transform(unit, unit.begin(), [](uint8_t letter) { return std::toupper(letter); });
  if (size_t power = kUnits.find(unit[0]); power != Text::npos) {
    bytes = std::ldexp(bytes, static_cast<int>(10 * (power + 1)));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if (!(bytes >= 1 && bytes <= kMost) || (!unit.empty() && unit != "B"))
    failOnValue("a size such as 512M or 2G", text);
  return static_cast<int64_t>(bytes);
}

class Parser {
public:
  Options options;

  void addFile(std::vector<io::File> &list, Text name) {
    list.push_back({std::string(name)});
    lastList_ = &list;
  }

  io::File &lastFile() const {
    if (!lastList_)
      fail("it must follow the file that it describes");
    return lastList_->back();
  }

  io::TextOptions &lastInput() const {
    if (lastList_ == &options.outputs)
      fail("it must follow an --input or --expected-output, not an --output");
    return lastFile().options;
  }

private:
  std::vector<io::File> *lastList_ = nullptr;
};

void setSize(Parser &parser, Text text) {
  parser.lastInput().size = io::parseShape(text);
  if (!parser.lastInput().size)
    failOnValue("sizes such as 100x100", text);
}

/// Such as `1-2,5`.
void setColumns(Parser &parser, Text list) {
  constexpr int64_t kMostColumns = 1 << 20;
  std::vector<size_t> columns;
  for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    Text range = list.substr(start, end - start);
    size_t dash = range.find('-');
    int64_t first = parseCount(range.substr(0, dash), 1, kMostColumns);
    int64_t last =
        dash == Text::npos ? first : parseCount(range.substr(dash + 1), first, kMostColumns);
    for (int64_t column = first; column <= last; ++column)
      columns.push_back(column - 1);
  }
  parser.lastInput().columns = columns;
}

void setDecimalMark(Parser &parser, Text text) {
  if (text != "." && text != ",")
    failOnValue("'.' or ','", text);
  parser.lastInput().decimalMark = text[0];
}

void setPartition(Parser &parser, Text text) {
  if (text != "metis" && text != "rows")
    failOnValue("metis or rows", text);
  parser.options.partition = text == "metis" ? Options::Partition::Metis : Options::Partition::Rows;
}

void setProfile(Parser &parser, Text text) {
  parser.options.profile = true;
  parser.options.trace = text;
}

void setUnoptimized(Parser &parser, Text) {
  parser.options.compile.optimize = false;
  parser.options.stream.replay = false;
}

constexpr int64_t kMostThreads = 1024;

constexpr Flag<Parser> kFlags[] = {
    {"--function", "=NAME", "The function to run; default: main, or the only public one",
     [](Parser &p, Text v) { p.options.compile.function = v.substr(v.starts_with('@') ? 1 : 0); },
     "Arguments and results"},
    {"--input", "=FILE|LITERAL", "One for each argument, in order",
     [](Parser &p, Text v) { p.addFile(p.options.inputs, v); }},
    {"--output", "=FILE", "One for each result; without any, results are printed",
     [](Parser &p, Text v) { p.addFile(p.options.outputs, v); }},
    {"--expected-output", "=FILE|LITERAL", "One for each result; a mismatch is a failure",
     [](Parser &p, Text v) { p.addFile(p.options.expectedOutputs, v); }},
    {"--atol", "=NUMBER", "Absolute tolerance; default: by element type",
     [](Parser &p, Text v) { p.options.atol = parseAmount(v); }},
    {"--rtol", "=NUMBER", "Relative tolerance; default: by element type",
     [](Parser &p, Text v) { p.options.rtol = parseAmount(v); }},

    {"--format", "=SUFFIX", "Stands in for the suffix, such as mtx or csv.gz",
     [](Parser &p, Text v) { p.lastFile().format = v; }, "About the file named just before"},
    {"--size", "=ROWSxCOLUMNS", "The shape of an edge list or a table", setSize},
    {"--base", "=N", "The lowest index of an edge list; default: 0",
     [](Parser &p, Text v) { p.lastInput().base = parseCount(v, 0); }},
    {"--symmetric", "", "Each edge also stands for its reverse; one listed both ways counts once",
     [](Parser &p, Text) { p.lastInput().symmetric = true; }},
    {"--skip-rows", "=N", "Pass over the first N lines",
     [](Parser &p, Text v) { p.lastInput().skipRows = parseCount(v, 0); }},
    {"--columns", "=LIST", "Read only these columns, such as 1-2,5", setColumns},
    {"--decimal", "=MARK", "The decimal mark, '.' or ','", setDecimalMark},
    {"--fill", "=NUMBER", "What a missing value stands for",
     [](Parser &p, Text v) { p.lastInput().fill = v; }},

    {"--device", "=cpu|cuda[:N]", "Default: cpu", [](Parser &p, Text v) { p.options.device = v; },
     "Running"},
    {"--list-devices", "", "List the devices that can be used",
     [](Parser &p, Text) { p.options.action = Options::Action::ListDevices; }},
    {"--threads", "=N", "Default: all cores",
     [](Parser &p, Text v) {
       p.options.stream.threads = static_cast<int>(parseCount(v, 1, kMostThreads));
     }},
    {"--memory-limit", "=SIZE", "Such as 2G; default: all that the device has",
     [](Parser &p, Text v) { p.options.memoryLimit = parseBytes(v); }},
    {"--precision", "=full|tf32", "tf32 lets a GPU round the f32 inputs of products",
     [](Parser &p, Text v) { p.options.compile.precision = parsePrecision(v); }},
    {"-O0", "", "No hoisting, fusion or replay", setUnoptimized},
    {"--partition", "=metis|rows", "How ranks share the nodes; default: metis where it pays",
     setPartition},
    {"--checkpoint", "=FOLDER", "Save the outermost loops' values there, and resume from them",
     [](Parser &p, Text v) {
       p.options.checkpoint = v;
       p.options.compile.checkpoint = true;
     }},
    {"--checkpoint-every", "=SECONDS", "Default: 60",
     [](Parser &p, Text v) { p.options.checkpointSeconds = parseAmount(v); }},
    {"--batch", "", "Run each line of stdin, a JSON list of arguments, in one process",
     [](Parser &p, Text) { p.options.action = Options::Action::Batch; }},

    {"--check-grad", "", "Compare the function's gradients with finite differences",
     [](Parser &p, Text) { p.options.compile.withVjp = true; }, "Checking and measuring"},
    {"--benchmark", "=N", "Time N cold and N warm calls",
     [](Parser &p, Text v) { p.options.benchmarkCalls = parseCount(v, 1); }},
    {"--report", "=FILE", "Write the benchmark's figures as JSON",
     [](Parser &p, Text v) { p.options.report = v; }},
    {"--benchmark-lock", "=FILE", "Hold a lock on FILE during the benchmark's calls",
     [](Parser &p, Text v) { p.options.benchmarkLock = v; }},
    {"--profile", "[=TRACE.json]", "Time and memory by source line; also as a Chrome trace",
     setProfile},
    {"--remarks", "", "Say why plans stay in loops, and edge values are stored",
     [](Parser &p, Text) { p.options.compile.remarks = true; }},

    {"--help", "", "Show this text",
     [](Parser &p, Text) { p.options.action = Options::Action::Help; }, "Other"},
    {"--version", "", "Show the version",
     [](Parser &p, Text) { p.options.action = Options::Action::Version; }},
};

void checkCombination(const Options &options) {
  if (options.graph.empty())
    fail("no graph is given; usage: sparse-run GRAPH [FLAGS], or see --help");
  if (options.benchmarkCalls == 0 && !(options.report + options.benchmarkLock).empty())
    fail(options.report.empty() ? "--benchmark-lock" : "--report", " needs --benchmark=N");
  if (!options.checkpoint.empty() && (options.benchmarkCalls > 0 || options.compile.withVjp))
    fail("--checkpoint is for one call, so it cannot go with --benchmark or --check-grad");
  if (options.checkpoint.empty() && options.checkpointSeconds)
    fail("--checkpoint-every needs --checkpoint=FOLDER");
  if ((options.atol || options.rtol) && options.expectedOutputs.empty())
    fail("--atol and --rtol need --expected-output");
  if (int64_t readers = options.readersOfStandardInput(); readers > 1)
    fail("the standard input, '-', can be read only once, but it is named ", readers, " times");
}

} // namespace

int64_t Options::readersOfStandardInput() const {
  return (graph == "-" ? 1 : 0) + std::ranges::count(inputs, "-", &io::File::name) +
         std::ranges::count(expectedOutputs, "-", &io::File::name);
}

Options parseOptions(std::span<const std::string> arguments) {
  Parser parser;
  std::vector<std::string> graphs = Flags<Parser>(kFlags).parse(arguments, parser);
  if (graphs.size() > 1)
    fail("expected one graph, found '", printable(graphs[0]), "' and '", printable(graphs[1]),
         "'; pass data with --input");
  if (!graphs.empty())
    parser.options.graph = graphs[0];
  if (parser.options.action == Options::Action::Run)
    checkCombination(parser.options);
  if (parser.options.action == Options::Action::Batch && arguments.size() > 1)
    fail("--batch takes no other arguments; they belong in the lines of the batch");
  return std::move(parser.options);
}

Options parseBatchLine(const std::string &line) {
  auto list = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!list.is_array() ||
      !std::all_of(list.begin(), list.end(), [](const auto &item) { return item.is_string(); }))
    fail("expected a JSON list of strings, found '", printable(line), "'");
  Options options = parseOptions(list.get<std::vector<std::string>>());
  if (options.action != Options::Action::Run)
    fail("expected a graph to run");
  if (options.readersOfStandardInput() > 0)
    fail("the standard input, '-', holds the batch itself");
  if (options.memoryLimit)
    fail("--memory-limit would outlast its run, and so needs a process of its own");
  options.isInBatch = true;
  return options;
}

std::string helpText() {
  return "Usage: sparse-run GRAPH [FLAGS]\n\n"
         "Runs a graph, as source or as sparse-opt lowered it; '-' is stdin.\n"
         "Files: .mtx .npy .npz .csv .tsv .txt .tns .safetensors, also with .gz.\n"
         "An output that ends in .png is a picture of the result's pattern.\n"
         "Literals: 0.5   [[1, 2], [3, 4]]   2x3{(0, 1): 5, (1, 2): 7}\n" +
         Flags<Parser>(kFlags).help();
}

} // namespace sparse_mlir::driver
