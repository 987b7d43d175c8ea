#include "weft/cluster/cluster.hpp"

#include "cluster/part.hpp"

namespace weft {
namespace {

/// The other ranks could not follow an exception.
template <class Work>
auto or_end_job(const detail::cluster::Ranks& ranks, const Work& work) {
  try {
    return work();
  } catch (const std::exception& error) {
    ranks.fail(error.what());
  } catch (...) {
    ranks.fail("something that is no std::exception was thrown");
  }
}

}  // namespace

Cluster::Cluster(World& world, Axis axis, const ClusterOptions& options) {
  if (!(axis.reach_ >= 0) || options.timeout.count() <= 0) {
    detail::raise(ErrorKind::misuse,
                  "an Axis needs a reach of 0 or more, and ClusterOptions a timeout above 0");
  }
  part_ =
      std::make_unique<detail::cluster::Part>(world, std::move(axis.survey_), axis.reach_, options);
}

Cluster::~Cluster() = default;

void Cluster::divide() {
  or_end_job(part_->ranks, [&] { part_->divide(); });
}

void Cluster::tick(const std::function<void(World& world)>& run) {
  or_end_job(part_->ranks, [&] { part_->tick(run); });
}

void Cluster::keep_local(const detail::TypeInfo& event) { part_->local_events.push_back(&event); }

std::uint64_t Cluster::digest() {
  return or_end_job(part_->ranks, [&] { return part_->digest(); });
}

std::uint64_t Cluster::size() {
  return or_end_job(part_->ranks, [&] { return part_->size(); });
}

void Cluster::save(const std::filesystem::path& folder) {
  or_end_job(part_->ranks, [&] { part_->save(folder); });
}

void Cluster::load(const std::filesystem::path& folder) {
  or_end_job(part_->ranks, [&] { part_->load(folder); });
}

void Cluster::fail(std::string_view why) const { part_->ranks.fail(why); }

int Cluster::rank() const noexcept { return static_cast<int>(part_->ranks.own()); }
int Cluster::ranks() const noexcept { return static_cast<int>(part_->ranks.count()); }
std::span<const double> Cluster::borders() const noexcept {
  return part_->population.borders.all();
}
ClusterStats Cluster::stats() const noexcept { return part_->ranks.stats; }

}  // namespace weft
