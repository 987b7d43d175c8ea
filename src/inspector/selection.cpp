#include "inspector/selection.hpp"

#include <algorithm>
#include <compare>

#include "persist/json_scalars.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"

namespace weft::detail::inspector {
namespace {

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

using Comparer = std::function<std::partial_ordering(const SavedValue&)>;

/// Integers are compared exactly, and a float with the float nearest to the text.
Comparer number_comparer(Type::Kind kind, std::string_view text) {
  if (std::int64_t whole = 0; kind == Type::Kind::signed_integer && parse_number(text, whole)) {
    return [whole](const SavedValue& value) { return value.as_signed() <=> whole; };
  }
  if (std::uint64_t whole = 0; kind == Type::Kind::unsigned_integer && parse_number(text, whole)) {
    return [whole](const SavedValue& value) { return value.as_unsigned() <=> whole; };
  }
  double number = 0;
  if (!parse_number(text, number)) refuse(ErrorKind::misuse, in_quotes(text), " is not a number");
  float nearest = 0;
  const double narrow = parse_number(text, nearest) ? double{nearest} : number;
  return [=](const SavedValue& value) {
    const bool is_float = kind == Type::Kind::floating && value.shape().size == sizeof(float);
    return value.as_double() <=> (is_float ? narrow : number);
  };
}

/// In the order of their numbers.
Comparer enum_comparer(const Frame& frame, const SavedShape& shape, std::string_view text) {
  const Type::Kind held = frame.shapes[shape.element].kind;
  std::vector<std::string_view> names;
  for (const SavedEnumerator& choice : shape.enumerators) {
    names.emplace_back(choice.name);
    if (choice.name != text) continue;
    return [held, bits = choice.bits](const SavedValue& value) {
      return held == Type::Kind::signed_integer
                 ? value.as_signed() <=> static_cast<std::int64_t>(bits)
                 : value.bits() <=> bits;
    };
  }
  std::int64_t number = 0;
  if (!parse_number(text, number)) {
    refuse(ErrorKind::absent, "there is no enumerator ", in_quotes(text), suggest(text, names));
  }
  return [number](const SavedValue& value) {
    return static_cast<std::int64_t>(value.bits()) <=> number;
  };
}

Comparer comparer(const Frame& frame, const SavedShape& shape, std::string_view text,
                  std::uint32_t depth = 0) {
  using enum Type::Kind;
  if (is_number(shape.kind)) return number_comparer(shape.kind, text);
  if (shape.kind == optional && text == "null") {
    return [](const SavedValue& value) { return value.size() <=> 0U; };
  }
  if (shape.kind == optional && depth < max_value_depth) {
    return [held = comparer(frame, frame.shapes[shape.element], text, depth + 1)](
               const SavedValue& value) {
      return value.size() == 0 ? std::partial_ordering::unordered : held(value[std::size_t{0}]);
    };
  }
  if (text.size() >= 2 && text.front() == '"' && text.back() == '"') {
    text = text.substr(1, text.size() - 2);
  }
  if (shape.kind == enumeration) return enum_comparer(frame, shape, text);
  if (shape.kind == boolean && text != "true" && text != "false") {
    refuse(ErrorKind::misuse, in_quotes(text), " is neither true nor false");
  }
  return [wanted = std::string(text)](const SavedValue& value) {
    const std::string own = value.kind() == string   ? std::string(value.as_string())
                            : value.kind() == entity ? joined(value.as_entity())
                                                     : value.text();
    return own <=> wanted;
  };
}

}  // namespace

std::optional<FieldPath> FieldPath::parse(const Frame& frame, std::string_view text) {
  // A type's name may have dots too, so the longest wins.
  FieldPath path;
  std::size_t end = text.size();
  while ((path.type = frame.find_type(text.substr(0, end))) == none) {
    end = end == 0 ? text.npos : text.find_last_of(".[", end - 1);
    if (end == text.npos) return std::nullopt;
  }
  const SavedShape* shape = &frame.shapes[frame.types[path.type].shape];
  while (end != text.size()) {
    const std::size_t start = end;
    end = std::min(text.find_first_of(".[", start + 1), text.size());
    const std::string_view part = text.substr(start + 1, end - start - 1);
    std::uint32_t index = 0;
    if (text[start] == '[') {
      if (!is_sequence(shape->kind) || !part.ends_with(']') ||
          !parse_number(part.substr(0, part.size() - 1), index)) {
        refuse(ErrorKind::misuse, in_quotes(text.substr(0, end)), " is no element of a list");
      }
      shape = &frame.shapes[shape->element];
    } else {
      std::vector<std::string_view> names;
      names.reserve(shape->fields.size());
      for (const SavedField& field : shape->fields) names.emplace_back(field.name);
      index = static_cast<std::uint32_t>(std::ranges::find(names, part) - names.begin());
      if (index == names.size()) {
        refuse(ErrorKind::absent, text.substr(0, start), " has no field ", in_quotes(part),
               suggest(part, names));
      }
      shape = &frame.shapes[shape->fields[index].shape];
    }
    path.steps_.push_back(index);
  }
  path.shape = shape;
  return path;
}

std::optional<SavedValue> FieldPath::read(const Frame& frame, Entity entity,
                                          std::vector<std::byte>& scratch) const {
  std::optional<SavedValue> value = frame.component(type, entity, scratch);
  for (const std::size_t step : steps_) {
    if (!value || step >= value->size()) return std::nullopt;
    value = (*value)[step];
  }
  return value;
}

Selection::Selection(const Frame& frame, const Request& request)
    : frame_(frame), tables_(frame.tables.size(), true) {
  for (const std::string& name : request.all("with")) require(frame.type_named(name));
  for (const std::string& name : request.all("without")) require(frame.type_named(name), false);
  if (request.text("parent") == "none") {
    tests_.emplace_back([&frame](Entity entity) { return !frame.parent(entity); });
  } else if (const std::optional<Entity> parent = request.id("parent")) {
    if (!frame.alive(*parent)) refuse(ErrorKind::absent, "entity ", *parent, " is not alive");
    parent_ = *parent;
  }
  const std::string search(trimmed(request.text("search").value_or("")));
  if (!search.empty() && !add_comparison(search)) add_search(search);
}

void Selection::require(std::uint32_t type, bool present) {
  if (frame_.types[type].sparse) {
    tests_.emplace_back(
        [&frame = frame_, type, present](Entity id) { return frame.has(type, id) == present; });
    return;
  }
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    if (std::ranges::binary_search(frame_.tables[i].types, type) != present) tables_[i] = false;
  }
}

