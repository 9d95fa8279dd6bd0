#!/usr/bin/env bash
# Node's JSON.parse judges what is accepted, and what it means. MUTATIONS sets how many texts.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_node
node "$here/mutations.mjs"
