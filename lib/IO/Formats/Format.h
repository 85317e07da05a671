// What each file format provides. To add one, define a `Format` and list it in Format.cpp.
#pragma once

#include "IO/Values/Rearrange.h"
#include "sparse-mlir/IO/File.h"
#include "sparse-mlir/IO/OutputFiles.h"
#include "sparse-mlir/IO/Shard.h"

namespace sparse_mlir::io {

struct Reading {
  Context &host;
  /// Decompressed and, for a text format, decoded.
  std::string_view bytes;
  const ValueType &type;
  const TextOptions &options;
  /// The `NAME` of `FILE:NAME`.
  std::string_view member;
  /// Null to read the whole file. A format may ignore it; the caller then cuts the part out.
  Shard *shard = nullptr;
};

struct Member {
  std::string name;
  HostValue value;
};

struct Writing {
  Context &host;
  Sink sink;
  /// One, unless the format `holdsSeveral`.
  std::span<const Member> members;
  /// The file's old bytes, if its other tensors are to be kept.
  std::string_view previous = {};

  const HostValue &value() const { return members[0].value; }
};

struct Format {
  /// Without its dot.
  std::string_view suffix;
  /// Gives values of the type's element type, `i1` for a pattern. The caller checks the shape.
  HostValue (*read)(const Reading &);
  void (*write)(const Writing &);
  /// Whether bytes are in this format beyond doubt.
  bool (*recognizes)(std::string_view) = nullptr;
  /// Fails if values of a type cannot be written.
  void (*checkType)(const ValueType &) = nullptr;
  /// For a format that holds several tensors: fails unless a file with these bytes, or none, can
  /// take one of this name.
  void (*checkMember)(std::string_view previous, std::string_view name) = nullptr;
  bool isText = false;
  bool takesOptions = false;

  bool holdsSeveral() const { return checkMember != nullptr; }
};

extern const Format kMatrixMarket, kNpy, kNpz, kCsv, kTsv, kTxt, kFrostt, kSafetensors, kLiteral,
    kPng;

/// Whether an input's name is a literal rather than a path.
bool isLiteral(const std::string &name);

/// Splits `FILE:NAME`; the name is empty if there is none.
std::pair<std::string, std::string> splitMember(const std::string &name);

struct Suffix {
  /// In lower case, without its dot and without `.gz`; empty if there is none.
  std::string text;
  /// Null unless the format is supported.
  const Format *format;
  bool isCompressed;
};

/// Parses `format` if it is given, else the suffix of `path`.
Suffix findSuffix(const std::string &path, std::string_view format);
/// The same, but fails on an unknown one.
Suffix findKnownSuffix(const std::string &path, std::string_view format);
/// Null if no format recognizes the bytes.
const Format *recognize(std::string_view bytes);
/// The supported suffixes, as the end of a message.
std::string listSuffixes();

/// The position of `wanted` among the tensors of a file; if it is empty, of the only one.
size_t chooseMember(std::span<const std::string> names, std::string_view wanted);

} // namespace sparse_mlir::io
