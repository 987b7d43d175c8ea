// Runs the reference simulation in each way, with the core alone, and fails unless all end on the
// pinned digest. It needs neither exceptions nor RTTI.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "reference.hpp"

namespace {

using namespace weft::test::reference;

bool agrees(std::size_t threads, const weft::ScheduleOptions& options, bool in_transaction) {
  weft::ThreadPool pool(threads);
  const weft::DynamicSchedule rules = make_rules(options);
  weft::World world;
  begin(world, rules, pool);
  if (!in_transaction) go_on(world, rules, pool);
  weft::SharedWorld shared(std::move(world));
  if (in_transaction) go_on(shared.begin<weft::FullAccess>().world(), rules, pool);
  const weft::Snapshot end = shared.snapshot();
  end.validate();
  const std::uint64_t digest = digest_of(end);
  std::printf("%016" PRIx64 " threads %d, fused %d, wide %d, in a transaction %d\n", digest,
              static_cast<int>(threads), options.fuse, options.wide_vectors, in_transaction);
  return digest == pinned_digest;
}

}  // namespace

int main() {
  bool all = true;
  for (std::size_t threads = 1; threads <= 8; ++threads) {
    const weft::ScheduleOptions options{.fuse = threads % 3 != 0, .wide_vectors = threads % 2 != 0};
    all = agrees(threads, options, threads % 4 == 0) && all;
  }
  return all ? EXIT_SUCCESS : EXIT_FAILURE;
}
