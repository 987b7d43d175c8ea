#include "persist/converter.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "persist/numbers.hpp"
#include "persist/refuse.hpp"
#include "persist/shapes.hpp"
#include "weft/storage/state.hpp"

namespace weft::detail {
namespace {

/// A whole number of either sign.
struct WholeNumber {
  std::uint64_t bits;
  bool negative;

  [[nodiscard]] bool fits(Type::Kind kind, std::size_t size) const noexcept {
    if (kind == Type::Kind::boolean) return bits <= 1;
    if (kind == Type::Kind::unsigned_integer)
      return !negative && (size == 8 || bits >> 8 * size == 0);
    return sign_extended(bits, size) == bits && negative == (bits >> 63 != 0);
  }
};

bool is_numeric(Type::Kind kind) noexcept {
  return is_number(kind) || kind == Type::Kind::boolean || kind == Type::Kind::enumeration;
}

bool store_floating(double number, std::size_t size, void* value) noexcept {
  if (size == 8) {
    *static_cast<double*>(value) = number;
    return true;
  }
  if (std::isfinite(number) && std::abs(number) > double{std::numeric_limits<float>::max()}) {
    return false;
  }
  *static_cast<float*>(value) = static_cast<float>(number);
  return true;
}

/// For each saved member, the one with the name that it has come to have. A renaming is of a later
/// release than the save if that has the old name and none of those that followed it.
template <class Saved, class Member>
std::vector<std::uint32_t> match_members(const std::vector<Saved>& saved,
                                         std::span<const Member> members, const Type& type) {
  std::vector<std::string_view> names;
  names.reserve(saved.size());
  for (const Saved& old : saved) names.emplace_back(old.name);
  for (const Renamed& renamed : type.renamed) {
    if (std::ranges::count(members, renamed.to, &Member::name) == 0 &&
        std::ranges::count(type.renamed, renamed.to, &Renamed::from) == 0) {
      refuse(ErrorKind::misuse, "Traits<", type.name, ">::renamed names ", renamed.to,
             ", which WEFT_REFLECT does not list");
    }
    std::string_view successor = renamed.to;
    bool is_past = std::ranges::count(names, successor) != 0;
    for (const Renamed& later : std::span(&renamed + 1, std::to_address(type.renamed.end()))) {
      if (later.from != successor) continue;
      successor = later.to;
      is_past = is_past || std::ranges::count(names, successor) != 0;
    }
    if (!is_past) std::ranges::replace(names, renamed.from, renamed.to);
  }
  std::vector<std::uint32_t> matches;
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(members, name, &Member::name);
    matches.push_back(found == members.end() ? none
                                             : static_cast<std::uint32_t>(found - members.begin()));
  }
  return matches;
}

}  // namespace

void construct_default(const Type& type, void* place) {
  if (type.construct != nullptr) {
    type.construct(place);
  } else if (type.trivially_copyable) {
    std::memset(place, 0, type.size);
  } else {
    refuse(ErrorKind::misuse, "cannot load a ", type.name, ": give it a default constructor");
  }
}

bool is_unchanged(std::span<const SavedShape> shapes, std::uint32_t index, const Type& type) {
  const SavedShape& shape = shapes[index];
  if (!shape.fixed || shape.kind != saved_kind(type) || shape.version != type.version) return false;
  if (is_scalar(shape.kind)) return shape.size == type.size;
  if (shape.kind == Type::Kind::structure) {
    return std::ranges::equal(shape.fields, type.fields, [&](const auto& old, const Field& field) {
      return old.name == field.name && is_unchanged(shapes, old.shape, field.type());
    });
  }
  const auto same = [&](const SavedEnumerator& old, const Enumerator& now) {
    return old.name == now.name && (old.bits ^ now.bits) << (64 - 8 * type.size) == 0;
  };
  return (shape.kind != Type::Kind::array || shape.size == array_length(type)) &&
         std::ranges::equal(shape.enumerators, type.enumerators, same) &&
         is_unchanged(shapes, shape.element, type.element());
}

template <class... Parts>
void Converter::fail_unless_lenient(const Place& place, const Parts&... parts) {
  const std::string name = joined(place.type, place.field.empty() ? "" : ".", place.field);
  if (!place.lenient) {
    refuse(ErrorKind::misuse, "cannot load ", name, ": ", parts..., "; give Traits<", place.type,
           "> a higher version and a migrate function");
  }
  unknown_.insert(name);
}

const Converter::Matches& Converter::match(const SavedShape& shape, const Type& type) {
  const auto found = matches_.find({&shape, &type});
  if (found != matches_.end()) return found->second;
  Matches matches = shape.kind == Type::Kind::structure
                        ? match_members(shape.fields, type.fields, type)
                        : match_members(shape.enumerators, type.enumerators, type);
  for (std::size_t i = 0; i < shape.fields.size(); ++i) {
    if (matches[i] == none) unknown_.insert(std::string(type.name) + '.' + shape.fields[i].name);
  }
  return matches_.emplace(std::pair(&shape, &type), std::move(matches)).first->second;
}

void Converter::convert_fields(const SavedValue& saved, const Type& type, void* value,
                               Place place) {
  const Matches& matches = match(saved.shape(), type);
  saved.each([&](std::size_t index, const SavedValue& part) {
    if (matches[index] == none) return;
    const Field& field = type.fields[matches[index]];
    convert(part, field.type(), field.locate(value), {type.name, field.name, place.lenient});
  });
}

