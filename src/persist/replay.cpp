#include "weft/persist/replay.hpp"

#include <set>

#include "persist/converter.hpp"
#include "persist/outline.hpp"
#include "persist/replay_ticks.hpp"
#include "persist/shapes.hpp"
#include "weft/persist/save.hpp"
#include "weft/world/known_types.hpp"

namespace weft {

using detail::refuse;
using detail::TypeInfo;

struct ReplayRecorder::Data {
  /// The events that have been emitted from outside, in the order of their types' names.
  detail::ReplayTick inputs_of(const detail::State& state);

  std::uint64_t first_tick = 0;
  std::vector<std::byte> start;
  detail::ShapeList shapes;
  std::vector<detail::ListedType> types;
  std::vector<detail::ReplayTick> ticks;
};

detail::ReplayTick ReplayRecorder::Data::inputs_of(const detail::State& state) {
  std::map<std::string, const detail::Store*> waiting;
  for (const detail::Store* store : std::span(state.stores, state.store_count)) {
    if (store == nullptr || store->input.size == store->own_input) continue;
    const TypeInfo& type = info_of(*store->type);
    require_reflected(type);
    waiting.emplace(saved_name(*find_known(state, saved_name(type))), store);
  }
  detail::ReplayTick tick;
  for (const auto& [name, store] : waiting) {
    const TypeInfo& type = info_of(*store->type);
    auto listed = std::ranges::find(types, name, &detail::ListedType::name);
    if (listed == types.end()) {
      listed = types.insert(listed, {name, shapes.add(type.contents()), detail::saved_input});
    }
    detail::ReplayInput given{static_cast<std::uint32_t>(listed - types.begin()),
                              {store->input.size - store->own_input}};
    for (std::size_t i = store->own_input; i < store->input.size; ++i) {
      detail::encode(given.events.bytes, type.contents(),
                     store->input.page + i * type.lifetime.size);
    }
    tick.inputs.push_back(std::move(given));
  }
  return tick;
}

ReplayRecorder::ReplayRecorder(std::uint64_t hash_every) : hash_every_(hash_every) {}
ReplayRecorder::ReplayRecorder(ReplayRecorder&& other) noexcept = default;
ReplayRecorder& ReplayRecorder::operator=(ReplayRecorder&& other) noexcept = default;
ReplayRecorder::~ReplayRecorder() = default;

void ReplayRecorder::record(World& world) {
  detail::admit_load(detail::head_of(world), "ReplayRecorder::record");
  const std::uint64_t now = world.tick_count();
  if (!data_ || now <= data_->first_tick) {
    auto fresh = std::make_unique<Data>();
    fresh->first_tick = now;
    fresh->start = weft::to_bytes(world.snapshot(), {.compression = detail::file_compression});
    data_ = std::move(fresh);
    return;
  }
  const std::uint64_t earlier = now - data_->first_tick - 1;
  if (earlier > data_->ticks.size()) {
    refuse(ErrorKind::misuse, "cannot record tick ", now, ": tick ",
           data_->first_tick + data_->ticks.size() + 1, " was not recorded");
  }
  detail::ReplayTick tick = data_->inputs_of(detail::head_of(world).state);
  if (hash_every_ != 0 && now % hash_every_ == 0) tick.hash = hash(world.snapshot());
  data_->ticks.resize(static_cast<std::size_t>(earlier) + 1);
  data_->ticks.back() = std::move(tick);
}

std::vector<std::byte> ReplayRecorder::to_bytes(World& world, const SaveOptions& options) {
  record(world);
  if (!data_->ticks.empty()) data_->ticks.back().hash = hash(world.snapshot());
  const LoadOptions unlimited{.max_bytes = ~std::uint64_t{0}};
  detail::FrameReader start(data_->start, unlimited);
  detail::FrameWriter writer(detail::FileSummary::Kind::replay, options, start.remaining());
  while (start.remaining() != 0) {
    writer.write(start.take(std::min<std::uint64_t>(start.remaining(), detail::max_frame_content)));
  }
  write_replay_ticks(writer, detail::ShapeList(data_->shapes).take(), data_->types, data_->ticks);
  return writer.finish();
}

void ReplayRecorder::save(World& world, const std::filesystem::path& path,
                          const SaveOptions& options) {
  const int level = options.compression.value_or(detail::file_compression);
  detail::replace_file(path, to_bytes(world, {level, options.progress}));
}

struct Replay::Data : detail::ReplayTicks {
  /// Null if it is dropped.
  [[nodiscard]] const TypeInfo* type_in(World& world, const detail::ListedType& listed) const {
    const TypeInfo* type = find_known(detail::head_of(world).state, listed.name);
    if (type != nullptr && is_reflected(*type) && type->storage != Storage::unversioned)
      return type;
    if (options.drop_unknown_types) return nullptr;
    refuse(ErrorKind::absent, "this world does not know the replay's input ", listed.name,
           "; name it in world.declare<...>() first");
  }

