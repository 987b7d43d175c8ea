#include "mods/manifest.hpp"

#include <algorithm>

#include "runtime/scratch.hpp"

namespace weft::detail::mods {
namespace {

using runtime::Schema;
using runtime::Use;

constexpr std::size_t max_types = 256;
constexpr std::size_t max_systems = 64;
constexpr std::size_t max_orders = 64;
constexpr std::uint32_t entities_access = 7;

// As wasm32 lays out the structs of <weft/guest.h>.
struct GuestField {
  std::uint32_t name, kind, offset, count;
};
struct GuestLayout {
  std::uint32_t name, size, fields, field_count, defaults;
  std::uint8_t sparse;
};
struct GuestTerm {
  std::uint32_t access, type;
};

std::string_view verb_for(std::uint32_t permissions) noexcept {
  return (permissions & may_destroy) != 0   ? "destroy"
         : (permissions & may_spawn) != 0   ? "spawn"
         : (permissions & may_emit) != 0    ? "emit"
         : (permissions & may_write) != 0   ? "write"
         : (permissions & may_receive) != 0 ? "receive"
                                            : "read";
}

void bound_count(std::size_t count, std::size_t most, std::string_view what) {
  if (count > most) fault_at_limit("has more than ", most, " ", what);
}

class Declarations final : public Answerer {
 public:
  Declarations(Sandbox& sandbox, const Permit& permit) : sandbox_(sandbox), permit_(permit) {}

  Manifest take() {
    if (manifest_.name.empty()) fault("declares no name");
    if (!refused_.empty()) fault("asks for what the host does not grant: ", refused_);
    return std::move(manifest_);
  }

  std::uint32_t answer(Request request, const Arguments& given) override {
    if (manifest_.name.empty() != (request == Request::name))
      fault("does not name itself once, first");
    switch (request) {
      case Request::name:
        return set_name(given);
      case Request::stack:
        if (std::exchange(has_stack_, true)) fault("declares two stacks");
        sandbox_.add_scratch({given.a, given.b - given.a});
        return 0;
      case Request::define:
        return define(schema_at(given.a));
      case Request::use:
        return use(schema_at(given.a), given.b);
      case Request::ask:
        return ask(given.a);
      case Request::system:
        return add_system(given);
      case Request::after:
      case Request::before:
        bound_count(manifest_.after.size() + manifest_.before.size() + 1, max_orders, "orders");
        (request == Request::after ? manifest_.after : manifest_.before)
            .push_back(name_at(given.a, ".:<>,", "a system to follow or precede"));
        return 0;
      default:
        fault("uses the world within WEFT_MOD; do that in a system");
    }
  }

 private:
  std::string name_at(std::uint32_t address, std::string_view also, std::string_view what) const {
    const std::string_view name = sandbox_.text_at(address);
    runtime::check_name(name, also, what);
    return std::string(name);
  }

  std::uint32_t set_name(const Arguments& given) {
    manifest_.name = name_at(given.a, "", "the mod");
    if (manifest_.name == "mod") fault("cannot be named mod");
    manifest_.page = {given.b, given.c};
    if (given.b % 8 != 0 || given.c < sizeof(PageHead)) fault("has no room for a page");
    sandbox_.add_scratch(manifest_.page);
    return 0;
  }

  [[nodiscard]] Schema schema_at(std::uint32_t address) const {
    const auto layout = sandbox_.read<GuestLayout>(address);
    Schema schema{name_at(layout.name, ".:<>,", "a type"), layout.size};
    bound_count(layout.field_count, runtime::max_fields, joined("fields in ", schema.name));
    sandbox_.charge(std::uint64_t{layout.field_count} * 4096);
    for (std::uint64_t i = 0; i < layout.field_count; ++i) {
      const auto field = sandbox_.read<GuestField>(layout.fields + i * sizeof(GuestField));
      std::string name = name_at(field.name, ".[]", joined("a field of ", schema.name));
      const runtime::Scalar scalar = runtime::to_scalar(field.kind, name);
      schema.fields.push_back({std::move(name), scalar, field.offset, field.count});
    }
    runtime::check_layout(schema);
    const std::span defaults =
        sandbox_.bytes_at(layout.defaults, layout.defaults == 0 ? 0 : layout.size);
    schema.defaults.assign(defaults.begin(), defaults.end());
    schema.sparse = layout.sparse != 0;
    return schema;
  }

  std::uint32_t add_type(runtime::ViewPointer view, std::uint32_t permissions, bool own) {
    bound_count(manifest_.types.size() + 1, max_types, "types");
    for (const Manifest::KnownType& other : manifest_.types) {
      if (other.view->name() == view->name()) fault("declares ", view->name(), " twice");
    }
    std::vector<ValueRule> rules;
    for (const ValueRule& rule : permit_.rules) {
      if (same_type(*rule.type->name, *view->type().name)) rules.push_back(rule);
    }
    manifest_.types.push_back({std::move(view), permissions, own, std::move(rules)});
    return static_cast<std::uint32_t>(manifest_.types.size());
  }

