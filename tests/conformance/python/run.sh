#!/usr/bin/env bash
# CPython 3.14 judges the parser, the printer and random edits. EDITS sets how many of those are
# made, SEED the first seed, and KEEP a folder for the files of seeds that fail. PARTS picks parts.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian libpython3.11-testsuite
need_conda python python=3.14 ruff
export LIBRARIES=${LIBRARIES:-/usr/lib/python3.11:$cache/python/lib/python3.14}
status=0
for part in ${PARTS:-libraries samples random_edits scopes}; do
  if [ "$part" = scopes ]; then
    LIBRARIES=/usr/lib/python3.11 /usr/bin/python3.11 -B "$here/scopes.py" || status=1
  else
    python -B "$here/$part.py" || status=1
  fi
done
exit $status
