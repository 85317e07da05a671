#include "Runtime/Ops/Solve/HostTensor.h"
#include "Runtime/Ops/Solve/Square.h"
#include "Spectrum.h"
#include "sparse-mlir/Runtime/Calls/Solve.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

/// Neighbours that only rounding tells apart are one cluster, and all get its mean.
void mergeClusters(Context &context, Spectrum &spectrum, int64_t count) {
  constexpr double kRoundings = 16;
  std::vector<double> &values = spectrum.pairs.values;
  int64_t known = std::min(count + 1, std::ssize(values));
  std::vector<double> terms =
      spectrum.pencil->termsOf(context, values, spectrum.pairs.vectors.part(0, known));
  double shift = spectrum.pencil->shift();
  auto joinsPrevious = [&](int64_t index) {
    double distance = values[index] - shift;
    // The rounding of the factors, of the projected matrix, and of the result.
    double blur =
        kRoundings * kEpsilon * (terms[index] / 4 + distance / (values[0] - shift) * distance) +
        spectrum.precision * std::fabs(values[index]);
    return values[index] - values[index - 1] <= blur;
  };
  spectrum.isCut = known > count && joinsPrevious(count);
  std::vector<int64_t> starts = {0};
  for (int64_t index = 1; index < count; ++index)
    if (!joinsPrevious(index))
      starts.push_back(index);
  spectrum.lastCluster = starts.back();
  starts.push_back(count);
  for (size_t cluster = 0; cluster + 1 < starts.size(); ++cluster) {
    auto first = values.begin() + starts[cluster], end = values.begin() + starts[cluster + 1];
    std::fill(first, end, std::accumulate(first, end, 0.0) / static_cast<double>(end - first));
  }
}

/// A symmetric mesh gives elements that differ by rounding alone. The first of those counts as the
/// largest, and is made so, which keeps the sign the same on every device and in every type.
void chooseSign(std::span<double> vector, double precision) {
  constexpr double kLeastTie = 0x1p-36;
  double largest = 0;
  for (double element : vector)
    largest = std::max(largest, std::fabs(element));
  double least = largest * (1 - std::max(precision, kLeastTie));
  double &first = *std::ranges::find_if(vector, [&](double x) { return !(std::fabs(x) < least); });
  if (first < 0)
    for (double &element : vector)
      element = -element;
  first = largest;
}

Ref<Tensor> deliverVectors(Context &context, const Spectrum &spectrum) {
  int64_t count = spectrum.count(), size = spectrum.pencil->size();
  HostTensor found(context, *spectrum.pairs.vectors.tensor),
      result(context, DType::F64, {count, size});
  double scale = 1 / std::sqrt(spectrum.pencil->massUnit);
  for (int64_t column = 0; column < count; ++column) {
    std::span<double> vector = result.as<double>().subspan(column * size, size);
    std::ranges::transform(found.as<double>().subspan(spectrum.pairOf(column) * size, size),
                           vector.begin(), [&](double element) { return scale * element; });
    chooseSign(vector, spectrum.precision);
  }
  return BlockAlgebra(context).toColumns(result.toDevice());
}

} // namespace

void execute(const EigshCall &call) {
  Context &context = call.context();
  requireSquare(call.pattern());
  int64_t count = call.k(), size = call.pattern().rowCount();
  if (count > size)
    fail("k is ", count, ", but the matrix has only ", size, " eigenvalues");
  Spectrum &spectrum = call.setSpectrum(make<Spectrum>());
  spectrum.precision = call.precision();
  if (count == 0) {
    call.setEigenvalues(context.allocate(DType::F64, {0}));
    call.setEigenvectors(context.allocate(DType::F64, {size, 0}));
    return;
  }
  Pencil &pencil =
      spectrum.pencil.emplace(context, call.pattern(), call.values(), call.mass(),
                              call.which() == EigshCall::Which::Largest, call.precision());
  double tolerance = call.precision() > kEpsilon ? 0x1p-30 : 0x1p-43;
  spectrum.pairs = findSmallest(call.run(), context, pencil, count, tolerance);
  mergeClusters(context, spectrum, count);
  spectrum.values.resize(count);
  for (int64_t column = 0; column < count; ++column)
    spectrum.values[column] =
        spectrum.pairs.values[spectrum.pairOf(column)] * (pencil.matrixUnit / pencil.massUnit);
  if (!std::ranges::all_of(spectrum.values, [](double value) { return std::isfinite(value); }))
    fail("an eigenvalue overflows; scale the matrix");
  call.setEigenvalues(Tensor::upload(context, DType::F64, {count}, spectrum.values.data()));
  if (call.wantsEigenvectors())
    call.setEigenvectors(deliverVectors(context, spectrum));
}

} // namespace sparse_mlir::runtime
