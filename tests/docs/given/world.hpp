// What most pages take for granted.
#pragma once

#include <algorithm>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <weft/weft.hpp>

extern weft::World world;
extern weft::DynamicSchedule schedule;
extern weft::ThreadPool pool;
extern weft::Entity ship;
extern bool playing;

void draw(const auto& /*anything*/) {}
