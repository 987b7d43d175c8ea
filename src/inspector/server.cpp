#include "inspector/server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <thread>

#include "inspector/connection.hpp"
#include "inspector/page.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::inspector {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t server_threads = 8;

std::string random_token() {
  std::random_device source;
  std::string token;
  for (int i = 0; i < 32; ++i) token += "0123456789abcdef"[source() % 16];
  return token;
}

/// In a time that does not tell how much of it is right.
bool same_secret(std::string_view given, std::string_view secret) noexcept {
  unsigned differing = given.size() == secret.size() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(given.size(), secret.size()); ++i) {
    differing |= static_cast<unsigned char>(given[i] ^ secret[i]);
  }
  return differing == 0;
}

/// Where cores are short, the simulation gets them first.
void lower_priority() noexcept {
#if defined(__linux__)
  setpriority(PRIO_PROCESS, 0, 10);  // On Linux, of this thread and those that it starts.
#endif
}

void put(httplib::Response& response, const Reply& reply) {
  response.status = reply.status;
  response.set_content(reply.body, reply.type);
}

template <class Answer>
Reply guarded(const Answer& make) {
  try {
    return make();
  } catch (const Refusal& refusal) {
    return error_reply(refusal.status, refusal.what());
  } catch (const Error& error) {
    const ErrorKind kind = error.kind();
    return error_reply(kind == ErrorKind::absent   ? 404
                       : kind == ErrorKind::memory ? 500
                                                   : 400,
                       error.what());
  } catch (const std::exception& error) {
    return error_reply(500, error.what());
  }
}

}  // namespace

/// Takes one request for each connection, and keeps it within bounds.
class BoundedServer final : public httplib::Server {
 public:
  std::atomic<bool> stopping = false;

 private:
  bool process_and_close_socket(socket_t socket) override {
    Connection connection(socket, stopping);
    const Connection::Head head = connection.receive_head();
    if (head == Connection::Head::too_large) {
      const Reply reply = error_reply(
          431, joined("a request's line and headers may have at most ", max_head_bytes, " bytes"));
      static_cast<httplib::Stream&>(connection)
          .write(joined("HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\n"
                        "Content-Type: application/json\r\nContent-Length: ",
                        reply.body.size(), "\r\n\r\n", reply.body));
    }
    return head == Connection::Head::whole && process(connection, [](httplib::Request& request) {
             // Compression only costs time here. A body is JSON, whatever it claims.
             request.headers.erase("Accept-Encoding");
             request.headers.erase("Content-Type");
             request.ranges.clear();
             if (!request.has_header("Content-Length")) request.set_header("Content-Length", "0");
           });
  }

  /// Later versions also take both addresses.
  template <class Prepare>
  bool process(Connection& connection, const Prepare& prepare) {
    bool closed = false;
    if constexpr (requires { this->process_request(connection, true, closed, prepare); }) {
      return process_request(connection, true, closed, prepare);
    } else {
      return process_request(connection, loopback, 0, loopback, 0, true, closed, prepare);
    }
  }
};

struct Server::Data {
  void admit(const httplib::Request& request) const;
  [[nodiscard]] Reply page_file(std::string_view name) const;
  [[nodiscard]] Reply reply_to(const httplib::Request& request) const;
  void configure();

  Subject subject;
  std::string token = random_token();
  /// Where the page's other files are. Modules import each other with no query.
  std::string folder = joined("/", token, "/");
  std::string url;
  BoundedServer http;
  std::atomic<bool> ended = false;
  std::thread thread;
};

void Server::Data::admit(const httplib::Request& request) const {
  // The port is left open, for a tunnel. A name that someone else controls is not.
  const std::string host = request.get_header_value("Host");
  const std::string name = host.substr(0, host.find(':'));
  if (request.get_header_value_count("Host") != 1 || (name != loopback && name != "localhost")) {
    throw Refusal(403, "the Host must be 127.0.0.1 or localhost");
  }
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
    throw Refusal(403, "the Origin must be the inspector's own");
  }
  if (!same_secret(request.get_param_value("token"), token) &&
      !same_secret(request.get_header_value("Authorization"), "Bearer " + token) &&
      !same_secret(std::string_view(request.path).substr(0, folder.size()), folder)) {
    throw Refusal(401, "the token is missing or wrong; use the URL that the program printed");
  }
  if (request.method != "GET" && request.method != "POST") {
    throw Refusal(405, "the method must be GET or POST");
  }
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")) {
    throw Refusal(411, "a body must be sent as it is, with a Content-Length");
  }
  if (std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10) >
      max_body_bytes) {
    throw Refusal(413, joined("a body may have at most ", max_body_bytes, " bytes"));
  }
  if (request.path.size() > 100) throw Refusal(404, "there is nothing at such a long path");
}

