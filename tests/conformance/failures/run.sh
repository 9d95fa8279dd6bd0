#!/usr/bin/env bash
# strace makes the Nth system call of a kind fail during --write, or kills irhost there. Each file
# must then be old or new, and a file that stayed old must have been reported.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian strace
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

runs=0 faults=0
fault() { echo "  $1" && faults=$((faults + 1)); }

# attempt CALL EFFECT N: fails when irhost makes no Nth such call.
attempt() {
  local status=0 name old=0
  rm -rf src && mkdir src
  for name in a b; do echo 'f(1);' >src/$name.js; done
  (strace -f -qq -o trace -e "trace=$1" -e "inject=$1:$2:when=$3" \
    "$IRHOST" -j1 --write --rule "f(\$A)" "longer(\$A)" src/a.js src/b.js || exit) 2>errors || status=$?
  grep -qE 'INJECTED|SIGKILL' trace || return 1
  runs=$((runs + 1))
  for name in a b; do
    case $(cat src/$name.js) in
    'f(1);') old=1 ;;
    'longer(1);') ;;
    *) fault "$*: $name.js is damaged" ;;
    esac
  done
  if [ "$2" = signal=KILL ]; then return 0; fi
  # 127 is the dynamic loader's status, for a call that failed before irhost began.
  if [ "$status" -gt 2 ] && [ "$status" != 127 ]; then fault "$*: status $status"; fi
  if [ $old = 1 ] && { [ "$status" = 0 ] || [ ! -s errors ]; }; then fault "$*: no error was reported"; fi
  if compgen -G 'src/.irhost-*' >/dev/null; then fault "$*: a temporary file is left"; fi
}

for call in openat read pread64 write close fchown fchmod '/^rename' mmap mprotect; do
  for effect in error=ENOSPC signal=KILL; do
    count=1
    if [ "$call" = mmap ]; then count=2; fi # the dynamic loader does not survive its first
    while attempt "$call" $effect $count; do count=$((count + 1)); done
  done
done 2>/dev/null
echo "failures during --write, $runs runs: $faults faults"
[ $runs -gt 0 ] && [ $faults = 0 ]
