// The bytes of an image are part of the ABI: a change to them needs a new `kAbiVersion`.
#include "sparse-mlir/Runtime/Core/Image.h"

namespace sparse_mlir::runtime {
namespace {

template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Writes values or reads them, so that the order of the fields is given once.
template <bool Reads>
class Archive {
public:
  explicit Archive(std::string_view input = {}) : input_(input) {}

  template <class... Fields>
  void transfer(Fields &...fields) {
    (visit(fields), ...);
  }
  std::string output;

private:
  void copy(void *data, size_t bytes) {
    if constexpr (Reads) {
      input_.copy(static_cast<char *>(data), requireLeft(bytes));
      input_.remove_prefix(bytes);
    } else {
      output.append(static_cast<const char *>(data), bytes);
    }
  }

  size_t requireLeft(uint64_t bytes) const {
    if (Reads && bytes > input_.size())
      fail("the compiled graph is damaged; compile it again");
    return bytes;
  }

  size_t count(uint64_t known) {
    visit(known);
    return requireLeft(known);
  }

  void visit(Plain auto &value) { copy(&value, sizeof(value)); }

  void visit(std::string &text) {
    text.resize(count(text.size()));
    copy(text.data(), text.size());
  }

  template <class T>
  void visit(std::vector<T> &list) {
    list.resize(count(list.size()));
    for (size_t index = 0; index < list.size(); ++index) {
      T element = std::move(list[index]);
      visit(element);
      list[index] = std::move(element);
    }
  }

  void visit(Shape &shape) {
    std::vector<int64_t> sizes(shape.begin(), shape.end());
    visit(sizes);
    shape = Shape(sizes);
  }

  template <class... Choices>
  void visit(std::variant<Choices...> &value) {
    auto chosen = static_cast<uint8_t>(value.index());
    visit(chosen);
    if (chosen != value.index())
      value = std::array{std::variant<Choices...>(Choices())...}.at(chosen);
    std::visit([&](auto &held) { visit(held); }, value);
  }

  void visit(std::pair<std::string, Site::Attribute> &named) {
    transfer(named.first, named.second);
  }
  void visit(ValueType &type) {
    transfer(type.layout, type.dtype, type.shape, type.denseDims, type.isPattern, type.isFactors);
  }
  void visit(Signature &function) {
    transfer(function.name, function.location, function.arguments, function.results);
  }
  void visit(Site &site) {
    transfer(site.location, site.sourceOp, site.callee, site.consumes, site.results, site.isUsed,
             site.attributes);
  }
  void visit(kernels::GeneratedKernel &kernel) {
    transfer(kernel.summedOutputs, kernel.ptx, kernel.entryName, kernel.rank);
  }
  void visit(Image &image) {
    transfer(image.device, image.functions, image.program.sites, image.program.kernels,
             image.imports);
  }

  std::string_view input_;
};

} // namespace

std::string serialize(Image image) {
  Archive<false> archive;
  archive.transfer(image);
  return std::move(archive.output);
}

Image deserialize(std::string_view bytes) {
  Image image;
  Archive<true>(bytes).transfer(image);
  image.program.constants.resize(image.program.sites.size());
  return image;
}

} // namespace sparse_mlir::runtime