Reply Server::Data::page_file(std::string_view name) const {
  const std::span files = page_files();
  const auto file = std::ranges::find(files, name, &PageFile::name);
  if (file == files.end()) throw Refusal(404, "the page has no such file");
  Reply reply{200,
              name.ends_with(".js")    ? "text/javascript; charset=utf-8"
              : name.ends_with(".css") ? "text/css; charset=utf-8"
                                       : "text/html; charset=utf-8",
              std::string(file->text)};
  constexpr std::string_view mark = "/TOKEN/";
  for (std::size_t at = 0; (at = reply.body.find(mark, at)) != mark.npos;) {
    reply.body.replace(at, mark.size(), folder);
  }
  return reply;
}

Reply Server::Data::reply_to(const httplib::Request& request) const {
  const bool is_post = request.method == "POST";
  if (!is_post && request.path == "/") return page_file("index.html");
  if (!is_post && request.path.starts_with(folder)) {
    return page_file(std::string_view(request.path).substr(folder.size()));
  }
  Request plain{is_post, request.path, request.params, request.body};
  plain.parameters.erase("token");
  return answer(subject, plain);
}

void Server::Data::configure() {
  using Response = httplib::Response;
  using Outcome = httplib::Server::HandlerResponse;
  http.new_task_queue = [] { return new httplib::ThreadPool(server_threads); };
  // The default would let two programs share a port.
  http.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  http.set_tcp_nodelay(true);
  http.set_payload_max_length(max_body_bytes);
  http.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src "
        "data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"}});
  http.set_pre_routing_handler([this](const httplib::Request& request, Response& response) {
    const Reply verdict = guarded([&] {
      admit(request);
      return Reply();
    });
    if (verdict.status == 200) return Outcome::Unhandled;
    put(response, verdict);
    return Outcome::Handled;
  });
  const auto handle = [this](const httplib::Request& request, Response& response) {
    put(response, guarded([&] { return reply_to(request); }));
  };
  http.Get(".*", handle).Post(".*", handle);
  http.set_error_handler(httplib::Server::Handler([](const httplib::Request&, Response& response) {
    if (!response.body.empty()) return;
    put(response, error_reply(response.status, response.status == 414
                                                   ? "the URL is too long"
                                                   : "the request is malformed or cut short"));
  }));
}

Server::Server(Subject subject, std::uint16_t port) {
  // cpp-httplib would have the whole program ignore this signal, which `Connection` never raises.
  struct sigaction usual{};
  sigaction(SIGPIPE, nullptr, &usual);
  data_ = std::make_unique<Data>();
  sigaction(SIGPIPE, &usual, nullptr);

  Data& data = *data_;
  data.subject = std::move(subject);
  data.configure();
  const int bound = port == 0                                ? data.http.bind_to_any_port(loopback)
                    : data.http.bind_to_port(loopback, port) ? port
                                                             : -1;
  if (bound < 0) {
    refuse(ErrorKind::file, "the inspector cannot listen on port ", port, ": ",
           std::generic_category().message(errno));
  }
  data.url = joined("http://", loopback, ":", static_cast<unsigned>(bound), "/?token=", data.token);
  data.thread = std::thread([&data] {
    lower_priority();
    data.http.listen_after_bind();
    data.ended = true;
  });
  // Until then, `stop` would do nothing.
  while (!data.http.is_running() && !data.ended) std::this_thread::yield();
}

Server::~Server() {
  data_->http.stopping = true;
  data_->http.stop();
  data_->thread.join();
}

const std::string& Server::url() const noexcept { return data_->url; }

void Server::print_url() const {
  std::printf("inspector %s\n", url().c_str());
  std::fflush(stdout);
}

}  // namespace weft::detail::inspector
