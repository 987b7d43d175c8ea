// A hook's call: a pass over one entity.
#include "weft/query/hooks.hpp"

#include "query/rows.hpp"
#include "world/hooks.hpp"

namespace weft::detail {
namespace {

class BoundHook final : public Hook {
 public:
  BoundHook(WorldCore& world, const HookInfo& info, HookOptions chosen)
      : Hook(*world.pool),
        world_(world),
        info_(info),
        stores_(info.signature->size, world.pool),
        pass_{info.signature,
              {&world.state, &world, Source::Mode::exclusive},
              stores_.data(),
              &world.retired},
        function_element_{info.function, world.pool} {
    kind = info.kind == HookKind::construct ? HookKind::match : info.kind;
    constructs = info.kind == HookKind::construct;
    options = chosen;
    equal = info.equal;
    of_system = info.system != nullptr;
    find_stores(pass_);
    if (kind == HookKind::replace) replaced = stores_[1];
    if (info.owner != nullptr) owner = &world.store_for(*info.owner);
    if (owner != nullptr && !of_system) clauses.push_back({owner, Clause::Kind::required, true});
    add_clauses(*info.signature);
    if (of_system) add_clauses(*info.system);
    exclude_unless_named(type_info<Prefab>);
    if (info.kind != HookKind::construct) exclude_unless_named(type_info<Disabled>);
  }
  ~BoundHook() { release(function_); }

  void take_function(void* function) {
    function_ = new_page(function_element_, 1);
    move_into(function_element_, function_, function);
    header_of(function_).count = 1;
  }

  void run(Entity entity, Tape& commands, const void* old) override;
  void dispose(Pool& pool) noexcept override { pool.unmake(this); }

 private:
  void add_clauses(const Signature& signature);
  void exclude_unless_named(const TypeInfo& tag);
  [[nodiscard]] void* callee() const;

  WorldCore& world_;
  HookInfo info_;
  Vector<Store*> stores_;
  Pass pass_;
  Element function_element_;
  std::byte* function_ = nullptr;
};

void BoundHook::add_clauses(const Signature& signature) {
  const std::span<const Term> terms = signature.terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    if (!term.of_row() || term.role == Role::optional) continue;
    Store* store = &world_.store_for(*term.type);
    if (term.role == Role::any_of) {
      clauses.push_back({store, Clause::Kind::any_of, ends_parameter(terms, i)});
    } else {
      clauses.push_back(
          {store, term.demands() ? Clause::Kind::required : Clause::Kind::excluded, true});
    }
  }
}

void BoundHook::exclude_unless_named(const TypeInfo& tag) {
  const bool named = info_.signature->hidden_by(tag.duty) == 0 ||
                     (of_system && info_.system->hidden_by(tag.duty) == 0);
  if (!named) clauses.push_back({&world_.store_for(tag), Clause::Kind::excluded, true});
}

void* BoundHook::callee() const {
  if (!of_system) return function_;
  const TypeInfo& system = *info_.owner;
  if (system.tag) return tag_bytes;
  void* stored = info_.writes_state ? write_resource(world_, system) : owner->resource.page;
  if (stored == nullptr) fail_no_resource(system);
  return value_of(*owner->type, stored);
}

void BoundHook::run(Entity entity, Tape& commands, const void* old) {
  const Signature& signature = *pass_.signature;
  pass_.clock = world_.state.clock;
  admit(pass_);
  Scope scope{callee(), stores_.data(), &commands, pass_.source.pinned()};
  scope.probe = const_cast<void*>(old);
  const Location location = slot_at(world_.state, entity.index()).location;
  Word segment[segment_head + max_columns];
  raise_guard(pass_);
  const Finally lower([&] { lower_guard(pass_); });
  if (!signature.gathered) {
    open_span(pass_, {location, 1, 0}, writes_reported(pass_), segment);
    info_.call(scope, segment);
    return;
  }
  Rows rows;
  rows.count = 1;
  rows.entities[0] = &entity;
  rows.locations[0] = location;
  Batch batches[max_columns];
  fill_batches(pass_, rows, batches, segment);
  const Finally stamp([&] { stamp_written(pass_, rows, batches); });
  info_.call(scope, segment);
}

void check_writes_only_unversioned(const HookInfo& info) {
  const auto check = [](const TypeInfo& type) {
    if (type.storage == Storage::unversioned) return;
    fail(ErrorKind::misuse,
         "a hook with on_restore may change only unversioned data, but this one writes ", type,
         "; make that const");
  };
  for (const Term& term : info.signature->terms()) {
    if (term.writes()) check(*term.type);
  }
  if (info.system != nullptr && info.writes_state && !info.owner->tag) check(*info.owner);
}

}  // namespace

HookId add_hook(WorldHead& head, const HookInfo& info, void* function, HookOptions options) {
  constexpr std::string_view calls[] = {"on_match", "on_unmatch", "on_replace", "on_construct"};
  // A declared hook comes with its type, which any call may be the first to name.
  WorldCore& world = info.owner != nullptr
                         ? static_cast<WorldCore&>(head)
                         : admit_outside_passes(head, calls[static_cast<std::size_t>(info.kind)]);
  if (options.on_restore) check_writes_only_unversioned(info);
  Hooks& hooks = Hooks::of(world);
  auto* hook = world.pool->make<BoundHook>(world, info, options);
  Finally dispose([&] { hook->dispose(*world.pool); });
  if (function != nullptr) hook->take_function(function);
  const HookId id = hooks.add(*hook);
  dispose.dismiss();
  if (hook->kind == HookKind::match && options.existing && info.owner == nullptr) {
    Finally undo([&] { hooks.remove(id); });
    const HookScope scope(world);
    hooks.run_for_matches(*hook);
    scope.settle();
    undo.dismiss();
  }
  return id;
}

}  // namespace weft::detail
