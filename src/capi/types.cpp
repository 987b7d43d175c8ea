// Types by name.
#include <algorithm>

#include "capi/handles.hpp"
#include "runtime/definition.hpp"
#include "weft/world/erased.hpp"

namespace weft::detail::capi {
namespace {

using runtime::Schema;
using runtime::View;

Schema schema_from(const weft_layout* described) {
  const weft_layout& layout = given(described, "the layout");
  Schema schema{std::string(given_text(layout.name, "the layout's name")), layout.size};
  for (const weft_field& field : given(layout.fields, layout.field_count, "the layout's fields")) {
    const std::string_view name = given_text(field.name, "a field's name");
    schema.fields.push_back({std::string(name), runtime::to_scalar(number_in(field.kind), name),
                             field.offset, field.count});
    if (schema.fields.size() > runtime::max_fields) break;
  }
  runtime::check_layout(schema);
  const auto* defaults = static_cast<const std::byte*>(layout.defaults);
  if (defaults != nullptr) schema.defaults.assign(defaults, defaults + layout.size);
  schema.sparse = layout.sparse;
  return schema;
}

const TypeInfo& known_type(const State& state, std::string_view name) {
  const TypeInfo* type = find_known(state, name);
  if (type == nullptr) {
    refuse(ErrorKind::absent, "the world knows no type named ", name,
           "; define it, or name it in the host's world.declare<...>()");
  }
  return *type;
}

runtime::ViewPointer view_on(const State& state, const TypeInfo& type, Schema schema) {
  if (type.keeper == nullptr) {
    return std::make_shared<View>(std::move(schema), type, keep_known_types(state));
  }
  // The definition itself, which need not keep the world's memory.
  type.keeper->retain();
  const std::shared_ptr<const Keeper> owner(type.keeper, [](auto* held) { held->release(); });
  const auto& definition = static_cast<const runtime::Definition&>(*type.keeper);
  return std::make_shared<View>(std::move(schema), definition.info(), owner);
}

/// The same view gives the same handle, so asking again costs no memory.
const weft_type* handle_for(const weft_world& world, runtime::ViewPointer view) {
  const std::lock_guard lock(world.handles->mutex);
  for (const weft_type& type : world.handles->types) {
    if (type.view->schema() == view->schema() &&
        same_type(*type.view->type().name, *view->type().name)) {
      return &type;
    }
  }
  const Schema& schema = view->schema();
  std::vector<weft_field> fields;
  fields.reserve(schema.fields.size());
  for (const runtime::SchemaField& field : schema.fields) {
    fields.push_back(
        {field.name.c_str(), static_cast<weft_kind>(field.scalar), field.offset, field.count});
  }
  const weft_layout layout{schema.name.c_str(),
                           schema.size,
                           fields.data(),
                           fields.size(),
                           schema.defaults.empty() ? nullptr : schema.defaults.data(),
                           view->type().storage == Storage::sparse};
  return &world.handles->types.emplace_back(weft_type{std::move(view), std::move(fields), layout});
}

}  // namespace
}  // namespace weft::detail::capi

using namespace weft::detail::capi;  // NOLINT(google-build-using-namespace)

weft_status weft_define(weft_world* world, const weft_layout* layout, const weft_type** type) {
  return attempt([&] {
    const weft_type*& result = given(type, "the place for the type");
    Schema schema = schema_from(layout);
    const weft::detail::TypeInfo* known = find_known(state_in(world), schema.name);
    const auto view = known == nullptr ? View::define(std::move(schema))
                                       : view_on(state_in(world), *known, std::move(schema));
    if (!view->is_whole()) {
      weft::detail::refuse(weft::ErrorKind::misuse, "the world knows a ", view->name(),
                           " with more fields; list them all, or call weft_use");
    }
    if (known == nullptr) {
      declare(weft::detail::head_of(world_of(world)), view->type(), nullptr, nullptr);
    }
    result = handle_for(*world, view);
  });
}

weft_status weft_use(weft_world* world, const weft_layout* layout, const weft_type** type) {
  return attempt([&] {
    const weft_type*& result = given(type, "the place for the type");
    Schema schema = schema_from(layout);
    const weft::detail::TypeInfo& known = known_type(state_in(world), schema.name);
    result = handle_for(*world, view_on(state_in(world), known, std::move(schema)));
  });
}

weft_status weft_find_type(weft_world* world, const char* name, const weft_type** type) {
  return attempt([&] {
    const weft_type*& result = given(type, "the place for the type");
    const weft::detail::TypeInfo& known = known_type(state_in(world), given_text(name, "the name"));
    Schema schema = weft::detail::runtime::schema_of(known, name);
    result = handle_for(*world, view_on(state_in(world), known, std::move(schema)));
  });
}

const weft_layout* weft_type_layout(const weft_type* type) {
  return type == nullptr ? nullptr : &type->layout;
}
