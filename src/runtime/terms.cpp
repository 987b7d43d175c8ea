#include "runtime/terms.hpp"

#include <algorithm>
#include <atomic>

#include "persist/refuse.hpp"
#include "weft/query/shape.hpp"

namespace weft::detail::runtime {
namespace {

std::atomic<std::uint64_t> signatures_made = 0;

Term term_of(const Need& need) noexcept {
  using enum Role;
  constexpr Term forms[] = {{required, Touch::read},
                            {required, Touch::write},
                            {optional, Touch::read},
                            {optional, Touch::write},
                            {required},
                            {excluded},
                            {added},
                            {changed},
                            {resource, Touch::read},
                            {resource, Touch::write},
                            {lookup, Touch::read},
                            {events_in, Touch::read},
                            {events_delayed, Touch::read},
                            {events_out},
                            {commands},
                            {world}};
  Term term = forms[static_cast<std::size_t>(need.use) - 1];
  if (!need.view) return term;
  term.type = &need.view->type();
  term.storage = term.type->storage;
  term.duty = term.type->duty;
  term.in_lanes = term.type->in_lanes();
  return term;
}

bool same_subject(const Need& a, const Need& b) noexcept {
  if (!a.view || !b.view) return a.use == b.use;
  return same_type(*a.view->type().name, *b.view->type().name);
}

bool is_resource(const Need& need) noexcept {
  return need.use == Use::read_resource || need.use == Use::write_resource;
}

}  // namespace

Terms::Terms(std::vector<Need> needs, Runs runs) : needs_(std::move(needs)) {
  if (needs_.size() > max_needs) {
    refuse(ErrorKind::limit, "a query or a system can have at most ", max_needs, " terms");
  }
  const bool per_row = runs == Runs::as_query || std::ranges::any_of(needs_, &Need::of_row);
  TermTable<max_columns, max_columns> table{};
  for (const Need& need : needs_) {
    check(need, runs, per_row);
    const Term term = term_of(need);
    table.add(&term, 1, table.summary.size, false);
    if (need.has_column()) row_bytes_ += need.view->size();
  }
  const Term entity{Role::entity, Touch::read};
  if (per_row) table.add(&entity, 1, table.summary.size, false);
  terms_.assign(table.terms, table.terms + table.summary.size);
  table.summary.data = terms_.data();
  table.summary.pins = signature_.pins;
  signature_ = table.summary;
  signature_.serial = ++signatures_made;
}

void Terms::check(const Need& need, Runs runs, bool per_row) {
  const std::string_view name = need.view                   ? std::string_view(need.view->name())
                                : need.use == Use::commands ? "commands"
                                                            : "the world";
  const auto fail_if = [&](bool wrong, std::string_view why) {
    if (wrong) refuse(ErrorKind::misuse, "the term for ", name, why);
  };
  const Use use = need.use;
  fail_if(runs == Runs::as_query && (use == Use::added || use == Use::changed ||
                                     (use >= Use::events && use != Use::commands)),
          " works only in a system of a schedule");
  fail_if(use == Use::world && (per_row || runs != Runs::as_system),
          " needs a system that has no rows, on the calling thread; use commands");
  fail_if(use == Use::write_resource && runs == Runs::as_system_on_any_thread,
          " writes a resource, so its system cannot run on any thread");
  fail_if(need.has_column() && need.writes() && need.view->type().indexed(),
          " writes an indexed component, which cannot change in place; replace it with a command");
  if (use == Use::emit) need.view->require_default();
  for (const Need& other : needs_) {
    if (&other == &need || !same_subject(need, other)) continue;
    fail_if(other.use == use || (need.has_column() && other.has_column()) ||
                (is_resource(need) && is_resource(other)),
            " is repeated; take it once");
    if (use != Use::lookup || !other.has_column() || !other.writes()) continue;
    fail_if(!need.view->type().copyable, " looks up what the pass writes, so it must be copyable");
    signature_.pins = true;
  }
}

}  // namespace weft::detail::runtime
