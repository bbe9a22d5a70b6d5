# shellcheck shell=sh
# The command "run", for both launchers. This shell is the parent of the user's command, since a
# JVM would change its arguments, descriptors, limits and signals. Beside the command it starts the
# launcher again, as the supervisor that does all the rest. ShellChannel describes their files.
# The command inherits any variable that was exported and is set here, hence the prefix.
set +eu
rg_signals='HUP INT QUIT TERM USR1 USR2 ALRM XCPU'

# Options for env that restore the signals as they are now. This comes first, since dash unblocks
# them all with its first plain command.
rg_restore=$(env --list-signal-handling true 2>&1 | sed -n '
  h
  s/^\([^ ]*\) .*BLOCK.*/--block-signal=\1/p
  g
  s/^\([^ ]*\) .*IGNORE.*/--ignore-signal=\1/p')
if env --default-signal=INT true 2>/dev/null; then
  rg_restore="--default-signal=INT,QUIT $rg_restore"
fi

rg_say() {
  (printf 'rankgrove: %s\n' "$1" >&2)
}

# Sets $rg_skipped to the number of words before the command, and $rg_program to its first word.
rg_find_command() {
  rg_skipped=$#
  shift
  while [ $# -gt 0 ]; do
    case $1 in
      --) shift && break ;;
      --no-server | --*=* | -o?*) shift ;;
      --job | -o | --output | --server | --token | --token-file | --tls-ca)
        [ $# -gt 1 ] || return
        shift 2
        ;;
      -*) return 1 ;;
      *) break ;;
    esac
  done
  rg_skipped=$((rg_skipped - $#))
  rg_program=$1
  [ $# -gt 0 ]
}

rg_run_unrecorded() {
  rg_say "$1; the command runs without being recorded"
  shift $((rg_skipped + 1))
  # shellcheck disable=SC2086
  trap - $rg_signals
  exec "$@"
}

# A shell makes what it starts in the background ignore Ctrl-C. Only env or bash can undo that.
rg_exec() {
  trap - INT QUIT
  # shellcheck disable=SC2086
  exec env $rg_restore -- "$@"
}

rg_exec_command() {
  shift "$rg_skipped"
  # env would take this for a variable.
  case $1 in *=*) set -- nice -n 0 -- "$@" ;; esac
  # A recorded Python program that calls us must not take the job's processes for its workers.
  unset RANKGROVE_PARENT
  # shellcheck source=/dev/null
  . "$rg_directory/environment"
  rg_exec "$@"
}

# A signal for the whole process group, such as Ctrl-C, reaches the command by itself. It also kills
# this idle process, which tells it from a signal for this shell alone.
rg_start_witness() {
  # shellcheck disable=SC3045 # Every shell has -c.
  (ulimit -c 0 && rg_exec tail --pid=$$ -f /dev/null) >/dev/null 2>&1 &
  rg_witness=$!
  while read -r rg_word <"/proc/$rg_witness/comm" && [ "$rg_word" != tail ]; do rg_pause 0.01; done 2>/dev/null
}

# A shell reports the signal that ends a pause.
rg_pause() {
  sleep "$1"
} 2>/dev/null

rg_is_alive() {
  kill -0 "$1" 2>/dev/null
}

# Sets $rg_code to the exit code of a child. It polls, since bash loses that code and then hangs if a
# signal interrupts "wait" just as the child ends, as Ctrl-C does.
rg_reap() {
  while rg_is_alive "$1"; do rg_pause 0.01; done
  rg_interrupted=''
  wait "$1" 2>/dev/null
  rg_code=$?
  while [ "$rg_code" -gt 128 ] && [ -n "$rg_interrupted" ]; do
    rg_interrupted=''
    wait "$1" 2>/dev/null
    rg_again=$?
    [ "$rg_again" -eq 127 ] || rg_code=$rg_again
  done
}

rg_stop() {
  [ -n "$1" ] || return
  kill -s KILL "$1"
  rg_reap "$1"
} 2>/dev/null

rg_group_of() {
  sed 's/.*) . [0-9]* \([0-9]*\) .*/\1/' "/proc/$1/stat" 2>/dev/null
}

rg_forward_signals() {
  # A scheduler signals the processes of a job one after another.
  rg_pause 0.1
  rg_former=$rg_witness
  rg_start_witness
  rg_stop "$rg_former"
  rg_batch=$rg_queue rg_queue=''
  rg_arrived=''
  if [ "$rg_code" -gt 128 ] && [ "$(rg_group_of "$rg_command")" = "$(rg_group_of $$)" ]; then
    rg_arrived=$(kill -l "$rg_code")
  fi
  for rg_name in $rg_batch; do
    [ "$rg_name" = "$rg_arrived" ] || kill -s "$rg_name" "$rg_command" 2>/dev/null
  done
}

rg_on_signal() {
  rg_signal=$1
  rg_interrupted=true
  rg_queue="$rg_queue $1"
  case $rg_phase.$1 in
    saving.INT)
      rg_say "saving the job; press Ctrl-C again to leave it in the spool"
      rg_phase=hurried
      ;;
    hurried.INT) kill -s KILL "$rg_supervisor" 2>/dev/null ;;
  esac
}

