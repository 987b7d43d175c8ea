#include "storage/annex.hpp"

#include <algorithm>
#include <bit>

#include "storage/state.hpp"

namespace weft::detail {
namespace {

constexpr std::uint32_t least_buckets = 1U << BucketPages::bits;
constexpr std::uint32_t most_buckets = 1U << 31;

template <class Visit>
void for_each_map(Annex& annex, const Visit& visit) noexcept {
  for (PageMap* map : {&annex.buckets.pages, &annex.records, &annex.values}) visit(*map);
}

void copy_annex(void* to, const void* from, std::size_t /*count*/) noexcept {
  for_each_map(*::new (to) Annex(*static_cast<const Annex*>(from)),
               [](const PageMap& map) { retain(map); });
}

void move_annex(void* to, void* from) noexcept {
  ::new (to) Annex(std::exchange(*static_cast<Annex*>(from), {}));
}

void destroy_annex(void* annex, std::size_t count) noexcept {
  if (count != 0) for_each_map(*static_cast<Annex*>(annex), [](PageMap& map) { clear(map); });
}

void rehash(const Family& family, Buckets& buckets, std::uint32_t size) {
  Buckets fresh{{}, size, 0};
  const Finally free_other([&] { clear(fresh.pages); });
  for (std::uint32_t id = size; id != 0; id -= least_buckets) {
    own_record(BucketPages{}, family, fresh.pages, id);
  }
  for (std::uint32_t position = 0; position < buckets.size; ++position) {
    if (const Bucket bucket = bucket_at(buckets, position); bucket.id != 0) {
      insert_bucket(fresh, bucket);
    }
  }
  std::swap(buckets, fresh);
}

}  // namespace

const Lifetime annex_lifetime{sizeof(Annex), alignof(Annex), &copy_annex, &move_annex,
                              &destroy_annex};

Annex& own_annex(const Family& family, StoreData& store) {
  List& list = store.annex;
  if (list.mine) return *list.as<Annex>();
  reserve(list, family.annex_element, 1);
  if (list.size == 0) ::new (list.page) Annex;
  set_size(list, 1);
  // A copy may have been made of it since the marks were.
  for_each_map(*list.as<Annex>(), [](PageMap& map) { void_marks(map); });
  return *list.as<Annex>();
}

void reserve_bucket(const Family& family, Buckets& buckets) {
  if (buckets.used < buckets.size / 2) return;
  if (buckets.size == most_buckets) {
    fail(ErrorKind::limit, "a relation or an index cannot have more than ", buckets.used,
         " entries");
  }
  rehash(family, buckets, std::max(least_buckets, 2 * buckets.size));
}

// Up to the second gap, so that taking back an insertion needs no more.
void own_buckets(const Family& family, Buckets& buckets, std::uint32_t hash) {
  for (std::uint32_t position = hash, gaps = 0; gaps < 2; ++position) {
    const std::uint32_t id = (position & (buckets.size - 1)) + 1;
    if (own_record(BucketPages{}, family, buckets.pages, id).id == 0) ++gaps;
  }
}

void insert_bucket(Buckets& buckets, Bucket bucket) noexcept {
  std::uint32_t position = bucket.hash;
  while (bucket_at(buckets, position).id != 0) ++position;
  bucket_at(buckets, position) = bucket;
  ++buckets.used;
}

// Later buckets of the run move up, as far as that keeps them after their first choice.
void erase_bucket(Buckets& buckets, Bucket bucket) noexcept {
  std::uint32_t hole = bucket.hash;
  while (bucket_at(buckets, hole).id != bucket.id) ++hole;
  for (std::uint32_t next = hole + 1; bucket_at(buckets, next).id != 0; ++next) {
    const Bucket later = bucket_at(buckets, next);
    if (((next - later.hash) & (buckets.size - 1)) < next - hole) continue;
    bucket_at(buckets, std::exchange(hole, next)) = later;
  }
  bucket_at(buckets, hole) = {};
  --buckets.used;
}

void compact_annex(const Family& family, Store& store) {
  if (store.annex.size == 0) return;
  if (annex_of(&store)->buckets.used == 0) {
    clear(store.annex);
    return;
  }
  Annex& annex = own_annex(family, store);
  const std::uint32_t used = annex.buckets.used;
  const std::uint32_t fitting = std::max(least_buckets, std::bit_ceil(2 * used));
  if (fitting < annex.buckets.size) rehash(family, annex.buckets, fitting);
  drop_zeroed_pages(annex.records, family.tree);
  if (annex.data == nullptr) return;
  const std::uint32_t shift = page_shift(annex.data->element.size, LinkRecords::bits);
  drop_pages_from(annex.values, family.tree, ((used - 1) >> shift) + 1);
}

}  // namespace weft::detail
