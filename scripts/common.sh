# shellcheck shell=bash
# Sourced by the scripts beside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# Lets checkouts in different places share cached objects.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 1
}

usage_error() {
  say "$* (see --help)"
  exit 2
}

# configure PRESET [CMAKE_ARGUMENT...]: prepares build/PRESET, and shows the log only on failure.
configure() {
  local log
  if ! log=$(cmake -S "$root" --preset "$@" 2>&1); then
    printf '%s\n' "$log" >&2
    die "could not configure build/$1"
  fi
  grep -- '^-- Weft: ' <<<"$log" >&2 || true
}

# build PRESET TARGET...
build() { cmake --build "$root/build/$1" --parallel "$jobs" --target "${@:2}"; }
