#include "wire/staging.hpp"

#include "persist/converter.hpp"

namespace weft::detail::wire {

void* Staging::make(const TypeInfo& type) {
  if (values_.size() == values_.capacity()) {
    types_.reserve(2 * values_.size() + 8);
    values_.reserve(2 * values_.size() + 8);
  }
  void* value = memory_.allocate(type.lifetime.size, type.lifetime.alignment);
  construct_default(type.contents(), value);
  types_.push_back(&type);
  values_.push_back(value);
  return value;
}

void Staging::clear() noexcept {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (types_[i]->lifetime.destroy != nullptr) types_[i]->lifetime.destroy(values_[i], 1);
  }
  types_.clear();
  values_.clear();
  memory_.release();
}

Entity Staging::spawn(WorldHead& world) {
  const Entity entity = spawn_erased(world, types_, values_.data());
  clear();
  return entity;
}

void Staging::add_to(WorldHead& world, Entity entity) {
  if (!types_.empty()) add_erased(world, entity, types_, values_.data());
  clear();
}

}  // namespace weft::detail::wire
