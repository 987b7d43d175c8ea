#include <csignal>
#include <iostream>

#include "commands.hpp"
#include "files.hpp"
#include "inspector/server.hpp"

namespace command {

Status inspect(const Options& options) {
  namespace inspector = weft::detail::inspector;
  const std::string& path = options.files[0];
  inspector::Subject subject{.save = inspector::frame_of(open_world(path, options)), .title = path};

  // Blocked before the server's threads start, so that only this one takes them.
  sigset_t endings;
  sigemptyset(&endings);
  sigaddset(&endings, SIGINT);
  sigaddset(&endings, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &endings, nullptr);
  const inspector::Server server(std::move(subject), options.port);
  server.print_url();
  std::cerr << "Ctrl-C stops it\n";
  int ending = 0;
  sigwait(&endings, &ending);
  return Status::success;
}

}  // namespace command
