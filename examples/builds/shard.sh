#!/usr/bin/env bash
# Usage: shard.sh FILES_PER_SHARD ARGUMENT... <list
# Does what `irhost ARGUMENT... --files-from -` does, in shards, and prints in the same order.
# GNU parallel takes further options, such as --sshlogin, from $PARALLEL.
exec parallel --pipe --keep-order --quote -N "$1" irhost --jobs 1 --files-from - "${@:2}"
