#include "persist/scene_labels.hpp"

#include <algorithm>

#include "persist/json_scalars.hpp"
#include "persist/json_source.hpp"
#include "persist/json_suggestion.hpp"
#include "persist/refuse.hpp"

namespace weft::detail {

void SceneLabels::add(std::optional<JsonValue> id, std::optional<JsonValue> name) {
  const std::uint32_t place = size_++;
  if (id && name) {
    const auto [entry, fresh] = names_.try_emplace(read_text(*name), Labelled{place, *name});
    entry->second.ambiguous = !fresh;
  }
  if (!id && !name) return;
  const JsonValue label = id ? *id : *name;
  const auto [entry, fresh] = labels_.try_emplace(read_text(label), Labelled{place, label});
  if (fresh) return;
  label.fail(ErrorKind::corrupt,
             joined(in_quotes(entry->first), " is a duplicate ", id ? "id" : "name",
                    ", first used on line ", entry->second.label.line(),
                    id ? "" : "; entities can share a name if each has an \"id\""));
}

std::uint32_t SceneLabels::find(JsonValue reference) const {
  if (reference.kind() != JsonValue::Kind::object || !reference.find("hex")) {
    reference.expect(JsonValue::Kind::string, "the name of an entity");
  }
  const std::string label = read_text(reference);
  if (const auto found = labels_.find(label); found != labels_.end()) return found->second.place;
  if (const auto found = names_.find(label); found != names_.end()) {
    if (!found->second.ambiguous) return found->second.place;
    reference.fail(ErrorKind::misuse,
                   joined("several entities are named ", in_quotes(label), "; give the id of one"));
  }
  std::vector<std::string_view> known;
  for (const auto* map : {&labels_, &names_}) {
    for (const auto& entry : *map) known.emplace_back(entry.first);
  }
  std::ranges::sort(known);
  reference.fail(ErrorKind::absent, joined("no entity in the scene is named ", in_quotes(label)) +
                                        suggest(label, known));
}

}  // namespace weft::detail
