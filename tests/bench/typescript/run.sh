#!/usr/bin/env bash
# Rules over a tree of TypeScript files, beside oxc and ast-grep. BASELINE may name another build of
# irhost, to see what this one costs on JavaScript. RUNS sets how often each job is timed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian python3
need_npm typescript-bench oxc-parser@0.166.0 magic-string@1.5.4 @ast-grep/cli@0.51.4 typescript@5.9.3 \
  rxjs@7.8.2 zod@4.1.12 @tanstack/query-core@5.90.2 react-native-paper@5.14.5 mobx@6.15.0
PYTHONPATH=$here/.. python3 "$here/measure.py"
