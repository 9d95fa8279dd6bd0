#!/usr/bin/env bash
# run.sh SECONDS [TARGET]...: fuzzes each target of targets.c, starting from the project's own tests.
# An input that fails is left in build-fuzz/TARGET-*; `TARGET=NAME tests/fuzz FILE` there runs it again.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
seconds=$1 status=0
shift
[ $# -gt 0 ] || set -- javascript typescript python json mlir firrtl patterns templates grammars
cd "$root/build-fuzz"

seed_grammars() {
  local test
  cp "$root/examples/tiny/primes.tiny" corpus/grammars
  for test in grammar printing compiler; do
    ./irhost --script "$root/tests/fuzz/grammar_seeds.lua" --script "$root/tests/mapping/${test}_test.lua" \
      --arg root="$root" --arg irhost="$PWD/irhost" --arg seeds="corpus/grammars/$test"
  done
}

# seed TARGET FOLDER: the strings in the folder's tests, and its sample files.
seed() {
  find "$root/tests/$2" -name '*_test.lua' -exec lua5.4 "$root/tests/fuzz/seeds.lua" "corpus/$1" {} +
  find "$root/tests/$2" \( -name '*.fir' -o -name '*.mlir' \) -exec cp -t "corpus/$1" {} +
}

for target; do
  mkdir -p "corpus/$target"
  options=(-max_len=600)
  case $target in
  # A pipeline outlives each input, so leaks are looked for only at the end.
  grammars) options=(-max_len=1500 -detect_leaks=0) && seed_grammars ;;
  json | templates) seed "$target" mapping ;;
  patterns) seed "$target" . ;;
  *) seed "$target" "$target" ;;
  esac
  TARGET=$target tests/fuzz -max_total_time="$seconds" "${options[@]}" -timeout=25 \
    -artifact_prefix="$target-" "corpus/$target" >"$target.log" 2>&1 || status=1
  echo "$target: $(grep -m1 -E '^(Done|SUMMARY|BROKEN)' "$target.log")"
done
exit $status