  std::vector<std::byte> file;
  LoadOptions options;
  std::uint64_t first_tick = 0;
};

Replay::Replay(std::span<const std::byte> bytes, const LoadOptions& options) {
  detail::FrameReader input(bytes, options);
  if (input.kind() != detail::FileSummary::Kind::replay) {
    refuse(ErrorKind::misuse, "this is a save or a delta, not a replay");
  }
  detail::Image image = read_image_content(input);
  check(image);
  data_ = std::make_shared<const Data>(Data{read_replay_ticks(input),
                                            {bytes.begin(), bytes.end()},
                                            {options.drop_unknown_types, options.max_bytes},
                                            image.tick});
  input.finish();
}

Replay::Replay(const std::filesystem::path& path, const LoadOptions& options)
    : Replay(detail::read_file(path, options.max_bytes), options) {}

std::uint64_t Replay::first_tick() const noexcept { return data_->first_tick; }

std::uint64_t Replay::last_tick() const noexcept { return first_tick() + data_->ticks.size(); }

LoadReport Replay::start(World& world) const {
  std::set<std::string> unknown;
  for (const detail::ListedType& listed : data_->types) {
    if (data_->type_in(world, listed) == nullptr) unknown.insert(listed.name);
  }
  for (std::string& name : load_bytes(world, data_->file, data_->options).unknown) {
    unknown.insert(std::move(name));
  }
  return {{unknown.begin(), unknown.end()}};
}

void Replay::follow(World& world) const {
  detail::admit_load(detail::head_of(world), "Replay::follow");
  const std::uint64_t now = world.tick_count();
  if (now <= first_tick() || now > last_tick()) {
    refuse(ErrorKind::misuse, "the world is at tick ", now, ", and the replay's ticks lead from ",
           first_tick(), " to ", last_tick());
  }
  auto index = static_cast<std::size_t>(now - first_tick() - 1);
  const detail::ReplayTick& tick = data_->ticks[index];
  detail::Allowance allowance(data_->options.max_bytes);
  std::set<std::string> unknown;
  detail::Converter converter(data_->shapes, allowance, unknown);
  for (const detail::ReplayInput& given : tick.inputs) {
    const std::uint32_t shape = data_->types[given.type].shape;
    const TypeInfo* type = data_->type_in(world, data_->types[given.type]);
    if (type == nullptr) continue;
    allowance.charge(given.events.count, 2 * type->lifetime.size);
    const detail::Specimen specimen(type->lifetime);
    const std::byte* next = given.events.bytes.data();
    for (std::uint32_t i = 0; i < given.events.count; ++i) {
      const detail::Blank event(*type, specimen.get());
      if (!detail::has_no_bytes(data_->shapes, shape)) {
        converter.convert(shape, next, type->contents(), event.get());
        next += SavedValue(data_->shapes.data(), shape, next).bytes().size();
      }
      emit(detail::head_of(world), *type, event.get());
    }
  }
  if (!tick.hash || *tick.hash == hash(world.snapshot())) return;
  while (index != 0 && !data_->ticks[index - 1].hash) --index;
  refuse(ErrorKind::corrupt, "the world has diverged from the replay: its hash differs at tick ",
         now, ", and they last agreed at tick ", first_tick() + index);
}

}  // namespace weft
