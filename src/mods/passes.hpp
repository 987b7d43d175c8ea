#pragma once

#include <cstdint>

#include "mods/manifest.hpp"
#include "mods/undo_log.hpp"
#include "runtime/pages.hpp"

namespace weft::detail::mods {

/// Runs a mod's systems. Each page is copied into its memory, and what it may write is checked and
/// copied back.
class Passes final : runtime::PageTaker {
 public:
  Passes(Sandbox& sandbox, const Manifest& manifest, Answerer& answerer, UndoLog& log,
         World& world);

  void run(const Manifest::System& system);

 private:
  bool take(const runtime::Page& page) override;
  void call(PageHead& head);
  /// Gives the undo log's copy, or null if the mod only reads it.
  const std::byte* copy_in(const runtime::Need& need, const runtime::Column& column,
                           std::byte* outer);
  void write_back(const Manifest::KnownType& type, const runtime::Column& column,
                  std::uint32_t address, const std::byte* before);

  Sandbox& sandbox_;
  const Manifest& manifest_;
  Answerer& answerer_;
  UndoLog& log_;
  WorldHead& world_;
  const Manifest::System* system_ = nullptr;
  std::uint64_t seed_;
  std::uint64_t copied_ = 0;
};

}  // namespace weft::detail::mods
