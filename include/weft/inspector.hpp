// A web page that shows a running world. Link weft::inspector.
#pragma once

#include "weft/inspector/inspector.hpp"
#include "weft/weft.hpp"
