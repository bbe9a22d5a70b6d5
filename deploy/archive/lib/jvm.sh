# shellcheck shell=sh
# Starts the JVM, for the checkout's launcher and for the archive's bin/rankgrove. They set
#   home   the directory that holds examples/
#   jar    the program
#   cache  where class data may be kept; empty for the user's cache directory
# and then call run.
: "${home:?}" "${jar:?}"

fail() {
  printf 'rankgrove: %s\n' "$1" >&2
  exit 1
}

java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java") || true
[ -x "$java" ] ||
  fail "found no ${JAVA_HOME:+$JAVA_HOME/bin/}java; install Java 17 or later, or set JAVA_HOME"

# In the C locale Java garbles file names and arguments that are not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in
  C | POSIX) export LC_ALL=C.UTF-8 ;;
esac

checksum() {
  cksum | cut -d ' ' -f 1
}

# Class data spares the JVM the parsing and checking of classes. It fits one JVM and one build.
# Sets $classes to the file for commands of the kind $1, and fails if there is no place for it.
locate_class_data() {
  [ -n "${cache:-}${XDG_CACHE_HOME:-}${HOME:-}" ] || return
  folder=${cache:-${XDG_CACHE_HOME:-$HOME/.cache}/rankgrove}/$1-$(echo "$java $jar" | checksum)
  # The JVM gives these characters a meaning in the file's name.
  case $folder in *[:%]*) return 1 ;; esac
  # Every release's jar has the same time of modification, hence its inode and time of change.
  classes=$folder/$( (export LC_ALL=C TZ=UTC0 && ls -Ln "$java" && ls -cin "$jar") | checksum).jsa
  work=$folder/work
}

# One process makes the class data, in $work, while others do without. A dead one's claim expires.
claim_class_data() {
  [ ! -e "$classes" ] || return
  find "$work" -prune -mmin +15 -exec rm -rf {} + 2>/dev/null
  (umask 077 && mkdir -p "$folder" && mkdir "$work") 2>/dev/null
}

