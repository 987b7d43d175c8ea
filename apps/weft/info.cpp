#include <algorithm>
#include <iomanip>
#include <iostream>

#include "commands.hpp"
#include "files.hpp"
#include "persist/json_source.hpp"
#include "persist/refuse.hpp"

namespace command {
namespace {

using weft::detail::joined;
using weft::detail::SavedShape;
using weft::detail::SavedType;

/// A name from a file must not drive the terminal.
std::string printable(const std::string& name) {
  const auto control = [](char letter) { return static_cast<unsigned char>(letter) < ' '; };
  return std::ranges::any_of(name, control) ? weft::detail::in_quotes(name) : name;
}

std::string spelling(const Image& image, std::uint32_t place, int depth = 0) {
  const SavedShape& shape = image.shapes[place];
  if (!shape.name.empty()) return printable(shape.name);
  if (depth == 8) return "...";
  const auto element = [&] { return spelling(image, shape.element, depth + 1); };
  switch (shape.kind) {
    using enum weft::Type::Kind;
    case boolean:
      return "bool";
    case signed_integer:
      return joined("int", 8 * shape.size);
    case unsigned_integer:
      return joined("uint", 8 * shape.size);
    case floating:
      return shape.size == 4 ? "float" : "double";
    case enumeration:
      return joined("enum of ", element());
    case string:
      return "string";
    case entity:
      return "Entity";
    case array:
      return joined("array<", element(), ", ", shape.size, ">");
    case vector:
      return joined("vector<", element(), ">");
    case optional:
      return joined("optional<", element(), ">");
    default:
      return "struct";
  }
}

std::string definition(const Image& image, const SavedType& type) {
  std::string text = printable(type.name);
  if (type.shape == weft::detail::none) return text;
  const SavedShape& shape = image.shapes[type.shape];
  if (shape.version != 0) text += joined(" (version ", shape.version, ")");
  const char* separator = " {";
  for (const weft::detail::SavedField& field : shape.fields) {
    text += joined(separator, printable(field.name), ": ", spelling(image, field.shape));
    separator = ", ";
  }
  return shape.fields.empty() ? text : text + '}';
}

std::string roles(const SavedType& type, std::size_t rows) {
  std::string text;
  const auto add = [&](const std::string& role) { text += joined(text.empty() ? "" : ", ", role); };
  const auto add_count = [&](std::size_t count, const char* one, const char* many) {
    if (count != 0) add(joined(count, " ", count == 1 ? one : many));
  };
  add_count(rows, "entity", "entities");
  add_count(type.owners.size(), "entity (sparse)", "entities (sparse)");
  add_count(type.links.size(), "link", "links");
  add_count(std::size_t{type.input.count} + type.last_events.count, "event", "events");
  if (type.resource.count != 0) add("resource");
  if (type.system != weft::detail::SystemRecord{}) {
    add(type.system.disabled ? "disabled system" : "system");
  }
  return text.empty() ? "no values" : text;
}

void print_form(const OpenFile& file) {
  std::cout << "file      " << file.size << " bytes, ";
  if (!file.binary) {
    std::cout << "JSON\n";
    return;
  }
  constexpr const char* kinds[] = {"binary save", "delta", "replay"};
  std::cout << kinds[static_cast<int>(file.binary->kind)] << ", format " << file.binary->format;
  if (file.binary->compressed) std::cout << ", compressed from " << file.binary->content_bytes;
  std::cout << '\n';
}

}  // namespace

Status info(const Options& options) {
  const OpenFile file = open_file(options.files[0], options);
  print_form(file);
  if (!file.image) return Status::success;
  const Image& image = *file.image;
  std::vector<std::size_t> rows(image.types.size());
  std::size_t entities = 0;
  std::size_t tables = 0;
  for (const weft::detail::SavedTable& table : image.tables) {
    entities += table.entities.size();
    tables += table.entities.empty() ? 0U : 1U;
    for (const std::uint32_t type : table.types) rows[type] += table.entities.size();
  }
  std::cout << "hash      " << std::hex << std::setfill('0') << std::setw(16) << hash_image(image)
            << std::dec << "\ntick      " << image.tick << "\nseed      " << image.seed
            << "\nentities  " << entities << "\ntables    " << tables << "\ntypes     "
            << image.types.size() << '\n';
  for (std::size_t place = 0; place < rows.size(); ++place) {
    const SavedType& type = image.types[place];
    std::cout << "  " << definition(image, type) << ": " << roles(type, rows[place]) << '\n';
  }
  return Status::success;
}

}  // namespace command
