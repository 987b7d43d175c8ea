// A command on a tape is a `Record`, the address of each value, and then the values.
#include "weft/world/commands.hpp"

#include <algorithm>
#include <bit>

#include "weft/world/partition.hpp"
#include "world/changes.hpp"

namespace weft::detail {
namespace {

struct Record {
  Command command;
  std::size_t size;
  std::uint32_t value_count;
  bool trivial;

  void** values() noexcept { return reinterpret_cast<void**>(this + 1); }
};

template <class Visit>
void for_each_record(const Tape& tape, Visit&& visit) {
  tape.for_each_run([&](std::byte* at, const std::byte* end) {
    while (at != end) {
      auto& record = *reinterpret_cast<Record*>(at);
      at += record.size;
      visit(record);
    }
  });
}

/// `spawned` is null if no command of the tape can refer to an earlier one.
void apply_command(WorldCore& world, Record& entry, Vector<Entity>* spawned) {
  const Command& command = entry.command;
  const auto resolve = [&](bool pending, std::uint64_t bits) {
    return pending ? (*spawned)[static_cast<std::size_t>(bits)] : Entity::from_bits(bits);
  };
  const auto alive = [&](Entity entity) { return find_slot(world.state, entity) != nullptr; };
  const auto note = [&](Entity entity) {
    if (spawned != nullptr) spawned->push_back(entity);
  };
  const Entity target = resolve(command.pending, command.target);
  const Entity other = resolve(command.other_pending, command.other);
  if (world.partition != nullptr && world.partition->intercept(command, target, entry.values())) {
    return;
  }
  switch (command.operation) {
    case Operation::spawn:
      note(spawn_values(world, *command.bundle, entry.values()));
      break;
    case Operation::add:
      add_values(world, target, *command.bundle, entry.values());
      break;
    case Operation::remove:
      remove(world, target, *command.bundle);
      break;
    case Operation::destroy:
      destroy(world, target);
      break;
    case Operation::run:
      command.run(entry.values()[0], *world.owner);
      break;
    case Operation::set_parent:
      if (alive(other) || (!other && !command.other_pending)) set_parent(world, target, other);
      break;
    case Operation::link:
      if (alive(other)) link(world, target, other, *command.relation, entry.values()[0]);
      break;
    case Operation::unlink:
      unlink(world, target, other, *command.relation);
      break;
    case Operation::instantiate:
      note(alive(target)
               ? copy_subtree(world, target, Copy::instance, *command.bundle, entry.values())
               : Entity());
      break;
  }
}

}  // namespace

void Tape::grow(std::size_t size, std::size_t alignment) {
  constexpr std::size_t first_size = 1024;
  constexpr std::size_t usual_size = 16384;
  const std::size_t offset = std::max<std::size_t>(alignment, 64);
  const std::size_t total =
      std::max(first_ == nullptr ? first_size : usual_size, std::bit_ceil(offset + size));
  auto* memory = static_cast<std::byte*>(pool_->take(total, offset));
  auto* fresh = ::new (memory) Block{nullptr, memory + offset, nullptr, total, offset};
  if (last_ != nullptr) last_->end = cursor_;
  (last_ != nullptr ? last_->next : first_) = fresh;
  last_ = fresh;
  cursor_ = fresh->begin;
  limit_ = memory + total;
}

void Tape::clear() noexcept {
  while (first_ != nullptr) {
    Block* used = std::exchange(first_, first_->next);
    pool_->give(used, used->size, used->alignment);
  }
  cursor_ = limit_ = nullptr;
  last_ = nullptr;
  partial = nullptr;
  commands = 0;
}

void record(Tape& tape, const Command& command, Values values) {
  constexpr std::size_t alignment = alignof(Record);
  const auto count = static_cast<std::uint32_t>(values.size());
  const std::size_t head_size = sizeof(Record) + count * sizeof(void*);
  std::size_t most = head_size + alignment;
  for (std::uint32_t i = 0; i < count; ++i) {
    most += command.bundle->types[i]->lifetime.size + command.bundle->types[i]->lifetime.alignment;
  }
  std::byte* start = tape.room(most, alignment);
  auto* entry = ::new (start) Record{command, 0, count, true};
  const auto aligned = [](std::byte* at, std::size_t to) {
    return at + (-reinterpret_cast<std::uintptr_t>(at) & (to - 1));
  };
  std::byte* at = start + head_size;
  for (std::uint32_t i = 0; i < count; ++i) {
    const TypeInfo& type = *command.bundle->types[i];
    entry->values()[i] = at = aligned(at, type.lifetime.alignment);
    if (type.tag) continue;
    move_into(type.lifetime, at, values.begin()[i]);
    entry->trivial = entry->trivial && type.lifetime.destroy == nullptr;
    at += type.lifetime.size;
  }
  entry->size = static_cast<std::size_t>(aligned(at, alignment) - start);
  tape.advance(entry->size);
  ++tape.commands;
}

void fail_foreign_pending() {
  fail(ErrorKind::misuse,
       "a Pending can be used only by later commands of the call that spawned it; to keep a link, "
       "spawn within Commands::run and store the Entity");
}

void drop_commands(Tape& tape) noexcept {
  for_each_record(tape, [](Record& entry) {
    for (std::uint32_t i = 0; !entry.trivial && i < entry.value_count; ++i) {
      const TypeInfo& type = *entry.command.bundle->types[i];
      if (!type.tag) destroy_at(type.lifetime, entry.values()[i]);
    }
  });
  tape.clear();
}

void apply_commands(WorldCore& world, Tape& tape) {
  if (tape.empty()) return;
  const Finally drop([&] { drop_commands(tape); });
  admit_change(world, "applying an inner pass's commands", true);
  std::size_t begun = 0;
  resume_commands(world, tape, begun);
}

void resume_commands(WorldCore& world, const Tape& tape, std::size_t& begun) {
  Vector<Entity> spawned(world.pool);
  spawned.reserve(tape.spawns);
  ++world.applying;
  const Finally leave([&] { --world.applying; });
  std::size_t passed = 0;
  for_each_record(tape, [&](Record& entry) {
    if (passed++ < begun) return;
    ++begun;
    apply_command(world, entry, tape.spawns != 0 ? &spawned : nullptr);
  });
}

}  // namespace weft::detail
