// wabt's interpreter as an engine. Its headers compile only as C++17.
#include <wabt/binary-reader.h>
#include <wabt/interp/binary-reader-interp.h>
#include <wabt/interp/interp.h>

#include <optional>

#include "mods/engine.hpp"

namespace weft {
namespace detail::mods {
namespace {

namespace interp = wabt::interp;

class Interpreter final : public Machine {
 public:
  Interpreter(const std::vector<std::uint8_t>& module, Importer& importer) : importer_(importer) {
    wabt::Errors errors;
    if (Failed(
            interp::ReadBinaryInterp("mod", module.data(), module.size(), {}, &errors, &code_))) {
      fail_in_engine(errors.empty() ? "" : errors[0].message);
    }
  }

  void instantiate() override {
    auto fresh = std::make_unique<Instance>();
    interp::Store& store = fresh->store;
    const interp::Module::Ptr module = interp::Module::New(store, code_);
    const interp::HostFunc::Ptr request = make_import(store);
    interp::Trap::Ptr trap;
    fresh->instance = interp::Instance::Instantiate(
        store, module.ref(), interp::RefVec(code_.imports.size(), request.ref()), &trap);
    if (!fresh->instance) fail_in_engine(trap ? trap->message() : "");
    fresh->memory = store.UnsafeGet<interp::Memory>(fresh->instance->memories()[0]);
    instance_ = std::move(fresh);
  }

  Memory memory() noexcept override {
    return {reinterpret_cast<std::byte*>(instance_->memory->UnsafeData()),
            static_cast<std::size_t>(instance_->memory->ByteSize())};
  }

  Trap call(Export entry, std::uint32_t a, std::uint32_t b) override {
    interp::Store& store = instance_->store;
    // One that has trapped or thrown still has its frames.
    std::unique_ptr<interp::Thread> thread = std::move(instance_->idle);
    if (!thread) thread = std::make_unique<interp::Thread>(store);
    const interp::Ref function = instance_->instance->exports()[static_cast<std::size_t>(entry)];
    interp::Values results;
    interp::Trap::Ptr trap;
    if (Succeeded(store.UnsafeGet<interp::Func>(function)->Call(
            *thread, {interp::Value::Make(a), interp::Value::Make(b)}, results, &trap))) {
      instance_->idle = std::move(thread);
      return Trap::none;
    }
    const Trap kind = trap ? classify_trap(trap->message()) : Trap::other;
    thread.reset();
    trap.reset();
    store.Collect();
    return kind;
  }

 private:
  struct Instance {
    interp::Store store;
    interp::Instance::Ptr instance;
    interp::Memory::Ptr memory;
    std::unique_ptr<interp::Thread> idle;
  };

  interp::HostFunc::Ptr make_import(interp::Store& store) {
    const auto request = [this](interp::Thread& thread, const interp::Values& arguments,
                                interp::Values& results, interp::Trap::Ptr* trap) {
      std::uint32_t answer = 0;
      if (importer_.request(arguments[0].Get<std::uint32_t>(), arguments[1].Get<std::uint32_t>(),
                            answer)) {
        results[0] = interp::Value::Make(answer);
        return wabt::Result::Ok;
      }
      *trap = interp::Trap::New(thread.store(), "refused");
      return wabt::Result::Error;
    };
    const wabt::Type word = wabt::Type::I32;
    return interp::HostFunc::New(store, interp::FuncType({word, word}, {word}), request);
  }

  Importer& importer_;
  interp::ModuleDesc code_;
  std::unique_ptr<Instance> instance_;
};

}  // namespace
}  // namespace detail::mods

const ModEngine& interpreter_engine() noexcept {
  using detail::mods::Machine;
  static constexpr ModEngine engine{
      [](const std::vector<std::uint8_t>& module,
         detail::mods::Importer& importer) -> std::unique_ptr<Machine> {
        return std::make_unique<detail::mods::Interpreter>(module, importer);
      }};
  return engine;
}

}  // namespace weft
