// What the server refuses.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "inspector/fixture.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

std::uint16_t port_of(const Visitor& page) {
  return static_cast<std::uint16_t>(std::stoi(page.origin.substr(page.origin.rfind(':') + 1)));
}

/// For what no HTTP client would send.
std::string send_raw(const Visitor& page, const std::string& request) {
  const int connection = socket(AF_INET, SOCK_STREAM, 0);
  const sockaddr_in address{AF_INET, htons(port_of(page)), {htonl(INADDR_LOOPBACK)}, {}};
  EXPECT_EQ(connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  send(connection, request.data(), request.size(), MSG_NOSIGNAL);
  shutdown(connection, SHUT_WR);
  std::string reply(4096, '\0');
  const ssize_t size = recv(connection, reply.data(), reply.size(), MSG_WAITALL);
  close(connection);
  return reply.substr(0, static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
}

TEST_F(Inspected, EveryRouteNeedsTheToken) {
  std::string wrong = page.token;
  wrong.back() = wrong.back() == '0' ? '1' : '0';
  EXPECT_EQ(page.token.size(), 32U);
  for (const std::string& path : std::vector<std::string>{
           "/", "/api/status", "/?token=", "/?token=" + wrong, "/?token=" + page.token + "0",
           "/main.js", "/" + wrong + "/main.js"}) {
    expect_words(Visitor::parse(page.client.Get(path), 401), "token");
  }
  Visitor::parse(page.client.Post("/api/step"), 401);
  EXPECT_EQ(Visitor::parse(page.client.Get("/api/status?token=" + page.token), 200)["tick"], 0);
  const httplib::Result index = page.client.Get("/?token=" + page.token);
  EXPECT_NE(index->body.find(page.token + "/main.js"), std::string::npos);
  EXPECT_TRUE(index->get_header_value("Content-Security-Policy").starts_with("default-src 'none'"));
}

TEST_F(Inspected, OtherHostsAndOriginsAreRefused) {
  const auto step_with = [&](const char* header, const std::string& value, int status) {
    httplib::Headers headers = page.signature();
    headers.emplace(header, value);
    return Visitor::parse(page.client.Post("/api/step", headers, "{}", "text/plain"), status);
  };
  expect_words(step_with("Host", "localhost.example", 403), "Host");
  expect_words(step_with("Origin", "http://127.0.0.1:1", 403), "Origin");
  expect_words(step_with("Origin", "null", 403), "Origin");
  EXPECT_EQ(step_with("Origin", page.origin, 200)["tick"], 1);
}

TEST_F(Inspected, RequestsAreBounded) {
  expect_words(page.post("step", std::string(70'000, ' '), 413), "65536");
  const std::string head =
      "POST /api/step?token=" + page.token + " HTTP/1.1\r\nHost: localhost\r\n";
  const auto expect_status = [&](const std::string& request, const char* status) {
    const std::string reply = send_raw(page, request);
    EXPECT_EQ(reply.substr(0, 12), std::string("HTTP/1.1 ") + status);
    EXPECT_NE(reply.find("{\"error\": "), std::string::npos) << reply;
  };
  expect_status(head + "Cookie: " + std::string(100'000, 'c'), "431");
  expect_status(head + "Transfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n", "411");
  expect_status(head + "Content-Length: 10\r\n\r\n{}", "400");
  expect_status("nonsense\r\n\r\n", "400");
  expect_status("GET /" + std::string(9000, 'a') + " HTTP/1.1\r\n\r\n", "414");
  std::string ranges = "GET / HTTP/1.1\r\nHost: localhost\r\nRange: bytes=0-1";
  while (ranges.size() < 8000) ranges += ",0-";
  expect_status(ranges + "\r\n\r\n", "401");
  EXPECT_EQ(page.get("status")["tick"], 0);
}

TEST_F(Inspected, ABadRequestNamesItsCauseAndChangesNothing) {
  const Json before = everything();
  const auto edit = [&](const std::string& members, int status, std::string_view words) {
    expect_words(page.post("edit", R"({"id": "0v1", )" + members + "}", status), words);
  };
  edit(R"("component": "Shop", "value": {})", 404, R"(mean "Ship")");
  edit(R"("component": "Ship", "field": "mast", "value": 1)", 404, "mast");
  edit(R"("component": "Ship", "value": {"afloat": false, "masts": 256})", 400, "255");
  edit(R"("component": "Ship", "field": "crew[1]", "value": "Di")", 404, "1");
  edit(R"("component": "weft::Uuid", "field": "low", "value": 1)", 400, "1v1");
  edit(R"("component": "Tide", "value": {})", 404, "has no Tide");
  edit(R"("component": "Ship")", 400, "value");
  edit("[", 400, "line 1");
  expect_words(page.post("edit", R"({"id": "0v2", "component": "Ship", "value": {}})", 404),
               "alive");
  expect_words(page.post("system", R"({"name": "Fly", "enabled": false})", 404), "Fly");
  expect_words(page.post("rewind", R"({"tick": 5})", 404), "History");
  expect_words(page.post("step", R"({"ticks": 5})", 400), "ticks");
  expect_words(page.get("step", {}, 405), "POST");
  expect_words(page.get("nothing", {}, 404), "nothing");
  expect_words(page.get("entities", {{"limit", "1001"}}, 400), "0 to 1000");
  expect_words(page.get("entities", {{"width", "Ship"}}, 400), R"(mean "with")");
  expect_words(page.get("entities", {{"search", "Position.z < 1"}}, 404), "no field");
  expect_words(page.get("entities", {{"search", "Position.x < \xff"}}, 400), "not a number");
  expect_words(page.get("entities", {{"search", "Ship.rig = slop"}}, 404), R"(mean "sloop")");
  expect_words(page.get("entity", {{"id", "seven"}}, 400), "3v1");
  expect_words(page.get("plot", {{"x", "Ship.crew"}, {"y", "Position.y"}}, 400), "numeric");
  EXPECT_EQ(everything(), before);
  EXPECT_EQ(replacements, 0);
}

TEST_F(Inspected, APortThatIsTakenIsAnError) {
  World other;
  expect_error([&] { const Inspector second(other, {.port = port_of(page)}); },
               std::to_string(port_of(page)), "in use");
  EXPECT_NE(Visitor(Inspector(other, {.quiet = true})).token, page.token);
}

TEST(Inspector, WhatTheProgramDoesNotTakeInTimeIsNeverDone) {
  World world = harbour();
  Inspector inspector(world, {.quiet = true});
  expect_words(
      Visitor(inspector).post("edit", R"({"component": "Tide", "value": {"level": 9}})", 503),
      "poll");
  EXPECT_TRUE(inspector.poll(world));
  EXPECT_EQ(world.resource<Tide>().level, 0.5);
}

}  // namespace
}  // namespace weft::test
