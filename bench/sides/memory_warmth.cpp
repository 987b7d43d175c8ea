#include "sides/memory_warmth.hpp"

#include <malloc.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <utility>
#include <weft/weft.hpp>

namespace bench {
namespace {

class WarmTrial final : public Trial {
 public:
  explicit WarmTrial(TrialPointer trial) : trial_(std::move(trial)) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
    for (int round = 0; round < 3; ++round) {
      trial_->prepare();
      trial_->step();
    }
  }

  /// After any `mallopt`, glibc stops raising its thresholds. These are the highest it would reach.
  ~WarmTrial() override {
    constexpr int default_mapping_count = 65536;
    constexpr int mapping_threshold = 32 << 20;
    mallopt(M_MMAP_MAX, default_mapping_count);
    mallopt(M_MMAP_THRESHOLD, mapping_threshold);
    mallopt(M_TRIM_THRESHOLD, 2 * mapping_threshold);
  }

  void prepare() override { trial_->prepare(); }
  void step() override { trial_->step(); }
  std::uint64_t checksum() override { return trial_->checksum(); }

 private:
  TrialPointer trial_;
};

class ColdTrial final : public Trial {
 public:
  explicit ColdTrial(TrialPointer trial) : trial_(std::move(trial)) {}

  void prepare() override {
    trial_->prepare();
    return_free_memory();
  }

  void step() override { trial_->step(); }
  std::uint64_t checksum() override { return trial_->checksum(); }

 private:
  TrialPointer trial_;
};

}  // namespace

void return_free_memory() {
  weft::World().compact();
  malloc_trim(0);
}

TrialPointer on_warm_memory(TrialPointer trial) {
  return std::make_unique<WarmTrial>(std::move(trial));
}

TrialPointer on_cold_memory(TrialPointer trial) {
  return std::make_unique<ColdTrial>(std::move(trial));
}

}  // namespace bench
