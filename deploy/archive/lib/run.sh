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
      -h | --help) return 1 ;;
      --job | -o | --output | --server | --token | --token-file | --tls-ca)
        [ $# -gt 1 ] || return
        shift 2
        ;;
      -*) shift ;;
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
}

rg_stop_witness() {
  kill -s KILL "$rg_witness"
  wait "$rg_witness"
} 2>/dev/null

rg_group_of() {
  sed 's/.*) . [0-9]* \([0-9]*\) .*/\1/' "/proc/$1/stat" 2>/dev/null
}

rg_forward() {
  sleep 0.1
  rg_stop_witness
  rg_seen=$?
  rg_start_witness
  if [ "$rg_seen" -le 128 ] || [ "$(kill -l "$rg_seen")" != "$1" ] ||
    [ "$(rg_group_of "$rg_command")" != "$(rg_group_of $$)" ]; then
    kill -s "$1" "$rg_command" 2>/dev/null
  fi
}

rg_on_signal() {
  rg_signal=$1
  rg_interrupted=true
  case $rg_phase.$1 in
    running.*) rg_forward "$1" ;;
    saving.INT)
      rg_say "saving the job; press Ctrl-C again to leave it in the spool"
      rg_phase=hurried
      ;;
    hurried.INT) kill -s KILL "$rg_supervisor" ;;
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
    rg_phase=foreground
    (rg_exec_command "$@")
    rg_status=$?
    return
  fi
  rg_start_witness
  eval "{ (rg_exec_command \"\$@\") <&$rg_input $rg_input<&- & } $rg_input<&0"
  rg_command=$!
  rg_phase=running
  [ -z "$rg_signal" ] || kill -s "$rg_signal" "$rg_command"
  echo "$rg_command" >"$rg_directory/pid"
  while :; do
    rg_interrupted=false
    wait "$rg_command" 2>/dev/null
    rg_waited=$?
    # After a signal, the first wait may have had the status after all.
    if [ "$rg_waited" -ne 127 ] || [ -z "$rg_status" ] || [ -n "${BASH_VERSION:-}" ]; then rg_status=$rg_waited; fi
    if [ "$rg_waited" -le 128 ] || ! $rg_interrupted; then break; fi
  done
  rg_phase=ended
  rg_stop_witness
}

rg_is_supervised() {
  kill -0 "$rg_supervisor" 2>/dev/null
}

# The supervisor is killed, since its private server would take seconds to stop and keeps nothing.
rg_finish() {
  rg_phase=saving
  (umask 077 && mkdir -p "$rg_directory" && : >"$rg_directory/ended")
  while [ ! -e "$rg_directory/done" ] && rg_is_supervised; do sleep 0.05; done
  rg_phase=finished
  { kill -s KILL "$rg_supervisor"; wait "$rg_supervisor"; } 2>/dev/null
  if [ ! -e "$rg_directory/done" ] && [ -n "$rg_spool" ]; then
    rg_say "the job was not saved; what it recorded is in $rg_spool: read that with 'rankgrove ranks DIR', or send it with 'rankgrove watch --once DIR'"
  fi
  if [ -e "$rg_directory/server-needed" ]; then
    # Sites clear a node's own disk when the allocation ends.
    rg_data=$rg_spool/.server
    mv "$rg_directory/server" "$rg_data" || rg_data=$rg_directory/server
    rg_say "the private server has what is no longer in the spool; start it with 'rankgrove serve --data $rg_data', and then send the spool"
    [ "$rg_data" = "$rg_spool/.server" ] || return
  fi
  rm -rf "$rg_directory"
}

rg_main() {
  # Without a command there is only help to print, or a mistake to explain.
  rg_find_command "$@" || return
  # As a shell would, and with its exit code.
  command -v -- "$rg_program" >/dev/null || [ -e "$rg_program" ] || {
    rg_say "$rg_program: command not found"
    exit 127
  }
  RANKGROVE_RUN_STAGE=build "$0" run </dev/null >/dev/null || rg_run_unrecorded "Rankgrove cannot start" "$@"
  rg_directory=$(mktemp -d "${TMPDIR:-/tmp}/rankgrove-run-XXXXXX" 2>/dev/null || mktemp -d /tmp/rankgrove-run-XXXXXX) ||
    rg_run_unrecorded "there is no temporary directory" "$@"

  rg_phase=starting rg_signal='' rg_status='' rg_spool=''
  for rg_name in $rg_signals; do
    # shellcheck disable=SC2064
    trap "rg_on_signal $rg_name" "$rg_name"
  done
  # It outlasts the signals that end the job. The JVM would take USR2 for its own use.
  (
    # shellcheck disable=SC2086
    trap '' $rg_signals
    unset LD_PRELOAD JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    RANKGROVE_RUN_STAGE=supervise RANKGROVE_RUN_DIRECTORY=$rg_directory RANKGROVE_RUN_SHELL=$$ _JAVA_SR_SIGNUM=60 exec "$0" "$@"
  ) </dev/null >/dev/null &
  rg_supervisor=$!
  while [ ! -e "$rg_directory/environment" ] && [ -z "$rg_signal" ] && rg_is_supervised; do sleep 0.05; done

  if [ -n "$rg_signal" ]; then
    rg_finish
    trap - "$rg_signal"
    kill -s "$rg_signal" $$
    exit 131 # Only bash gets here, as it ignores QUIT.
  elif [ ! -e "$rg_directory/environment" ]; then
    wait "$rg_supervisor" 2>/dev/null
    rg_status=$?
    rm -rf "$rg_directory"
    [ "$rg_status" -ne 2 ] || exit 2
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
