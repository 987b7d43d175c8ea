#include "inspector/edit.hpp"

#include <cstring>

#include "persist/refuse.hpp"
#include "persist/scene_values.hpp"
#include "weft/world/contents.hpp"

namespace weft::detail::inspector {
namespace {

class Copy {
 public:
  Copy(const TypeInfo& type, const std::byte* stored, bool in_lanes)
      : lifetime_(type.lifetime), memory_(type.lifetime) {
    if (in_lanes) {
      type.lanes.load(get(), stored);
    } else if (lifetime_.copy != nullptr) {
      lifetime_.copy(get(), stored, 1);
    } else {
      std::memcpy(get(), stored, lifetime_.size);
    }
  }
  Copy(const Copy&) = delete;
  Copy& operator=(const Copy&) = delete;
  ~Copy() {
    if (lifetime_.destroy != nullptr) lifetime_.destroy(get(), 1);
  }

  [[nodiscard]] void* get() const noexcept { return memory_.get(); }

 private:
  const Lifetime& lifetime_;
  Specimen memory_;
};

}  // namespace

void apply_edit(World& world, Entity entity, const TypeInfo& type, std::string_view path,
                JsonValue value) {
  const State& state = head_of(world).state;
  const Store& store = *find_store(state, type);
  const std::string_view name = type.contents().name;
  if (entity && !world.alive(entity)) refuse(ErrorKind::absent, "entity ", entity, " is not alive");
  const std::byte* stored = entity                     ? stored_for(state, store, entity)
                            : store.resource.size != 0 ? store.resource.page
                                                       : nullptr;
  if (stored == nullptr) {
    refuse(ErrorKind::absent, entity ? joined("entity ", entity) : "the world", " has no ", name);
  }
  if (type.contents().kind == Type::Kind::opaque || type.tag || !type.copyable) {
    refuse(ErrorKind::misuse, name, " has no reflected fields to edit");
  }
  const Copy copy(type, stored, entity && type.in_lanes());
  const Value whole(type.contents(), copy.get());
  constexpr std::uint64_t most_bytes = 64 << 20;
  JsonAllowance allowance(most_bytes);
  ValueReader{allowance, read_id, true}.read(value, path.empty() ? whole : whole[path]);
  if (entity) {
    ComponentList list;
    put_value(list, type, copy.get());
    world.add(entity, std::move(list));
  } else {
    set_resource(head_of(world), type, copy.get());
  }
}

}  // namespace weft::detail::inspector
