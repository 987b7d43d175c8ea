#include <stdexcept>
#include <utility>
#include <vector>
#include <weft/persist.hpp>

#include "sides/reflected.hpp"
#include "sides/saves.hpp"
#include "sides/weft_world.hpp"

namespace bench::weft_side {
namespace {

class MoversTrial : public Trial {
 public:
  explicit MoversTrial(std::size_t count) {
    world_.spawn_many(count, [](std::size_t i) {
      return std::tuple(Saved<Position>{position_of(i)}, Saved<Velocity>{velocity_of(i)});
    });
  }

  void prepare() override {
    world_.each([](Saved<Position>& p, const Saved<Velocity>& v) { Move().each(p, v); });
  }

  std::uint64_t checksum() override { return checksum_as<Saved>(world_); }

 protected:
  weft::World& world() { return world_; }

 private:
  weft::World world_;
};

class SaveTrial final : public MoversTrial {
 public:
  using MoversTrial::MoversTrial;

  void step() override { bytes_ = weft::to_bytes(world().snapshot()); }

  std::uint64_t checksum() override {
    prepare();
    weft::load_bytes(world(), bytes_);
    return MoversTrial::checksum();
  }

 private:
  std::vector<std::byte> bytes_;
};

class LoadTrial final : public MoversTrial {
 public:
  explicit LoadTrial(std::size_t count)
      : MoversTrial(count), bytes_(weft::to_bytes(world().snapshot())) {}

  void step() override { weft::load_bytes(world(), bytes_); }

 private:
  std::vector<std::byte> bytes_;
};

class HashTrial final : public MoversTrial {
 public:
  using MoversTrial::MoversTrial;

  void step() override {
    const std::uint64_t now = weft::hash(world().snapshot());
    if (std::exchange(last_, now) == now) throw std::runtime_error("a move left the hash alone");
  }

 private:
  std::uint64_t last_ = 0;
};

}  // namespace

TrialPointer save(std::size_t count) { return std::make_unique<SaveTrial>(count); }

TrialPointer load(std::size_t count) { return std::make_unique<LoadTrial>(count); }

TrialPointer hash(std::size_t count) { return std::make_unique<HashTrial>(count); }

}  // namespace bench::weft_side