# Runs Java with arguments that write $work/new.jsa. An empty result says not to try again,
# and a crash leaves no report in the user's directory.
make_class_data() (
  unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
  "$@" || rm -f "$work/new.jsa"
  touch "$work/new.jsa" && rm -f "$folder"/*.jsa && mv -f "$work/new.jsa" "$classes"
  rm -rf "$work"
) </dev/null >/dev/null 2>&1

# Until then a run is a poor sample of a server's classes, and one with --help stays so.
merger_started() {
  grep -Eq '/StreamTask( |$)' "$work/list"
}

# A server's class data takes longer to make than a start takes, so nobody waits for it: this runs
# beside the JVM, which has this shell's process id and lists the classes that it loads.
make_server_class_data() {
  seconds=0
  while kill -0 $$ && [ $((seconds += 1)) -le 300 ]; do
    if [ "$seconds" -gt 30 ] && merger_started; then break; fi
    sleep 1
  done
  if merger_started && cp "$work/list" "$work/sample"; then
    make_class_data nice -n 19 "$java" -Xshare:dump -XX:+SuppressFatalErrorMessage -XX:+UseSerialGC -Xmx512m \
      -XX:SharedClassListFile="$work/sample" -XX:SharedArchiveFile="$work/new.jsa" -cp "$jar"
  else
    rm -rf "$work"
  fi
}

# Sets $sharing to the JVM's option for the command $1.
choose_class_data() {
  case $1 in
    serve | demo)
      locate_class_data server || return
      if claim_class_data; then
        (make_server_class_data &) </dev/null >/dev/null 2>&1
        sharing=-XX:DumpLoadedClassList=$work/list
      fi
      ;;
    *)
      locate_class_data client || return
      if claim_class_data; then
        make_class_data "$java" -XX:+SuppressFatalErrorMessage -XX:+UseSerialGC -XX:ArchiveClassesAtExit="$work/new.jsa" \
          -jar "$jar" show "$home/examples/timemory/ranks_threads/per_thread/wall.json" --collapse all
      fi
      ;;
  esac
  if [ -s "$classes" ]; then sharing=-XX:SharedArchiveFile=$classes; fi
}

# Replaces this shell with the JVM, so that signals reach it.
run() {
  # run.sh asks whether all is built before it starts the supervisor.
  [ "${RANKGROVE_RUN_STAGE:-}" != build ] || exit 0

  # Damaged class data is ignored. Newer JVMs would warn when Kafka's and Avro's code uses Unsafe.
  options="-Xlog:disable -XX:+VerifySharedSpaces -Dsun.misc.unsafe.memory.access=allow"
  # Inlining as deeply as Java does by default, the compiler takes a quarter of a busy server's CPU.
  options="$options -XX:MaxInlineLevel=6 -XX:FreqInlineSize=120 -XX:InlineSmallCode=1000"
  # The broker's and the web server's code mostly waits for memory, so optimising it gains nothing
  # and is half of the compiler's work. A method past the node limit keeps its quickly compiled form.
  options="$options -XX:CompileCommand=quiet"
  for package in kafka scala org/apache/kafka/server org/apache/kafka/storage org/apache/kafka/network \
    org/apache/kafka/coordinator org/apache/kafka/timeline org/apache/kafka/common/requests \
    org/apache/kafka/common/message org/apache/kafka/common/network com/yammer org/eclipse/jetty io/javalin; do
    options="$options -XX:CompileCommand=MaxNodeLimit,$package/*.*,1"
  done
  if [ -t 1 ]; then options="$options -Drankgrove.terminal=true"; fi
  if [ -t 1 ] && [ ! -t 2 ]; then options="$options -Drankgrove.redirectedErrors=true"; fi

  # A heap that starts small and grows with live data, unless the user has chosen otherwise.
  # A survivor space holds a transaction's writes, so that they die young.
  # The columns of a large frame go straight to the old generation, so they are never copied.
  chosen="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
  case $chosen in
    *+Use*GC*) ;;
    *-Xm* | *RAM* | *HeapSize*) options="$options -XX:+UseSerialGC" ;;
    *) options="$options -XX:+UseSerialGC -Xms384m -Xmn192m -XX:SurvivorRatio=6 -XX:PretenureSizeThreshold=24m" ;;
  esac
  # The merge streams through the young generation, which in small pages thrashes the TLB.
  if [ -d /sys/kernel/mm/transparent_hugepage ]; then options="$options -XX:+UseTransparentHugePages"; fi

  kind=${1:-}
  if [ "${RANKGROVE_RUN_STAGE:-}" = supervise ]; then
    export RANKGROVE_HOME="$home"
    # It shares the job's cores, so it compiles cheaply. It ends by being killed, so it keeps all
    # temporary files where run.sh removes them.
    options="$options -XX:TieredStopAtLevel=1 -XX:-UsePerfData"
    case " ${RANKGROVE_SERVER:+--server} $* " in
      *' --no-server '* | *' --server'*) ;;
      *) kind=serve ;;
    esac
  else
    # A recorded script may call other commands, which are no part of its job.
    unset RANKGROVE_SAMPLE
  fi

  sharing=-Xshare:auto
  case $chosen in
    *-Xshare:* | *SharedArchiveFile* | *ArchiveClassesAtExit* | *-XX:AOT*) ;;
    *) choose_class_data "$kind" || true ;;
  esac

  # With more arenas, glibc holds on to much of what RocksDB has freed.
  export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"

  set -f
  # shellcheck disable=SC2086
  exec "$java" $options "$sharing" ${RANKGROVE_RUN_DIRECTORY:+"-Djava.io.tmpdir=$RANKGROVE_RUN_DIRECTORY"} \
    ${JAVA_OPTS:-} -jar "$jar" "$@"
}
