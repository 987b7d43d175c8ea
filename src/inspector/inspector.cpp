#include "weft/inspector/inspector.hpp"

#include "inspector/host.hpp"
#include "inspector/server.hpp"

namespace weft {

struct Inspector::Data {
  Data(World& world, const InspectorOptions& options)
      : host(std::make_shared<detail::inspector::Host>(world, options)) {
    server.emplace(detail::inspector::Subject{.host = host}, options.port);
    detail::supervise(world, host);
    if (!options.quiet) server->print_url();
  }
  Data(const Data&) = delete;
  Data& operator=(const Data&) = delete;
  ~Data() {
    host->retire();
    server.reset();
    host->release();
  }

  std::shared_ptr<detail::inspector::Host> host;
  std::optional<detail::inspector::Server> server;
};

Inspector::Inspector(World& world, const InspectorOptions& options)
    : data_(std::make_unique<Data>(world, options)) {}

Inspector::Inspector(SharedWorld& shared, const InspectorOptions& options) {
  auto transaction = shared.begin<FullAccess>();
  data_ = std::make_unique<Data>(transaction.world(), options);
}

Inspector::~Inspector() = default;

bool Inspector::poll(World& world) { return data_->host->poll(world); }

const std::string& Inspector::url() const noexcept { return data_->server->url(); }

}  // namespace weft
