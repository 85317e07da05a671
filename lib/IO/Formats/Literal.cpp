// Reads the notation of Runtime/Core/Format.h.
#include "Format.h"
#include "IO/Text/Lines.h"
#include "IO/Values/Duplicates.h"
#include "IO/Values/Numbers.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"

#include <limits>
#include <unistd.h>

namespace sparse_mlir::io {
namespace {

using namespace runtime;

constexpr std::string_view kShapeCharacters = "0123456789x";

class Parser {
public:
  explicit Parser(const Reading &reading)
      : host_(reading.host), type_(reading.type), rest_(trim(reading.bytes)) {}

  HostValue parse() {
    std::optional<Shape> shape;
    if (size_t open = rest_.find_first_of("[{"); open != 0 && open != std::string_view::npos) {
      shape = parseShape(trim(rest_.substr(0, open)));
      if (!shape)
        failAtRest("a shape such as 2x3");
      rest_.remove_prefix(open);
    }
    HostValue value = accept('{') ? parseEntries(shape) : parseDense(shape);
    if (!rest_.empty())
      failAtRest("the end");
    convertNumbers(value);
    return checkDuplicates(host_, type_, value);
  }

private:
  [[noreturn]] void failAtRest(std::string_view expected) const {
    fail("expected ", expected, ", found ", rest_.empty() ? "the end" : quote(rest_));
  }

  bool accept(char token) {
    if (!rest_.starts_with(token))
      return false;
    rest_ = trim(rest_.substr(1));
    return true;
  }

  std::string_view takeWord(std::string_view stops) {
    std::string_view word = rest_.substr(0, rest_.find_first_of(stops));
    if (word.empty())
      failAtRest("a number");
    rest_.remove_prefix(word.size());
    return trim(word);
  }

  /// Returns the number of items. The opening bracket has been taken.
  int64_t parseList(char close, FunctionRef<void(int64_t)> parseItem) {
    int64_t count = 0;
    while (!accept(close)) {
      parseItem(count++);
      if (!accept(',') && !rest_.starts_with(close))
        failAtRest(concat("',' or '", std::string(1, close), "'"));
    }
    return count;
  }

  Shape parseBlock(int depth) {
    if (!accept('[')) {
      numbers_.push_back(takeWord(",[]}"));
      return {};
    }
    if (depth == kMaxRank)
      fail("lists are nested deeper than the highest rank, ", kMaxRank);
    Shape first;
    int64_t count = parseList(']', [&](int64_t item) {
      Shape shape = parseBlock(depth + 1);
      if (item == 0)
        first = shape;
      else if (shape != first)
        fail("the items of a list differ in shape: ", first, " and ", shape);
    });
    return Shape{count} + first;
  }

  HostValue parseDense(std::optional<Shape> given) {
    Shape shape = parseBlock(0);
    if (given && (given->elements() != 0 || !numbers_.empty()) && *given != shape)
      fail("the shape is given as ", *given, ", but the lists are ", shape);
    // An empty list does not show the dimensions within it.
    while (!given && numbers_.empty() && shape.rank() < type_.shape.rank())
      shape.append(std::max<int64_t>(type_.shape[shape.rank()], 0));
    return denseValue(host_.allocate(type_.dtype, given.value_or(shape)));
  }

  Shape parsePosition() {
    Shape position;
    auto parseIndex = [&](int64_t) {
      position.append(parseInteger(takeWord(",):}"), "the index"));
    };
    if (accept('('))
      parseList(')', parseIndex);
    else
      parseIndex(0);
    return position;
  }

  /// Without a shape, sizes are the type's or else as small as they can be.
  HostValue parseEntries(std::optional<Shape> given) {
    Shape declared = given.value_or(type_.shape);
    Shape shape = declared;
    for (int axis = 0; axis < shape.rank(); ++axis)
      shape[axis] = std::max<int64_t>(shape[axis], 0);
    int rank = shape.rank();
    std::vector<int64_t> indices;
    int64_t count = parseList('}', [&](int64_t entry) {
      Shape position = parsePosition();
      if (entry == 0)
        rank = position.rank();
      if (rank == 0 || rank > shape.rank() || position.rank() != rank)
        fail("the position ", formatPosition(position), " does not suit the shape ", declared);
      indices.insert(indices.end(), position.begin(), position.end());
      for (int axis = 0; axis < rank; ++axis) {
        if (declared[axis] == kAnySize)
          shape[axis] = std::max(shape[axis], position[axis] + 1);
        if (position[axis] < 0 || position[axis] >= shape[axis])
          fail("the position ", formatPosition(position), " is outside the shape ", declared);
      }
      Shape block = parseEntryValue(declared.from(rank));
      if (!conforms(block, (entry == 0 ? declared : shape).from(rank)))
        fail("expected ", shape.from(rank), " at ", formatPosition(position), ", found ", block);
      shape = shape.slice(0, rank) + block;
    });
    if (rank == 0)
      fail("expected ", type_, ", found a sparse value");
    Ref<Tensor> byEntry = Tensor::upload(host_, DType::I64, {count, rank}, indices.data());
    return cooValue(shape, reverseAxes(host_, *byEntry),
                    host_.allocate(type_.dtype, Shape{count} + shape.from(rank)));
  }

  /// An entry without a value is 1, unless its block has no elements.
  Shape parseEntryValue(const Shape &declared) {
    if (accept(':'))
      return parseBlock(0);
    if (std::ranges::count(declared, 0) > 0 && std::ranges::count(declared, kAnySize) == 0)
      return declared;
    numbers_.emplace_back("1");
    return {};
  }

  void convertNumbers(const HostValue &value) const {
    ElementStore store(type_, value.values->data());
    for (int64_t element = 0; element < std::ssize(numbers_); ++element) {
      try {
        store.parse(numbers_[element], element);
      } catch (const Error &error) {
        if (value.shape.rank() == 0)
          throw;
        fail("element ", formatPosition(Entries(value).elementPosition(element)), ": ",
             error.what());
      }
    }
  }

  Context &host_;
  const ValueType &type_;
  std::string_view rest_;
  std::vector<std::string_view> numbers_;
};

bool opensList(std::string_view text) {
  size_t first = text.find_first_not_of(kShapeCharacters);
  return first != std::string_view::npos && (text[first] == '[' || text[first] == '{');
}

HostValue read(const Reading &reading) { return Parser(reading).parse(); }

void write(const Writing &writing) {
  writing.sink(format(writing.value(), std::numeric_limits<int64_t>::max()) + "\n");
}

bool recognizes(std::string_view bytes) {
  bytes = trim(bytes);
  return opensList(bytes) && (bytes.ends_with(']') || bytes.ends_with('}'));
}

} // namespace

bool isLiteral(const std::string &name) {
  return parseNumber(trim(name)) || (opensList(trim(name)) && access(name.c_str(), F_OK) != 0);
}

const Format kLiteral = {
    .suffix = "literal", .read = read, .write = write, .recognizes = recognizes, .isText = true};

} // namespace sparse_mlir::io
