#!/usr/bin/env bash
# shellcheck disable=SC2317 # the run_ functions are called by name
# Random programs must print the same when they are run as plain Lua, and when they are staged to each
# target. PROGRAMS sets how many there are, SEED the first seed, and TARGETS the targets. Scala's compiler
# is slow, so it gets only the first batch.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian mlir-19-tools scala
need_node
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cc -shared -fPIC -O1 "$here/runtime.c" -o "$work/runtime.so"

# Each takes the first and the last seed, in a batch's folder.
run_javascript() {
  node -e "const { run } = require('./run.javascript');
    for (let seed = $1; seed <= $2; seed++)
      try { run(seed); } catch (error) { console.log(error.constructor === Error ? 'trap' : error); }"
}

run_scala() {
  echo "object Judge { def main(arguments: Array[String]): Unit = for (seed <- $1 to $2)
    try run(seed) catch { case e: RuntimeException if e.getClass == classOf[RuntimeException] => println(\"trap\") } }" >>run.scala
  scalac -nowarn run.scala >&2
  scala Judge
}

run_mlir() {
  {
    sed -E '$d; s/(private @irhost_format_.*xi8>)/\1 attributes {llvm.emit_c_interface}/' run.mlir
    echo "func.func private @judge((i64) -> (), i64, i64)
      func.func @main() {
        %run = func.constant @run : (i64) -> ()
        %first = arith.constant $1 : i64
        %last = arith.constant $2 : i64
        func.call @judge(%run, %first, %last) : ((i64) -> (), i64, i64) -> ()
        return
      } }"
  } | mlir-opt-19 --arith-expand --convert-scf-to-cf --convert-math-to-llvm --finalize-memref-to-llvm \
    --convert-arith-to-llvm --convert-cf-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts |
    sed 's/@puts(/@judge_trap(/; s/@_mlir_ciface_irhost_/@judge_/' |
    mlir-cpu-runner-19 -O0 --entry-point-result=void --shared-libs="$work/runtime.so"
}

batch() {
  local folder=$work/$1 target status=0
  mkdir "$folder" && cd "$folder"
  "$IRHOST" --script "$here/write.lua" --arg programs="$here/../../stage/random_programs.lua" \
    --arg first="$1" --arg last="$2" --arg targets="$3" --arg folder=.
  for target in $3; do
    [ -f "$target.log" ] || "run_$target" "$1" "$2" >"$target.log"
    if ! cmp -s direct.log "$target.log"; then
      echo "$target differs from plain Lua in seeds $1 to $2:"
      diff -a -F '^seed' -U 0 direct.log "$target.log" | head -n 12 || true
      status=1
    fi
  done
  [ $status != 0 ] || touch agreed
}

first=${SEED:-1} count=${PROGRAMS:-1000} targets=${TARGETS:-lua c javascript mlir scala}
last=$((first + count - 1)) status=0
for ((seed = first; seed <= last; seed += 100)); do
  [ "$(jobs -rp | wc -l)" -lt "$(nproc)" ] || wait -n || true
  batch $seed $((seed + 99 < last ? seed + 99 : last)) "$([ $seed = "$first" ] && echo "$targets" || echo "${targets/scala/}")" &
done
wait
for folder in "$work"/*/; do [ -f "$folder/agreed" ] || status=1; done
echo "$count programs, $(cat "$work"/*/direct.log | wc -l) lines of log, $(cat "$work"/*/direct.log | grep -acx trap) traps:" \
  "$([ $status = 0 ] && echo "all agree on $targets" || echo FAILED)"
exit $status
