#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"
#include "sparse-mlir/Support/Error.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#define GET_TYPEDEF_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Types.cpp.inc"

namespace sparse_mlir::compiler {
namespace {

using EmitError = function_ref<InFlightDiagnostic()>;

constexpr const char *kElementTypes =
    "f16, bf16, f32, f64, i1, i8, ui8, i16, i32, i64, complex<f32> or complex<f64>";

LogicalResult verifyRanks(EmitError emitError, Layout layout, int64_t rank, int64_t denseDims) {
  int64_t least = layout == Layout::Csr ? 2 : 1;
  if (rank > kMaxRank)
    return emitError() << "rank " << rank << " is above the limit of " << kMaxRank;
  if (denseDims < 0)
    return emitError() << "dense_dims cannot be negative";
  if (rank - denseDims < least)
    return emitError() << (layout == Layout::Csr ? "CSR needs at least 2 sparse dimensions"
                                                 : "COO needs at least 1 sparse dimension")
                       << ", but rank " << rank << " with dense_dims = " << denseDims << " leaves "
                       << rank - denseDims << (rank - denseDims == 1 ? "; use COO" : "");
  return success();
}

LogicalResult verifyValueType(EmitError emitError, Layout layout, ArrayRef<int64_t> shape,
                              Type element, int64_t denseDims) {
  if (!dtypeOf(element) || element.isIndex())
    return emitError() << element << " is not an element type; use " << kElementTypes;
  return verifyRanks(emitError, layout, std::ssize(shape), denseDims);
}

template <class SparseType>
Type parseValueType(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  Type element;
  int64_t denseDims = 0;
  if (parser.parseLess() || parser.parseDimensionList(shape) || parser.parseType(element))
    return {};
  if (succeeded(parser.parseOptionalComma()) &&
      (parser.parseKeyword("dense_dims") || parser.parseEqual() || parser.parseInteger(denseDims)))
    return {};
  if (parser.parseGreater())
    return {};
  return parser.getChecked<SparseType>(location, parser.getContext(), ArrayRef(shape), element,
                                       denseDims);
}

template <class SparseType>
void printValueType(AsmPrinter &printer, SparseType type) {
  printer << '<';
  printer.printDimensionList(type.getShape());
  printer << 'x' << type.getElementType();
  if (type.getDenseDims() > 0)
    printer << ", dense_dims = " << type.getDenseDims();
  printer << '>';
}

std::optional<ValueType> describeParts(Layout layout, ArrayRef<int64_t> sizes, Type element,
                                       int64_t denseDims) {
  std::optional<DType> dtype = dtypeOf(element);
  if (!dtype || sizes.size() > Shape::kCapacity)
    return std::nullopt;
  Shape shape;
  for (int64_t size : sizes)
    shape.append(ShapedType::isDynamic(size) ? kAnySize : size);
  return ValueType{layout, *dtype, shape, static_cast<int>(denseDims)};
}

/// Until it is imported, such a tensor passes for COO, so that our ops can take it.
bool hasSparseEncoding(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getEncoding() &&
         tensor.getEncoding().getDialect().getNamespace() == "sparse_tensor";
}

bool isTensorOf(Type type, int rank, unsigned width) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == rank &&
         (tensor.getElementType().isSignlessInteger(width) || tensor.getElementType().isIndex());
}

} // namespace

void SparseDialect::addTypes() {
  Dialect::addTypes<
#define GET_TYPEDEF_LIST
#include "sparse-mlir/Dialect/Sparse/IR/Types.cpp.inc"
      >();
}

Type CooType::parse(AsmParser &parser) { return parseValueType<CooType>(parser); }
Type CsrType::parse(AsmParser &parser) { return parseValueType<CsrType>(parser); }
void CooType::print(AsmPrinter &printer) const { printValueType(printer, *this); }
void CsrType::print(AsmPrinter &printer) const { printValueType(printer, *this); }

LogicalResult CooType::verify(EmitError emitError, ArrayRef<int64_t> shape, Type elementType,
                              int64_t denseDims) {
  return verifyValueType(emitError, Layout::Coo, shape, elementType, denseDims);
}

LogicalResult CsrType::verify(EmitError emitError, ArrayRef<int64_t> shape, Type elementType,
                              int64_t denseDims) {
  return verifyValueType(emitError, Layout::Csr, shape, elementType, denseDims);
}

Type FactorsType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  SmallVector<int64_t> batch;
  Type element;
  if (parser.parseLess() || parser.parseDimensionList(batch) || parser.parseType(element) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<FactorsType>(location, parser.getContext(), ArrayRef(batch), element);
}

void FactorsType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getBatch());
  printer << (getBatch().empty() ? "" : "x") << getElementType() << '>';
}

LogicalResult FactorsType::verify(EmitError emitError, ArrayRef<int64_t> batch, Type elementType) {
  if (!dtypeOf(elementType) || !isa<FloatType, ComplexType>(elementType))
    return emitError() << "factors have real or complex elements, not " << elementType;
  return verifyRanks(emitError, Layout::Csr, std::ssize(batch) + 2, 0);
}

Type PatternType::parse(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  StringRef layout;
  SmallVector<int64_t> shape;
  if (parser.parseLess() || parser.parseOptionalKeyword(&layout, {"coo", "csr"})) {
    parser.emitError(location, "a pattern starts with coo or csr, as in !sparse.pattern<csr, ?x?>");
    return {};
  }
  if (parser.parseComma() || parser.parseDimensionList(shape, true, /*withTrailingX=*/false) ||
      parser.parseGreater())
    return {};
  return parser.getChecked<PatternType>(
      location, parser.getContext(), layout == "coo" ? Layout::Coo : Layout::Csr, ArrayRef(shape));
}

