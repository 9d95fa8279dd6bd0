#!/usr/bin/env bash
# run.sh SECONDS [TARGET]...: fuzzes each target of parsers.c, starting from the project's own tests.
# An input that fails is left in build-fuzz/TARGET-*.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=$1 status=0
shift
[ $# -gt 0 ] || set -- javascript typescript python json mlir firrtl patterns templates
cd "$root/build-fuzz"
for target; do
  mkdir -p "corpus/$target"
  case $target in
  json | templates) tests=mapping ;;
  patterns) tests=. ;;
  *) tests=$target ;;
  esac
  find "$root/tests/$tests" -name '*_test.lua' -exec lua5.4 "$root/tests/fuzz/seeds.lua" "corpus/$target" {} +
  LANGUAGE=$target tests/fuzz_parsers -max_total_time="$seconds" -max_len=600 -timeout=10 \
    -artifact_prefix="$target-" "corpus/$target" >"$target.log" 2>&1 || status=1
  echo "$target: $(grep -E '^(Done|SUMMARY|pretty|the |it )' "$target.log" | head -1)"
done
exit $status