void Selection::add_search(const std::string& text) {
  std::uint32_t slot = none;
  if (!parse_number(text, slot)) slot = none;
  const std::uint32_t names = frame_.find_type(type_of<Name>().name);
  tests_.emplace_back([&frame = frame_, text, slot, names, id = parse_id(text)](Entity entity) {
    if (entity.index() == slot || entity == id) return true;
    return names != none && frame.has(names, entity) &&
           !std::ranges::empty(std::ranges::search(std::string_view(frame.name_of(entity)), text,
                                                   {}, lower_case, lower_case));
  });
}

bool Selection::add_comparison(std::string_view text) {
  // From each sign in turn, since the name of a type may have some.
  for (std::size_t at = 0; (at = text.find_first_of("<>=!", at)) != text.npos; ++at) {
    const std::optional<FieldPath> path = FieldPath::parse(frame_, trimmed(text.substr(0, at)));
    if (!path) continue;
    const std::string sign(text.substr(at, text.substr(at + 1).starts_with('=') ? 2 : 1));
    if (path->shape->kind == Type::Kind::structure || sign == "!") return false;
    const std::string_view wanted = trimmed(text.substr(at + sign.size()));
    require(path->type);
    tests_.emplace_back([&frame = frame_, path, sign, scratch = std::vector<std::byte>(),
                         compare = comparer(frame_, *path->shape, wanted)](Entity entity) mutable {
      const std::optional<SavedValue> value = path->read(frame, entity, scratch);
      if (!value) return false;
      const std::partial_ordering order = compare(*value);
      if (sign[0] == '!') return std::is_neq(order);
      return (sign[0] == '<' && std::is_lt(order)) || (sign[0] == '>' && std::is_gt(order)) ||
             (sign.back() == '=' && std::is_eq(order));
    });
    return true;
  }
  return false;
}

void Selection::for_each(const std::function<bool(Entity)>& visit) const {
  const auto go_on = [&](Entity entity) {
    return !entity || !tables_[frame_.table_of(entity)] ||
           !std::ranges::all_of(tests_, [&](const auto& test) { return test(entity); }) ||
           visit(entity);
  };
  if (parent_) {
    for (const Entity child : frame_.children(parent_)) {
      if (!go_on(child)) return;
    }
    return;
  }
  for (std::uint32_t slot = 0; slot < frame_.slots && go_on(frame_.entity(slot));) ++slot;
}

std::optional<std::uint64_t> Selection::quick_count() const {
  if (parent_ || !tests_.empty()) return std::nullopt;
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < tables_.size(); ++i) count += tables_[i] ? frame_.tables[i].rows : 0;
  return count;
}

}  // namespace weft::detail::inspector
