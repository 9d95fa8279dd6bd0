#!/usr/bin/env bash
# Reading and reprinting, mlir.cse and mlir.canonicalize, on 20 MB of generic MLIR, beside mlir-opt.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian mlir-19-tools python3
PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=$here/.. python3 "$here/bench.py"
