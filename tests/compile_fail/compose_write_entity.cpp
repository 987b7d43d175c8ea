// expect: weft: write takes one or more distinct
#include <weft/compose.hpp>

auto mistake = weft::fetch<weft::Entity>().write<weft::Entity>();
