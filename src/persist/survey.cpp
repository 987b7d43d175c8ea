// The types of a survey, and their order.
#include "persist/survey.hpp"

#include <algorithm>

#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail {
namespace {

const Store absent_store{};

const Store* store_or_absent(const State& state, const TypeInfo& type) noexcept {
  const Store* store = find_store(state, type);
  return store != nullptr ? store : &absent_store;
}

std::span<const UnmetType> unmet_in(const State& state) noexcept {
  const auto* unmet = store_or_absent(state, type_info<UnmetTypes>)->resource.as<UnmetTypes>();
  return unmet != nullptr ? std::span(unmet->types) : std::span<const UnmetType>();
}

}  // namespace

bool is_reflected(const TypeInfo& type) noexcept {
  return type.contents().named && type.contents().kind != Type::Kind::opaque;
}

void require_reflected(const TypeInfo& type) {
  if (is_reflected(type)) return;
  refuse(ErrorKind::misuse, "cannot save or hash a world that holds a ", type.name->text,
         ", which is not reflected; list its fields, if any, with WEFT_REFLECT beside it, at "
         "namespace scope, or set its Traits::storage to Storage::unversioned");
}

std::uint64_t fingerprint(const State& state) noexcept {
  std::uint64_t print = 0;
  const auto add = [&](std::uint64_t number) { print = mix(print + number + 1); };
  for (const std::uint64_t number : {state.tick, state.seed, state.clock}) add(number);
  add(state.slot_count);
  for (const Table& table : std::span(state.tables.as<const Table>(), state.tables.size)) {
    add(std::uint64_t{types_in(table).size()} << 32 | table.rows());
  }
  return print;
}

Survey::Survey(const State& a, const State& b, bool is_delta) : a_(a), b_(b) {
  outline_.tick = b.tick;
  outline_.seed = b.seed;
  outline_.clock = b.clock;
  outline_.slots = b.slot_count;
  outline_.alive = b.alive;
  outline_.is_delta = is_delta;
  outline_.base_print = fingerprint(a);
}

Survey::Subject& Survey::subject_for(const TypeInfo& type) {
  const Store* b = store_or_absent(b_, type);
  const TypeInfo* key = b->type != nullptr ? &info_of(*b->type) : &type;
  Subject*& subject = by_type_[key];
  if (subject == nullptr) {
    subject = &subjects_.emplace_back(
        Subject{static_cast<std::uint32_t>(subjects_.size()), key, store_or_absent(a_, type), b});
  }
  return *subject;
}

Survey::Subject& Survey::subject_for(const UnmetType& unmet) {
  for (const State* state : {&b_, &a_}) {
    if (const TypeInfo* type = find_known(*state, unmet.name)) return subject_for(*type);
  }
  for (Subject& subject : subjects_) {
    if (subject.type == nullptr && subject.outline.name == unmet.name) return subject;
  }
  return subjects_.emplace_back(Subject{static_cast<std::uint32_t>(subjects_.size()),
                                        nullptr,
                                        &absent_store,
                                        &absent_store,
                                        {unmet.name}});
}

const Encoder& Survey::encoder_for(Subject& subject, bool rows) {
  std::unique_ptr<Encoder>& encoder = rows ? subject.outline.row_encoder : subject.outline.encoder;
  if (!encoder) {
    require_reflected(*subject.type);
    encoder = std::make_unique<Encoder>(*subject.type, rows && subject.type->in_lanes());
  }
  return *encoder;
}

// A sum, so that the order in which the types were met does not matter.
void Survey::note_replaced(std::uint64_t where, std::span<const std::byte> bytes) noexcept {
  outline_.replaced += mix(checksum(bytes) + where);
}

void Survey::survey_stores() {
  for (const State* state : {&b_, &a_}) {
    const Store* unmet = find_store(*state, type_info<UnmetTypes>);
    for (const Store* store : std::span(state->stores, state->store_count)) {
      if (store == nullptr || store == unmet) continue;
      const TypeInfo& type = info_of(*store->type);
      const Store* other = store_or_absent(state == &b_ ? a_ : b_, type);
      if (state == &a_ && other != &absent_store) continue;
      if (static_cast<const StoreData&>(*store) == *other) continue;
      if (type.duty == duty_outgoing)
        survey_links(store_or_absent(a_, type), store_or_absent(b_, type));
      if ((type.duty & link_duties) != 0) continue;
      Subject& subject = subject_for(type);
      if (type.storage == Storage::sparse) survey_set(subject);
      survey_lists(subject);
    }
  }
  for (const UnmetType& unmet : unmet_in(a_)) subject_for(unmet).unmet_a = &unmet;
  for (const UnmetType& unmet : unmet_in(b_)) subject_for(unmet).unmet_b = &unmet;
}

void Survey::name_types() {
  std::vector<Subject*> listed;
  for (Subject& subject : subjects_) {
    if (subject.outline.roles == 0) continue;
    if (subject.type != nullptr) subject.outline.name = saved_name(*subject.type);
    listed.push_back(&subject);
  }
  const auto name = [](const Subject* subject) -> const std::string& {
    return subject->outline.name;
  };
  std::ranges::sort(listed, {}, name);
  const auto twin = std::ranges::adjacent_find(listed, {}, name);
  if (twin != listed.end()) {
    refuse(ErrorKind::misuse, "cannot save or hash a world in which two types go by the name ",
           name(*twin), "; give one of them another with Traits<T>::name");
  }
  if (listed.size() > max_types) {
    refuse(ErrorKind::limit, "a save cannot have more than ", max_types, " types");
  }
  ShapeList shapes;
  std::vector<std::uint32_t> places(subjects_.size());
  for (Subject* subject : listed) {
    const bool has_values = (subject->outline.roles & ~roles_without_values) != 0;
    if ((has_values || subject->in_real_table) && is_reflected(*subject->type)) {
      subject->outline.shape = shapes.add(subject->type->contents());
    }
    places[subject->number] = static_cast<std::uint32_t>(outline_.types.size());
    outline_.types.push_back(std::move(subject->outline));
  }
  outline_.shapes = shapes.take();
  for (OutlinedTable& table : outline_.tables) {
    for (OutlinedColumn& column : table.columns) column.type = places[column.type];
    std::ranges::sort(table.columns, {}, &OutlinedColumn::type);
  }
}

Outline Survey::take() {
  std::uint32_t& kept = outline_.kept_tables;
  while (kept < std::min(a_.tables.size, b_.tables.size) &&
         same_types(a_.tables.as<const Table>()[kept], b_.tables.as<const Table>()[kept])) {
    ++kept;
  }
  for (std::uint32_t index = 0; index < b_.tables.size; ++index) survey_table(index);
  survey_stores();
  for (Subject& subject : subjects_) survey_record(subject);
  survey_dead();
  survey_families();
  survey_floors();
  name_types();
  return std::move(outline_);
}

Outline outline_of(const State& state) { return Survey(empty_state, state, false).take(); }

Outline outline_of_delta(const State& base, const State& state) {
  return Survey(base, state, true).take();
}

}  // namespace weft::detail
