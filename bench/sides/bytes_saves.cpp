#include <xxh_x86dispatch.h>

#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include "harness/checksum.hpp"
#include "sides/saves.hpp"
#include "workload.hpp"

namespace bench::bytes_side {
namespace {

enum class Work : std::uint8_t { save, load, hash };

class BytesTrial final : public Trial {
 public:
  BytesTrial(std::size_t count, Work work)
      : half_(count * sizeof(Position)), bytes_(2 * half_), work_(work) {
    static_assert(sizeof(Position) == sizeof(Velocity));
    for (std::size_t i = 0; i < count; ++i) {
      positions_.push_back(position_of(i));
      velocities_.push_back(velocity_of(i));
    }
    save();
  }

  void prepare() override {
    for (std::size_t i = 0; i < positions_.size(); ++i) Move().each(positions_[i], velocities_[i]);
  }

  void step() override {
    if (work_ == Work::save) save();
    if (work_ == Work::load) load();
    if (work_ != Work::hash) return;
    const std::uint64_t now =
        XXH3_64bits(positions_.data(), half_) ^ XXH3_64bits(velocities_.data(), half_);
    if (std::exchange(last_, now) == now) throw std::runtime_error("a move left the hash alone");
  }

  std::uint64_t checksum() override {
    if (work_ == Work::save) {
      prepare();
      load();
    }
    Checksum sum;
    for (std::size_t i = 0; i < positions_.size(); ++i) sum.add(positions_[i], velocities_[i]);
    return sum.value();
  }

 private:
  void save() {
    std::memcpy(bytes_.data(), positions_.data(), half_);
    std::memcpy(&bytes_[half_], velocities_.data(), half_);
  }

  void load() {
    std::memcpy(positions_.data(), bytes_.data(), half_);
    std::memcpy(velocities_.data(), &bytes_[half_], half_);
  }

  std::size_t half_;
  std::vector<Position> positions_;
  std::vector<Velocity> velocities_;
  std::vector<std::byte> bytes_;
  Work work_;
  std::uint64_t last_ = 0;
};

}  // namespace

TrialPointer save(std::size_t count) { return std::make_unique<BytesTrial>(count, Work::save); }

TrialPointer load(std::size_t count) { return std::make_unique<BytesTrial>(count, Work::load); }

TrialPointer hash(std::size_t count) { return std::make_unique<BytesTrial>(count, Work::hash); }

}  // namespace bench::bytes_side
