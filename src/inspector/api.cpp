#include "inspector/api.hpp"

#include <algorithm>

#include "inspector/edit.hpp"
#include "inspector/host.hpp"
#include "inspector/views.hpp"
#include "persist/json_scalars.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"
#include "weft/world/contents.hpp"
#include "weft/world/known_types.hpp"

namespace weft::detail::inspector {
namespace {

Host& host_of(const Subject& subject) {
  if (!subject.host) throw Refusal(409, "this is a save, which does not run and cannot be changed");
  return *subject.host;
}

Snapshot snapshot_at(Host& host, std::optional<std::uint64_t> tick) {
  const Snapshot latest = host.latest()->snapshot;
  return !tick || *tick == latest.tick_count() ? latest : host.frame_at(*tick);
}

template <void (*Write)(JsonWriter&, const Frame&, const Request&)>
void view(JsonWriter& json, const Subject& subject, const Request& request) {
  const std::optional<std::uint64_t> tick = request.number("tick");
  const std::shared_ptr<const Frame> frame =
      subject.host ? std::make_shared<SnapshotFrame>(snapshot_at(*subject.host, tick))
                   : subject.save;
  if (tick && *tick != frame->tick) {
    refuse(ErrorKind::absent, "the save has only tick ", frame->tick);
  }
  json.key("tick").unsigned_integer(frame->tick);
  Write(json, *frame, request);
}

void write_status(JsonWriter& json, const Subject& subject, const Request& request) {
  request.allow_only({});
  json.key("title").text(for_display(subject.title));
  json.key("live").boolean(subject.host != nullptr);
  if (!subject.host) {
    std::uint64_t entities = 0;
    for (const FrameTable& table : subject.save->tables) entities += table.rows;
    json.key("tick").unsigned_integer(subject.save->tick);
    json.key("entities").unsigned_integer(entities);
    return;
  }
  const std::shared_ptr<const Published> latest = subject.host->latest();
  json.key("tick").unsigned_integer(latest->snapshot.tick_count());
  json.key("entities").unsigned_integer(latest->snapshot.size());
  json.key("world_tick").unsigned_integer(subject.host->tick());
  json.key("paused").boolean(subject.host->is_paused());
  json.key("every_tick").boolean(subject.host->records_every_tick());
  json.key("editable").boolean(subject.host->is_editable());
  json.key("problem").text(for_display(latest->problem));
  json.key("frames").begin_array();
  for (const std::uint64_t tick : latest->frames) json.unsigned_integer(tick);
  json.end();
}

void write_differences(JsonWriter& json, const Subject& subject, const Request& request) {
  Host& host = host_of(subject);
  const SnapshotFrame after(snapshot_at(host, request.number("tick")));
  const std::vector<std::uint64_t> frames = host.latest()->frames;
  const auto later = std::ranges::lower_bound(frames, after.tick);
  if (later == frames.begin()) refuse(ErrorKind::absent, "no frame is before tick ", after.tick);
  const SnapshotFrame before(host.frame_at(later[-1]));
  json.key("tick").unsigned_integer(after.tick);
  json.key("since").unsigned_integer(before.tick);
  write_changes(json, before, after, request);
}

std::string name_of(const Snapshot& snapshot, const PlanOutline::System& system) {
  if (system.type->contents().named) return portable_name(system.type->name->text);
  const Store* store = find_store(state_of(snapshot), *system.type);
  return saved_name(store != nullptr ? info_of(*store->type) : *system.type);
}

template <class Number>
void write_list(JsonWriter& json, const std::vector<Number>& numbers) {
  json.begin_array();
  for (const Number number : numbers) json.unsigned_integer(static_cast<std::uint64_t>(number));
  json.end();
}

void write_systems(JsonWriter& json, const Snapshot& snapshot, const PlanOutline& outline) {
  json.key("systems").begin_array(JsonWriter::Layout::line_each);
  for (const PlanOutline::System& system : outline.systems) {
    const Store* store = find_store(state_of(snapshot), *system.type);
    json.begin_object();
    json.key("name").text(for_display(name_of(snapshot, system)));
    json.key("notes").text(for_display(system.notes));
    json.key("enabled").boolean(store == nullptr || !store->system.disabled);
    json.key("after").begin_array();
    for (const auto& [other, why] : system.after) {
      json.begin_object();
      json.key("system").unsigned_integer(other);
      json.key("why").text(for_display(why));
      json.end();
    }
    json.end();
    json.end();
  }
  json.end();
}

void write_schedule(JsonWriter& json, const Subject& subject, const Request& request) {
  request.allow_only({});
  const std::shared_ptr<const Published> latest = host_of(subject).latest();
  const PlanOutline nothing;
  const PlanOutline& outline = latest->plan ? latest->plan->outline : nothing;
  write_systems(json, latest->snapshot, outline);
  json.key("stages").begin_array(JsonWriter::Layout::line_each);
  for (const PlanOutline::Stage& stage : outline.stages) {
    json.begin_object();
    json.key("first").unsigned_integer(stage.first);
    json.key("end").unsigned_integer(stage.end);
    json.key("why").text(for_display(stage.why));
    json.key("sweeps").begin_array();
    for (const std::vector<std::uint32_t>& sweep : stage.sweeps) write_list(json, sweep);
    json.end();
    json.end();
  }
  json.end();
  json.key("samples").begin_array(JsonWriter::Layout::line_each);
  for (const Sample& sample : subject.host->samples()) {
    if (sample.plan != latest->plan) continue;
    json.begin_object();
    json.key("tick").unsigned_integer(sample.tick);
    write_list(json.key("nanoseconds"), sample.nanoseconds);
    write_list(json.key("rows"), sample.rows);
    json.end();
  }
  json.end();
}

/// The first `required` of the keys must be there. A wrong key is a bad request, not a missing
/// thing.
void expect_keys(JsonValue body, std::initializer_list<std::string_view> keys,
                 std::size_t required) {
  try {
    body.allow_only(keys);
    for (const std::string_view key : std::span(keys).first(required)) {
      static_cast<void>(body.at(key));
    }
  } catch (const Error& error) {
    throw Refusal(400, error.what());
  }
}

void do_edit(Host& host, JsonValue body) {
  expect_keys(body, {"component", "value", "id", "field"}, 2);
  const std::optional<JsonValue> id = body.find("id");
  const std::optional<JsonValue> field = body.find("field");
  const Entity entity = id ? read_id(*id) : Entity();
  if (id && !id->is_null() && !entity) id->fail_expected("the id of an entity, or null");
  const std::string path = field ? field->string() : "";
  const JsonValue value = body.at("value");
  const SnapshotFrame frame(host.latest()->snapshot);
  const TypeInfo& type =
      info_of(*frame.store(frame.type_named(body.at("component").string())).type);
  host.edit([&](World& world) { apply_edit(world, entity, type, path, value); });
}

void do_switch(Host& host, JsonValue body) {
  expect_keys(body, {"name", "enabled"}, 2);
  const std::string wanted = body.at("name").string();
  const bool enabled = read_bool(body.at("enabled"));
  const std::shared_ptr<const Published> latest = host.latest();
  std::vector<std::string> names;
  if (latest->plan) {
    for (const auto& system : latest->plan->outline.systems) {
      names.push_back(name_of(latest->snapshot, system));
    }
  }
  const auto place = static_cast<std::uint32_t>(std::ranges::find(names, wanted) - names.begin());
  if (place == names.size()) {
    refuse(ErrorKind::absent, "there is no system ", in_quotes(wanted),
           suggest(wanted, std::vector<std::string_view>(names.begin(), names.end())));
  }
  host.edit([&](World& world) {
    for (const KnownPlan::Part& part : latest->plan->parts) {
      if (place < part.first || place >= part.end) continue;
      switch_system(world, *part.handle, place - part.first, !enabled);
    }
  });
}

template <void (*Act)(Host&, JsonValue)>
void action(JsonWriter& json, const Subject& subject, const Request& request) {
  request.allow_only({});
  const JsonDocument body(request.body.empty() ? std::string_view("{}") : request.body);
  Act(host_of(subject), body.root());
  write_status(json, subject, request);
}

template <bool Paused>
void do_pause(Host& host, JsonValue body) {
  expect_keys(body, {}, 0);
  host.set_paused(Paused);
}

void do_step(Host& host, JsonValue body) {
  expect_keys(body, {}, 0);
  host.step();
}

void do_rewind(Host& host, JsonValue body) {
  expect_keys(body, {"tick"}, 1);
  host.rewind(read_integer(body.at("tick"), 8, false));
}

void do_record(Host& host, JsonValue body) {
  expect_keys(body, {"every_tick"}, 1);
  host.set_every_tick(read_bool(body.at("every_tick")));
}

struct Route {
  std::string_view path;
  bool is_post;
  void (*write)(JsonWriter&, const Subject&, const Request&);
};

constexpr Route routes[] = {
    {"/api/status", false, write_status},         {"/api/entities", false, view<write_entities>},
    {"/api/entity", false, view<write_entity>},   {"/api/resources", false, view<write_resources>},
    {"/api/layout", false, view<write_layout>},   {"/api/plot", false, view<write_plot>},
    {"/api/changes", false, write_differences},   {"/api/schedule", false, write_schedule},
    {"/api/edit", true, action<do_edit>},         {"/api/system", true, action<do_switch>},
    {"/api/pause", true, action<do_pause<true>>}, {"/api/resume", true, action<do_pause<false>>},
    {"/api/step", true, action<do_step>},         {"/api/rewind", true, action<do_rewind>},
    {"/api/record", true, action<do_record>}};

}  // namespace

Reply answer(const Subject& subject, const Request& request) {
  const Route* route = std::ranges::find(routes, request.path, &Route::path);
  if (route == std::end(routes)) {
    throw Refusal(404, joined("there is nothing at ", in_quotes(request.path)));
  }
  if (route->is_post != request.is_post) {
    throw Refusal(405, joined(request.path, " takes ", route->is_post ? "POST" : "GET"));
  }
  JsonWriter json;
  json.begin_object(JsonWriter::Layout::line_each);
  route->write(json, subject, request);
  json.end();
  return {.body = json.finish()};
}

}  // namespace weft::detail::inspector
