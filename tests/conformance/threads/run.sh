#!/usr/bin/env bash
# Builds irhost under ThreadSanitizer, in build-threads, and has four workers share many files.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../../.." && pwd)
# shellcheck source=tests/tools.sh
. "$root/tests/tools.sh"
need_debian python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# ThreadSanitizer's memory map does not fit all the layouts that a recent kernel picks at random.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=()

cmake -S "$root" -B "$root/build-threads" -DCMAKE_BUILD_TYPE=Debug -DIRHOST_SANITIZE=thread \
  -DBUILD_TESTING=OFF >/dev/null
"${fixed[@]}" cmake --build "$root/build-threads" -j "${JOBS:-$(nproc)}" >/dev/null
IRHOST=$root/build-threads/irhost "${fixed[@]}" python3 -B "$here/races.py" "$scratch"
