#!/usr/bin/env bash
# A Slurm job array in which each task draws one share of the frames, or of the inputs:
#
#   sbatch --array=0-15 frames.sbatch top.pdb run.xtc -o 'frames/%05d.png'
#
# The arguments are gesso's. To finish a run that was cut short, submit the same line again. To redo
# only some tasks, say how many there were: SHARDS=16 sbatch --array=3,7 frames.sbatch ...
#SBATCH --job-name=gesso
#SBATCH --array=0-7
#SBATCH --cpus-per-task=2
#SBATCH --time=1:00:00
#SBATCH --output=gesso-%A-%a.log
set -euo pipefail

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch}
if [[ -z ${SHARDS:-} ]] &&
    ((SLURM_ARRAY_TASK_MIN != 0 || SLURM_ARRAY_TASK_MAX != SLURM_ARRAY_TASK_COUNT - 1)); then
    echo "frames.sbatch: number the tasks from 0 with no gaps, or set SHARDS" >&2
    exit 2
fi
exec "${GESSO:-gesso}" --shard "$task/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --resume "$@"
