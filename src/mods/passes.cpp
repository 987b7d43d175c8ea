#include "mods/passes.hpp"

#include "mods/copy.hpp"
#include "mods/values.hpp"

namespace weft::detail::mods {

Passes::Passes(Sandbox& sandbox, const Manifest& manifest, Answerer& answerer, UndoLog& log,
               World& world)
    : sandbox_(sandbox),
      manifest_(manifest),
      answerer_(answerer),
      log_(log),
      world_(head_of(world)),
      seed_(mix(mix(mix(~world_.state.seed) + world_.state.tick) + hash_name(manifest.name))) {}

void Passes::run(const Manifest::System& system) {
  system_ = &system;
  if (system.terms) {
    run_query({&world_.state, &world_, Source::Mode::exclusive}, *system.terms, system.most_rows,
              *this);
  } else {
    PageHead head{};
    call(head);
  }
}

void Passes::call(PageHead& head) {
  const std::uint32_t address = manifest_.page.first;
  head.columns_address = address + std::uint32_t{offsetof(PageHead, columns)};
  head.tick = world_.state.tick;
  head.seed = mix(++seed_);
  std::memcpy(sandbox_.bytes_at(address, sizeof(head)).data(), &head, sizeof(head));
  sandbox_.call(answerer_, Export::run, system_->function, address);
}

bool Passes::take(const runtime::Page& page) {
  const std::span<const runtime::Need> needs = page.terms.needs();
  const std::vector<std::size_t>& columns = system_->columns;
  copied_ += page.rows * (page.terms.row_bytes() + sizeof(Entity));
  if (copied_ > sandbox_.limits().page_bytes) {
    fault_at_limit("was due more than ", sandbox_.limits().page_bytes,
                   " bytes of rows in a tick (ModLimits::page_bytes)");
  }
  PageHead head{};
  head.rows = static_cast<std::uint32_t>(page.rows);
  const std::byte* before[runtime::max_needs] = {};
  std::size_t address = manifest_.page.first + runtime::padded(sizeof(head));
  for (std::size_t term = 0; term < columns.size(); ++term) {
    const std::size_t need = columns[term];
    const bool entities = need == Manifest::System::entities;
    if (!entities && page.columns[need].count == 0) continue;
    const std::size_t bytes = page.rows * (entities ? sizeof(Entity) : needs[need].view->size());
    std::byte* outer = sandbox_.bytes_at(address, bytes).data();
    head.columns[term] = static_cast<std::uint32_t>(address);
    address += runtime::padded(bytes);
    if (entities) {
      std::memcpy(outer, page.entities, bytes);
      continue;
    }
    if (bytes != 0) before[term] = copy_in(needs[need], page.columns[need], outer);
  }
  sandbox_.refuel(std::uint64_t{page.rows} * sandbox_.limits().fuel_per_row);
  call(head);
  for (std::size_t term = 0; term < columns.size(); ++term) {
    if (before[term] == nullptr) continue;
    write_back(manifest_.types[system_->ids[columns[term]] - 1], page.columns[columns[term]],
               head.columns[term], before[term]);
  }
  return true;
}

const std::byte* Passes::copy_in(const runtime::Need& need, const runtime::Column& column,
                                 std::byte* outer) {
  const runtime::View& view = *need.view;
  const std::size_t bytes = column.count * view.size();
  std::byte* before = need.writes() ? log_.note(view, column) : nullptr;
  if (view.is_flat() && view.fits(column)) {
    copy_column(outer, before, column.first, bytes);
  } else {
    view.read(outer, column);
    if (before != nullptr) std::memcpy(before, outer, bytes);
  }
  return before;
}

void Passes::write_back(const Manifest::KnownType& type, const runtime::Column& column,
                        std::uint32_t address, const std::byte* before) {
  const runtime::View& view = *type.view;
  const std::size_t size = view.size();
  const std::byte* outer = sandbox_.bytes_at(address, column.count * size).data();
  if (!write_finite_floats(view, column, outer)) {
    check_values(view, outer, before, column.count);
    view.write(column, outer, &log_.strings());
  }
  for (std::size_t row = 0; !type.rules.empty() && row < column.count; ++row) {
    if (std::memcmp(outer + row * size, before + row * size, size) == 0) continue;
    check_rules(type, WholeValue(view.type(), view.at(column, row)).get());
  }
}

}  // namespace weft::detail::mods
