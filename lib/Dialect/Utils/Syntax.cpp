// The one way that ops are written: `operands {attributes} : types`.
#include "Definitions.h"

#include <charconv>

namespace sparse_mlir::compiler {
namespace {

/// MLIR's lexer splits `1e-5` into `1`, `e`, `-`, `5`, and `1e5` into `1`, `e5`.
ParseResult parseExponent(OpAsmParser &parser, const char *start, Attribute &number) {
  const char *next = parser.getCurrentLocation().getPointer();
  if (!isa<IntegerAttr>(number) || (*next != 'e' && *next != 'E') || !llvm::isDigit(next[-1]))
    return success();
  StringRef exponent;
  int64_t digits = 0;
  if (parser.parseKeyword(&exponent))
    return failure();
  if (exponent.size() == 1) {
    std::ignore = parser.parseOptionalPlus();
    if (parser.parseInteger(digits))
      return failure();
  }
  double value = 0;
  StringRef rest(start, parser.getCurrentLocation().getPointer() - start);
  if (rest.take_until(llvm::isSpace).getAsDouble(value) || std::isinf(value))
    return parser.emitError(SMLoc::getFromPointer(start), "expected a number");
  number = parser.getBuilder().getF64FloatAttr(value);
  return success();
}

/// A number that stands for an operand. Its digits are taken from the source, as a type after the
/// colon that may follow is the op's and not the number's.
ParseResult parseLiteral(OpAsmParser &parser, Attribute &number) {
  SMLoc location = parser.getCurrentLocation();
  const char *start = location.getPointer();
  const char *end = start + (*start == '-' ? 1 : 0);
  if (!llvm::isDigit(*end))
    return parser.emitError(location, "expected an operand or a number");
  while (llvm::isDigit(*end))
    ++end;
  if (*end == '.') {
    double value = 0;
    if (parser.parseFloat(value))
      return failure();
    number = parser.getBuilder().getF64FloatAttr(value);
    return success();
  }
  int64_t value = 0;
  if (parser.parseInteger(value))
    return failure();
  number = parser.getBuilder().getI64IntegerAttr(value);
  return parseExponent(parser, start, number);
}

ParseResult parseOperands(OpAsmParser &parser, OperationState &state, Syntax syntax,
                          SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands,
                          SmallVectorImpl<Attribute> &literals) {
  char first = *parser.getCurrentLocation().getPointer();
  if (first == '{' || first == ':')
    return success();
  if (parser.parseCommaSeparatedList([&]() -> ParseResult {
        literals.push_back(parser.getBuilder().getUnitAttr());
        if (!syntax.takesNumbers || *parser.getCurrentLocation().getPointer() == '%')
          return parser.parseOperand(operands.emplace_back());
        return parseLiteral(parser, literals.back());
      }))
    return failure();
  if (literals.size() != operands.size())
    state.addAttribute("literals", parser.getBuilder().getArrayAttr(literals));
  return success();
}

ParseResult parseAttributes(OpAsmParser &parser, OperationState &state) {
  SMLoc location = parser.getCurrentLocation();
  auto parseOne = [&]() -> ParseResult {
    std::string name;
    Attribute value = parser.getBuilder().getUnitAttr();
    if (parser.parseKeywordOrString(&name))
      return failure();
    if (state.attributes.get(name))
      return parser.emitError(location, "the attribute '") << name << "' is given twice";
    if (succeeded(parser.parseOptionalEqual())) {
      const char *start = parser.getCurrentLocation().getPointer();
      if (parser.parseAttribute(value) || parseExponent(parser, start, value))
        return failure();
    }
    // `keep_dims = true` is the flag, and `keep_dims = false` its absence.
    auto flag = dyn_cast<BoolAttr>(value);
    if (!flag || isOfOtherDialect(name))
      state.addAttribute(name, value);
    else if (flag.getValue() || !llvm::is_contained(state.name.getAttributeNames(), name))
      state.addAttribute(name, parser.getBuilder().getUnitAttr());
    return success();
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalBraces, parseOne))
    return failure();
  // An attribute of the wrong kind would otherwise be dropped in silence.
  return state.name.verifyInherentAttrs(state.attributes, [&] {
    return parser.emitError(location) << "'" << state.name.getStringRef() << "' op ";
  });
}

/// The shortest text that reads back as `number`, with the point that MLIR's lexer needs.
std::string spell(double number) {
  std::array<char, 32> digits{};
  std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  if (text.find('.') == std::string::npos)
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

/// The operand types that one type stands for.
SmallVector<Type> impliedTypes(OperationName name, Type type, unsigned count,
                               unsigned typedOperands) {
  Builder builder(type.getContext());
  SmallVector<Type> types(std::min(count, typedOperands), type);
  types.resize(count, RankedTensorType::get({}, builder.getI64Type()));
  if (name.stripDialect() == "dropout" && count == 3)
    types.back() = RankedTensorType::get({}, builder.getI1Type());
  return types;
}

} // namespace

ParseResult parseGraphOp(OpAsmParser &parser, OperationState &state, Syntax syntax) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<Attribute> literals;
  Type type;
  if (parseOperands(parser, state, syntax, operands, literals) || parseAttributes(parser, state) ||
      parser.parseColonType(type))
    return failure();

  SmallVector<Type> types;
  if (auto signature = dyn_cast<FunctionType>(type)) {
    state.addTypes(signature.getResults());
    // A type may be listed for a number too.
    bool listsNumbers = signature.getNumInputs() == literals.size();
    for (auto [position, input] : llvm::enumerate(signature.getInputs()))
      if (!listsNumbers || isa<UnitAttr>(literals[position]))
        types.push_back(input);
  } else {
    if (!state.name.hasTrait<OpTrait::ZeroResults>())
      state.addTypes(type);
    types = impliedTypes(state.name, type, operands.size(), syntax.typedOperands);
  }
  return parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands);
}

void printGraphOp(OpAsmPrinter &printer, Operation *op, unsigned typedOperands) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  if (!written.empty())
    printer << ' ';
  llvm::interleaveComma(written, printer, [&](OpFoldResult operand) {
    if (auto value = dyn_cast<Value>(operand))
      printer << value;
    else if (auto integer = dyn_cast<IntegerAttr>(cast<Attribute>(operand)))
      printer << integer.getInt();
    else
      printer << spell(toDouble(cast<Attribute>(operand)));
  });
  printer.printOptionalAttrDict(op->getAttrDictionary().getValue(), {"literals"});
  printer << " : ";
  if (op->getNumResults() == 1 &&
      llvm::equal(op->getOperandTypes(), impliedTypes(op->getName(), op->getResultTypes()[0],
                                                      op->getNumOperands(), typedOperands)))
    printer << op->getResultTypes()[0];
  else
    printer.printFunctionalType(op);
}

} // namespace sparse_mlir::compiler
