#pragma once

#include <cstddef>
#include <type_traits>

#include "weft/transaction/grant.hpp"
#include "weft/transaction/permissions.hpp"

namespace weft::detail {

/// A pass that only reads may run beside others of the same transaction.
template <class Rights>
Source source_for(const Grant& grant) {
  return {grant.open().state, grant.world,
          Rights::only_reads ? Source::Mode::shared : Source::Mode::exclusive};
}

template <class... Ps>
void offer_assignments([[maybe_unused]] const Grant& grant,
                       TypeList<Ps...> /*parameters*/) noexcept {
  (offer_assignment<std::conditional_t<writes_row<Ps>, typename Parameter<Ps>::Component, void>>(
       *grant.world),
   ...);
}

/// A `Query` of a transaction, whose functions are checked against its permissions.
template <class Rights, class... Terms>
class GuardedQuery {
  using Plain = Query<Terms...>;

  struct Iterator : private Hold, public Plain::Iterator {
    Iterator(const Grant& grant, const Plain& query)
        : Hold(grant), Plain::Iterator(query.source_) {}
  };

 public:
  explicit GuardedQuery(const Grant& grant) noexcept : grant_(&grant) {}

  template <class Function>
  void each(Function&& function) const {
    if constexpr (require_signature<Rights, std::remove_reference_t<Function>>()) {
      with_query([&](const Plain& query) { query.each(function); });
    }
  }
  template <class Function>
  void each(Executor& executor, Function&& function) const {
    if constexpr (require_signature<Rights, std::remove_reference_t<Function>>()) {
      with_query([&](const Plain& query) { query.each(executor, function); });
    }
  }

  template <class Function>
  void each_page(Function&& function) const {
    with_query([&](const Plain& query) { query.each_page(function); });
  }
  template <class Function>
  void each_page(Executor& executor, Function&& function) const {
    with_query([&](const Plain& query) { query.each_page(executor, function); });
  }

  [[nodiscard]] Iterator begin() const { return Iterator(*grant_, query()); }
  [[nodiscard]] auto end() const noexcept { return typename Iterator::End{}; }
  [[nodiscard]] std::size_t count() const { return query().count(); }
  [[nodiscard]] auto single() const { return query().single(); }

 private:
  [[nodiscard]] Plain query() const {
    const Source source = source_for<Rights>(*grant_);
    if constexpr (!Rights::only_reads) offer_assignments(*grant_, TypeList<Terms...>{});
    return Plain::outside_systems(source);
  }

  template <class Use>
  void with_query(const Use& use) const {
    const Plain plain = query();
    const Hold hold(*grant_);
    use(plain);
  }

  const Grant* grant_;
};

}  // namespace weft::detail