# Sets $rg_input to a free descriptor, which takes standard input past the shell's /dev/null.
rg_can_run_in_background() {
  [ -n "$rg_restore${BASH_VERSION:-}" ] && (exec 3<&0) 2>/dev/null || return
  for rg_input in 9 8 7 6 5 4 3; do
    (exec <&"$rg_input") 2>/dev/null || return 0
  done
  return 1
}

# Sets $rg_status. A shell runs no trap while it has a command in the foreground.
rg_run_command() {
  if ! rg_can_run_in_background; then
    (rg_exec_command "$@")
    rg_status=$?
    return
  fi
  rg_start_witness
  eval "{ (rg_exec_command \"\$@\") <&$rg_input $rg_input<&- & } $rg_input<&0"
  rg_command=$!
  echo "$rg_command" >"$rg_directory/pid"
  # shellcheck disable=SC3045 # Every shell has -c. QUIT must leave no core file of a pause.
  ulimit -c 0
  while rg_is_alive "$rg_command"; do
    if [ -n "$rg_queue" ]; then rg_forward_signals; else rg_pause 0.2; fi
    # Its id may go to another process.
    rg_is_alive "$rg_supervisor" || rg_supervisor=''
  done 2>/dev/null
  rg_reap "$rg_command"
  rg_status=$rg_code
  rg_stop "$rg_witness"
}

# The supervisor is killed, since its private server would take seconds to stop and keeps nothing.
rg_finish() {
  rg_phase=saving
  # The command may have emptied or filled the temporary directory.
  (umask 077 && mkdir -p "$rg_directory" && : >"$rg_directory/ended") || rg_stop "$rg_supervisor"
  while [ ! -e "$rg_directory/done" ] && rg_is_alive "$rg_supervisor"; do rg_pause 0.05; done
  rg_phase=finished
  rg_stop "$rg_supervisor"
  if [ ! -e "$rg_directory/done" ] && [ -n "$rg_spool" ]; then
    rg_say "the job was not saved; what it recorded is in $rg_spool: read that with 'rankgrove ranks DIR', or send it with 'rankgrove watch --once DIR'"
  fi
  rm -rf "$rg_directory"
}

# It gives up after five minutes or more, which leaves time for a first build on a busy node.
rg_await_environment() {
  rg_pauses=6000
  while [ ! -e "$rg_directory/environment" ] && [ -z "$rg_signal" ] && rg_is_alive "$rg_supervisor"; do
    rg_pause 0.05
    if [ $((rg_pauses -= 1)) -eq 0 ]; then
      : >"$rg_directory/ended"
      rg_pause 2
      kill -s KILL "$rg_supervisor" 2>/dev/null
      rm -f "$rg_directory/environment"
    fi
  done
}

