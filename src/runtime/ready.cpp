#include "runtime/ready.hpp"

#include <cstring>

namespace weft::detail::runtime {

// The others delegate to this, so that the destructor runs if they throw.
Ready::Ready(std::size_t count)
    : memory_(buffer_, sizeof(buffer_), std::pmr::new_delete_resource()),
      types_(&memory_),
      values_(&memory_) {
  types_.reserve(count);
  values_.reserve(count);
}

Ready::Ready(std::span<const Given> components) : Ready(components.size()) {
  for (const Given& given : components) {
    const TypeInfo& type = given.view->type();
    void* place = memory_.allocate(type.lifetime.size, type.lifetime.alignment);
    given.view->construct(place, given.outer);
    types_.push_back(&type);
    values_.push_back(place);
  }
}

Ready::Ready(Given changed, const void* base) : Ready(1) {
  const TypeInfo& type = changed.view->type();
  void* place = memory_.allocate(type.lifetime.size, type.lifetime.alignment);
  if (type.lifetime.copy != nullptr) {
    type.lifetime.copy(place, base, 1);
  } else {
    std::memcpy(place, base, type.lifetime.size);
  }
  types_.push_back(&type);
  values_.push_back(place);
  changed.view->write(Column::one(place), changed.outer);
}

Ready::~Ready() {
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (types_[i]->lifetime.destroy != nullptr) types_[i]->lifetime.destroy(values_[i], 1);
  }
}

}  // namespace weft::detail::runtime
