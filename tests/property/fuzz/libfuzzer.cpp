// weft_fuzzer --target=NAME [--seeds=FOLDER] [libFuzzer's arguments]. It first writes the target's
// seeds to the folder.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "target.hpp"
#include "weft/persist/image.hpp"

namespace {

using namespace weft::test::fuzz;

const Target* chosen = nullptr;

std::string_view option(std::span<char*> arguments, std::string_view start) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(start)) return argument.substr(start.size());
  }
  return {};
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** values) {
  const std::span arguments(*values, static_cast<std::size_t>(*count));
  for (const Target& target : targets()) {
    if (target.name == option(arguments, "--target=")) chosen = &target;
  }
  if (chosen == nullptr) {
    std::fputs("weft_fuzzer: --target=NAME names no target\n", stderr);
    std::exit(2);
  }
  const std::filesystem::path folder = option(arguments, "--seeds=");
  if (folder.empty()) return 0;
  for (int number = 0; const Bytes& seed : chosen->seeds()) {
    weft::detail::replace_file(folder / std::to_string(number++), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->open(std::as_bytes(std::span(data, size)));
  return 0;
}
