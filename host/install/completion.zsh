#compdef irhost
if [[ $words[CURRENT-1] == --pass ]]; then
  compadd -- ${${(f)"$($words[1] --list-passes)"}%% *}
else
  _gnu_generic "$@"
fi
