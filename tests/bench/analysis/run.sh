#!/usr/bin/env bash
# Scopes beside eslint-scope, and the optimising passes beside Closure Compiler.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
# shellcheck source=tests/bench/javascript/peers.sh
. "$here/../javascript/peers.sh"
need_npm closure google-closure-compiler-linux@20261209.0.0
PYTHONPATH=$here/.. python3 -B "$here/bench.py"
