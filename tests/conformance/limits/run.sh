#!/usr/bin/env bash
# Goes far past each limit that the docs state, under a cap on memory and time. See limits.py.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -B "$here/limits.py"
