#!/usr/bin/env bash
# Draws the frames, or the inputs, in SHARDS processes at once with GNU parallel:
#
#   parallel.sh 8 --inputs list.txt -o 'thumbs/{name}.png' --size 256x256
#
# The other arguments are gesso's. Run it again to finish a run that was cut short.
set -euo pipefail

shards=${1:-}
if [[ ! $shards =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: parallel.sh SHARDS GESSO_ARGUMENTS..." >&2
    exit 2
fi
shift

# nproc reads OMP_NUM_THREADS too, so a limit that is already set is shared out.
cpus=$(nproc)
export OMP_NUM_THREADS=$((cpus > shards ? cpus / shards : 1))

# Whole command lines go in as data, so that parallel finds no {} of its own in a file's name.
for ((index = 0; index < shards; index++)); do
    printf '%q ' "${GESSO:-gesso}" --shard "$index/$shards" --resume "$@"
    echo
done | PARALLEL_SHELL=bash parallel --jobs "$((cpus < shards ? cpus : shards))"
