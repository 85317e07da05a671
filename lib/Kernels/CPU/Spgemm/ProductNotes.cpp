#include "ProductNotes.h"

#include "Kernels/CPU/Core/Loops.h"
#include "ProductWorkers.h"

namespace sparse_mlir::kernels::cpu {
namespace {

/// Finds the runs of one row after another.
class RunFinder {
public:
  /// Both scratch arrays have an element for each column, and one more.
  RunFinder(const ProductPatterns &patterns, int64_t sumBytes, int32_t *places, int32_t *starts)
      : lhs_(patterns.lhs), rhs_(patterns.rhs), result_(patterns.result),
        wordsPerSum_(static_cast<int>(sumBytes / 4)), places_(places), starts_(starts) {}

  /// The number of runs in a row, or 0 if notes would not fit it or not pay.
  int64_t count(int32_t row) const {
    if (lhs_.lengthOf(row) > Note::kFactors)
      return 0;
    int64_t products = 0;
    for (int32_t entry = lhs_.offsets[row]; entry < lhs_.offsets[row + 1]; ++entry) {
      int32_t inner = lhs_.columns[entry];
      // A load takes a whole vector, and must not leave the values.
      if (rhs_.lengthOf(inner) > Note::kTerms || rhs_.offsets[inner + 1] + kShuffleLanes > rhs_.nnz)
        return 0;
      products += rhs_.lengthOf(inner);
    }
    int64_t runs = 0;
    forEachTerm(row, [&](int, int, unsigned, bool startsRun) { runs += startsRun ? 1 : 0; });
    return runs * kLeastMeanRun <= products ? runs : 0;
  }

  /// A counting sort of the runs by vector.
  void write(int32_t row, Note *notes) const {
    auto vectors = ceilDiv(int64_t{result_.lengthOf(row)} * wordsPerSum_, kShuffleLanes);
    int32_t *starts = starts_;
    std::fill_n(starts, vectors, 0);
    forEachTerm(row, [&](int, int, unsigned word, bool startsRun) {
      starts[word / kShuffleLanes] += startsRun ? 1 : 0;
    });
    Loops::scanSerially(starts, starts + vectors, 0);
    Note *note = nullptr;
    unsigned sumBits = (1U << wordsPerSum_) - 1;
    forEachTerm(row, [&](int factor, int term, unsigned word, bool startsRun) {
      if (startsRun) {
        note = notes + starts[word / kShuffleLanes]++;
        *note = {0, static_cast<uint8_t>(factor), static_cast<uint16_t>(term), 0};
      }
      note->lanes |= sumBits << word % kShuffleLanes;
    });
    for (int64_t vector = 0; vector < vectors; ++vector)
      notes[starts[vector] - 1].endsVector = 1;
  }

private:
  static constexpr double kLeastMeanRun = 1.5;

  /// Calls `visit(factor, term, word, startsRun)` for each product; `word` is where its sum begins.
  template <class Visit>
  void forEachTerm(int32_t row, const Visit &visit) const {
    int32_t *places = places_;
    const int32_t *columns = result_.columns + result_.offsets[row];
    for (int32_t place = 0, length = result_.lengthOf(row); place < length; ++place)
      places[columns[place]] = place;
    const unsigned wordsPerSum = wordsPerSum_;
    for (int factor = 0, factors = lhs_.lengthOf(row); factor < factors; ++factor) {
      int32_t inner = lhs_.columns[lhs_.offsets[row] + factor];
      columns = rhs_.columns + rhs_.offsets[inner];
      unsigned previous = ~0U;
      for (int term = 0, terms = rhs_.lengthOf(inner); term < terms; ++term) {
        unsigned word = places[columns[term]] * wordsPerSum;
        visit(factor, term, word,
              std::exchange(previous, word / kShuffleLanes) != word / kShuffleLanes);
      }
    }
  }

  CompressedRows<int32_t> lhs_, rhs_, result_;
  int wordsPerSum_;
  /// For each column of the row, which of its entries that is.
  int32_t *places_;
  int32_t *starts_;
};

} // namespace

void *takeRowNotes(Stream &stream, const ProductPatterns &patterns, int64_t sumBytes,
                   SpgemmKernels::NotesRoom room) {
  int64_t rowCount = patterns.result.rowCount;
  // The budget is halved, as each worker has two scratch arrays.
  ProductWorkers workers(stream, rowCount, estimateWork(patterns.lhs, patterns.rhs),
                         entriesOf(patterns) / 2, patterns.result.columnCount + 1);
  auto places = workers.rooms<int32_t>();
  auto starts = workers.rooms<int32_t>();
  auto forEachRow = [&](const auto &body) {
    workers.run([](int64_t) {},
                [&](int64_t worker, int32_t first, int32_t end) {
                  RunFinder finder(patterns, sumBytes, places(worker), starts(worker));
                  for (int32_t row = first; row < end; ++row)
                    body(finder, row);
                });
  };

  auto *offsets = stream.scratch<int64_t>(rowCount + 1);
  forEachRow([&](const RunFinder &finder, int32_t row) { offsets[row] = finder.count(row); });
  offsets[rowCount] = 0;
  Loops::scan(stream, offsets, rowCount + 1);
  int64_t offsetBytes = (rowCount + 1) * sizeof(int64_t);
  int64_t noteBytes = offsets[rowCount] * sizeof(Note);
  void *memory = noteBytes > 0 ? room(offsetBytes + noteBytes) : nullptr;
  if (!memory)
    return nullptr;
  stream.copy(memory, offsets, offsetBytes);
  RowNotes rows(memory, rowCount);
  forEachRow([&](const RunFinder &finder, int32_t row) {
    if (rows.cover(row))
      finder.write(row, rows.notes + offsets[row]);
  });
  return memory;
}

} // namespace sparse_mlir::kernels::cpu