void Converter::convert_elements(const SavedValue& saved, const Type& type, void* value,
                                 Place place) {
  // A lone value becomes a list of one.
  const bool lone = !is_sequence(saved.kind());
  const std::size_t count = lone ? 1 : saved.size();
  const Type& element = type.element();
  const std::size_t most = type.kind == Type::Kind::vector     ? count
                           : type.kind == Type::Kind::optional ? 1
                                                               : array_length(type);
  if (count > most) fail_unless_lenient(place, "the save has ", count, " elements for ", most);
  const std::size_t kept = std::min(count, most);
  if (type.kind != Type::Kind::array) {
    if (type.sequence.resize == nullptr) {
      if (kept == 0 && type.sequence.length(value) == 0) return;
      refuse(ErrorKind::misuse, "cannot load a ", element.name, ": give it a default constructor");
    }
    allowance_.charge(type.kind == Type::Kind::vector ? kept : 0, element.size);
    type.sequence.resize(value, 0);
    type.sequence.resize(value, kept);
  }
  if (kept == 0) return;
  auto* first = static_cast<std::byte*>(type.sequence.first != nullptr ? type.sequence.first(value)
                                                                       : nullptr);
  const auto convert_one = [&](std::size_t index, const SavedValue& part) {
    bool bit = false;
    if (index >= kept) return;
    convert(part, element,
            first != nullptr ? static_cast<void*>(first + index * element.size) : &bit, place);
    if (first == nullptr) (*static_cast<std::vector<bool>*>(value))[index] = bit;
  };
  if (lone) {
    convert_one(0, saved);
  } else if (first != nullptr && is_scalar(element.kind) &&
             is_unchanged(shapes_, saved.shape().element, element)) {
    std::memcpy(first, saved[0].bytes().data(), kept * element.size);
  } else {
    saved.each(convert_one);
  }
}

/// False if the value has no name, and so goes by its number.
bool Converter::convert_enumerator(const SavedValue& saved, const Type& type, void* value,
                                   Place place) {
  const std::vector<SavedEnumerator>& names = saved.shape().enumerators;
  const Matches& matches = match(saved.shape(), type);
  const std::uint64_t bits = saved.bits();
  bool named = false;
  for (std::size_t i = 0; i < names.size() && !type.enumerators.empty(); ++i) {
    if (names[i].bits != bits) continue;
    named = true;
    if (matches[i] == none) continue;
    write_number(value, type.enumerators[matches[i]].bits, type.size);
    return true;
  }
  if (named) fail_unless_lenient(place, type.name, " no longer has ", saved.as_string());
  return named;
}

void Converter::convert_number(const SavedValue& saved, const Type& type, void* value,
                               Place place) {
  using enum Type::Kind;
  const SavedShape& from =
      saved.kind() == enumeration ? shapes_[saved.shape().element] : saved.shape();
  const Type::Kind to = saved_kind(type.kind == enumeration ? type.element() : type);
  WholeNumber whole{saved.bits(), from.kind == signed_integer && saved.bits() >> 63 != 0};
  bool fits = true;
  if (from.kind == to && from.size == type.size) {
    write_number(value, whole.bits, type.size);
  } else if (to == floating) {
    fits = store_floating(from.kind == floating ? saved.as_double()
                          : whole.negative      ? static_cast<double>(saved.as_signed())
                                                : static_cast<double>(whole.bits),
                          type.size, value);
  } else {
    if (from.kind == floating) {
      const double number = saved.as_double();
      fits = number >= -0x1p63 && number < 0x1p64 && std::trunc(number) == number;
      const std::uint64_t magnitude = fits ? static_cast<std::uint64_t>(std::abs(number)) : 0;
      whole = {number < 0 ? 0 - magnitude : magnitude, number < 0};
    }
    fits = fits && whole.fits(to, type.size);
    if (fits) write_number(value, whole.bits, type.size);
  }
  if (!fits) fail_unless_lenient(place, "the saved ", saved.text(), " does not fit ", type.name);
}

void Converter::convert(const SavedValue& saved, const Type& type, void* value, Place place) {
  using enum Type::Kind;
  const Type::Kind kind = saved.kind();
  if (is_sequence(type.kind)) {
    convert_elements(saved, type, value, place);
    return;
  }
  if (kind == optional) {
    if (saved.size() != 0) convert(saved[0], type, value, place);
    return;
  }
  const std::uint32_t version = saved.shape().version;
  if (version > type.version && kind == type.kind) {
    refuse(ErrorKind::misuse, "cannot load ", type.name, ": the save has version ", version,
           " of it, which is newer than this program's version ", type.version);
  }
  const bool migrates = type.migrate != nullptr && version < type.version;
  place.lenient = place.lenient || migrates;
  if (kind == structure && type.kind == structure) {
    convert_fields(saved, type, value, place);
  } else if (kind == string && type.kind == string) {
    allowance_.charge(saved.as_string().size(), 1);
    *static_cast<std::string*>(value) = saved.as_string();
  } else if (kind == entity && type.kind == entity) {
    write_number(value, saved.bits(), sizeof(Entity));
  } else if (!is_numeric(kind) || !is_numeric(type.kind)) {
    fail_unless_lenient(place, "it was saved as ", kind_name(kind), " and is now ",
                        kind_name(type.kind));
  } else if (kind != enumeration || type.kind != enumeration ||
             !convert_enumerator(saved, type, value, place)) {
    convert_number(saved, type, value, place);
  }
  if (migrates) type.migrate(value, saved, version);
}

}  // namespace weft::detail
