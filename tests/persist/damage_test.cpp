// Files that are damaged, malformed, too new or too large.
#include <gtest/gtest.h>

#include <array>
#include <tuple>

#include "persist/checksum.hpp"
#include "persist/content.hpp"
#include "support/counting_resource.hpp"
#include "support/expect_error.hpp"
#include "support/game.hpp"

namespace weft::test::game {
namespace {

using Bytes = std::vector<std::byte>;
using Kind = detail::FileSummary::Kind;

/// Gives how many of the files with one byte of content changed were accepted.
template <class Open>
std::size_t try_altered(const Bytes& file, Kind kind, const Open& open) {
  Bytes content = content_of(file);
  Random random(1);
  std::size_t accepted = 0;
  for (std::byte& byte : content) {
    const std::byte was = byte;
    byte = random.below(2) == 0 ? static_cast<std::byte>(random.below(256))
                                : was ^ static_cast<std::byte>(1U << random.below(3));
    try {
      open(file_with(kind, [&](detail::Sink& sink) { sink.write(content); }));
      ++accepted;
    } catch (const Error& error) {
      EXPECT_NE(error.kind(), ErrorKind::memory) << error.what();
    }
    byte = was;
  }
  EXPECT_LT(accepted, content.size());
  return accepted;
}

/// What was accepted must be a sound world, which can go on.
void expect_playable(World& world) {
  EXPECT_NO_THROW(world.validate());
  EXPECT_NO_THROW(load_bytes(world, to_bytes(world.snapshot())));
  EXPECT_NO_THROW(world.destroy(world.spawn(Position{}, Burning{})));
  EXPECT_NO_THROW(world.destroy_all<Position>());
  EXPECT_NO_THROW(world.validate());
}

constexpr std::uint64_t little_memory = 16U << 20U;

TEST(Damage, AnyFlippedBitOrCutIsDetected) {
  const Snapshot saved = played_world(3, 40).snapshot();
  World world = knowing_world();
  world.spawn(Position{1, 2});
  const std::uint64_t before = hash(world.snapshot());
  for (const int compression : {0, 1}) {
    Bytes file = to_bytes(saved, {.compression = compression});
    for (std::size_t i = 0; i < file.size(); ++i) {
      expect_error(ErrorKind::corrupt, [&] { load_bytes(world, std::span(file).first(i)); });
      file[i] ^= static_cast<std::byte>(1U << i % 8);
      expect_error(ErrorKind::corrupt, [&] { load_bytes(world, file); });
      file[i] ^= static_cast<std::byte>(1U << i % 8);
    }
    file.emplace_back();
    expect_error(ErrorKind::corrupt, [&] { load_bytes(world, file); }, "1 bytes follow");
  }
  EXPECT_EQ(hash(world.snapshot()), before);
}

TEST(Damage, FramesCannotChangePlaces) {
  World world;
  world.spawn_many(70'000, [](std::size_t i) { return Position{static_cast<float>(i)}; });
  Bytes file = to_bytes(world.snapshot());
  constexpr std::ptrdiff_t frame =
      detail::frame_header_bytes + detail::max_frame_content + detail::frame_checksum_bytes;
  const auto second = file.begin() + detail::file_header_bytes + frame;
  std::swap_ranges(second, second + frame, second + frame);
  expect_error(ErrorKind::corrupt, [&] { load_bytes(world, file); }, "wrong checksum");
}

TEST(Damage, AMalformedSaveIsRefusedOrSound) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + effort(); ++seed) {
    const Bytes file = to_bytes(played_world(seed, 120).snapshot());
    World world = knowing_world();
    const std::size_t loaded = try_altered(file, Kind::save, [&](const Bytes& altered) {
      load_bytes(world, altered, {.drop_unknown_types = true, .max_bytes = little_memory});
      expect_playable(world);
    });
    EXPECT_GT(loaded, 100U);
    try_altered(file, Kind::save, [&](const Bytes& altered) {
      const detail::Image image = detail::read_image(altered, {.max_bytes = little_memory});
      EXPECT_NO_THROW(detail::read_image(detail::write_image(image, {.compression = 1})));
    });
  }
}

TEST(Damage, AMalformedDeltaIsRefusedOrSound) {
  for (std::uint64_t seed = first_seed(); seed < first_seed() + effort(); ++seed) {
    World world = played_world(seed, 100);
    const Snapshot base = world.snapshot();
    for (std::uint64_t step = 0; step < 30; ++step) play(world, seed * 100 + step);
    try_altered(delta(base, world.snapshot()), Kind::delta, [&](const Bytes& altered) {
      world.restore(base);
      apply(world, altered, {.max_bytes = little_memory});
      expect_playable(world);
    });
  }
}

TEST(Damage, AnEntityCannotBeItsOwnAncestor) {
  World world;
  const Entity top = world.spawn();
  const Entity below = world.spawn();
  world.set_parent(below, top);
  detail::Image image = detail::image_of(world.snapshot());
  image.families.push_back({below, {top}});
  const Bytes file = detail::write_image(image, {.compression = 1});
  expect_error(ErrorKind::corrupt, [&] { load_bytes(world, file); }, "ancestor");
  expect_error(ErrorKind::corrupt, [&] { detail::verify(file); }, "ancestor");
}

TEST(Damage, ANewerFormatIsRefusedByName) {
  World world;
  Bytes file = to_bytes(world.snapshot());
  file[8] = std::byte{7};
  detail::write_number(&file[16], detail::checksum(std::span(file).first(16)), 8);
  expect_error([&] { load_bytes(world, file); }, "format 7", "newer", "upgrade Weft");
}

TEST(Limits, ASmallFileThatClaimsManyEntitiesTakesNoMemory) {
  constexpr std::uint32_t claimed = 2'000'000'000;
  const Bytes file = file_with(Kind::save, [](detail::Sink& sink) {
    sink.number(0);
    sink.word(0);
    for (const std::uint32_t number : {1U, claimed, claimed, 0U, 0U, 1U, 0U, claimed}) {
      sink.number(number);
    }
    for (std::uint32_t first = 0; first < claimed; first += 4096) {
      for (const std::uint32_t number : {2U, 1U, 0U}) sink.number(number);
    }
  });
  EXPECT_LT(file.size(), 2000U);
  CountingResource memory;
  World world({.memory = &memory});
  expect_error(ErrorKind::limit, [&] { load_bytes(world, file); }, "max_bytes");
  expect_error(ErrorKind::limit, [&] { detail::verify(file); }, "max_bytes");
  EXPECT_LT(memory.live_bytes(), 100'000U);
}

TEST(Limits, AFileThatExpandsTooFarIsRefusedBeforeItIsRead) {
  World world;
  world.spawn(Diary{{std::string(4U << 20U, 'z')}, {}, {}});
  const Bytes file = to_bytes(world.snapshot(), {.compression = 1});
  EXPECT_LT(file.size(), 4096U);
  bool has_read = false;
  const LoadOptions options{.max_bytes = 1U << 20U,
                            .progress = [&](std::uint64_t, std::uint64_t) { has_read = true; }};
  expect_error(ErrorKind::limit, [&] { load_bytes(world, file, options); }, "1048576");
  EXPECT_FALSE(has_read);
}

TEST(Limits, TheWorldsOwnLimitHolds) {
  World large;
  large.spawn_many(11, [](std::size_t) { return Position{}; });
  World small = knowing_world({.max_entities = 10});
  expect_error(
      ErrorKind::limit, [&] { load_bytes(small, to_bytes(large.snapshot())); }, "max_entities");
}

}  // namespace
}  // namespace weft::test::game
