#include "Unsupported.h"

#include "IO/Sniffer/Sample.h"

#include <array>

namespace sparse_mlir::io {
namespace {

struct Unsupported {
  std::string_view name;
  std::string_view remedy;
  /// The suffixes, with a space on either side of each.
  std::string_view suffixes;
  /// The first bytes, where they are fixed.
  std::string_view mark = {};
};

constexpr Unsupported kLibsvm = {
    "libsvm (SVMlight)",
    "load it with sklearn.datasets.load_svmlight_file and save it with scipy.sparse.save_npz",
    " libsvm svm svmlight "};
constexpr Unsupported kMetis = {
    "METIS", "convert it to an edge list, as NetworKit does with readGraph and writeGraph",
    " graph metis "};
constexpr Unsupported kDimacs = {"DIMACS",
                                 "keep its edges, as with grep '^[ae] ' FILE | cut -c3-, and read "
                                 "those with --base=1",
                                 " dimacs gr clq col "};
constexpr Unsupported kHarwellBoeing = {
    "Harwell-Boeing or Rutherford-Boeing",
    "take the collection's Matrix Market file, or convert it with scipy.io.hb_read and "
    "scipy.io.mmwrite",
    " hb rb rua rsa rra rza pua psa pra cua csa "};
constexpr Unsupported kOctave = {"Octave or MATLAB sparse text",
                                 "save it with -v7, load that with scipy.io.loadmat and save the "
                                 "matrix with scipy.sparse.save_npz",
                                 ""};

constexpr std::string_view kThroughNumPy =
    "load it in Python and save it with numpy.save or scipy.sparse.save_npz";
constexpr std::string_view kThroughNetworkX =
    "load it with NetworkX and save it with write_edgelist";
constexpr std::string_view kUnpack = "unpack it first; of compressed files, only gzip is read";

constexpr std::array kUnsupported = {
    kLibsvm,
    kMetis,
    kDimacs,
    kHarwellBoeing,
    Unsupported{"MATLAB",
                "load it with scipy.io.loadmat and save the matrix with "
                "scipy.sparse.save_npz or numpy.save",
                " mat m ", "MATLAB 5.0 MAT-file"},
    Unsupported{"MATLAB 7.3",
                "load it with h5py and save the matrix with scipy.sparse.save_npz or numpy.save",
                "", "MATLAB 7.3 MAT-file"},
    Unsupported{"HDF5", kThroughNumPy, " h5 hdf5 h5ad ", "\x89HDF\r\n"},
    Unsupported{"PyTorch or pickle", kThroughNumPy, " pt pth pkl pickle "},
    Unsupported{"Parquet", "load it with pandas and save it with to_csv", " parquet ", "PAR1\x15"},
    Unsupported{"Excel or OpenDocument", "save it as CSV", " xlsx xls ods "},
    Unsupported{"GraphML, GEXF, GML, Pajek or adjacency list", kThroughNetworkX,
                " graphml gexf gml net adjlist "},
    Unsupported{"bzip2", kUnpack, " bz2 ", "BZh91AY"},
    Unsupported{"xz", kUnpack, " xz ", "\xFD\x37zXZ"},
    Unsupported{"Zstandard", kUnpack, " zst ", "\x28\xB5\x2F\xFD"},
    Unsupported{"tar", "take the file that you need out of it", " tar tgz "}};

[[noreturn]] void refuse(const Unsupported &format) {
  fail("the file is in ", format.name, " format, which is not read; ", format.remedy);
}

using Row = std::vector<std::string_view>;

/// A label, then `index:value` for each entry.
bool isLibsvm(std::span<const Row> rows) {
  auto isPair = [](std::string_view cell) {
    size_t colon = cell.find(':');
    return colon != std::string_view::npos &&
           (plainInteger(cell.substr(0, colon)) || cell.starts_with("qid:")) &&
           kindOf(cell.substr(colon + 1)) == CellKind::Number;
  };
  auto hasPairs = [&](const Row &row) { return !row.empty() && isPair(row.back()); };
  auto fits = [&](const Row &row) {
    return !row.empty() && (kindOf(row[0]) == CellKind::Number || isPair(row[0])) &&
           std::all_of(row.begin() + 1, row.end(), isPair);
  };
  return std::ranges::all_of(rows, fits) && std::ranges::any_of(rows, hasPairs);
}

/// Comments from `c`, then a line such as `p edge 5 7`.
bool isDimacs(std::span<const Row> rows) {
  auto problem =
      std::ranges::find_if(rows, [](const Row &row) { return row.empty() || row[0] != "c"; });
  return problem != rows.end() && problem->size() == 4 && (*problem)[0] == "p" &&
         plainInteger((*problem)[2]) && plainInteger((*problem)[3]);
}

/// A line with a type such as `RUA` and the sizes, then one of Fortran's formats.
bool isHarwellBoeing(std::span<const Row> rows) {
  for (size_t at = 1; at <= 2 && at + 1 < rows.size(); ++at) {
    if (rows[at].size() < 4 || rows[at + 1].empty())
      continue;
    std::string type = lowercase(rows[at][0]);
    if (type.size() == 3 && (type[2] == 'a' || type[2] == 'e') && plainInteger(rows[at][1]) &&
        rows[at + 1][0].starts_with('('))
      return true;
  }
  return false;
}

/// The numbers of nodes and edges, then a line for each node with its neighbours, from 1.
bool isMetis(Lines lines) {
  Row first = splitCells(lines.nextRow(), kBlanks);
  // The digits of the third number say whether there are node sizes, node weights and edge weights.
  std::array<int64_t, 4> header = {0, 0, 0, 1};
  for (size_t at = 0; at < std::min(first.size(), header.size()); ++at)
    header[at] = plainInteger(first[at]).value_or(-1);
  auto [nodes, edges, flags, weights] = header;
  if (std::ranges::min(header) < 0 || edges == 0 ||
      toString(flags).find_first_not_of("01") != std::string::npos)
    return false;
  size_t skipped = flags / 100 % 10 + static_cast<size_t>(flags / 10 % 10 * weights);
  int64_t ends = 0;
  // Each edge is listed from both ends, so these cancel.
  uint64_t balance = 0;
  for (int64_t node = 1; !lines.isDone();) {
    std::string_view line = lines.next();
    if (startsComment(trim(line)))
      continue;
    Row cells = splitCells(line, kBlanks);
    for (size_t at = skipped; at < cells.size(); at += 1 + flags % 10) {
      int64_t other = plainInteger(cells[at]).value_or(0);
      if (node > nodes || other < 1 || other > nodes || other == node || ends++ / 2 == edges)
        return false;
      balance += static_cast<uint64_t>(node) * other * (node - other);
    }
    ++node;
  }
  return ends / 2 == edges && balance == 0;
}

/// A cheap first test, so that an edge list is seldom read twice. In a METIS file, rows of one
/// length mean that all degrees are equal.
bool mayBeMetis(std::span<const Row> rows, bool isEdgeList) {
  if (rows[0].size() < 2 || rows[0].size() > 4)
    return false;
  if (std::ranges::any_of(rows, [&](const Row &row) { return row.size() != rows[0].size(); }))
    return true;
  int64_t nodes = plainInteger(rows[0][0]).value_or(0);
  auto ends = 2 * static_cast<uint64_t>(plainInteger(rows[0][1]).value_or(0));
  return isEdgeList && nodes > 0 && ends % nodes == 0 && ends / nodes <= rows[0].size();
}

} // namespace

void refuseUnsupportedSuffix(std::string_view suffix) {
  for (const Unsupported &format : kUnsupported)
    if (format.suffixes.find(concat(" ", suffix, " ")) != std::string_view::npos)
      fail("the suffix stands for ", format.name, " format, which is not read; ", format.remedy,
           ". If the file is a table or an edge list, give --format=txt");
}

void refuseUnsupportedBytes(std::string_view bytes) {
  for (const Unsupported &format : kUnsupported)
    if (!format.mark.empty() && bytes.starts_with(format.mark))
      refuse(format);
}

void refuseUnsupportedText(std::string_view text, bool isEdgeList) {
  constexpr size_t kHeadBytes = 1 << 14;
  std::string_view head = text.substr(0, kHeadBytes);
  if (head.find("\n# type: sparse ") != std::string_view::npos)
    refuse(kOctave);
  if (head.size() < text.size())
    head = head.substr(0, head.find_last_of(head.find('\n') == head.npos ? " \t" : "\n"));
  std::vector<Row> rows = Sample(Lines(head), kBlanks).rows;
  if (rows.empty())
    return;
  if (isLibsvm(rows))
    refuse(kLibsvm);
  if (isDimacs(rows))
    refuse(kDimacs);
  if (isHarwellBoeing(rows))
    refuse(kHarwellBoeing);
  if (mayBeMetis(rows, isEdgeList) && isMetis(Lines(text)))
    refuse(kMetis);
}

} // namespace sparse_mlir::io
