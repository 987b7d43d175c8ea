#include "mods/screen.hpp"

#include <wabt/binary-reader-nop.h>

#include <optional>

#include "persist/printable.hpp"
#include "persist/refuse.hpp"

namespace weft::detail::mods {
namespace {

using wabt::Index;
using wabt::Opcode;
using wabt::Result;

constexpr std::size_t max_nesting = 1024;
constexpr std::size_t max_signature = 32;

class Screen final : public wabt::BinaryReaderNop {
 public:
  explicit Screen(const ModLimits& limits) : limits_(limits) {}

  std::optional<Error> error;

  bool OnError(const wabt::Error& found) override {
    check(false, ErrorKind::corrupt, "it is malformed at byte ", found.loc.offset, ": ",
          printable(found.message));
    return true;
  }
  Result OnFuncType(Index /*index*/, Index parameters, wabt::Type* /*taken*/, Index results,
                    wabt::Type* /*given*/) override {
    return bound(std::size_t{parameters} + results, max_signature, "values in one signature");
  }
  Result OnImport(Index index, wabt::ExternalKind kind, std::string_view module,
                  std::string_view name) override {
    return check(
        index == 0 && kind == wabt::ExternalKind::Func && module == "weft" && name == "request",
        ErrorKind::misuse, "it imports ", printable(module), ".", printable(name),
        ", but a mod can import only weft.request, once; build it with -nostdlib");
  }
  Result OnTable(Index index, wabt::Type /*element*/, const wabt::Limits* size) override {
    if (index != 0) return bound(index + 1, 1, "tables");
    return bound(size->initial, limits_.table_size, "table entries (ModLimits::table_size)");
  }
  Result OnMemory(Index /*index*/, const wabt::Limits* pages) override {
    return bound(pages->initial * wasm_page_bytes, limits_.memory_bytes,
                 "bytes of memory (ModLimits::memory_bytes)");
  }
  Result BeginGlobal(Index index, wabt::Type type, bool /*variable*/) override {
    if (type.IsRef()) return forbid("a global that holds a reference");
    return bound(index + 1, max_globals, "globals");
  }
  Result OnStartFunction(Index /*function*/) override { return forbid("a start function"); }

  Result BeginFunctionBody(Index /*index*/, wabt::Offset /*size*/) override {
    locals_ = 0;
    nesting_ = 1;
    in_function_ = true;
    return add_site();
  }
  Result OnLocalDecl(Index /*index*/, Index count, wabt::Type /*type*/) override {
    return bound(locals_ += count, max_frame_values, "locals in one function");
  }
  Result EndFunctionBody(Index /*index*/) override {
    in_function_ = false;
    return check(nesting_ == 0, ErrorKind::corrupt, "a function has a block with no end");
  }

  Result OnOpcode(Opcode opcode) override {
    if (!in_function_) {
      return opcode == Opcode::End || opcode == Opcode::RefFunc || opcode == Opcode::RefNull ||
                     std::string_view(opcode.GetName()).ends_with(".const")
                 ? Result(Result::Ok)
                 : forbid("an initialiser that is not a constant");
    }
    if (nesting_ == 0) return check(false, ErrorKind::corrupt, "a function goes on after its end");
    switch (opcode) {
      case Opcode::End:
        --nesting_;
        return Result::Ok;
      case Opcode::Loop:
        if (Failed(add_site())) return Result::Error;
        [[fallthrough]];
      case Opcode::Block:
      case Opcode::If:
        return bound(++nesting_, max_nesting, "nested blocks");
      case Opcode::Call:
      case Opcode::CallIndirect:
        return add_site();
      // What these change would be state that no snapshot holds.
      case Opcode::TableSet:
      case Opcode::TableGrow:
      case Opcode::TableFill:
      case Opcode::TableCopy:
      case Opcode::TableInit:
      case Opcode::ElemDrop:
      case Opcode::DataDrop:
      // This could name a function that only an export declares, and exports are dropped.
      case Opcode::RefFunc:
        return forbid(opcode.GetName());
      default:
        return Result::Ok;
    }
  }

 private:
  template <class... Parts>
  Result check(bool holds, ErrorKind kind, const Parts&... parts) {
    if (holds) return Result::Ok;
    if (!error) error.emplace(kind, joined(parts...));
    return Result::Error;
  }
  Result bound(std::uint64_t count, std::uint64_t most, std::string_view what) {
    return check(count <= most, ErrorKind::limit, "it has more than ", most, " ", what);
  }
  Result forbid(std::string_view what) {
    return check(false, ErrorKind::misuse, "it has ", what, ", which a mod may not");
  }
  /// Each of these gets code that is many times its size.
  Result add_site() {
    return bound(++sites_, limits_.module_bytes / 16,
                 "functions, loops and calls (a sixteenth of ModLimits::module_bytes)");
  }

  const ModLimits& limits_;
  std::uint64_t locals_ = 0;
  std::size_t nesting_ = 0;
  std::size_t sites_ = 0;
  bool in_function_ = false;
};

}  // namespace

void screen_module(std::span<const std::byte> module, const ModLimits& limits) {
  if (module.size() > limits.module_bytes) {
    refuse(ErrorKind::limit, "it has more than ", limits.module_bytes,
           " bytes (ModLimits::module_bytes)");
  }
  if (!std::string_view(reinterpret_cast<const char*>(module.data()), module.size())
           .starts_with(std::string_view("\0asm", 4))) {
    refuse(ErrorKind::corrupt, "it is not a WebAssembly module");
  }
  Screen screen(limits);
  if (Succeeded(ReadBinary(module.data(), module.size(), &screen, {}))) return;
  if (screen.error) raise(screen.error->kind(), screen.error->what());
  refuse(ErrorKind::corrupt, "it is malformed");
}

}  // namespace weft::detail::mods
