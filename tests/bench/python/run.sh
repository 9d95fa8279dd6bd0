#!/usr/bin/env bash
# Times irhost beside ast-grep and ruff on the standard library of Python 3.11.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_conda bench-python python=3.11 ruff=0.16.9
need_npm bench-python-js @ast-grep/cli@0.51.4
PYTHONPATH=$here/.. python -B "$here/bench.py"
