#!/bin/sh
# Runs a program beside a Rankgrove server that lives as long as the allocation:
#   sbatch rankgrove.sbatch ./solver --size 128
# rankgrove must be on the path. The results go to rankgrove-JOBID/ in the current directory.
#SBATCH --job-name=rankgrove
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --time=00:30:00
set -eu
: "${1:?give the program to run, and its arguments}"

# A requeued job is another run, and must neither add to the files of the first nor replace them.
results=$PWD/rankgrove-$SLURM_JOB_ID${SLURM_RESTART_COUNT:+.$SLURM_RESTART_COUNT}
(umask 077 && mkdir -p "$results/profiles" "$results/spool")
# The server's own data belongs on a disk of this node.
scratch=$(mktemp -d)

# The token travels in the environment, which other users cannot read, and never in a command line.
RANKGROVE_TOKEN=$(od -An -N24 -tx1 /dev/urandom | tr -d ' \n')
export RANKGROVE_TOKEN
unset RANKGROVE_BOOTSTRAP RANKGROVE_TOKEN_FILE

# Free ports, since another job may have a server on this node.
: >"$results/serve.out"
rankgrove serve --bind 0.0.0.0 --port 0 --kafka-port 0 --data "$scratch" >>"$results/serve.out" &
server=$!

# The server's data is removed only once every job is saved: a program may name its own.
# shellcheck disable=SC2317 # The trap calls it.
finish() {
  saved=true
  [ -z "$started" ] || has_no_jobs || rankgrove jobs export '*@*' -o "$results" || saved=false
  # A watch would wait for the server longer than Slurm does for us. What it has not sent stays in the spool.
  [ -z "$watcher" ] || kill -KILL "$watcher" 2>/dev/null || true
  kill "$server" 2>/dev/null || true
  wait
  if $saved; then
    rm -rf "$scratch"
  else
    # Sites clear a node's disk when the allocation ends.
    mv "$scratch" "$results/data" && scratch=$results/data
    echo "the job was not saved; 'rankgrove serve --data $scratch' still has it" >&2
    exit 1
  fi
}
# shellcheck disable=SC2317 # The trap calls it.
has_no_jobs() {
  listing=$(rankgrove jobs) && [ -z "$listing" ]
}
started=
watcher=
trap finish EXIT
trap 'exit 143' TERM

until grep -q '^ *Log ' "$results/serve.out"; do
  kill -0 "$server" 2>/dev/null || { echo "the Rankgrove server did not start" >&2 && exit 1; }
  sleep 1
done
RANKGROVE_SERVER=$(awk '$1 == "HTTP" { print $2 }' "$results/serve.out")
RANKGROVE_BOOTSTRAP=$(awk '$1 == "Kafka" { print $2 }' "$results/serve.out")
# With its run named, the recorders and the ingest below fill one job.
RANKGROVE_JOB=$(basename "$1")-$SLURM_JOB_ID@batch${SLURM_RESTART_COUNT:+.$SLURM_RESTART_COUNT}
export RANKGROVE_SERVER RANKGROVE_BOOTSTRAP RANKGROVE_JOB

# To look on from a login node, source this file.
(umask 077 && echo "export RANKGROVE_SERVER='$RANKGROVE_SERVER' RANKGROVE_TOKEN=$RANKGROVE_TOKEN" >"$results/connect")

# Recorders write to the spool as the program runs. Timemory leaves files, for a second step.
rankgrove watch "$results/spool" 2>"$results/watch.log" &
watcher=$!
started=true
status=0
RANKGROVE_SPOOL=$results/spool TIMEMORY_OUTPUT_PATH=$results/profiles srun --export=ALL "$@" || status=$?
kill "$watcher" 2>/dev/null || true
wait "$watcher" || true
watcher=
# A watch that was still starting has made no last pass.
rmdir "$results/spool" 2>/dev/null || rankgrove watch --once "$results/spool" || true
# What a failed program has sent is worth keeping too. No later failure hides its exit code.
failed() {
  [ "$status" -ne 0 ] || status=1
}
if [ -n "$(find "$results/profiles" -type f)" ]; then
  srun --export=ALL --nodes=1 --ntasks=1 rankgrove ingest --job "$RANKGROVE_JOB" "$results/profiles" || failed
fi

rankgrove jobs wait "$RANKGROVE_JOB" --timeout 1m || true
{
  rankgrove show "job:$RANKGROVE_JOB" --format json -o "$results/frame.json" &&
    rankgrove ranks "job:$RANKGROVE_JOB"
} || failed
exit "$status"
