#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>
#include <weft/weft.hpp>

#include "support/expect_error.hpp"
#include "support/layouts.hpp"

namespace weft::test {
namespace {

struct Mark {
  int value = 0;
};

/// Gives a root, its children `left` and `right`, and the two children of `left`.
struct Tree {
  explicit Tree(World& world)
      : root(world.spawn(Mark{0})),
        left(world.spawn(Mark{1})),
        right(world.spawn(Mark{2})),
        first(world.spawn(Mark{3})),
        second(world.spawn(Mark{4})) {
    world.set_parent(left, root);
    world.set_parent(right, root);
    world.set_parent(first, left);
    world.set_parent(second, left);
  }

  Entity root, left, right, first, second;
};

TEST(Hierarchy, KeepsChildrenInTheOrderAttached) {
  World world = churned_world();
  const Tree tree(world);
  EXPECT_EQ(world.parent(tree.root), Entity());
  EXPECT_EQ(world.parent(tree.second), tree.left);
  EXPECT_EQ(world.children(tree.root), (Entities{tree.left, tree.right}));
  EXPECT_EQ(world.first_child(tree.left), tree.first);
  EXPECT_EQ(world.next_sibling(tree.first), tree.second);
  EXPECT_EQ(world.next_sibling(tree.second), Entity());
  EXPECT_EQ(world.next_sibling(tree.root), Entity());

  EXPECT_TRUE(world.set_parent(tree.left, tree.root));
  EXPECT_EQ(world.children(tree.root), (Entities{tree.left, tree.right}));
  world.set_parent(tree.left, Entity());
  world.set_parent(tree.left, tree.root);
  EXPECT_EQ(world.children(tree.root), (Entities{tree.right, tree.left}));
  world.validate();
}

TEST(Hierarchy, StaysConsistentWhenAMiddleNodeMovesOrDies) {
  World world = churned_world();
  const Tree tree(world);
  world.set_parent(tree.left, tree.right);
  EXPECT_EQ(world.children(tree.root), Entities{tree.right});
  EXPECT_EQ(world.children(tree.right), Entities{tree.left});
  EXPECT_EQ(world.children(tree.left), (Entities{tree.first, tree.second}));

  EXPECT_TRUE(world.destroy(tree.left));
  EXPECT_EQ(world.size(), 2U);
  EXPECT_TRUE(world.children(tree.right).empty());
  const Entity reused = world.spawn();
  EXPECT_EQ(reused.index(), tree.left.index());
  EXPECT_EQ(world.parent(reused), Entity());
  EXPECT_TRUE(world.children(reused).empty());
  EXPECT_EQ(world.parent(tree.first), Entity());
  world.validate();
}

TEST(Hierarchy, RefusesCyclesAndDeadParents) {
  World world;
  const Tree tree(world);
  const Entity dead = world.spawn();
  world.destroy(dead);
  expect_error(ErrorKind::misuse, [&] { world.set_parent(tree.root, tree.root); }, "cycle");
  expect_error(
      ErrorKind::misuse, [&] { return world.set_parent(tree.root, tree.second); }, "cycle",
      "entity 0v1", "entity 4v1");
  expect_error(ErrorKind::absent, [&] { world.set_parent(tree.left, dead); }, "not alive");
  expect_error(
      [&] {
        world.each([&](Entity entity, Commands& commands) {
          if (entity == tree.root) commands.set_parent(entity, tree.first);
        });
      },
      "cycle");
  expect_error([&] { world.each([&](Entity e) { world.set_parent(e, Entity()); }); }, "Commands&");
  EXPECT_FALSE(world.set_parent(dead, tree.root));
  EXPECT_EQ(world.parent(tree.root), Entity());
  EXPECT_EQ(world.children(tree.root), (Entities{tree.left, tree.right}));
  world.validate();
}

TEST(Hierarchy, DestroysChildrenFirstWhileTheFamilyIsWhole) {
  World world;
  const Tree tree(world);
  Entities gone;
  Entities parents;
  world.on_unmatch([&](Entity entity, const Mark&, Parent<Mark> parent, Commands& commands) {
    gone.push_back(entity);
    parents.push_back(parent.entity());
    commands.destroy(tree.root);
  });
  Watcher watcher = world.watch<Entity>();
  world.destroy(tree.root);
  EXPECT_EQ(gone, (Entities{tree.first, tree.second, tree.left, tree.right, tree.root}));
  EXPECT_EQ(parents, (Entities{tree.left, tree.left, tree.root, tree.root, Entity()}));
  for (const Entity entity : gone) EXPECT_EQ(watcher.poll(), (Change{entity, Change::removed}));
  EXPECT_EQ(world.size(), 0U);
  world.validate();
}

WEFT_LAYOUT_TEST(Hierarchy, DestroyAllTakesDescendantsOnce) {
  const Entity kept = world.spawn(Armor{});
  const Entity top = world.spawn(Health{1});
  const Entity middle = world.spawn(Cargo(2));
  const Entity bottom = world.spawn(Health{3}, Frozen{});
  world.set_parent(top, kept);
  world.set_parent(middle, top);
  world.set_parent(bottom, middle);
  EXPECT_EQ(world.destroy_all<Health>(), 2U);
  EXPECT_EQ(world.size(), 1U);
  EXPECT_TRUE(world.children(kept).empty());
}

TEST(Hierarchy, CommandsTakePendingEntitiesAndSkipDeadOnes) {
  World world;
  const Entity root = world.spawn(Mark{});
  const Entity dead = world.spawn();
  const Entity child = world.spawn();
  world.set_parent(child, root);
  world.destroy(dead);
  world.each([&](Entity entity, const Mark&, Commands& commands) {
    const Pending middle = commands.spawn();
    commands.set_parent(middle, entity);
    commands.set_parent(commands.spawn(Name{"leaf"}), middle);
    commands.set_parent(child, dead);
    commands.set_parent(child, commands.instantiate(dead));
    commands.set_parent(dead, entity);
  });
  EXPECT_EQ(world.parent(child), root);
  EXPECT_EQ(world.parent(world.parent(world.entity_with(Name{"leaf"}))), root);
  world.each([&](const Mark&, Commands& commands) { commands.set_parent(child, Entity()); });
  EXPECT_EQ(world.parent(child), Entity());
}

TEST(Hierarchy, RollsBackForksAndAborts) {
  World world;
  const Tree tree(world);
  const Snapshot before = world.snapshot();
  world.set_parent(tree.first, tree.root);
  world.destroy(tree.left);
  EXPECT_EQ(before.children(tree.left), (Entities{tree.first, tree.second}));

  World fork(before);
  World unrelated;
  unrelated.restore(before);
  world.restore(before);
  fork.destroy(tree.root);
  EXPECT_EQ(unrelated.children(tree.left), (Entities{tree.first, tree.second}));
  unrelated.validate();

  SharedWorld shared(std::move(world));
  {
    auto tx = shared.begin<FullAccess>();
    tx.set_parent(tree.second, tree.right);
    EXPECT_EQ(tx.parent(tree.second), tree.right);
    EXPECT_EQ(shared.begin<>().parent(tree.second), tree.left);
    tx.abort();
  }
  EXPECT_EQ(shared.begin<FullAccess>().children(tree.left), (Entities{tree.first, tree.second}));
  shared.snapshot().validate();
}

TEST(Hierarchy, FamiliesAddNoTablesAndCompactReturnsTheirMemory) {
  World world;
  world.destroy(world.spawn(Mark{}));
  Entities roots;
  for (int i = 0; i < 20'000; ++i) {
    roots.push_back(world.spawn(Mark{}));
    world.set_parent(world.spawn(Mark{}), roots.back());
  }
  EXPECT_EQ(world.stats().tables, 1U);
  world.compact();
  const std::size_t with_families = world.stats().bytes_used;
  for (const Entity root : roots) world.set_parent(world.first_child(root), Entity());
  world.compact();
  EXPECT_LT(world.stats().bytes_used + std::size_t{40'000} * 16, with_families);
  world.validate();
}

// Recursion would overflow the stack here, and quadratic time would pass the test's time limit.
TEST(Hierarchy, AVeryDeepChainWorks) {
  constexpr int depth = 150'000;
  World world;
  const Entity leaf = world.spawn(Mark{});
  Entity top = leaf;
  for (int i = 1; i < depth; ++i) {
    const Entity above = world.spawn(Mark{});
    world.set_parent(top, above);
    top = above;
  }
  expect_error([&] { world.set_parent(top, leaf); }, "cycle");
  const Entity twig = world.spawn();
  world.set_parent(world.spawn(), twig);
  for (int i = 0; i < depth; ++i) world.set_parent(twig, i % 2 == 0 ? leaf : Entity());

  world.each([](Mark& mark, Parent<Mark> parent) {
    mark.value = parent.get() == nullptr ? 1 : parent.get()->value + 1;
  });
  EXPECT_EQ(world.get<Mark>(leaf).value, depth);
  EXPECT_EQ(world.find_path(world.path(leaf)), leaf);
  world.destroy(world.clone(top));
  world.validate();
  world.destroy(top);
  EXPECT_EQ(world.size(), 2U);
}

TEST(Hierarchy, ShowsInDescribe) {
  World world;
  const Tree tree(world);
  const std::string text = world.describe(tree.left);
  EXPECT_TRUE(text.ends_with("parent: entity 0v1\nchildren: entity 3v1, entity 4v1\n")) << text;
}

}  // namespace
}  // namespace weft::test
