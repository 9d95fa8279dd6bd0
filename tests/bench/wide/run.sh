#!/usr/bin/env bash
# Every feature in every language at three sizes, and inputs of awkward shapes.
# ONLY is a regular expression for the rows that are wanted.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/bench/javascript/peers.sh
. "$here/../javascript/peers.sh"
need_npm bench-wide esbuild@0.28.2 rxjs@7.8.2
for part in features peers shapes; do PYTHONPATH=$here/.. python3 -B "$here/$part.py"; done
