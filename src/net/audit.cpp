#include "net/audit.hpp"

#include <algorithm>

#include "persist/printable.hpp"
#include "weft/persist/save.hpp"

namespace weft {

std::string Desync::text() const {
  const std::string line =
      player == 0 ? detail::joined("running up to tick ", tick, " again gave another world")
                  : detail::joined("player ", player, " differs from the host at tick ", tick);
  return difference.a.empty() && difference.b.empty() ? line : line + ": " + difference.text();
}

}  // namespace weft

namespace weft::detail::net {
namespace {

constexpr std::size_t most_samples = 4096;
/// Worlds are kept for about this long, and at least four of them.
constexpr std::uint32_t ticks_kept = 128;

}  // namespace

Audit::Audit(Transport& transport, std::optional<Desync>& found, std::uint32_t hash_every)
    : transport_(transport), found_(found), every_(hash_every) {}

void Audit::begin(PeerId peer, PeerId player, std::uint64_t tick) {
  if (every_ != 0) subjects_[peer] = {player, (tick / every_ + 1) * every_};
}

void Audit::add(const Snapshot& final_world) {
  const auto is_compared = [](const auto& held) { return !held.second.differs; };
  if (std::ranges::none_of(subjects_, is_compared)) return;
  const std::uint64_t digest = hash(final_world);
  samples_[final_world.tick_count()] = {digest, final_world};
  if (transport_.is_host()) {
    for (auto& [peer, subject] : subjects_) judge(peer, subject);
  } else {
    if (unsent_.size() == 0) unsent_ = net::begin(Letter::hash);
    unsent_.plain(digest);
  }
  trim();
}

void Audit::send_hashes() {
  if (unsent_.size() != 0) transport_.send(0, unsent_.bytes(), Delivery::reliable);
  unsent_.clear();
}

void Audit::trim() {
  std::uint64_t wanted = ~std::uint64_t{0};
  for (auto& [peer, subject] : subjects_) {
    if (subject.differs) continue;
    if (samples_.size() > most_samples && subject.next <= samples_.begin()->first) {
      transport_.drop(peer, "the other side has stopped comparing hashes");
    } else {
      wanted = std::min(wanted, subject.next);
    }
  }
  samples_.erase(samples_.begin(), samples_.lower_bound(wanted));
  const std::uint32_t kept = std::max(4U, ticks_kept / every_);
  if (samples_.size() > kept) std::prev(samples_.end(), kept + 1)->second.world = {};
}

void Audit::judge(PeerId peer, Subject& subject) {
  while (!subject.differs && !subject.hashes.empty() && samples_.contains(subject.next)) {
    const Sample& own = samples_.at(subject.next);
    subject.differs = own.hash != subject.hashes.front();
    subject.hashes.pop_front();
    Writer out = net::begin(Letter::verdict);
    out.number(subject.differs ? 1 : 0);
    if (!subject.differs) subject.next += every_;
    if (subject.differs && own.world) out.append(to_bytes(own.world, {.compression = 1}));
    transport_.send(peer, out.bytes(), Delivery::reliable);
  }
}

void Audit::note(Subject& subject, Difference difference) {
  subject.reported = true;
  if (!found_) found_ = {subject.player, subject.next, std::move(difference)};
}

void Audit::take_verdict(Subject& subject, wire::Reader& in) {
  expect(!subject.differs && samples_.contains(subject.next), "a verdict answers no hash");
  if (in.below(2, "a flag") == 0) {
    subject.next += every_;
    return;
  }
  subject.differs = true;
  const Snapshot& own = samples_.at(subject.next).world;
  const Bytes save = in.take(in.rest().size());
  Difference difference;
  if (own && !save.empty()) {
    World hosts(own);
    load_bytes(hosts, save,
               {.drop_unknown_types = true,
                .max_bytes = std::uint64_t{16} * transport_.options().max_state_bytes});
    difference = first_difference(hosts.snapshot(), own).value_or(Difference{});
  }
  Writer out = net::begin(Letter::report);
  out.plain(difference.entity);
  for (std::string* text :
       {&difference.component, &difference.field, &difference.a, &difference.b}) {
    out.text(*text = printable(*text));
  }
  transport_.send(0, out.bytes(), Delivery::reliable);
  note(subject, std::move(difference));
}

void Audit::on_message(PeerId peer, Letter letter, wire::Reader& in) {
  const bool from_client = letter == Letter::hash || letter == Letter::report;
  expect(
      subjects_.contains(peer) && (transport_.is_host() ? from_client : letter == Letter::verdict),
      "it is of the wrong kind");
  Subject& subject = subjects_.at(peer);
  if (letter == Letter::verdict) {
    take_verdict(subject, in);
  } else if (letter == Letter::report) {
    expect(subject.differs && !subject.reported, "a report answers no verdict");
    note(subject, {Entity::from_bits(in.plain<std::uint64_t>()), printable(in.text()),
                   printable(in.text()), printable(in.text()), printable(in.text())});
  } else {
    while (!in.empty()) {
      const auto digest = in.plain<std::uint64_t>();
      expect(subject.hashes.size() < most_samples, "it has hashes of ticks that are far ahead");
      if (!subject.differs) subject.hashes.push_back(digest);
    }
    judge(peer, subject);
  }
  trim();
}

bool Audit::settled() const {
  return std::ranges::all_of(subjects_, [&](const auto& held) {
    const Subject& subject = held.second;
    return subject.differs ? subject.reported : !samples_.contains(subject.next);
  });
}

}  // namespace weft::detail::net
