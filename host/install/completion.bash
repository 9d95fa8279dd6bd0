# shellcheck shell=bash
# Completion for bash. It asks irhost for its options, their choices and its passes.
_irhost() {
  local word=$2 previous=$3 choices=
  if [[ $previous == --pass ]]; then
    choices=$("$1" --list-passes | cut -d ' ' -f 1)
  elif [[ $word == -* ]]; then
    choices=$("$1" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    choices=$("$1" --help | sed -nE "s/^ +(-., )?$previous ([a-z]+\|[a-z|]+).*/\2/p" | tr '|' ' ')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _irhost irhost
