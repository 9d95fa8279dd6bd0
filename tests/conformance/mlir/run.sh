#!/usr/bin/env bash
# mlir-opt judges the syntax and the passes; CPython judges imported functions, run by mlir-cpu-runner
# and as C. MLIR_CORPUS names a folder of more .mlir files. FUNCTIONS and SEED steer the random part.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian mlir-19-tools python3
export PYTHONDONTWRITEBYTECODE=1
python3 "$here/syntax.py"
python3 "$here/differential.py"
