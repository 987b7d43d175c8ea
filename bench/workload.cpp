#include "workload.hpp"

#include <numeric>
#include <random>

namespace bench {

std::vector<std::size_t> shuffled_indices(std::size_t count) {
  std::vector<std::size_t> indices(count);
  std::iota(indices.begin(), indices.end(), std::size_t{0});
  std::mt19937_64 generator(count);
  std::ranges::shuffle(indices, generator);
  return indices;
}

}  // namespace bench
