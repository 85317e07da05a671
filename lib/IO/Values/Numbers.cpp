#include "Numbers.h"

#include "IO/Text/Lines.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <fast_float/fast_float.h>

#include <charconv>
#include <limits>

namespace sparse_mlir::io {
namespace {

template <class T>
constexpr double kLargestHalf = std::is_same_v<T, Half> ? 0x1.FFCp15 : 0x1.FEp127;
/// Stands for any number beyond `long double`.
constexpr long double kHuge = std::numeric_limits<long double>::max();

/// Returns the number's end, or null. One that is too large is infinite.
template <class T>
const char *parseRounded(const char *first, const char *last, T &number) {
  auto [stop, status] = fast_float::from_chars(first, last, number);
  return status == std::errc::invalid_argument ? nullptr : stop;
}

/// Like `parseRounded`, but null for any infinity, which may be an overflow.
template <class T>
const char *parseFloat(const char *first, const char *last, T &number) {
  const char *stop = parseRounded(first, last, number);
  // A branch, so that the next cell need not wait for this one's value.
  if (std::isinf(number)) [[unlikely]]
    return nullptr;
  return stop;
}

template <class T>
std::optional<long double> parseWhole(std::string_view text) {
  T number = 0;
  if (text.empty() || parseRounded(text.begin(), text.end(), number) != text.end())
    return std::nullopt;
  if (!std::isinf(number))
    return number;
  // Only `inf` itself is infinite as a `long double` too.
  long double large = number < 0 ? -kHuge : kHuge;
  std::from_chars(text.begin(), text.end(), large);
  return large;
}

std::optional<long double> parseReal(std::string_view text, DType dtype) {
  text = trim(text);
  if (text.starts_with('+'))
    text.remove_prefix(1);
  if (dtype == DType::F32 || dtype == DType::C32)
    return parseWhole<float>(text);
  std::optional<long double> number = parseWhole<double>(text);
  constexpr long double kLargestExact = int64_t{1} << std::numeric_limits<double>::digits;
  if (number && isInteger(dtype) && std::fabs(*number) >= kLargestExact)
    std::from_chars(text.begin(), text.end(), *number);
  return number;
}

/// In lower case, with ASCII's minus and without Fortran's exponent letter.
std::string respell(std::string_view text) {
  constexpr std::string_view kMinusSign = "\xE2\x88\x92";
  // Only around a complex number: accountants write -5 as (5).
  if (text.starts_with('(') && (text.ends_with("j)") || text.ends_with("i)")))
    text = trim(text.substr(1, text.size() - 2));
  std::string plain = lowercase(text);
  std::ranges::replace(plain, 'd', 'e');
  for (size_t at = 0; (at = plain.find(kMinusSign, at)) != std::string::npos;)
    plain.replace(at, kMinusSign.size(), "-");
  return plain;
}

/// `text` has lost its final `j`.
std::optional<Exact> parseComplex(std::string_view text, DType dtype) {
  size_t sign = text.find_first_of("+-", 1);
  if (sign != std::string_view::npos && text[sign - 1] == 'e')
    sign = text.find_first_of("+-", sign + 1);
  if (sign != std::string_view::npos && text[sign - 1] == 'e')
    sign = std::string_view::npos;
  bool hasReal = sign != std::string_view::npos;
  auto real = hasReal ? parseReal(text.substr(0, sign), dtype) : 0;
  auto imaginary = parseReal(hasReal ? text.substr(sign + 1) : text, dtype);
  if (!real || !imaginary)
    return std::nullopt;
  return Exact{*real, hasReal && text[sign] == '-' ? -*imaginary : *imaginary};
}

std::string show(long double number) {
  if (std::fabs(number) == kHuge)
    return "the number";
  std::array<char, 48> digits{};
  bool isDouble = static_cast<double>(number) == number;
  return {digits.data(),
          isDouble ? std::to_chars(digits.begin(), digits.end(), static_cast<double>(number)).ptr
                   : std::to_chars(digits.begin(), digits.end(), number).ptr};
}

template <class T>
T toInteger(long double number) {
  constexpr bool kIsBool = std::is_same_v<T, Bool>;
  using Integer = std::conditional_t<kIsBool, bool, T>;
  constexpr int64_t kLowest = std::numeric_limits<Integer>::min();
  constexpr int64_t kHighest = std::numeric_limits<Integer>::max();
  if (!(number >= kLowest && number <= kHighest))
    fail(show(number), " does not fit ", kDTypeOf<T>, ", whose range is ", kLowest, " to ",
         kHighest);
  auto integer = static_cast<int64_t>(number);
  if (integer != number)
    fail(show(number), " has a fraction, which ", kDTypeOf<T>, " cannot hold");
  return T(static_cast<Integer>(integer));
}

/// Rounds to odd, so that rounding the result again, to a half type, is the same as rounding once.
float roundToOdd(long double number) {
  auto nearest = static_cast<float>(number);
  if (nearest == number || bitCast<uint32_t>(nearest) % 2 == 1)
    return nearest;
  return std::nexttoward(nearest, number);
}

template <class T>
T rounded(long double number) {
  if constexpr (kIsHalf<T>)
    return T(roundToOdd(number));
  else
    return static_cast<T>(number);
}

template <class T>
T toFloat(long double number) {
  T nearest = rounded<T>(number);
  if (std::isinf(widen(nearest)) && !std::isinf(number)) {
    std::array<char, 16> largest{};
    std::to_chars(largest.begin(), largest.end(), static_cast<double>(largestOf(kDTypeOf<T>)),
                  std::chars_format::general, 5);
    fail(show(number), " does not fit ", kDTypeOf<T>, ", whose largest number is ", largest.data());
  }
  return nearest;
}

template <class T>
T toElement(Exact number) {
  if constexpr (kIsComplex<T>) {
    using Part = decltype(T::re);
    return {toFloat<Part>(number.re), toFloat<Part>(number.im)};
  } else {
    if (number.im != 0)
      fail("the imaginary part ", show(number.im), " would be lost in ", kDTypeOf<T>);
    if constexpr (kIsFloat<T>)
      return toFloat<T>(number.re);
    else
      return toInteger<T>(number.re);
  }
}

template <class T>
void storeElement(Exact number, void *array, int64_t index) {
  static_cast<T *>(array)[index] = toElement<T>(number);
}

void storePresence(Exact number, void *array, int64_t index) {
  static_cast<Bool *>(array)[index] = Bool(number.re != 0 || number.im != 0);
}

template <class T>
const char *parsePlainElement(const char *first, const char *last, void *array, int64_t index) {
  T &element = static_cast<T *>(array)[index];
  if constexpr (std::is_floating_point_v<T>) {
    return parseFloat(first, last, element);
  } else if constexpr (std::is_integral_v<T>) {
    auto [stop, status] = std::from_chars(first, last, element);
    return status == std::errc() ? stop : nullptr;
  } else if constexpr (kIsComplex<T>) {
    element.im = 0;
    return parseFloat(first, last, element.re);
  } else if constexpr (kIsHalf<T>) {
    double number = 0;
    const char *stop = parseFloat(first, last, number);
    element = rounded<T>(number);
    if (std::fabs(number) > kLargestHalf<T>) [[unlikely]]
      return nullptr;
    return stop;
  } else {
    element = Bool(*first == '1');
    return *first == '0' || *first == '1' ? first + 1 : nullptr;
  }
}

const char *parsePlainPresence(const char *first, const char *last, void *array, int64_t index) {
  double number = 0;
  const char *stop = parseFloat(first, last, number);
  storePresence({number, 0}, array, index);
  return stop;
}

} // namespace

Load loaderOf(DType dtype) {
  return dispatch(dtype, []<class T>() -> Load { return load<T>; });
}

long double largestOf(DType dtype) {
  return dispatch(dtype, []<class T>() -> long double {
    if constexpr (kIsComplex<T>)
      return std::numeric_limits<decltype(T::re)>::max();
    else if constexpr (kIsHalf<T>)
      return kLargestHalf<T>;
    else if constexpr (std::is_same_v<T, Bool>)
      return 1;
    else
      return std::numeric_limits<T>::max();
  });
}

std::optional<Exact> parseNumber(std::string_view text, DType dtype) {
  std::string plain = respell(text);
  if (plain == "true" || plain == "false")
    return Exact{plain == "true" ? 1.0L : 0.0L, 0};
  if (plain.ends_with('j') || plain.ends_with('i'))
    return parseComplex(std::string_view(plain).substr(0, plain.size() - 1), dtype);
  if (std::optional<long double> real = parseReal(plain, dtype))
    return Exact{*real, 0};
  return std::nullopt;
}

int64_t parseInteger(std::string_view text, std::string_view what) {
  std::optional<Exact> number = parseNumber(text, DType::I64);
  if (!number || number->im != 0 || std::trunc(number->re) != number->re)
    fail("expected an integer for ", what, ", found ", quote(text));
  if (std::fabs(number->re) > std::numeric_limits<int64_t>::max())
    fail(what, " ", quote(text), " does not fit 64 bits");
  return static_cast<int64_t>(number->re);
}

int64_t requireSize(int64_t size) {
  if (size < 0)
    fail("the size ", size, " is negative");
  return size;
}

ElementStore::ElementStore(const ValueType &type, void *array)
    : dtype_(type.dtype), array_(array), store_(storePresence), parsePlain_(parsePlainPresence) {
  if (type.isPattern)
    return;
  dispatch(dtype_, [&]<class T>() {
    store_ = storeElement<T>;
    parsePlain_ = parsePlainElement<T>;
  });
}

void ElementStore::parse(std::string_view text, int64_t index) const {
  std::optional<Exact> number = parseNumber(text, dtype_);
  if (!number)
    fail("expected a number, found ", quote(text));
  store(*number, index);
}

} // namespace sparse_mlir::io
