#include "runtime/view.hpp"

#include <algorithm>
#include <cstring>

#include "persist/refuse.hpp"
#include "runtime/definition.hpp"

namespace weft::detail::runtime {
namespace {

std::string kind_text(const SchemaField& field) {
  if (field.count == 0 || field.scalar == Scalar::text) return std::string(name_of(field.scalar));
  return joined(name_of(field.scalar), "[", field.count, "]");
}

[[noreturn]] void fail_no_field(const Schema& schema, const SchemaField& field,
                                const Leaves& leaves) {
  std::string known;
  for (const Leaf& leaf : leaves.found) known.append(known.empty() ? "" : ", ").append(leaf.name);
  refuse(ErrorKind::absent, schema.name, " has no number, entity or string named ", field.name,
         known.empty() ? "; it reflects none" : "; it has ", known);
}

/// As much as fits with a zero after it, in whole UTF-8 characters.
std::string_view cut_to(std::string_view text, std::size_t room) noexcept {
  text = text.substr(0, text.find('\0'));
  if (text.size() < room) return text;
  std::size_t length = room - 1;
  while (length != 0 && (static_cast<unsigned char>(text[length]) & 0xc0) == 0x80) --length;
  return text.substr(0, length);
}

}  // namespace

View::View(Schema schema, const TypeInfo& type, std::shared_ptr<const void> owner)
    : schema_(std::move(schema)), type_(type), owner_(std::move(owner)) {
  check_layout(schema_);
  if (type.storage == Storage::unversioned) {
    refuse(ErrorKind::misuse, name(), " is unversioned, so only C++ code can use it");
  }
  const Leaves leaves = leaves_of(type);
  for (const SchemaField& field : schema_.fields) match(field, leaves);
  whole_ = leaves.complete && leaves.found.size() == schema_.fields.size();
  same_layout_ = whole_ && type.contents().trivially_copyable && size() == type.lifetime.size &&
                 std::ranges::all_of(moves_, [](Move move) { return move.inner == move.outer; });
  flat_ = same_layout_ && moves_.size() == 1 && moves_[0].bytes == size();
}

void View::match(const SchemaField& field, const Leaves& leaves) {
  const auto leaf = std::ranges::find(leaves.found, field.name, &Leaf::name);
  if (leaf == leaves.found.end()) fail_no_field(schema_, field, leaves);
  const bool text = field.scalar == Scalar::text;
  if (leaf->scalar != field.scalar || (!text && leaf->elements() != field.elements())) {
    refuse(ErrorKind::misuse, name(), ".", field.name, " is ", kind_text(*leaf), ", not ",
           kind_text(field));
  }
  field_types_.push_back(leaf->type);
  Move* last = moves_.empty() || text ? nullptr : &moves_.back();
  if (last != nullptr && last->outer + last->bytes == field.offset &&
      last->inner + last->bytes == leaf->offset) {
    last->bytes += field.bytes();
  } else {
    (text ? texts_ : moves_).push_back({field.offset, leaf->offset, field.bytes()});
  }
}

ViewPointer View::define(Schema schema) {
  const auto definition = make_counted<Definition>(schema);
  return std::make_shared<View>(std::move(schema), definition->info(), definition);
}

std::byte* View::at(const Column& column, std::size_t row) const noexcept {
  if (column.picked != nullptr) return static_cast<std::byte*>(column.picked[row]);
  return column.in_lanes ? lane_address(column.first, row, type_.lifetime.size)
                         : column.first + row * type_.lifetime.size;
}

void View::read(std::byte* outer, const Column& inner) const noexcept {
  if (size() == 0 || inner.count == 0) return;
  if (flat_ && fits(inner)) {
    std::memcpy(outer, inner.first, inner.count * size());
    return;
  }
  alignas(lane_rows) std::byte whole[largest_in_lanes];
  for (std::size_t row = 0; row < inner.count; ++row, outer += size()) {
    const std::byte* value = inner.in_lanes ? whole : at(inner, row);
    if (inner.in_lanes) type_.lanes.load(whole, at(inner, row));
    for (const Move& move : moves_) std::memcpy(outer + move.outer, value + move.inner, move.bytes);
    for (const Move& move : texts_) {
      const std::string_view text =
          cut_to(*reinterpret_cast<const std::string*>(value + move.inner), move.bytes);
      std::memset(outer + move.outer, 0, move.bytes);
      std::memcpy(outer + move.outer, text.data(), text.size());
    }
  }
}

void View::write_all_but_text(const Column& inner, const std::byte* outer) const noexcept {
  if (size() == 0 || inner.count == 0) return;
  if (flat_ && fits(inner)) {
    std::memmove(inner.first, outer, inner.count * size());
    return;
  }
  alignas(lane_rows) std::byte whole[largest_in_lanes];
  for (std::size_t row = 0; row < inner.count; ++row, outer += size()) {
    std::byte* value = inner.in_lanes ? whole : at(inner, row);
    if (inner.in_lanes) type_.lanes.load(whole, at(inner, row));
    for (const Move& move : moves_)
      std::memmove(value + move.inner, outer + move.outer, move.bytes);
    if (inner.in_lanes) type_.lanes.store(at(inner, row), whole);
  }
}

void View::write(const Column& inner, const std::byte* outer, ReplacedStrings* replaced) const {
  for (const Move& move : texts_) {
    for (std::size_t row = 0; row < inner.count; ++row) {
      auto& held = *reinterpret_cast<std::string*>(at(inner, row) + move.inner);
      std::string_view text(reinterpret_cast<const char*>(outer + row * size() + move.outer),
                            move.bytes);
      text = text.substr(0, text.find('\0'));
      if (text == cut_to(held, move.bytes)) continue;
      if (replaced != nullptr) replaced->emplace_back(&held, held);
      held = text;
    }
  }
  write_all_but_text(inner, outer);
}

void View::require_default() const {
  const Type& contents = type_.contents();
  if (type_.tag && contents.trivially_copyable) return;
  if (contents.construct != nullptr || (contents.trivially_copyable && whole_)) return;
  refuse(ErrorKind::misuse, "cannot make a ", name(),
         ": it needs WEFT_REFLECT and a default constructor");
}

void View::construct(void* place, const std::byte* outer) const {
  if (outer == nullptr && !schema_.defaults.empty()) outer = schema_.defaults.data();
  if (flat_ && outer != nullptr) {
    std::memcpy(place, outer, size());
    return;
  }
  require_default();
  if (type_.contents().construct != nullptr) {
    type_.contents().construct(place);
  } else {
    std::memset(place, 0, type_.lifetime.size);
  }
  if (outer == nullptr) return;
  const auto destroy = [&](void* value) {
    if (type_.lifetime.destroy != nullptr) type_.lifetime.destroy(value, 1);
  };
  std::unique_ptr<void, decltype(destroy)> unfinished(place, destroy);
  write(Column::one(place), outer);
  static_cast<void>(unfinished.release());
}

Schema schema_of(const TypeInfo& type, std::string name) {
  Schema schema{std::move(name)};
  for (const Leaf& leaf : leaves_of(type).found) {
    if (leaf.scalar != Scalar::text) schema.fields.push_back(static_cast<const SchemaField&>(leaf));
  }
  schema.size = schema.fields.empty() ? 0 : type.lifetime.size;
  schema.sparse = type.storage == Storage::sparse;
  return schema;
}

}  // namespace weft::detail::runtime
