#include <dlfcn.h>
#include <gtest/gtest.h>

#include "interface.hpp"

namespace {

using game::Score;
using game::Title;

/// The plugin has a type of the same name and size.
struct Secret {
  int value = 0;
};

constexpr const char* long_title = "too long to be stored inside a std::string";

class Plugin : public testing::Test {
 protected:
  void SetUp() override {
    library_ = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library_, nullptr) << dlerror();
    plugin = static_cast<const game::Plugin*>(dlsym(library_, "game_plugin"));
    ASSERT_NE(plugin, nullptr) << dlerror();
  }

  void TearDown() override {
    if (library_ != nullptr) dlclose(library_);
  }

  /// Whether the plugin's code is really gone.
  bool unload() {
    dlclose(library_);
    library_ = dlopen(PLUGIN_PATH, RTLD_NOW | RTLD_NOLOAD);
    return library_ == nullptr;
  }

  const game::Plugin* plugin = nullptr;

 private:
  void* library_ = nullptr;
};

TEST_F(Plugin, SharesATypeThatTheHostUsedFirst) {
  weft::World world;
  const weft::Entity ours = world.spawn(Score{1});
  const weft::Entity theirs = plugin->spawn_scored(world, 10);
  plugin->double_scores(world);

  EXPECT_EQ(world.count<Score>(), 2U);
  EXPECT_EQ(world.get<Score>(ours).points, 2);
  EXPECT_EQ(world.get<Score>(theirs).points, 20);
  world.validate();
}

TEST_F(Plugin, SharesATypeThatThePluginUsedFirst) {
  weft::World world;
  const weft::Entity theirs = plugin->spawn_scored(world, 10);
  EXPECT_TRUE(world.has<Score>(theirs));
  const weft::Entity ours = world.spawn(Score{1});
  const weft::Snapshot before = world.snapshot();
  plugin->double_scores(world);

  EXPECT_EQ(world.get<Score>(ours).points, 2);
  EXPECT_EQ(world.get<Score>(theirs).points, 20);
  EXPECT_EQ(before.get<Score>(theirs).points, 10);
  world.validate();
}

TEST_F(Plugin, KeepsAnonymousTypesOfOneNameApart) {
  weft::World world;
  const weft::Entity both = world.spawn(Secret{1});
  const weft::Entity theirs = world.spawn(Score{});
  plugin->add_secret(world, both, 20);
  plugin->add_secret(world, theirs, 300);

  EXPECT_EQ(plugin->sum_secrets(world), 320);
  EXPECT_EQ(world.get<Secret>(both).value, 1);
  EXPECT_FALSE(world.has<Secret>(theirs));
  world.validate();
}

/// Copies, moves and destroys the entity's `Title`.
void exercise_title(weft::World& world, weft::Entity entity) {
  const weft::Snapshot before = world.snapshot();
  world.get<Title>(entity).text += "!";
  world.add(entity, Score{});
  EXPECT_EQ(world.get<Title>(entity).text, std::string(long_title) + "!");
  EXPECT_EQ(before.get<Title>(entity).text, long_title);
  EXPECT_TRUE(world.destroy(entity));
  world.validate();
}

TEST_F(Plugin, UnloadingSparesATypeThatTheHostUsedFirst) {
  weft::World world;
  world.spawn(Title{"the host's"});
  const weft::Entity entity = plugin->spawn_titled(world, long_title);
  ASSERT_TRUE(unload());
  exercise_title(world, entity);
}

TEST_F(Plugin, UnloadingSparesATypeThatThePluginUsedFirst) {
  weft::World world;
  const weft::Entity entity = plugin->spawn_titled(world, long_title);
  world.spawn(Title{"the host's"});
  ASSERT_TRUE(unload());
  exercise_title(world, entity);
}

}  // namespace