# Sets $rg_rank if a launcher has started several of us. A shell from "srun --pty" is no rank.
rg_is_one_of_several_ranks() {
  [ -n "$SLURM_PTY_PORT" ] || rg_step=$SLURM_STEP_NUM_TASKS
  for rg_place in "$OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE" "$PMI_RANK/$PMI_SIZE" \
    "$FLUX_TASK_RANK/$FLUX_JOB_SIZE" "$PALS_RANKID/$PALS_LOCAL_SIZE" "$SLURM_PROCID/$rg_step" \
    "$RANK/${TORCHELASTIC_RUN_ID:+$WORLD_SIZE}"; do
    rg_rank=${rg_place%/*}
    if [ -n "$rg_rank" ] && [ "${rg_place#*/}" -gt 1 ]; then return 0; fi 2>/dev/null
  done
  return 1
}

rg_main() {
  # Without a command there is only help to print, or a mistake to explain.
  rg_find_command "$@" || return
  # As a shell would, and with its exit code.
  command -v -- "$rg_program" >/dev/null || [ -e "$rg_program" ] || {
    rg_say "$rg_program: command not found"
    exit 127
  }
  if rg_is_one_of_several_ranks; then
    [ "$rg_rank" != 0 ] ||
      rg_run_unrecorded "put 'rankgrove run --' before the launcher, not after it" "$@"
    shift "$rg_skipped"
    exec "$@"
  fi
  case $0 in */*) rg_launcher=$0 ;; *) rg_launcher=./$0 ;; esac
  RANKGROVE_RUN_STAGE=build "$rg_launcher" run </dev/null >/dev/null || rg_run_unrecorded "Rankgrove cannot start" "$@"
  rg_directory=$(mktemp -d "${TMPDIR:-/tmp}/rankgrove-run-XXXXXX" 2>/dev/null || mktemp -d /tmp/rankgrove-run-XXXXXX) ||
    rg_run_unrecorded "there is no temporary directory" "$@"

  rg_phase=recording rg_signal='' rg_status='' rg_spool='' rg_queue=''
  for rg_name in $rg_signals; do
    # shellcheck disable=SC2064
    trap "rg_on_signal $rg_name" "$rg_name"
  done
  # It outlasts the signals that end the job. The JVM would take USR2 for its own use.
  (
    # shellcheck disable=SC2086
    trap '' $rg_signals
    # These are the job's, and may name its heap or a debugger's port.
    unset LD_PRELOAD JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    export JAVA_OPTS="$RANKGROVE_JAVA_OPTS"
    RANKGROVE_RUN_STAGE=supervise RANKGROVE_RUN_DIRECTORY=$rg_directory RANKGROVE_RUN_SHELL=$$ \
      _JAVA_SR_SIGNUM=60 exec "$rg_launcher" "$@"
  ) </dev/null >/dev/null &
  rg_supervisor=$!
  rg_await_environment

  if [ -n "$rg_signal" ]; then
    rg_finish
    trap - "$rg_signal"
    kill -s "$rg_signal" $$
    exit 131 # Only bash gets here, as it ignores QUIT.
  elif [ ! -e "$rg_directory/environment" ]; then
    rg_reap "$rg_supervisor"
    rm -rf "$rg_directory"
    [ "$rg_code" -ne 2 ] || exit 2
    rg_run_unrecorded "Rankgrove cannot start" "$@"
  fi
  rg_spool=$(cat "$rg_directory/spool")
  rg_run_command "$@"
  if [ "$rg_status" -gt 128 ] && rg_name=$(kill -l "$rg_status" 2>/dev/null); then
    rg_say "the command ended with $rg_status (SIG$rg_name)"
  fi
  rg_finish
  # Only a death by Ctrl-C stops the script or the loop that has called us.
  if [ "$rg_status.$rg_signal" = 130.INT ]; then trap - INT && kill -s INT $$; fi
  exit "$rg_status"
}

rg_main "$@"
set -eu
