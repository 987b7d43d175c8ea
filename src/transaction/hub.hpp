// What the transactions of one shared world have in common, and the order of their steps.
#pragma once

#include <optional>

#include "schedule/recorder.hpp"
#include "transaction/writer.hpp"

namespace weft::detail {

class Hub final : public Board, Sponsor {
 public:
  /// Moves from `world` only if it succeeds.
  Hub(World& world, Profiler* profiler);
  Hub(const Hub&) = delete;
  Hub& operator=(const Hub&) = delete;
  ~Hub();

  Grant begin(const Claims& claims);
  void end(Writer& writer, bool committing) noexcept;

  [[nodiscard]] Family& family() const noexcept { return *core_.state.family; }
  [[nodiscard]] WorldCore& core() const noexcept { return core_; }
  [[nodiscard]] const Inbox& inbox() const noexcept { return inbox_; }

  /// These two are only for `FullAccess`. Lanes go by type id, and any may be null.
  [[nodiscard]] std::span<Lane* const> lanes() const noexcept { return lanes_; }
  [[nodiscard]] const Version* latest_version() const noexcept { return versions_.latest(); }

  /// For a type that a writer has locked, and has only now met.
  void hold_late(PartialWriter& writer, const TypeRecord& type);

 private:
  void admit(Store& store) override;
  void compact() noexcept override;
  void dissolve() noexcept;
  PartialWriter& idle_writer();
  Lane& lane_for(const TypeRecord& type);
  Writer& enter(const Claims& claims);
  void leave(Writer& writer) noexcept;
  void trace(std::string_view what, const Claims& claims, std::int64_t start) const noexcept;

  Inbox inbox_;
  WorldCore& core_;
  World world_;
  std::optional<Recorder> recorder_;
  Mutex mutex_;  ///< Held briefly, and never while a component or a hook runs.
  WriterLocks locks_;
  Versions versions_;
  Vector<Lane*> lanes_;
  FullWriter full_;
  Vector<PartialWriter*> idle_;
  std::size_t partial_count_ = 0;
};

}  // namespace weft::detail
