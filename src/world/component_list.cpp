#include "weft/world/component_list.hpp"

#include <algorithm>
#include <new>

#include "storage/family.hpp"

namespace weft {
namespace detail {
namespace {

template <class Construct>
void* new_listed(const Lifetime& lifetime, const Construct& construct) {
  void* block = ::operator new(lifetime.size, std::align_val_t{lifetime.alignment});
  Finally undo([&] { ::operator delete(block, std::align_val_t{lifetime.alignment}); });
  construct(block);
  undo.dismiss();
  return block;
}

void delete_listed(const ListedValue& listed) noexcept {
  destroy_at(listed.type->lifetime, listed.value);
  ::operator delete(listed.value, std::align_val_t{listed.type->lifetime.alignment});
}

template <class List>
auto find_listed(List& values, const TypeInfo& type) noexcept {
  return std::ranges::find_if(
      values, [&](const ListedValue& listed) { return same_type(*listed.type->name, *type.name); });
}

}  // namespace

void* put_value(ComponentList& list, const TypeInfo& type, void* value) {
  const auto found = find_listed(list.values_, type);
  if (found != list.values_.end()) {
    destroy_at(type.lifetime, found->value);
    move_into(type.lifetime, found->value, value);
    return found->value;
  }
  list.values_.reserve(list.values_.size() + 1);
  void* held = new_listed(type.lifetime, [&](void* to) { move_into(type.lifetime, to, value); });
  list.values_.push_back({&type, held});
  return held;
}

}  // namespace detail

ComponentList::ComponentList(const ComponentList& other) : ComponentList() {
  values_.reserve(other.size());
  for (const detail::ListedValue& listed : other.values_) {
    const detail::Lifetime& lifetime = listed.type->lifetime;
    values_.push_back({listed.type, detail::new_listed(lifetime, [&](void* to) {
                         detail::copy_into(lifetime, to, listed.value, 1);
                       })});
  }
}

ComponentList::~ComponentList() {
  for (const detail::ListedValue& listed : values_) detail::delete_listed(listed);
}

void ComponentList::put_all(ComponentList other) {  // NOLINT(*-value-param): it is moved from
  for (const detail::ListedValue& listed : other.values_) {
    detail::put_value(*this, *listed.type, listed.value);
  }
}

void* ComponentList::value_of(const detail::TypeInfo& type) const noexcept {
  const auto found = detail::find_listed(values_, type);
  return found == values_.end() ? nullptr : found->value;
}

bool ComponentList::erase(const detail::TypeInfo& type) noexcept {
  const auto found = detail::find_listed(values_, type);
  if (found == values_.end()) return false;
  detail::delete_listed(*found);
  values_.erase(found);
  return true;
}

Value ComponentList::edit(std::string_view name) {
  for (const detail::ListedValue& listed : values_) {
    if (listed.type->contents().name == name) return {listed.type->contents(), listed.value};
  }
  detail::fail(ErrorKind::absent, "the ComponentList has no \"", name.substr(0, 100), "\"");
}

}  // namespace weft
