#include "cluster/part.hpp"

namespace weft::detail::cluster {
namespace {

std::string_view name_of(const SystemInfo& system) noexcept { return system.type->name->text; }

/// Refuses what would give other results on another number of ranks.
void check_member(const SystemInfo& system, const Signature& signature) {
  const auto refuse_if = [&](bool wrong, std::string_view why) {
    if (wrong)
      refuse(ErrorKind::misuse, "system ", name_of(system), " cannot run in a Cluster: ", why);
  };
  refuse_if(system.budget != 0, "a budget would be for each rank");
  for (const Term& term : signature.terms()) {
    refuse_if(term.role == Role::added || (term.nested && term.nested->has(Role::added)),
              "Added would also match what has come from another rank; use a tag");
    if (!signature.per_row) continue;
    refuse_if(term.role == Role::query && (term.nested->duties & duty_ghost) == 0,
              "its Query would see only this rank's entities; use a grid, or add const Ghost* to "
              "see those within reach too");
    refuse_if(
        term.role == Role::resource && term.writes() && term.storage != Storage::unversioned,
        "its each writes a resource, of which every rank has a copy; use reduce, or an event");
  }
}

}  // namespace

Part::Part(World& world, Population::Survey survey, double reach, const ClusterOptions& options)
    : ranks(options.timeout),
      population(world, ranks, std::move(survey), reach),
      world_(world),
      options_(options),
      commands_(ranks.count()) {
  ids = find_store(head_of(world).state, type_info<GlobalId>);
  set_partition(head_of(world), this);
}

Part::~Part() { set_partition(head_of(world_), nullptr); }

void Part::settle() {
  require_between_ticks(head_of(world_), "a Cluster's call");
  forward_commands({"beginning a call of its Cluster"});
  has_named_own_ = population.name_own("the program") || has_named_own_;
}

void Part::divide() {
  if (!population.name_shared("the program") && has_named_own_) {
    raise(ErrorKind::misuse,
          "divide must come straight after the spawning; an earlier size, digest or save has "
          "taken each rank's entities for its own");
  }
}

void Part::tick(const std::function<void(World& world)>& run) {
  const Clock::time_point start = Clock::now();
  const Clock::duration waited = ranks.waited;
  settle();
  std::optional<double> load;
  if (options_.balance_every != 0 && world_.tick_count() % options_.balance_every == 0) {
    const std::chrono::duration<double> worked = std::exchange(worked_, {});
    load = options_.balance == Balance::time ? worked.count() : 0;
  }
  population.migrate(load);
  ghosts_are_stale_ = true;
  has_named_own_ = false;
  run(world_);
  population.cargo.drop_keys_of_ghosts();
  in_shared_member_ = false;
  worked_ += Clock::now() - start - (ranks.waited - waited);
}

void Part::before(const Caller& caller) {
  const Signature& signature = caller.signature;
  check_member(caller.system, signature);
  in_shared_member_ = !is_local(signature);
  const bool sees_others =
      signature.has(Role::lookup) || signature.has(Role::query) || signature.has(Role::world);
  if (sees_others && std::exchange(ghosts_are_stale_, false)) population.refresh_ghosts();
}

void Part::after(const Caller& caller) {
  const Signature& signature = caller.signature;
  const bool restructures =
      !caller.system.rebuilds_grid && (signature.has(Role::commands) || signature.has(Role::world));
  in_shared_member_ = false;
  ghosts_are_stale_ = ghosts_are_stale_ || restructures || signature.writes_components ||
                      signature.has(Role::query);
  if (!restructures) return;
  population.cargo.drop_keys_of_ghosts();
  if (is_local(signature)) {
    forward_commands({"passing on the commands of ", name_of(caller.system)});
    population.name_own(name_of(caller.system));
  } else {
    population.name_shared(name_of(caller.system));
  }
}

bool Part::intercept(const Command& command, Entity target, void* const* values) {
  using enum Operation;
  population.cargo.drop_keys_of_ghosts();
  const Operation operation = command.operation;
  if ((operation != add && operation != remove && operation != destroy) ||
      !world_.has<Ghost>(target)) {
    return false;
  }
  // Its owner gives the same command.
  if (in_shared_member_) return true;
  population.for_each_owner(target, [&](std::size_t rank) {
    Parcel& parcel = commands_[rank];
    const std::uint32_t count = operation == destroy ? 0 : command.bundle->size;
    parcel.out.number(population.identities.name_of(target));
    parcel.out.plain(operation);
    parcel.out.number(count);
    for (std::uint32_t i = 0; i < count; ++i) {
      const Carried& type = population.cargo.carried(*command.bundle->types[i]);
      Cargo::pack_type(parcel, type);
      if (operation == add) type.codec.write(parcel.out, values[i], population.identities);
    }
  });
  return true;
}

void Part::forward_commands(Step step) {
  wire::Staging staging;
  std::vector<const TypeInfo*> types;
  for (const Bytes bytes : population.send(step, commands_)) {
    for (Unpacking parcel(bytes); !parcel.in.empty(); staging.clear(), types.clear()) {
      const Entity target = population.identities.find(parcel.in.number());
      const auto operation = parcel.in.plain<Operation>();
      for (std::size_t left = parcel.in.count(); left != 0; --left) {
        const Carried& type = population.cargo.unpack_type(parcel);
        types.push_back(type.type);
        if (operation != Operation::add) continue;
        staging.read(parcel.in, *type.type, type.codec, population.identities);
      }
      if (!population.identities.owns(target)) continue;
      if (operation == Operation::add) staging.add_to(head_of(world_), target);
      if (operation == Operation::remove) remove_erased(head_of(world_), target, types);
      if (operation == Operation::destroy) world_.destroy(target);
    }
  }
}

}  // namespace weft::detail::cluster
