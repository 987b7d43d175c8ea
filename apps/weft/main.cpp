#include <exception>
#include <iostream>
#include <new>
#include <variant>

#include "files.hpp"
#include "options.hpp"

namespace command {
namespace {

Status complain(Status status, const char* message) {
  std::cerr << "weft: " << message << '\n';
  return status;
}

Status run(int argc, char** argv) {
  try {
    const std::variant<Options, Status> parsed = parse_options(argc, argv);
    const auto* options = std::get_if<Options>(&parsed);
    const Status status = options == nullptr ? std::get<Status>(parsed) : options->run(*options);
    std::cout.flush();
    print("");
    return status;
  } catch (const Failure& failure) {
    return complain(failure.status, failure.what());
  } catch (const weft::Error& error) {
    return complain(status_of(error), error.what());
  } catch (const std::bad_alloc&) {
    return complain(Status::invalid, "out of memory");
  } catch (const std::exception& error) {
    return complain(Status::invalid, error.what());
  }
}

}  // namespace
}  // namespace command

int main(int argc, char** argv) { return static_cast<int>(command::run(argc, argv)); }
