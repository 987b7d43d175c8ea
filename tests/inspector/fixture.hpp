#pragma once

#include <gtest/gtest.h>
#include <httplib.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <thread>

#include "inspector/harbour.hpp"

namespace weft::test {

using Json = nlohmann::json;

/// A client of one inspector.
class Visitor {
 public:
  explicit Visitor(const Inspector& inspector)
      : origin(inspector.url().substr(0, inspector.url().find("/?"))),
        token(inspector.url().substr(inspector.url().find('=') + 1)),
        client(origin) {
    client.set_read_timeout(60);
  }

  Json get(const std::string& route, const httplib::Params& parameters = {}, int status = 200) {
    return parse(client.Get("/api/" + route, parameters, signature()), status);
  }
  Json post(const std::string& route, const std::string& body = "", int status = 200) {
    return parse(client.Post("/api/" + route, signature(), body, "application/json"), status);
  }

  [[nodiscard]] httplib::Headers signature() const {
    return {{"Authorization", "Bearer " + token}};
  }

  static Json parse(const httplib::Result& result, int status) {
    if (!result) throw std::runtime_error(httplib::to_string(result.error()));
    EXPECT_EQ(result->status, status) << result->body;
    return Json::parse(result->body);
  }

  std::string origin;
  std::string token;
  httplib::Client client;
};

/// The harbour, paused before its first tick, in a loop that knows nothing of its inspector.
class Inspected : public testing::Test {
 protected:
  Inspected()
      : inspector(std::in_place, prepared(world),
                  InspectorOptions{.every_tick = true, .paused = true, .quiet = true}),
        page(*inspector),
        loop([this] {
          while (!ended) Sail().run(world);
        }) {
    page.post("pause");
  }
  ~Inspected() override {
    ended = true;
    inspector.reset();
    loop.join();
  }

  /// All that the page can see of the ship and the resources.
  Json everything() { return {page.get("entity", {{"id", "0v1"}}), page.get("resources")}; }

  struct Unreflected {
    int number = 0;
  };

  World& prepared(World& fresh) {
    fresh.add(Entity::from_bits(std::uint64_t{1} << 32U | 1U), Unreflected{}, Uuid{1, 1});
    fresh.add(Entity::from_bits(std::uint64_t{1} << 32U), Uuid{1, 2});
    fresh.on_replace([this](Entity, const Ship&, const Ship&) { ++replacements; });
    return fresh;
  }

  std::atomic<int> replacements = 0;
  std::atomic<bool> ended = false;
  World world = harbour();
  std::optional<Inspector> inspector;
  Visitor page;
  std::thread loop;
};

inline void expect_words(const Json& reply, std::string_view words) {
  EXPECT_NE(reply.at("error").get<std::string>().find(words), std::string::npos) << reply;
}

}  // namespace weft::test
