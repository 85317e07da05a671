#include "ColumnNames.h"

namespace sparse_mlir::io {
namespace {

using Words = std::initializer_list<std::string_view>;

bool isAmong(std::string_view word, Words words) { return std::ranges::count(words, word) > 0; }

/// `FromNodeId` and `from_node_id` both give `fromnodeid`.
std::string squeezed(std::string_view name) {
  std::string text = lowercase(name);
  std::erase_if(text, [](char c) { return c >= 0 && !isLetter(c) && !isDigit(c); });
  return text;
}

std::string_view without(std::string_view name, Words affixes) {
  for (std::string_view affix : affixes) {
    if (name.size() > affix.size() && name.ends_with(affix))
      name.remove_suffix(affix.size());
    else if (name.size() > affix.size() && name.starts_with(affix))
      name.remove_prefix(affix.size());
  }
  return name;
}

/// The positions of the row and the column, or of the two ends of an edge.
std::optional<std::array<size_t, 2>> findEnds(const std::vector<Role> &roles) {
  auto find = [&](Role role, size_t from = 0) -> size_t {
    return std::find(roles.begin() + std::min(from, roles.size()), roles.end(), role) -
           roles.begin();
  };
  auto either = [&](Role best, Role other) {
    return find(best) < roles.size() ? find(best) : find(other);
  };
  for (std::array ends :
       {std::array{either(Role::Source, Role::Row), either(Role::Target, Role::Column)},
        std::array{find(Role::Node), find(Role::Node, find(Role::Node) + 1)}})
    if (std::ranges::max(ends) < roles.size())
      return ends;
  return std::nullopt;
}

std::vector<Role> rolesOf(std::span<const std::string_view> names) {
  std::vector<Role> roles(names.size());
  std::ranges::transform(names, roles.begin(), roleOf);
  return roles;
}

class Chooser {
public:
  Chooser(std::vector<size_t> columns, const Header &header, const Sample &sample,
          const RowForm &form)
      : rest_(std::move(columns)), header_(header), sample_(sample), form_(form),
        roles_(rolesOf(header.names)) {}

  std::vector<size_t> choose() {
    std::vector<size_t> all = rest_;
    std::optional<std::array<size_t, 2>> ends =
        form_.indices == 2 ? findEnds(roles_) : std::nullopt;
    if (ends) {
      chosen_.assign(ends->begin(), ends->end());
      std::erase_if(rest_, [&](size_t column) { return std::ranges::count(*ends, column) > 0; });
    } else if (std::ssize(rest_) > form_.indices) {
      isProse_ = header_.mayBeProse;
      takeLeadingIndices();
    } else {
      return all;
    }
    if (form_.values == 0)
      return chosen_;
    if (std::optional<size_t> value = findValue())
      chosen_.push_back(*value);
    // Without names for its ends, a row with too many cells is reported as such.
    else if (!rest_.empty() && !ends)
      return all;
    else if (!rest_.empty())
      failOnDoubt("the header does not say which column holds the values");
    return chosen_;
  }

private:
  [[noreturn]] void failOnDoubt(const std::string &doubt) const {
    throw LineError(header_.line, concat(doubt, "; name the columns to read with --columns=LIST"));
  }

  std::string nameOf(size_t column) const { return quote(header_.names[column]); }
  int64_t count(Role role) const {
    return std::ranges::count(rest_, role, [&](size_t column) { return roles_[column]; });
  }

  bool holdsTimes(size_t column) const {
    std::vector<std::string_view> cells = sample_.column(column);
    std::erase_if(cells, isMissing);
    return !cells.empty() && (std::ranges::all_of(cells, isDate) ||
                              (roles_[column] >= Role::MaybeTime && areUnixTimes(cells)));
  }

  void takeLeadingIndices() {
    std::vector<std::string_view> first = sample_.column(rest_[0]);
    int64_t spare = std::ssize(rest_) - count(Role::Time) - form_.indices;
    if (roles_[rest_[0]] == Role::Identifier && (countsFrom(first, 0) || countsFrom(first, 1))) {
      if (spare > 1)
        rest_.erase(rest_.begin());
      else if (squeezed(header_.names[rest_[0]]) != "id" && count(Role::Value) == 0 && !isProse_)
        failOnDoubt(concat("the column ", nameOf(rest_[0]), " may number the rows or be an index"));
    }
    chosen_.assign(rest_.begin(), rest_.begin() + form_.indices);
    rest_.erase(rest_.begin(), rest_.begin() + form_.indices);
    for (size_t column : chosen_)
      if (!isProse_ && count(Role::Value) == 0 &&
          (roles_[column] == Role::Value || holdsTimes(column)))
        failOnDoubt(concat("the column ", nameOf(column), " stands where an index is expected"));
  }

