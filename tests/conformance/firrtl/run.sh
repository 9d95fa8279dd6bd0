#!/usr/bin/env bash
# Yosys and Icarus judge the transforms, the folding of constants and `--emit verilog`. CYCLES sets how
# long each simulation is. If FIRRTL_CORPUS names a folder of .fir and .fir.gz files, the types of their
# connections are checked, and each transform must take each file.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/tools.sh
. "$here/../../tools.sh"
need_debian yosys iverilog python3
python3 "$here/simulate.py"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$IRHOST" --script "$here/operations.lua" >operations.fir
"$IRHOST" --pass firrtl.fold-constants --emit verilog operations.fir >operations.v
echo 'module bench; reg clock = 0; Top top (clock); initial #1 clock = 1; endmodule' >>operations.v
iverilog operations.v
vvp -n a.out 2>&1 | tee printed
[ "$(grep -c '^[0-9]* operations$' printed)" = "$(wc -l <printed)" ] && [ -s printed ]

if [ -z "${FIRRTL_CORPUS:-}" ]; then
  echo "Skipped the corpus: FIRRTL_CORPUS is not set."
  exit
fi
mkdir corpus
find "$FIRRTL_CORPUS" -name '*.fir' -o -name '*.fir.gz' | while read -r path; do
  name=${path#"$FIRRTL_CORPUS"/}
  name=${name//\//-}
  zcat -f "$path" >"corpus/${name%.gz}"
done
"$IRHOST" --script "$here/types.lua" corpus
for pass in split-expressions inline-literals fold-constants remove-dead-code prefix-modules \
  cover-statements cover-ports; do
  "$IRHOST" --pass "firrtl.$pass" -o "$pass/" corpus 2>errors || { grep -A2 error: errors && exit 1; }
  echo "$pass: $("$IRHOST" --script "$here/types.lua" "$pass" 2>/dev/null)"
done
