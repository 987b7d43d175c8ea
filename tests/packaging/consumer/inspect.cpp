#include <cstdlib>
#include <weft/inspector.hpp>

int main() {
  weft::World world;
  const weft::Inspector inspector(world);
  return inspector.url().starts_with("http://127.0.0.1:") ? EXIT_SUCCESS : EXIT_FAILURE;
}
