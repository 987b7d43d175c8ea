#include "cluster/ranks.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "persist/checksum.hpp"

namespace weft::detail::cluster {

/// What each rank first sends to each. Most messages fit in it.
struct Envelope {
  std::uint64_t step;
  std::uint64_t size;
  std::byte contents[48];
};

namespace {

constexpr Step leaving{"leaving the cluster"};
constexpr std::size_t largest_piece = std::size_t{1} << 30;

/// An exception has left a cluster, and the others will wait for this rank in vain.
bool abandoned = false;
/// The latest, while it lasts.
Ranks* current = nullptr;

std::uint64_t number_of(Step step) noexcept {
  return checksum(wire::bytes_of(step.subject), checksum(wire::bytes_of(step.deed)));
}

void start_mpi() {
  int started = 0;
  int ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (ended != 0) raise(ErrorKind::misuse, "a Cluster cannot be made after MPI_Finalize");
  if (started != 0) return;
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  std::atexit([] {
    int finished = 0;
    MPI_Finalized(&finished);
    if (finished != 0) return;
    std::fflush(nullptr);
    // `std::exit` destroys no local variable.
    if (current != nullptr && !abandoned) current->tell_all(leaving, {});
    abandoned ? MPI_Abort(MPI_COMM_WORLD, 1) : MPI_Finalize();
  });
}

/// `post` is `MPI_Isend` or `MPI_Irecv`.
template <class Post, class Byte>
void post_pieces(Post post, std::span<Byte> bytes, std::size_t rank, MPI_Comm comm,
                 std::vector<MPI_Request>& requests) {
  for (std::size_t at = 0; at < bytes.size(); at += largest_piece) {
    post(bytes.data() + at, static_cast<int>(std::min(largest_piece, bytes.size() - at)), MPI_BYTE,
         static_cast<int>(rank), 0, comm, &requests.emplace_back());
  }
}

}  // namespace

struct Ranks::Channel {
  MPI_Comm comm = MPI_COMM_NULL;
  std::vector<MPI_Request> requests;
  std::vector<Envelope> sent;
  std::vector<Envelope> received;
  std::vector<Writer> large;
};

Ranks::Ranks(std::chrono::milliseconds timeout)
    : channel_(std::make_unique<Channel>()),
      timeout_(timeout),
      exceptions_(std::uncaught_exceptions()) {
  start_mpi();
  int own = 0;
  int count = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &own);
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  own_ = static_cast<std::size_t>(own);
  in_.resize(static_cast<std::size_t>(count));
  channel_->sent.resize(in_.size());
  channel_->received.resize(in_.size());
  channel_->large.resize(in_.size());
  MPI_Comm_idup(MPI_COMM_WORLD, &channel_->comm, &channel_->requests.emplace_back());
  wait({"making the cluster"});
  current = this;
}

Ranks::~Ranks() {
  if (current == this) current = nullptr;
  int ended = 0;
  MPI_Finalized(&ended);
  if (ended != 0) return;
  // The job ends as the program does, so that its own handler can first say why.
  if (std::uncaught_exceptions() > exceptions_ && count() > 1) {
    abandoned = true;
    return;
  }
  tell_all(leaving, {});
  MPI_Comm_free(&channel_->comm);
}

void Ranks::fail(std::string_view why) const {
  std::fflush(stdout);
  std::fprintf(stderr, "weft: rank %zu of %zu failed: %.*s\n", own_, count(),
               static_cast<int>(why.size()), why.data());
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::_Exit(1);
}

void Ranks::wait(Step step) {
  std::vector<MPI_Request>& requests = channel_->requests;
  const Clock::time_point start = Clock::now();
  for (int done = 0; done == 0;) {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0 || Clock::now() - start < timeout_) continue;
    fail(joined("it waited longer than ClusterOptions::timeout for the others, while ", step.deed,
                step.subject));
  }
  requests.clear();
  waited += Clock::now() - start;
}

std::span<const Bytes> Ranks::exchange(Step step, std::span<const Bytes> out) {
  Channel& channel = *channel_;
  const std::uint64_t number = number_of(step);
  const auto fits = [](std::uint64_t size) { return size <= sizeof(Envelope::contents); };
  for (std::size_t rank = 0; rank < count(); ++rank) {
    channel.sent[rank] = {number, out[rank].size(), {}};
    if (fits(out[rank].size())) std::ranges::copy(out[rank], channel.sent[rank].contents);
  }
  MPI_Ialltoall(channel.sent.data(), sizeof(Envelope), MPI_BYTE, channel.received.data(),
                sizeof(Envelope), MPI_BYTE, channel.comm, &channel.requests.emplace_back());
  wait(step);
  ++stats.exchanges;

  for (std::size_t rank = 0; rank < count(); ++rank) {
    const Envelope& envelope = channel.received[rank];
    if (envelope.step == number_of(leaving) && number != envelope.step) {
      fail(joined("rank ", rank, " has left the cluster, while this one is ", step.deed,
                  step.subject));
    } else if (envelope.step != number) {
      fail(joined("it is ", step.deed, step.subject, ", and rank ", rank,
                  " is not; all ranks must make the same calls, and have the same resources"));
    }
    in_[rank] = fits(envelope.size) ? Bytes(envelope.contents, envelope.size) : out[rank];
    if (rank == own_) continue;
    stats.bytes_sent += sizeof(Envelope) + (fits(out[rank].size()) ? 0 : out[rank].size());
    if (!fits(envelope.size)) {
      channel.large[rank].clear();
      const std::span room(channel.large[rank].extend(envelope.size), envelope.size);
      post_pieces(MPI_Irecv, room, rank, channel.comm, channel.requests);
      in_[rank] = room;
    }
    if (!fits(out[rank].size()))
      post_pieces(MPI_Isend, out[rank], rank, channel.comm, channel.requests);
  }
  if (!channel.requests.empty()) wait(step);
  return in_;
}

std::span<const Bytes> Ranks::exchange(Step step, std::span<const Writer> out) {
  out_.clear();
  for (const Writer& message : out) out_.push_back(message.bytes());
  return exchange(step, out_);
}

std::span<const Bytes> Ranks::tell_all(Step step, Bytes message) {
  out_.assign(count(), message);
  return exchange(step, out_);
}

}  // namespace weft::detail::cluster
