#include "sparse-mlir/Runtime/Core/Format.h"

#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <charconv>

namespace sparse_mlir::runtime {
namespace {

using Digits = std::array<char, 32>;

/// The float with the fewest decimal digits that rounds to `number`.
template <class T>
float simplest(T number) {
  constexpr int kMostDigits = 5;
  for (int precision = 1; precision <= kMostDigits; ++precision) {
    Digits digits;
    auto written = std::to_chars(digits.begin(), digits.end(), widen(number),
                                 std::chars_format::general, precision);
    float candidate = 0;
    std::from_chars(digits.begin(), written.ptr, candidate);
    if (T(candidate).bits == number.bits)
      return candidate;
  }
  return widen(number);
}

template <class T>
void appendNumber(std::string &text, T number) {
  if constexpr (kIsComplex<T>) {
    appendNumber(text, number.re);
    text += std::signbit(number.im) ? '-' : '+';
    appendNumber(text, std::fabs(number.im));
    text += 'j';
  } else if constexpr (kIsHalf<T>) {
    appendNumber(text, simplest(number));
  } else if constexpr (std::is_same_v<T, Bool>) {
    text += number ? '1' : '0';
  } else if (std::isnan(number)) {
    text += "nan"; // Its sign differs between devices and means nothing.
  } else {
    Digits digits;
    char *end = std::to_chars(digits.begin(), digits.end(), number).ptr;
    text += std::string_view(digits.begin(), end);
  }
}

class Printer {
public:
  Printer(const HostValue &value, int64_t maxElements) : value_(value), left_(maxElements) {}

  std::string print() {
    const Shape &shape = value_.shape;
    if (value_.layout != Layout::Dense)
      printEntries();
    else if (shape.rank() > 1 && shape.elements() == 0)
      text_ = concat(shape, "[]");
    else
      printBlock(shape);
    return std::move(text_);
  }

private:
  template <class PrintItem>
  void printList(char open, int64_t count, char close, const PrintItem &printItem) {
    text_ += open;
    for (int64_t item = 0; item < count; ++item) {
      text_ += item == 0 ? "" : ", ";
      if (left_ <= 0) {
        text_ += "...";
        break;
      }
      printItem(item);
    }
    text_ += close;
  }

  void printBlock(std::span<const int64_t> sizes) {
    if (!sizes.empty()) {
      printList('[', sizes[0], ']', [&](int64_t) { printBlock(sizes.subspan(1)); });
      return;
    }
    appendElement(text_, value_.values->array(), next_++);
    --left_;
  }

  void printEntries() {
    Entries entries(value_);
    Shape block = entries.blockShape();
    text_ += toString(value_.shape);
    printList('{', entries.count(), '}', [&](int64_t entry) {
      text_ += formatPosition(entries.position(entry));
      if (value_.values && block.elements() > 0) {
        text_ += ": ";
        printBlock(block);
      } else {
        --left_;
      }
    });
  }

  const HostValue &value_;
  int64_t left_;
  int64_t next_ = 0;
  std::string text_;
};

} // namespace

std::string format(const HostValue &value, int64_t maxElements) {
  return Printer(value, maxElements).print();
}

void appendElement(std::string &text, kernels::Array array, int64_t index) {
  dispatch(array.dtype, [&]<class T>() { appendNumber(text, array.as<T>()[index]); });
}

std::string formatPosition(const Shape &position) {
  std::string text = "(";
  for (int64_t coordinate : position)
    text += concat(text.size() == 1 ? "" : ", ", coordinate);
  return text + ")";
}

} // namespace sparse_mlir::runtime