  bool cannotBeValue(size_t column) const {
    std::vector<std::string_view> cells = sample_.column(column);
    auto isText = [](std::string_view cell) {
      return kindOf(cell) == CellKind::Word || isMissing(cell);
    };
    Role role = isProse_ ? Role::Other : roles_[column];
    return role == Role::Time || role == Role::Identifier || holdsTimes(column) ||
           (role == Role::Category && std::ranges::all_of(cells, isText));
  }

  /// Finds the column of values. Leaves in `rest_` the columns that could be it.
  std::optional<size_t> findValue() {
    auto firstOf = [&](Role role) {
      return *std::ranges::find(rest_, role, [&](size_t column) { return roles_[column]; });
    };
    if (count(Role::Value) > 0 && !isProse_)
      return firstOf(Role::Value);
    if (count(Role::Measure) == 1 && !isProse_)
      return firstOf(Role::Measure);
    std::erase_if(rest_, [&](size_t column) { return cannotBeValue(column); });
    if (rest_.size() == 2 && areUnixTimes(sample_.column(rest_[1])))
      rest_.pop_back();
    if (rest_.size() != 1 || rest_[0] < std::ranges::max(chosen_))
      return std::nullopt;
    size_t column = rest_[0];
    if ((roles_[column] >= Role::Category && (!isProse_ || roles_[column] != Role::Category)) ||
        (!isProse_ && areUnixTimes(sample_.column(column))))
      failOnDoubt(concat("the column ", nameOf(column), " may not be meant as the values"));
    return column;
  }

  std::vector<size_t> chosen_, rest_;
  const Header &header_;
  const Sample &sample_;
  const RowForm &form_;
  std::vector<Role> roles_;
  /// The header may be a title, so its words alone drop no column.
  bool isProse_ = false;
};

} // namespace

Role roleOf(std::string_view name) {
  std::string text = squeezed(name);
  auto holds = [&](Words parts) {
    return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
  };
  std::string_view bare = without(text, {"edge"});
  if (isAmong(bare, {"id", "eid", "edge", "key", "index", "idx", "level0"}))
    return Role::Identifier;
  if (isAmong(bare, {"weight", "weights", "value", "values", "val", "data"}))
    return Role::Value;

  std::string_view unnumbered = without(text, {"index", "idx", "id"});
  std::string_view end = without(unnumbered, {"node", "vertex"});
  if (isAmong(end, {"source", "src", "from", "origin"}))
    return Role::Source;
  if (isAmong(end, {"target", "tgt", "dst", "dest", "destination", "to"}))
    return Role::Target;
  if (isAmong(end, {"row", "rows"}))
    return Role::Row;
  if (isAmong(end, {"col", "cols", "column"}))
    return Role::Column;
  if (isAmong(end, {"u", "v"}) || (end != unnumbered && end.size() == 1))
    return Role::Node;

  if (holds({"weight"}) || isAmong(bare, {"rating", "score", "count"}))
    return Role::Measure;
  if (holds({"timestamp", "datetime", "unix"}) ||
      isAmong(bare, {"ts", "date", "year", "month", "day", "epoch", "timeset", "created",
                     "createdat", "updated", "updatedat"}))
    return Role::Time;
  if (bare == "t" || (!holds({"travel"}) && (text.ends_with("time") || text.ends_with("date"))))
    return Role::MaybeTime;
  if (text.ends_with("type") ||
      isAmong(without(bare, {"id"}), {"label", "class", "kind", "category", "relation", "name",
                                      "group", "layer", "color", "step", "timestep", "snapshot",
                                      "comment", "note", "notes", "remarks", "description"}))
    return Role::Category;
  return Role::Other;
}

bool namesEnds(std::span<const std::string_view> names) {
  return findEnds(rolesOf(names)).has_value();
}

bool namesNodes(std::string_view first, std::string_view second) {
  auto [low, high] = std::minmax({roleOf(first), roleOf(second)});
  return (low == Role::Source && high == Role::Target) || (low == Role::Node && high == Role::Node);
}

std::vector<size_t> chooseEdgeColumns(std::vector<size_t> columns, const Header &header,
                                      const Sample &sample, const RowForm &form) {
  return Chooser(std::move(columns), header, sample, form).choose();
}

} // namespace sparse_mlir::io
