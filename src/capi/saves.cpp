// Snapshots, hashes and saves.
#include <filesystem>

#include "capi/handles.hpp"
#include "weft/persist/save.hpp"
#include "weft/persist/text.hpp"

namespace weft::detail::capi {
namespace {

std::filesystem::path path_from(const char* path) {
  const std::string_view text = given_text(path, "the path");
  return std::u8string(text.begin(), text.end());
}

template <class Load>
weft_status load_with(const weft_load_options* options, const Load& load) noexcept {
  return attempt([&] {
    const LoadReport report = load(LoadOptions{options != nullptr && options->drop_unknown_types});
    if (options == nullptr || options->unknown == nullptr) return;
    std::string lines;
    for (const std::string& name : report.unknown) lines.append(name).append("\n");
    *options->unknown = copy_bytes(lines.data(), lines.size());
  });
}

template <class Write>
weft_status write_with(weft_bytes* bytes, const Write& write) noexcept {
  return attempt([&] {
    weft_bytes& result = given(bytes, "the place for the result");
    const auto written = write();
    result = copy_bytes(written.data(), written.size());
  });
}

}  // namespace
}  // namespace weft::detail::capi

using namespace weft::detail::capi;  // NOLINT(google-build-using-namespace)

weft_status weft_snapshot_new(weft_world* world, weft_snapshot** snapshot) {
  return attempt([&] {
    weft_snapshot*& result = given(snapshot, "the place for the snapshot");
    result = new weft_snapshot{world_of(world).snapshot(), world->handles};
  });
}

void weft_snapshot_free(weft_snapshot* snapshot) { delete snapshot; }

weft_status weft_restore(weft_world* world, const weft_snapshot* snapshot) {
  return attempt([&] { world_of(world).restore(snapshot_of(snapshot)); });
}

weft_status weft_fork(const weft_snapshot* snapshot, weft_world** world) {
  return attempt([&] {
    weft_world*& result = given(world, "the place for the world");
    weft::World fork(snapshot_of(snapshot));
    result = new weft_world{nullptr, snapshot->handles, std::move(fork)};
    result->world = &*result->owned;
  });
}

weft_status weft_snapshot_get(const weft_snapshot* snapshot, weft_entity entity,
                              const weft_type* type, void* data) {
  return attempt([&] {
    get_component(weft::detail::state_of(snapshot_of(snapshot)), weft::Entity::from_bits(entity),
                  type, data);
  });
}

weft_status weft_hash(const weft_snapshot* snapshot, uint64_t* hash) {
  return attempt(
      [&] { given(hash, "the place for the hash") = weft::hash(snapshot_of(snapshot)); });
}

weft_status weft_save(const weft_snapshot* snapshot, const char* path) {
  return attempt([&] { weft::save(snapshot_of(snapshot), path_from(path)); });
}

weft_status weft_to_bytes(const weft_snapshot* snapshot, weft_bytes* bytes) {
  return write_with(bytes, [&] { return weft::to_bytes(snapshot_of(snapshot)); });
}

weft_status weft_to_json(const weft_snapshot* snapshot, weft_bytes* text) {
  return write_with(text, [&] { return weft::to_json(snapshot_of(snapshot)); });
}

weft_status weft_load(weft_world* world, const char* path, const weft_load_options* options) {
  return load_with(options, [&](const weft::LoadOptions& chosen) {
    return weft::load(world_of(world), path_from(path), chosen);
  });
}

weft_status weft_load_bytes(weft_world* world, const void* bytes, size_t size,
                            const weft_load_options* options) {
  return load_with(options, [&](const weft::LoadOptions& chosen) {
    const auto save = given(static_cast<const std::byte*>(bytes), size, "the save");
    return weft::load_bytes(world_of(world), save, chosen);
  });
}

weft_status weft_load_json(weft_world* world, const char* text, size_t size,
                           const weft_load_options* options) {
  return load_with(options, [&](const weft::LoadOptions& chosen) {
    return weft::load_json(world_of(world), {given(text, size, "the text").data(), size}, chosen);
  });
}
