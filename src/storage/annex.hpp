// A store's annex, and the hash table in it. Each change has a step that can fail and alters
// nothing visible, and one that cannot.
#pragma once

#include <cstdint>

#include "storage/rings.hpp"

namespace weft::detail {

/// Holds the annex alone, making it if need be.
Annex& own_annex(const Family& family, StoreData& store);

struct Bucket {
  std::uint32_t hash;
  std::uint32_t id;  ///< 0 while it is empty.
};
using BucketPages = Paged<Bucket, 9>;

WEFT_INLINE Bucket& bucket_at(const Buckets& buckets, std::uint32_t position) noexcept {
  return BucketPages::at(buckets.pages, (position & (buckets.size - 1)) + 1);
}

/// The bucket with this hash whose id `matches`, or null.
template <class Matches>
Bucket* find_bucket(const Buckets& buckets, std::uint32_t hash, const Matches& matches) noexcept {
  if (buckets.used == 0) return nullptr;
  for (std::uint32_t position = hash;; ++position) {
    Bucket& bucket = bucket_at(buckets, position);
    if (bucket.id == 0) return nullptr;
    if (bucket.hash == hash && matches(bucket.id)) return &bucket;
  }
}

inline Bucket* find_bucket(const Buckets& buckets, Bucket wanted) noexcept {
  return find_bucket(buckets, wanted.hash, [&](std::uint32_t id) { return id == wanted.id; });
}

/// Makes room for one more. Call `own_buckets` after it.
void reserve_bucket(const Family& family, Buckets& buckets);
/// After this, buckets with this hash can be changed or erased, and one can be inserted.
void own_buckets(const Family& family, Buckets& buckets, std::uint32_t hash);
void insert_bucket(Buckets& buckets, Bucket bucket) noexcept;
void erase_bucket(Buckets& buckets, Bucket bucket) noexcept;

void compact_annex(const Family& family, Store& store);

}  // namespace weft::detail
