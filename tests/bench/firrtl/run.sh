#!/usr/bin/env bash
# FIRRTL beside `wc -w`. FIRRTL_DESIGN names a large .fir or .fir.gz file, such as boom-small.fir.gz of
# circt/arc-tests; without it, a generated design of the same size stands in.
# RUNS sets how often each job is timed, and SKIP_LARGE=1 leaves out the design of ten times the size.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3
PYTHONPATH=$here/.. python3 "$here/measure.py"
