#include "weft/world/known_types.hpp"

#include <algorithm>

#include "weft/base/components.hpp"
#include "weft/base/keys.hpp"
#include "world/core.hpp"

namespace weft::detail {
namespace {

bool is_word_letter(char letter) noexcept {
  return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z') || static_cast<unsigned char>(letter) >= 0x80;
}

/// Replaces each `from` that is not a part of a longer word.
void respell(std::string& text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at)) {
    const std::size_t end = at + from.size();
    if ((at != 0 && is_word_letter(from.front()) && is_word_letter(text[at - 1])) ||
        (end != text.size() && is_word_letter(from.back()) && is_word_letter(text[end]))) {
      ++at;
      continue;
    }
    text = text.substr(0, at).append(to).append(text, end);
    at += to.size();
  }
}

/// g++ puts a function before the types that are local to it, and clang does not.
void drop_functions(std::string& text) {
  for (std::size_t end = text.find(")::"); end != text.npos; end = text.find(")::")) {
    std::size_t start = end + 1;
    for (int depth = 0; start > 0; --start) {
      const char letter = text[start - 1];
      if (depth == 0 && (letter == '<' || letter == ',')) break;
      depth += letter == ')' || letter == '>' ? 1 : letter == '(' || letter == '<' ? -1 : 0;
    }
    text.erase(start, end + 3 - start);
  }
}

/// g++ names a lambda by its parameters, and clang by its place in a file.
void shorten_lambdas(std::string& text) {
  for (const std::string_view mark : {"<lambda(", "(lambda at "}) {
    for (std::size_t at = text.find(mark); at != text.npos; at = text.find(mark)) {
      std::size_t end = at + 1;
      for (int depth = 1; depth != 0 && end < text.size(); ++end) {
        const char letter = text[end];
        depth += letter == '(' || letter == '<' ? 1 : letter == ')' || letter == '>' ? -1 : 0;
      }
      text = text.substr(0, at).append("lambda").append(text, end);
    }
  }
}

}  // namespace

void declare(WorldHead& head, const TypeInfo& type, const RelationInfo* relation,
             InstallHooks system_hooks) {
  WorldCore& world = admit_outside_passes(head, "declare");
  const TypeRecord& record = *world.store_for(type).type;
  if (relation != nullptr) record.relation = relation;
  if (system_hooks == nullptr) return;
  record.install_system_hooks = system_hooks;
  world.store_for(record);
}

const RelationInfo* find_relation(const TypeInfo& known) noexcept { return known.record->relation; }

void declare_built_in_types(WorldHead& world) {
  for (const TypeInfo* type :
       {&type_info<Name>, &type_info<Uuid>, &type_info<Prefab>, &type_info<Disabled>}) {
    core_of(world).store_for(*type);
  }
}

void forgo_declared_hooks(WorldHead& world) { core_of(world).hookless = true; }

std::string portable_name(std::string_view name) {
  constexpr Renamed spellings[] = {{"{anonymous}::", ""},
                                   {"(anonymous namespace)::", ""},
                                   {"`anonymous namespace'::", ""},
                                   {"<unnamed>::", ""},
                                   {"struct ", ""},
                                   {"class ", ""},
                                   {"enum ", ""},
                                   {"__cxx11::", ""},
                                   {"__1::", ""},
                                   {"<lambda closure object>", ""},
                                   {") const::", ")::"},
                                   {"long long unsigned int", "unsigned long long"},
                                   {"long unsigned int", "unsigned long"},
                                   {"short unsigned int", "unsigned short"},
                                   {"long int", "long"},
                                   {"short int", "short"},
                                   {"__int64", "long long"},
                                   {"<&", "<"},
                                   {", &", ","}};
  std::string text(name);
  for (const Renamed& spelling : spellings) respell(text, spelling.from, spelling.to);
  for (const std::string_view system : {"weft::Fn<", "weft::ParallelFn<"}) {
    if (text.starts_with(system) && text.find_first_of("({") != text.npos) {
      return std::string(system).append("lambda>");
    }
  }
  shorten_lambdas(text);
  drop_functions(text);
  respell(text, "lambda::", "");
  respell(text, "lambda()", "lambda");
  respell(text, "lambda{}", "lambda");

  // Spaces stay only between words, and numbers lose their suffixes.
  std::string result;
  bool in_number = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool after_word = !result.empty() && is_word_letter(result.back());
    if (letter == ' ' && !(after_word && is_word_letter(text[i + 1]))) continue;
    if (in_number && (letter == 'U' || letter == 'L')) continue;
    in_number = letter >= '0' && letter <= '9' && (in_number || !after_word);
    result += letter;
  }
  return result;
}

std::string saved_name(const TypeInfo& type) {
  const Type& contents = type.contents();
  if (contents.named) return std::string(contents.name);
  std::string name = portable_name(type.name->text);
  const std::uint32_t label = type.record == nullptr ? 0 : type.record->label.load();
  return label == 0 ? name : name.append("#").append(std::to_string(label));
}

/// A fork that has not met the type's successor goes on with the type.
static bool is_replaced(const State& state, const TypeRecord& type) noexcept {
  return type.superseded && std::ranges::any_of(stores_of(state), [&](const Store* store) {
           return store != nullptr && !store->type->superseded && store->type->text == type.text;
         });
}

std::vector<const TypeInfo*> known_types(const State& state) {
  std::vector<const TypeInfo*> types;
  for (const Store* store : stores_of(state)) {
    if (store != nullptr && !is_replaced(state, *store->type)) types.push_back(&store->type->info);
  }
  return types;
}

const TypeInfo* find_known(const State& state, std::string_view name) {
  // Spelling a compiler's name is slow, so it is done only if that has the last word of this one.
  const auto word_end = std::find_if(name.rbegin(), name.rend(), is_word_letter);
  const std::string_view word(std::find_if_not(word_end, name.rend(), is_word_letter).base(),
                              word_end.base());
  const auto has_name = [&](const TypeInfo& type) {
    if (type.contents().named) return type.contents().name == name;
    if (type.record->label != 0) return saved_name(type) == name;
    return type.name->text.find(word) != name.npos && portable_name(type.name->text) == name;
  };
  for (const bool by_alias : {false, true}) {
    const TypeInfo* found = nullptr;
    for (const Store* store : stores_of(state)) {
      if (store == nullptr || is_replaced(state, *store->type)) continue;
      const TypeInfo& type = store->type->info;
      if (by_alias ? std::ranges::count(type.contents().aliases, name) == 0 : !has_name(type)) {
        continue;
      }
      if (found != nullptr) {
        fail(ErrorKind::misuse, "both ", *found, " and ", type, " go by the name ", name,
             "; give one of them another with Traits<T>::name");
      }
      found = &type;
    }
    if (found != nullptr) return found;
  }
  return nullptr;
}

}  // namespace weft::detail
