#!/usr/bin/env bash
# The staged matcher and query beside the same interpreters unstaged, and beside plain C; and how the
# time to stage grows with the program.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3
PYTHONPATH=$here/.. python3 -B "$here/measure.py"
