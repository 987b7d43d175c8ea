// Searches, against brute force.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>
#include <weft/grid.hpp>

#include "support/expect_error.hpp"

namespace weft::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float largest = std::numeric_limits<float>::max();

template <std::size_t Dimensions>
struct Place {
  std::array<float, Dimensions> point;

  static constexpr float cell_size = 1;
  static Located<Dimensions> locate(const Place& place) { return {place.point}; }
};

template <class Subject>
class GridSearches : public testing::Test {
 protected:
  using Point = typename Grid<Subject>::Point;
  using Entry = typename Grid<Subject>::Entry;

  static Point filled(float value) {
    Point point;
    point.fill(value);
    return point;
  }

  Point random_point(float middle, float reach) {
    Point point;
    for (float& coordinate : point) coordinate = middle + reach * random_.uniform(-1.0F, 1.0F);
    return point;
  }

  void add(const Point& point) { all_.emplace_back(world_.spawn(Subject{point}), point); }

  void scatter(int count, float middle, float reach) {
    for (int i = 0; i < count; ++i) add(random_point(middle, reach));
  }

  template <class Real>
  static bool is_within(const Point& a, const Point& b, Real radius) {
    Real sum = 0;
    for (std::size_t axis = 0; axis < a.size(); ++axis) {
      if (!std::isfinite(a[axis])) return false;
      const Real offset = static_cast<Real>(a[axis]) - static_cast<Real>(b[axis]);
      sum += offset * offset;
    }
    return sum <= radius * radius;
  }

  [[nodiscard]] std::vector<Entity> brute_force(const Point& centre, float radius) const {
    std::vector<Entity> near;
    for (const auto& [entity, point] : all_) {
      if (radius > 1e-10F && radius < 1e10F ? is_within<float>(point, centre, radius)
                                            : is_within<double>(point, centre, radius)) {
        near.push_back(entity);
      }
    }
    return near;
  }

  [[nodiscard]] std::vector<Entity> search(const Point& centre, float radius) const {
    std::vector<Entity> near;
    grid_.each_within(centre, radius, [&](const Entry& entry) { near.push_back(entry.entity); });
    std::ranges::sort(near);
    return near;
  }

  /// Searches around about fifty of the entries.
  void expect_exact(std::initializer_list<float> radii) {
    const auto entries = grid_.entries();
    ASSERT_FALSE(entries.empty());
    for (const float radius : radii) {
      for (std::size_t i = 0; i < entries.size(); i += 1 + entries.size() / 50) {
        ASSERT_EQ(search(entries[i].position, radius), brute_force(entries[i].position, radius))
            << "radius " << radius << ", entry " << i;
      }
    }
  }

  World world_;
  Grid<Subject> grid_;
  Random random_{7};
  std::vector<std::pair<Entity, Point>> all_;
};

using Subjects = testing::Types<Place<2>, Place<3>>;
TYPED_TEST_SUITE(GridSearches, Subjects, );

TYPED_TEST(GridSearches, AnEmptyGridFindsNothing) {
  EXPECT_TRUE(this->search({}, infinity).empty());
  this->grid_.rebuild(this->world_);
  EXPECT_TRUE(this->search({}, 1).empty());
  EXPECT_TRUE(this->grid_.entries().empty());
}

TYPED_TEST(GridSearches, AnyRadiusAtAnyCellSize) {
  this->scatter(2000, 0, 12);
  for (const float cell_size : {1e-42F, 0.01F, 0.3F, 1.0F, 7.0F, largest}) {
    this->grid_.rebuild(this->world_, cell_size);
    this->expect_exact({0, 0.4F, 1, 2.5F, 6, infinity});
  }
}

TYPED_TEST(GridSearches, CentresAwayFromEntries) {
  this->scatter(3000, 60, 9);  // Across the end of a stretch, at one cell size or another.
  for (const float cell_size : {0.125F, 0.25F, 0.5F, 1.0F}) {
    this->grid_.rebuild(this->world_, cell_size);
    for (int i = 0; i < 200; ++i) {
      const auto centre = this->random_point(60, 12);
      const float radius = cell_size * this->random_.uniform(0.0F, 8.0F);
      ASSERT_EQ(this->search(centre, radius), this->brute_force(centre, radius));
    }
  }
}

TYPED_TEST(GridSearches, RowsThatShareBucketsGiveEachEntryOnce) {
  this->scatter(800, 64, 14);
  this->grid_.rebuild(this->world_);
  this->expect_exact({4, 13});
}

