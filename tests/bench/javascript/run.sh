#!/usr/bin/env bash
# Passes and rules on JavaScript, beside oxc and ast-grep.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/bench/javascript/peers.sh
. "$here/peers.sh"
PYTHONPATH=$here/.. python3 -B "$here/bench.py"
