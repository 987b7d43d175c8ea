// V8 as an engine. No JavaScript runs, and no signal handler is installed: code checks its bounds.
#include <libplatform/libplatform.h>
#include <v8.h>

#include <array>
#include <string>

#include "mods/engine.hpp"
#include "weft/mods/options.hpp"

namespace weft {
namespace detail::mods {
namespace {

/// V8 cannot start twice, so it is never stopped.
v8::Platform& platform() {
  static v8::Platform* const started = [] {
    v8::Platform* fresh = v8::platform::NewDefaultPlatform(1).release();
    v8::V8::InitializePlatform(fresh);
    v8::V8::Initialize();
    return fresh;
  }();
  return *started;
}

class Isolate {
 public:
  Isolate() {
    platform();
    v8::Isolate::CreateParams parameters;
    parameters.array_buffer_allocator_shared.reset(
        v8::ArrayBuffer::Allocator::NewDefaultAllocator());
    isolate_ = v8::Isolate::New(parameters);
  }
  Isolate(const Isolate&) = delete;
  Isolate& operator=(const Isolate&) = delete;
  ~Isolate() {
    v8::platform::NotifyIsolateShutdown(&platform(), isolate_);
    isolate_->Dispose();
  }

  operator v8::Isolate*() const noexcept { return isolate_; }  // NOLINT(*-explicit-*)

 private:
  v8::Isolate* isolate_;
};

/// What this thread needs to use an isolate.
struct Entered {
  explicit Entered(v8::Isolate* isolate)
      : locker(isolate), scope(isolate), handles(isolate), caught(isolate) {}

  v8::Locker locker;
  v8::Isolate::Scope scope;
  v8::HandleScope handles;
  v8::TryCatch caught;
};

class Compiled final : public Machine {
 public:
  Compiled(const std::vector<std::uint8_t>& module, Importer& importer) : importer_(importer) {
    const Entered entered(isolate_);
    const v8::Local<v8::Context> context = v8::Context::New(isolate_);
    const v8::Context::Scope scope(context);
    module_.Reset(
        isolate_,
        made(v8::WasmModuleObject::Compile(isolate_, {module.data(), module.size()}), entered));
    context_.Reset(isolate_, context);
  }

  ~Compiled() override {
    const Entered entered(isolate_);
    for (v8::Global<v8::Function>& entry : entries_) entry.Reset();
    memory_object_.Reset();
    module_.Reset();
    context_.Reset();
  }

  void instantiate() override {
    const Entered entered(isolate_);
    const v8::Local<v8::Context> context = context_.Get(isolate_);
    const v8::Context::Scope scope(context);
    const auto get = [&](v8::Local<v8::Value> object, const char* name) {
      return made(object.As<v8::Object>()->Get(context, text(name)), entered);
    };
    const auto holding = [&](const char* name, v8::Local<v8::Value> value) {
      const v8::Local<v8::Object> object = v8::Object::New(isolate_);
      object->Set(context, text(name), value).Check();
      return object;
    };
    const v8::Local<v8::Function> import =
        made(v8::Function::New(context, &request, v8::External::New(isolate_, this)), entered);
    v8::Local<v8::Value> arguments[] = {module_.Get(isolate_),
                                        holding("weft", holding("request", import))};
    const auto maker = get(get(context->Global(), "WebAssembly"), "Instance").As<v8::Function>();
    const auto exports = get(made(maker->NewInstance(context, 2, arguments), entered), "exports");
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      entries_[i].Reset(isolate_, get(exports, export_names[i]).As<v8::Function>());
    }
    memory_object_.Reset(isolate_, get(exports, "memory").As<v8::WasmMemoryObject>());
    find_memory();
    run_tasks();
  }

  Memory memory() noexcept override { return memory_; }

  Trap call(Export entry, std::uint32_t a, std::uint32_t b) override {
    const Entered entered(isolate_);
    const v8::Local<v8::Context> context = context_.Get(isolate_);
    const v8::Context::Scope scope(context);
    v8::Local<v8::Value> arguments[] = {v8::Integer::NewFromUnsigned(isolate_, a),
                                        v8::Integer::NewFromUnsigned(isolate_, b)};
    const bool failed = entries_[static_cast<std::size_t>(entry)]
                            .Get(isolate_)
                            ->Call(context, v8::Undefined(isolate_), 2, arguments)
                            .IsEmpty();
    const Trap trap = failed ? classify_trap(message_of(entered)) : Trap::none;
    if (entry == Export::store) run_tasks();
    find_memory();
    return trap;
  }

 private:
  static void request(const v8::FunctionCallbackInfo<v8::Value>& call) {
    auto& self = *static_cast<Compiled*>(call.Data().As<v8::External>()->Value());
    const auto word = [&](int i) {
      return static_cast<std::uint32_t>(call[i].As<v8::Int32>()->Value());
    };
    self.find_memory();
    std::uint32_t answer = 0;
    if (self.importer_.request(word(0), word(1), answer)) {
      call.GetReturnValue().Set(answer);
    } else {
      call.GetIsolate()->ThrowException(self.text("refused"));
    }
  }

  void find_memory() {
    const v8::Local<v8::ArrayBuffer> buffer = memory_object_.Get(isolate_)->Buffer();
    memory_ = {static_cast<std::byte*>(buffer->Data()), buffer->ByteLength()};
  }

  /// V8 leaves some of its garbage collection for this thread.
  void run_tasks() {
    while (v8::platform::PumpMessageLoop(&platform(), isolate_)) {
    }
  }

  [[nodiscard]] v8::Local<v8::String> text(const char* letters) const {
    return v8::String::NewFromUtf8(isolate_, letters).ToLocalChecked();
  }

  [[nodiscard]] std::string message_of(const Entered& entered) const {
    if (!entered.caught.HasCaught()) return {};
    const v8::String::Utf8Value message(isolate_, entered.caught.Exception());
    return *message == nullptr ? "" : *message;
  }

  template <class T>
  v8::Local<T> made(v8::MaybeLocal<T> maybe, const Entered& entered) const {
    if (maybe.IsEmpty()) fail_in_engine(message_of(entered));
    return maybe.ToLocalChecked();
  }

  Importer& importer_;
  Isolate isolate_;
  v8::Global<v8::Context> context_;
  v8::Global<v8::WasmModuleObject> module_;
  v8::Global<v8::WasmMemoryObject> memory_object_;
  std::array<v8::Global<v8::Function>, std::size(export_names)> entries_;
  Memory memory_{};
};

}  // namespace
}  // namespace detail::mods

const ModEngine& v8_engine() noexcept {
  using detail::mods::Machine;
  static constexpr ModEngine engine{
      [](const std::vector<std::uint8_t>& module,
         detail::mods::Importer& importer) -> std::unique_ptr<Machine> {
        return std::make_unique<detail::mods::Compiled>(module, importer);
      }};
  return engine;
}

}  // namespace weft