void PatternType::print(AsmPrinter &printer) const {
  printer << (getLayout() == Layout::Coo ? "<coo, " : "<csr, ");
  printer.printDimensionList(getShape());
  printer << '>';
}

LogicalResult PatternType::verify(EmitError emitError, Layout layout, ArrayRef<int64_t> shape) {
  return verifyRanks(emitError, layout, std::ssize(shape), 0);
}

bool isDense(Type type) { return isa<RankedTensorType>(type) && !hasSparseEncoding(type); }
bool isSparse(Type type) {
  return isa<CooType, CsrType, FactorsType>(type) || hasSparseEncoding(type);
}
bool isPattern(Type type) { return isa<PatternType>(type); }
bool isShaped(Type type) { return isDense(type) || isSparse(type) || isPattern(type); }
bool isObject(Type type) { return isDense(type) || type.hasTrait<Counted>(); }
bool isCount(Type type) { return isTensorOf(type, 0, 64); }
bool isSizes(Type type) { return isTensorOf(type, 1, 64); }
bool isInexact(Type type) { return isa<FloatType, ComplexType>(elementOf(type)); }

bool isIndexTensor(Type type) {
  std::optional<DType> dtype = dtypeOf(elementOf(type));
  return isDense(type) && (dtype == DType::I32 || dtype == DType::I64);
}

Type elementType(MLIRContext *context, DType dtype) {
  Builder builder(context);
  switch (dtype) {
  case DType::F16:
    return builder.getF16Type();
  case DType::BF16:
    return builder.getBF16Type();
  case DType::F32:
    return builder.getF32Type();
  case DType::F64:
    return builder.getF64Type();
  case DType::I1:
    return builder.getI1Type();
  case DType::UI8:
    return builder.getIntegerType(8, /*isSigned=*/false);
  case DType::C32:
    return ComplexType::get(builder.getF32Type());
  case DType::C64:
    return ComplexType::get(builder.getF64Type());
  default:
    return builder.getIntegerType(8 * sizeOf(dtype));
  }
}

std::optional<DType> dtypeOf(Type element) {
  if (element.isIndex())
    return DType::I64;
  for (int code = 0; code <= static_cast<int>(DType::C64); ++code)
    if (elementType(element.getContext(), static_cast<DType>(code)) == element)
      return static_cast<DType>(code);
  return std::nullopt;
}

Type elementOf(Type type) {
  return TypeSwitch<Type, Type>(type)
      .Case<RankedTensorType, CooType, CsrType, FactorsType>(
          [](auto shaped) { return shaped.getElementType(); })
      .Default(type);
}

std::optional<ValueType> tryDescribe(Type type) {
  if (auto tensor = dyn_cast<RankedTensorType>(type); tensor && !tensor.getEncoding())
    return describeParts(Layout::Dense, tensor.getShape(), tensor.getElementType(), 0);
  if (hasSparseEncoding(type))
    return describeParts(Layout::Coo, cast<RankedTensorType>(type).getShape(), elementOf(type), 0);
  if (auto coo = dyn_cast<CooType>(type))
    return describeParts(Layout::Coo, coo.getShape(), coo.getElementType(), coo.getDenseDims());
  if (auto csr = dyn_cast<CsrType>(type))
    return describeParts(Layout::Csr, csr.getShape(), csr.getElementType(), csr.getDenseDims());
  if (auto factors = dyn_cast<FactorsType>(type)) {
    ValueType matrix = *describeParts(Layout::Csr, factors.getBatch(), factors.getElementType(), 0);
    matrix.shape.append(Shape{kAnySize, kAnySize});
    matrix.isFactors = true;
    return matrix;
  }
  auto pattern = dyn_cast<PatternType>(type);
  if (!pattern)
    return describeParts(Layout::Dense, {}, type, 0);
  std::optional<ValueType> described = describeParts(pattern.getLayout(), pattern.getShape(),
                                                     IntegerType::get(type.getContext(), 1), 0);
  if (described)
    described->isPattern = true;
  return described;
}

ValueType describe(Type type) {
  if (std::optional<ValueType> described = tryDescribe(type))
    return *described;
  std::string text;
  llvm::raw_string_ostream(text) << type;
  fail("cannot use the type ", text, "; a value has a rank of at most ", kMaxRank,
       ", no encoding, and elements of ", kElementTypes);
}

Type typeOf(MLIRContext *context, const ValueType &type) {
  ArrayRef<int64_t> sizes(type.shape.begin(), type.shape.end());
  auto shape = llvm::map_to_vector(
      sizes, [](int64_t size) { return size == kAnySize ? ShapedType::kDynamic : size; });
  Type element = elementType(context, type.dtype);
  Layout layout = type.sparseRank() < 2 ? Layout::Coo : type.layout;
  if (!type.isSparse() || type.sparseRank() == 0)
    return RankedTensorType::get(shape, element);
  if (type.isPattern)
    return PatternType::get(context, layout, shape);
  if (type.isFactors && layout == Layout::Csr && type.denseDims == 0 && isInexact(element))
    return FactorsType::get(context, ArrayRef(shape).drop_back(2), element);
  if (layout == Layout::Coo)
    return CooType::get(context, shape, element, type.denseDims);
  return CsrType::get(context, shape, element, type.denseDims);
}

Type reshapedType(Type type, const Shape &shape) {
  ValueType described = describe(type);
  described.shape = shape;
  return typeOf(type.getContext(), described);
}

int rankOf(Value value) {
  if (auto tensor = dyn_cast<RankedTensorType>(value.getType()))
    return static_cast<int>(tensor.getRank());
  return describe(value).shape.rank();
}

} // namespace sparse_mlir::compiler
