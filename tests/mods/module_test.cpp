// Modules that are refused as they load.
#include <wabt/binary-writer.h>
#include <wabt/stream.h>
#include <wabt/wast-parser.h>

#include <fstream>

#include "mods/host.hpp"

namespace weft::test::modded {
namespace {

std::vector<std::byte> assemble(const std::string& fields) {
  const std::string text = "(module " + fields + ")";
  wabt::Errors errors;
  const auto lexer = wabt::WastLexer::CreateBufferLexer("test", text.data(), text.size(), &errors);
  wabt::WastParseOptions options{wabt::Features()};
  std::unique_ptr<wabt::Module> module;
  wabt::MemoryStream stream;
  if (Failed(ParseWatModule(lexer.get(), &module, &errors, &options)) ||
      Failed(WriteBinaryModule(&stream, module.get(), {}))) {
    throw std::runtime_error(errors.at(0).message);
  }
  const auto bytes = std::as_bytes(std::span(stream.output_buffer().data));
  return {bytes.begin(), bytes.end()};
}

std::string declaring(const std::string& body) {
  return R"((memory 1) (func (export "weft_1_run") (param i32 i32))
            (func $declare (export "weft_1_declare") )" +
         body + ")";
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

TEST_P(Modded, AModuleOutsideTheRulesIsRefused) {
  options.limits.fuel = 100'000;
  const std::string plain = declaring("");
  const std::pair<std::string, const char*> cases[] = {
      {R"((import "wasi_snapshot_preview1" "clock_time_get" (func)))" + plain, "clock_time_get"},
      {R"((import "weft" "request" (func)))" + plain, "wrong signature"},
      {R"((import "weft" "request" (memory 1)))", "can import only"},
      {"(memory 1)", "does not export weft_1_declare"},
      {"(memory 257)", "ModLimits::memory_bytes"},
      {"(table 4097 funcref)" + plain, "ModLimits::table_size"},
      {"(table 1 funcref) (table 1 funcref)" + plain, "tables"},
      {"(start $declare)" + plain, "start function"},
      {"(table 1 funcref)" + declaring("(drop (table.grow 0 (ref.null func) (i32.const 1)))"),
       "table.grow"},
      {declaring("i32.add"), "not valid"},
      {declaring("(local " + repeated("i64 ", 60'000) + ")"), "locals"},
      {declaring(repeated("block ", 1100) + repeated("end ", 1100)), "nested blocks"},
      {declaring("(loop br 0)"), "ran out of fuel"},
      {declaring("call $declare"), "calls deep"},
      {declaring("(local " + repeated("v128 ", 1000) + ") call $declare"), "calls deep"},
      {R"((data (i32.const 65535) "ab"))" + plain, "cannot load the mod"},
      {plain, "declares no name"}};
  for (const auto& [text, words] : cases) {
    expect_error([&, module = assemble(text)] { Mod(module, grants, options); }, words);
  }
}

TEST_P(Modded, ALargeOrDamagedFileIsRefused) {
  std::ifstream file(guest("rust1"), std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto whole = std::as_bytes(std::span(text));
  for (std::size_t size = 0; size < whole.size() / 2; size += 37) {
    expect_error([&] { Mod(whole.first(size), grants, options); }, "cannot load the mod");
  }
  options.limits.module_bytes = whole.size() - 1;
  expect_error(ErrorKind::limit, [&] { Mod(whole, grants, options); }, "module_bytes");
  expect_error(ErrorKind::limit, [&] { Mod(guest("rust1"), grants, options); }, "module_bytes");
  options.limits = {.call_depth = 513};
  expect_error(ErrorKind::misuse, [&] { Mod(whole, grants, options); }, "at most 512");
}

}  // namespace
}  // namespace weft::test::modded
