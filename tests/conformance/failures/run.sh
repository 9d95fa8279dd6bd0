#!/usr/bin/env bash
# run.sh [SCENE]...: allocations and calls on files fail, one at a time. See disturb.py.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cc -D_GNU_SOURCE -U_FORTIFY_SOURCE -O1 -shared -fPIC -o "$scratch/disturb.so" "$here/disturb.c"
python3 -B "$here/disturb.py" "$scratch/disturb.so" "$scratch" "$@"
