#include "commands.hpp"

#include <algorithm>
#include <iostream>
#include <optional>

#include "files.hpp"
#include "persist/files.hpp"
#include "persist/json_image.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "progress.hpp"

namespace command {
namespace {

using weft::detail::EntityRecord;
using weft::detail::JsonWriter;

void write_json(const Image& image, const Options& options) {
  if (options.output == "-" && output_is_terminal()) {
    JsonWriter json(print);  // The text is its own sign of progress.
    write_json_image(json, image);
    json.finish();
    return;
  }
  Progress progress("writing " + options.output, options.progress);
  std::optional<weft::detail::ReplacementFile> file;
  if (options.output != "-") file.emplace(options.output);
  JsonWriter json([&](std::string_view text) {
    file ? file->write(std::as_bytes(std::span(text))) : print(text);
  });
  write_json_image(json, image, progress.callback());
  json.finish();
  if (file) file->commit();
}

/// Of a replay, only the world at its start is written.
Image open_to_write(const Options& options) {
  OpenFile file = open_file(options.files[0], options);
  std::error_code ignored;
  if (file.binary && file.binary->kind == FileSummary::Kind::replay &&
      std::filesystem::equivalent(options.files[0], options.output, ignored)) {
    throw Failure(
        Status::usage,
        options.output + " is a replay, and would lose its inputs; write to another file");
  }
  return world_of(std::move(file), options.files[0]);
}

std::vector<std::uint32_t> places_of(const std::vector<std::string>& wanted, const Image& image) {
  constexpr std::string_view built_in[] = {"weft::Disabled", "weft::Name", "weft::Prefab",
                                           "weft::Uuid"};
  std::vector<std::string_view> names;
  names.reserve(image.types.size());
  for (const weft::detail::SavedType& type : image.types) names.push_back(type.name);
  std::vector<std::uint32_t> places;
  for (const std::string& name : wanted) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end() && std::ranges::count(built_in, name) == 0) {
      throw Failure(Status::usage, "the save has no type " + weft::detail::in_quotes(name) +
                                       weft::detail::suggest(name, names));
    }
    places.push_back(static_cast<std::uint32_t>(found - names.begin()));
  }
  return places;
}

}  // namespace

Status dump(const Options& options) {
  write_json(open_to_write(options), options);
  return Status::success;
}

Status convert(const Options& options) {
  if (options.to_json) return dump(options);
  if (options.output == "-" && output_is_terminal()) {
    throw Failure(Status::usage, "a terminal cannot show a binary save; add --to json");
  }
  const Image image = open_to_write(options);
  Progress progress("writing " + options.output, options.progress);
  const std::vector<std::byte> bytes =
      write_image(image, {.compression = options.compression, .progress = progress.callback()});
  if (options.output == "-") {
    print({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  } else {
    weft::detail::replace_file(options.output, bytes);
  }
  return Status::success;
}

Status query(const Options& options) {
  const Image image = open_world(options.files[0], options);
  const std::vector<std::uint32_t> with = places_of(options.with, image);
  const std::vector<std::uint32_t> without = places_of(options.without, image);
  const bool as_json = !options.count && !options.ids;
  JsonWriter json(print);
  json.begin_array(JsonWriter::Layout::line_each);
  std::uint64_t count = 0;
  for_each_record(image, [&](const EntityRecord& record) {
    const auto has = [&](std::uint32_t type) {
      return std::ranges::binary_search(record.components, type, {},
                                        &EntityRecord::Component::type);
    };
    if (!std::ranges::all_of(with, has) || std::ranges::any_of(without, has)) return true;
    if (as_json) write_record(json, image, record);
    if (options.ids) print(weft::detail::joined(record.entity, "\n"));
    return ++count != options.limit;
  });
  json.end();
  if (as_json) json.finish();
  if (options.count) std::cout << count << '\n';
  return Status::success;
}

Status diff(const Options& options) {
  const Image a = open_world(options.files[0], options);
  const Image b = open_world(options.files[1], options);
  std::uint64_t count = 0;
  for_each_difference(a, b, [&](const weft::Difference& difference) {
    if (count++ == options.limit && options.limit != 0) {
      print("and more; --limit 0 lists them all\n");
      return false;
    }
    print(difference.text() + '\n');
    return true;
  });
  return count == 0 ? Status::success : Status::no;
}

Status verify(const Options& options) {
  Status status = Status::success;
  for (const std::string& path : options.files) {
    try {
      open_file(path, options);
      print(path + ": ok\n");
    } catch (const Failure& failure) {
      std::cerr << "weft: " << failure.what() << '\n';
      status = std::max(status, failure.status == Status::file ? Status::file : Status::no);
    }
  }
  return status;
}

}  // namespace command
