#!/usr/bin/env bash
# Usage: shard.sh FILES_PER_SHARD ARGUMENT... <list
# Does what `irhost ARGUMENT... --files-from -` does, in shards, and prints in the same order.
# GNU parallel takes further options, such as --sshlogin, from $PARALLEL.

# The arguments travel in a variable, since parallel would replace a `{}` in a command.
SHARD=$(printf '%q ' irhost --jobs 1 --files-from - "${@:2}")
export SHARD
# shellcheck disable=SC2016
exec parallel --pipe --keep-order --env SHARD -N "$1" 'bash -c "$SHARD"'
