#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "mods/footprint.hpp"
#include "mods/manifest.hpp"
#include "runtime/changes.hpp"
#include "runtime/pages.hpp"

namespace weft::detail::mods {

/// Answers what a mod's systems ask in one turn. Its changes wait, and are checked so that they
/// cannot fail on the mod's account.
class Requests final : public Answerer {
 public:
  /// `turn` is the page of the mod as a whole, with the events that it receives and emits.
  Requests(Sandbox& sandbox, const Manifest& manifest, World& world, const runtime::Page& turn)
      : sandbox_(sandbox), manifest_(manifest), world_(world), turn_(turn) {}

  std::uint32_t answer(Request request, const Arguments& given) override;

  /// Resources, then events, then commands.
  void commit();

 private:
  struct Emitted {
    std::size_t need;
    std::size_t offset;
  };

  [[nodiscard]] const State& state() const noexcept { return head_of(world_).state; }
  [[nodiscard]] std::size_t find_need(runtime::Use use, const runtime::View& view) const noexcept;
  std::uint32_t copy_out(const runtime::View& view, const runtime::Column& column,
                         std::uint32_t address);
  /// Checks a value from the mod. It would change the one in `held`, if that has one.
  const std::byte* take_value(const Manifest::KnownType& type, std::uint32_t address,
                              const runtime::Column& held = {});
  void require_permission(std::uint32_t permission, std::string_view deed) const;

  std::uint32_t get_resource(const Arguments& given);
  std::uint32_t set_resource(const Arguments& given);
  std::uint32_t receive(const Arguments& given);
  void emit(const Arguments& given);
  void insert(runtime::ChangeList::Kind kind, const Arguments& given);
  void count_instance(const runtime::View& view);
  void remove(const Arguments& given);
  void record(runtime::ChangeList::Kind kind, Entity entity,
              std::span<const runtime::Given> components);

  Sandbox& sandbox_;
  const Manifest& manifest_;
  World& world_;
  const runtime::Page& turn_;

  std::map<std::uint32_t, std::vector<std::byte>> resources_;  ///< By the mod's id.
  std::vector<Emitted> emitted_;
  std::vector<std::byte> event_bytes_;
  runtime::ChangeList changes_;
  std::map<const runtime::View*, std::size_t> instances_;  ///< New, of types with a capacity.
  std::size_t spawns_ = 0;
  std::optional<Footprint> footprint_;
};

}  // namespace weft::detail::mods
