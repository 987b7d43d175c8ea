#include "weft/schedule/profiler.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <map>
#include <set>
#include <system_error>

#include "base/fail.hpp"
#include "base/sync.hpp"
#include "schedule/recorder.hpp"

namespace weft {
namespace {

void append_json_string(std::string& json, std::string_view text) {
  json += '"';
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') json += '\\';
    json += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  json += '"';
}

/// Not through `printf`, whose decimal point depends on the locale.
std::string microseconds(std::int64_t nanoseconds) {
  return std::to_string(nanoseconds / 1000)
      .append(".")
      .append(std::to_string(1000 + nanoseconds % 1000), 1);
}

}  // namespace

struct Profiler::Data {
  struct Span {
    const std::string* category;
    const std::string* name;
    std::int64_t start;
    std::int64_t end;
    std::uint64_t thread;
  };

  const std::string* intern(std::string_view text) {
    const auto found = names.find(text);
    return &*(found != names.end() ? found : names.emplace(text).first);
  }

  mutable detail::Mutex mutex;
  std::size_t capacity = 0;
  std::int64_t origin = detail::now();
  std::vector<SystemProfile> systems;
  std::map<std::string, std::size_t, std::less<>> system_places;
  std::set<std::string, std::less<>> names;
  std::vector<Span> spans;  ///< A ring once it is full.
  std::size_t oldest = 0;
};

Profiler::Profiler(std::size_t trace_capacity) : data_(std::make_unique<Data>()) {
  data_->capacity = trace_capacity;
}

Profiler::~Profiler() = default;

std::vector<SystemProfile> Profiler::systems() const {
  const detail::Lock lock(data_->mutex);
  return data_->systems;
}

std::string Profiler::trace() const {
  const detail::Lock lock(data_->mutex);
  std::string json = R"({"displayTimeUnit":"ns","traceEvents":[)";
  for (std::size_t i = 0; i < data_->spans.size(); ++i) {
    const Data::Span& span = data_->spans[(data_->oldest + i) % data_->spans.size()];
    json.append(i == 0 ? "\n" : ",\n")
        .append(R"({"ph":"X","pid":1,"tid":)")
        .append(std::to_string(span.thread));
    json.append(R"(,"ts":)").append(microseconds(span.start - data_->origin));
    json.append(R"(,"dur":)").append(microseconds(span.end - span.start)).append(R"(,"cat":)");
    append_json_string(json, *span.category);
    json.append(R"(,"name":)");
    append_json_string(json, *span.name);
    json += '}';
  }
  return json + "\n]}\n";
}

void Profiler::write_trace(const std::string& path) const {
  const std::string json = trace();
  std::FILE* file = std::fopen(path.c_str(), "wb");
  const bool written =
      file != nullptr && std::fwrite(json.data(), 1, json.size(), file) == json.size();
  const int cause = errno;
  const bool closed = file != nullptr && std::fclose(file) == 0;
  if (written && closed) return;
  detail::fail(ErrorKind::misuse, "cannot write the trace to ", path, ": ",
               std::generic_category().message(written ? errno : cause));
}

void Profiler::clear() {
  const detail::Lock lock(data_->mutex);
  data_->systems.clear();
  data_->system_places.clear();
  data_->spans.clear();
  data_->oldest = 0;
}

namespace detail {

std::int64_t now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void metered_kernel(const Scope& scope, const Word* segments, std::size_t count, std::size_t begin,
                    std::size_t end) {
  Meter& meter = *static_cast<Meter*>(scope.probe);
  const std::int64_t start = now();
  meter.kernel(scope, segments, count, begin, end);
  meter.time.fetch_add(now() - start, std::memory_order_relaxed);
  std::uint64_t rows = 0;
  for (std::size_t i = 0; i < count; ++i) {
    rows += std::clamp<std::uint64_t>(segments[i * meter.stride].number, begin, end) - begin;
  }
  meter.rows.fetch_add(rows, std::memory_order_relaxed);
}

void Recorder::add_turn(std::string_view system, bool ran, Meter& meter) const {
  Profiler::Data& data = *profiler_.data_;
  const Lock lock(data.mutex);
  auto place = data.system_places.find(system);
  if (place == data.system_places.end()) {
    data.systems.push_back({std::string(system)});
    place = data.system_places.emplace(system, data.systems.size() - 1).first;
  }
  SystemProfile& profile = data.systems[place->second];
  profile.last_rows = meter.rows.exchange(0);
  profile.last_time = std::chrono::nanoseconds(meter.time.exchange(0));
  profile.runs += ran ? 1 : 0;
  profile.rows += profile.last_rows;
  profile.time += profile.last_time;
}

void Recorder::add_span(std::string_view category, std::string_view name,
                        std::int64_t start) const {
  Profiler::Data& data = *profiler_.data_;
  if (data.capacity == 0) return;
  const std::int64_t end = now();
  const Lock lock(data.mutex);
  const Profiler::Data::Span span{data.intern(category), data.intern(name), start, end,
                                  thread_number()};
  if (data.spans.size() < data.capacity) {
    data.spans.push_back(span);
  } else {
    data.spans[std::exchange(data.oldest, (data.oldest + 1) % data.capacity)] = span;
  }
}

void TracingExecutor::run(std::size_t count, Task task) {
  inner_.run(count, [&](std::size_t index) {
    const std::int64_t start = now();
    task(index);
    recorder_.add_span("task", name_, start);
  });
}

}  // namespace detail
}  // namespace weft
