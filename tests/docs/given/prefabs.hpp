#pragma once

#include "world.hpp"

struct Position {
  float x = 0, y = 0;
};
struct Health {
  int hp = 0;
};
struct Gun {
  weft::Entity owner;
};
struct Mesh {};
struct MeshFile {
  std::string path;
};
struct Meshes {
  Mesh load(const std::string& path);
};
struct Bounds {
  Mesh mesh;
};
struct Weight {
  float kilos = 0;
};
struct Cursed {};

extern bool cursed;
extern weft::Entity door_in_level;

weft::World build_level();
