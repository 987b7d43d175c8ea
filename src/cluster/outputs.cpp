// Events, effects and reductions, between ranks. Row order differs with the number of ranks, so
// events and effects are put in the order of their bytes instead.
#include <algorithm>

#include "cluster/part.hpp"
#include "persist/converter.hpp"

namespace weft::detail::cluster {
namespace {

struct Encoded {
  std::uint64_t target;
  std::string_view bytes;

  auto operator<=>(const Encoded&) const = default;
};

void read_all(Bytes bytes, std::vector<Encoded>& all) {
  for (wire::Reader in(bytes); !in.empty();) all.push_back({in.number(), in.text()});
}

/// Puts a record on the tape, whose value is at `offset`.
std::byte* append_value(Tape& tape, const Lifetime& record, std::size_t offset,
                        const wire::Codec& codec, std::string_view bytes, wire::Names& names) {
  std::byte* place = tape.room(record.size, record.alignment);
  construct_default(codec.type(), place + offset);
  tape.advance(record.size);
  wire::Reader in(wire::bytes_of(bytes));
  codec.read(in, place + offset, names);
  return place;
}

}  // namespace

const wire::Codec& Part::codec_for(const Type& type) {
  return codecs_.try_emplace(&type, type).first->second;
}

void Part::share_effects(const Caller& caller, const EffectInfo& effect,
                         std::span<void* const> values, Tape& merged) {
  Identities& names = population.identities;
  const wire::Codec& codec = codec_for(effect.contents());
  const std::size_t offset = std::max(sizeof(Entity), effect.effect.alignment);
  const bool local = is_local(caller.signature);
  std::vector<Writer> out(ranks.count());
  Writer value;
  for (void* sent : values) {
    const Entity target = *static_cast<const Entity*>(sent);
    const auto send_to = [&](std::size_t rank) {
      out[rank].number(names.name_of(target));
      out[rank].block(value.bytes());
    };
    value.clear();
    codec.write(value, static_cast<const std::byte*>(sent) + offset, names);
    if (names.owns(target)) send_to(ranks.own());
    if (local && world_.has<Ghost>(target)) population.for_each_owner(target, send_to);
  }
  std::vector<Encoded> all;
  for (const Bytes bytes :
       ranks.exchange({"sending the effects of ", caller.system.type->name->text}, out)) {
    read_all(bytes, all);
  }
  std::ranges::sort(all);
  for (const Encoded& one : all) {
    const Entity target = names.find(one.target);
    if (!names.owns(target)) continue;
    ::new (append_value(merged, effect.sent, offset, codec, one.bytes, names)) Entity(target);
  }
  ghosts_are_stale_ = true;
}

bool Part::share(const Caller& caller, const Term* term, std::span<void* const> values,
                 Tape& merged) {
  if (term != nullptr && term->role == Role::effects) {
    share_effects(caller, *term->effect, values, merged);
    return true;
  }
  const TypeInfo* event = term != nullptr ? term->type : nullptr;
  const auto is_it = [&](const TypeInfo* other) { return same_type(*other->name, *event->name); };
  if (!is_local(caller.signature) ||
      (event != nullptr && std::ranges::any_of(local_events, is_it))) {
    return false;
  }
  const bool folds = event == nullptr || event->combine != nullptr;
  if (folds && values.size() > 1) {
    for (const void* next : values.subspan(1)) event->combine(values[0], next);
    values = values.first(1);
  }

  const ReductionInfo& reduction = caller.system.reduction;
  const wire::Codec& codec = codec_for(event != nullptr ? event->contents() : reduction.contents());
  Writer out;
  Writer value;
  for (const void* one : values) {
    value.clear();
    codec.write(value, one, population.identities);
    out.number(0);
    out.block(value.bytes());
  }
  std::vector<Encoded> all;
  const Step step{event != nullptr ? "sending the events of " : "reducing for ",
                  caller.system.type->name->text};
  for (const Bytes bytes : ranks.tell_all(step, out.bytes())) read_all(bytes, all);
  if (!folds) std::ranges::sort(all);
  for (const Encoded& one : all) {
    append_value(merged, event != nullptr ? event->lifetime : reduction.lifetime, 0, codec,
                 one.bytes, population.identities);
  }
  return true;
}

}  // namespace weft::detail::cluster
