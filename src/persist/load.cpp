// Loading a save or applying a delta: matching its types to the world's, and then a restore.
#include <set>

#include "persist/loader.hpp"
#include "persist/outline.hpp"
#include "persist/replay_ticks.hpp"
#include "persist/reshape.hpp"
#include "weft/persist/save.hpp"
#include "weft/world/known_types.hpp"

namespace weft {
namespace detail {
namespace {

struct TypeMatch {
  std::vector<const TypeInfo*> types;
  std::vector<Destiny> destinies;
  std::set<std::string> dropped;

  [[nodiscard]] bool is_direct() const noexcept {
    return std::ranges::count(destinies, Destiny::unchanged) == std::ssize(destinies);
  }
};

Destiny destiny_of(const ListedType& listed, const TypeInfo* type) noexcept {
  if ((listed.roles & ~std::uint32_t{saved_record}) == 0) return Destiny::unchanged;
  if (type == nullptr && listed.shape == none && (listed.roles & ~roles_without_values) == 0) {
    return Destiny::unchanged;
  }
  if (type == nullptr || type->storage == Storage::unversioned) return Destiny::dropped;
  const bool sparse = type->storage == Storage::sparse;
  if ((listed.roles & (sparse ? saved_in_tables : saved_sparse)) == 0) return Destiny::unchanged;
  return sparse ? Destiny::sparse : Destiny::in_tables;
}

void admit_as_relation(WorldHead& world, const TypeInfo& type) {
  const RelationInfo* relation = find_relation(type);
  if (relation == nullptr) {
    refuse(ErrorKind::absent, "this world does not know ", saved_name(type),
           " as a relation; name it in world.declare<...>() first");
  }
  admit_links(world, *relation);
}

TypeMatch match_types(WorldHead& world, const Preamble& preamble, bool may_drop) {
  const auto is_built_in = [](const ListedType& type) { return type.name.starts_with("weft::"); };
  if (std::ranges::any_of(preamble.types, is_built_in)) declare_built_in_types(world);
  TypeMatch match;
  std::set<const TypeInfo*> taken;
  std::string missing;
  for (const ListedType& listed : preamble.types) {
    const TypeInfo* type = listed.roles == 0 ? nullptr : find_known(world.state, listed.name);
    const Destiny destiny = destiny_of(listed, type);
    match.types.push_back(type);
    match.destinies.push_back(destiny);
    if (destiny == Destiny::dropped) {
      match.dropped.insert(listed.name);
      missing += joined(missing.empty() ? "" : ", ", listed.name);
    } else if (type != nullptr) {
      if (!taken.insert(type).second) {
        refuse(ErrorKind::misuse, "the save has ", saved_name(*type),
               " under two names; take the alias out of its Traits");
      }
      if (listed.shape != none && !is_reflected(*type)) {
        refuse(ErrorKind::misuse, "cannot load ", listed.name,
               ", which is not reflected here; list its fields with WEFT_REFLECT");
      }
      if ((listed.roles & saved_links) != 0) admit_as_relation(world, *type);
    }
  }
  if (!missing.empty() && !may_drop) {
    refuse(ErrorKind::absent, "this world does not know, or keeps unversioned, the saved ", missing,
           "; name each in world.declare<...>() first",
           preamble.is_delta ? "" : ", or set LoadOptions::drop_unknown_types");
  }
  return match;
}

void check_room(const State& state, const Preamble& preamble) {
  if (preamble.alive <= state.max_entities) return;
  refuse(ErrorKind::limit, "cannot load ", preamble.alive, " entities: max_entities is ",
         state.max_entities);
}

Snapshot read_world(WorldHead& world, std::span<const std::byte> bytes, const LoadOptions& options,
                    std::set<std::string>& unknown) {
  FrameReader input(bytes, options);
  if (input.kind() == FileSummary::Kind::delta) {
    refuse(ErrorKind::misuse, "this is a delta, which holds no whole world; call apply");
  }
  const Preamble preamble = read_preamble(input);
  check_room(world.state, preamble);
  TypeMatch match = match_types(world, preamble, options.drop_unknown_types);
  if (match.is_direct()) {
    Snapshot loaded = Loader(world, empty_state, input, preamble, match.types, unknown).load();
    input.finish(input.kind() == FileSummary::Kind::save);
    return loaded;
  }
  // Rows must change tables, which is rare enough to take a detour through an image.
  unknown.merge(match.dropped);
  Image image = read_image(bytes, options);
  reshape(image, match.destinies);
  const std::vector<std::byte> reshaped = write_image(std::exchange(image, {}));
  return read_world(world, reshaped, {.max_bytes = options.max_bytes}, unknown);
}

}  // namespace

Image read_image(std::span<const std::byte> bytes, const LoadOptions& options) {
  FrameReader input(bytes, options);
  Image image = read_image_content(input);
  if (input.kind() == FileSummary::Kind::replay) read_replay_ticks(input);
  input.finish();
  check(image);
  return image;
}

FileSummary verify(std::span<const std::byte> bytes, const LoadOptions& options) {
  FrameReader input(bytes, options);
  if (input.kind() == FileSummary::Kind::delta) {
    read_preamble(input);
    input.finish(false);
  } else {
    read_image(bytes, options);
  }
  return input.summary();
}

LoadReport load_image(World& world, const Image& image, const LoadOptions& options) {
  admit_load(head_of(world), "load");
  return load_bytes(world, write_image(image), {options.drop_unknown_types, options.max_bytes});
}

}  // namespace detail

LoadReport load_bytes(World& world, std::span<const std::byte> bytes, const LoadOptions& options) {
  detail::admit_load(detail::head_of(world), "load");
  std::set<std::string> unknown;
  const Snapshot loaded = detail::read_world(detail::head_of(world), bytes, options, unknown);
  LoadReport report{{unknown.begin(), unknown.end()}};
  world.restore(loaded);
  return report;
}

LoadReport load(World& world, const std::filesystem::path& path, const LoadOptions& options) {
  detail::admit_load(detail::head_of(world), "load");
  return load_bytes(world, detail::read_file(path, options.max_bytes), options);
}

void apply(World& world, std::span<const std::byte> delta, const LoadOptions& options) {
  using namespace detail;  // NOLINT(google-build-using-namespace)
  WorldHead& head = head_of(world);
  admit_load(head, "apply");
  FrameReader input(delta, options);
  if (input.kind() != FileSummary::Kind::delta) {
    refuse(ErrorKind::misuse, "this is a whole save, not a delta; call load_bytes");
  }
  const Preamble preamble = read_preamble(input);
  const auto require_base = [](bool holds, std::string_view what) {
    if (holds) return;
    refuse(ErrorKind::misuse, "the delta was made from another world than this one: ", what,
           " differ");
  };
  require_base(fingerprint(head.state) == preamble.base_print, "their ticks or tables");
  check_room(head.state, preamble);
  const TypeMatch match = match_types(head, preamble, false);
  require_base(match.is_direct(), "their kinds of storage");

  const Snapshot base = world.snapshot();
  std::set<std::string> unknown;
  const Snapshot result =
      Loader(head, state_of(base), input, preamble, match.types, unknown).load();
  input.finish();
  require_base(outline_of_delta(state_of(base), state_of(result)).replaced == preamble.replaced,
               "the values that it replaces");
  world.restore(result);
}

}  // namespace weft