  std::uint32_t define(Schema schema) {
    runtime::check_name(schema.name, "", "a type of the mod's own");
    schema.name = joined(manifest_.name, ".", schema.name);
    return add_type(runtime::View::define(std::move(schema)), may_read | may_write, true);
  }

  /// The declarations go on, so that the error lists all that is refused.
  std::uint32_t note_refusal(std::uint32_t wanted, std::uint32_t granted, std::string_view name) {
    if ((wanted & if_granted) != 0 || refused_.size() > 512) return 0;
    refused_ += joined(refused_.empty() ? "" : ", ", "to ", verb_for(wanted & ~granted),
                       name.empty() ? "" : " ", name);
    return 0;
  }

  std::uint32_t use(Schema schema, std::uint32_t wanted) {
    const std::uint32_t permissions = wanted & ~if_granted;
    if (permissions == 0 || permissions > (may_read | may_write | may_receive | may_emit)) {
      fault("asks for ", schema.name, " with no permission that a type can have");
    }
    if (!schema.defaults.empty())
      fault("gives defaults for ", schema.name, ", which is the host's");
    const TypeInfo* type = nullptr;
    std::uint32_t granted = 0;
    for (const Permit::Granted& grant : permit_.types) {
      if (grant.type->contents().name != schema.name) continue;
      if (type != nullptr && !same_type(*type->name, *grant.type->name)) {
        refuse(ErrorKind::misuse, "the host grants two types named ", schema.name);
      }
      type = grant.type;
      granted |= grant.permissions;
    }
    if ((permissions & ~granted) != 0) return note_refusal(wanted, granted, schema.name);
    return add_type(std::make_shared<runtime::View>(std::move(schema), *type, nullptr), permissions,
                    false);
  }

  std::uint32_t ask(std::uint32_t wanted) {
    const std::uint32_t permissions = wanted & ~if_granted;
    if ((permissions & ~(may_spawn | may_destroy)) != 0)
      fault("asks to use a type without naming it");
    if ((permissions & ~permit_.permissions) != 0)
      return note_refusal(wanted, permit_.permissions, "");
    manifest_.permissions |= permissions;
    return 1;
  }

  std::uint32_t add_system(const Arguments& given) {
    if (!refused_.empty()) return 0;
    bound_count(manifest_.systems.size() + 1, max_systems, "systems");
    Manifest::System system{name_at(given.a, " ", "a system"), given.b, nullptr, {}, {}, 0};
    bound_count(given.d, runtime::max_needs, joined("terms in ", system.name));
    std::vector<runtime::Need> needs;
    std::size_t row_bytes = 0;
    for (std::uint64_t i = 0; i < given.d; ++i) {
      const auto term = sandbox_.read<GuestTerm>(given.c + i * sizeof(GuestTerm));
      if (term.access == 0 || term.access > entities_access) {
        fault("has a term of no known access in ", system.name);
      }
      system.columns.push_back(term.access == entities_access ? system.entities : needs.size());
      if (term.access == entities_access) {
        row_bytes += sizeof(Entity);
        continue;
      }
      runtime::Need need{static_cast<Use>(term.access)};
      need.view = manifest_
                      .type(term.type, need.writes() ? may_write : may_read,
                            joined("has a term in ", system.name, " for"))
                      .view;
      needs.push_back(std::move(need));
      system.ids.push_back(term.type);
    }
    if (given.d != 0) {
      system.terms = std::make_unique<runtime::Terms>(std::move(needs), runtime::Runs::as_query);
      row_bytes += system.terms->row_bytes();
      const std::size_t fixed = runtime::padded(sizeof(PageHead)) + runtime::padded(1) * given.d;
      if (manifest_.page.size < fixed + row_bytes) {
        fault_at_limit("has no room for one row of ", system.name, "; raise WEFT_PAGE_BYTES");
      }
      system.most_rows = std::min<std::size_t>(
          max_page_rows, (manifest_.page.size - fixed) / std::max<std::size_t>(row_bytes, 1));
    }
    manifest_.systems.push_back(std::move(system));
    return 0;
  }

  Sandbox& sandbox_;
  const Permit& permit_;
  Manifest manifest_;
  std::string refused_;
  bool has_stack_ = false;
};

}  // namespace

const Manifest::KnownType& Manifest::type(std::uint32_t id, std::uint32_t wanted,
                                          std::string_view deed) const {
  if (id == 0 || id > types.size()) fault(deed, " a type that it has not declared");
  const KnownType& known = types[id - 1];
  if ((wanted & ~known.permissions) != 0) {
    fault(deed, " ", known.view->name(), ", which it did not ask to ", verb_for(wanted));
  }
  return known;
}

Manifest read_manifest(Sandbox& sandbox, const Permit& permit) {
  try {
    Declarations declarations(sandbox, permit);
    sandbox.call(declarations, Export::declare);
    Manifest manifest = declarations.take();
    sandbox.finish_declaring(manifest.name);
    return manifest;
  } catch (const Fault& failure) {
    raise(failure.kind, std::string("it ") += failure.deed);
  }
}

}  // namespace weft::detail::mods