TYPED_TEST(GridSearches, TheRadiusIsIncludedOnCellBorders) {
  for (int x = -10; x <= 10; ++x) {
    for (int y = -10; y <= 10; ++y) this->add({static_cast<float>(x), static_cast<float>(y)});
  }
  this->grid_.rebuild(this->world_);
  EXPECT_EQ(this->search({}, 1).size(), 5U);
  this->expect_exact({0, 1, 2, 5});
}

TYPED_TEST(GridSearches, ManyEntriesAtOnePoint) {
  this->scatter(1000, 3, 0);
  this->scatter(200, 3, 2);
  this->grid_.rebuild(this->world_);
  EXPECT_EQ(this->search(this->filled(3), 0).size(), 1000U);
  this->expect_exact({0.5F, 2});
}

TYPED_TEST(GridSearches, HugeAndTinyPositions) {
  for (const float scale : {1e-40F, 1e-25F, 1.0F, 4.3e9F, -1e20F, 1e38F}) {
    this->scatter(60, scale, std::abs(scale));
  }
  this->add(this->filled(largest));
  this->add(this->filled(-largest));
  for (const float cell_size : {1e-30F, 1.0F, 1e30F}) {
    this->grid_.rebuild(this->world_, cell_size);
    this->expect_exact({0, 1e-40F, 1e-25F, 1, 2e9F, 1e20F, 1e38F, largest, infinity});
  }
}

TYPED_TEST(GridSearches, WhatIsNotFiniteIsLeftOut) {
  this->scatter(50, 0, 2);
  for (const float bad : {not_a_number, infinity, -infinity}) {
    this->add({bad, 0});
    this->add({0, bad});
  }
  this->grid_.rebuild(this->world_);
  EXPECT_EQ(this->grid_.entries().size(), 50U);
  this->expect_exact({1, infinity});
  EXPECT_TRUE(this->search({0, not_a_number}, infinity).empty());
  EXPECT_TRUE(this->search({infinity, 0}, infinity).empty());
}

TYPED_TEST(GridSearches, EachPairComesOnce) {
  this->scatter(500, 0, 6);
  this->scatter(5, 1, 0);
  this->grid_.rebuild(this->world_);
  for (const float radius : {0.0F, 0.8F, 3.0F}) {
    std::vector<std::pair<Entity, Entity>> expected;
    for (const auto& [entity, point] : this->all_) {
      for (const Entity other : this->brute_force(point, radius)) {
        if (entity < other) expected.emplace_back(entity, other);
      }
    }
    std::vector<std::pair<Entity, Entity>> found;
    this->grid_.each_pair(
        radius, [&](const auto& a, const auto& b) { found.emplace_back(a.entity, b.entity); });
    std::ranges::sort(found);
    EXPECT_GE(found.size(), 10U);
    EXPECT_EQ(found, expected);
  }
}

TYPED_TEST(GridSearches, BadSizesAreErrors) {
  this->scatter(10, 0, 1);
  for (const float bad : {0.0F, -1.0F, infinity, not_a_number}) {
    this->grid_.rebuild(this->world_);
    expect_error(ErrorKind::misuse, [&] { this->grid_.rebuild(this->world_, bad); }, "cell size");
    EXPECT_TRUE(this->grid_.entries().empty());
    expect_error(ErrorKind::misuse, [&] { return this->grid_.cell_order({}, bad); }, "cell size");
  }
  for (const float bad : {-1.0F, not_a_number}) {
    expect_error(ErrorKind::misuse, [&] { return this->search({}, bad); }, "radius");
    expect_error([&] { this->grid_.each_pair(bad, [](const auto&, const auto&) {}); }, "radius");
  }
}

// Entries of one bucket keep their spawning order, and these are spawned in order of x. So if few
// buckets held them all, there would be few descents.
TYPED_TEST(GridSearches, FarApartEntriesSpreadOverLittleMemory) {
  constexpr int count = 20'000;
  for (const float spacing : {0x1p16F, 0x1p100F}) {
    World world;
    for (int i = 0; i < count; ++i) world.spawn(TypeParam{{static_cast<float>(i) * spacing, 0}});
    this->grid_.rebuild(world);
    const auto entries = this->grid_.entries();
    int descents = 0;
    for (std::size_t i = 1; i < entries.size(); ++i) {
      descents += entries[i].entity < entries[i - 1].entity ? 1 : 0;
    }
    EXPECT_GT(descents, count / 4);
    EXPECT_LT(this->grid_.bytes_reserved(), 110U * count);
  }
}

}  // namespace
}  // namespace weft::test
