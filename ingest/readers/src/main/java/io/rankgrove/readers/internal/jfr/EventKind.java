package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.Metric;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The events that become metrics, named after the event. The first found is the default. */
@SuppressWarnings("ImmutableEnumChecker") // Metric is a record of immutable parts.
enum EventKind {
  EXECUTION_SAMPLE("jdk.ExecutionSample", Amount.SAMPLE, ""),
  CPU_TIME_SAMPLE("jdk.CPUTimeSample", Amount.TIME, "samplingPeriod"),
  WALL_CLOCK_SAMPLE("profiler.WallClockSample", Amount.COUNT, "samples"),
  NATIVE_METHOD_SAMPLE("jdk.NativeMethodSample", Amount.SAMPLE, ""),
  ALLOCATION_SAMPLE("jdk.ObjectAllocationSample", Amount.BYTES, "weight"),
  ALLOCATION_IN_BUFFER("jdk.ObjectAllocationInNewTLAB", Amount.BYTES, "tlabSize"),
  ALLOCATION_OUTSIDE_BUFFER("jdk.ObjectAllocationOutsideTLAB", Amount.BYTES, "allocationSize"),
  LIVE_OBJECT("profiler.LiveObject", Amount.BYTES, "allocationSize"),
  MALLOC("profiler.Malloc", Amount.BYTES, "size"),
  NATIVE_LOCK("profiler.NativeLock"),
  MONITOR_ENTER("jdk.JavaMonitorEnter"),
  MONITOR_WAIT("jdk.JavaMonitorWait"),
  THREAD_PARK("jdk.ThreadPark"),
  THREAD_SLEEP("jdk.ThreadSleep"),
  VIRTUAL_THREAD_PINNED("jdk.VirtualThreadPinned"),
  FILE_FORCE("jdk.FileForce"),
  FILE_READ("jdk.FileRead"),
  FILE_WRITE("jdk.FileWrite"),
  SOCKET_READ("jdk.SocketRead"),
  SOCKET_WRITE("jdk.SocketWrite");

  private enum Amount {
    SAMPLE("samples"),
    COUNT("samples"),
    BYTES("bytes"),
    TIME("sec");

    private final String unit;

    Amount(String unit) {
      this.unit = unit;
    }
  }

  private static final Map<String, EventKind> BY_TYPE =
      Stream.of(values()).collect(Collectors.toMap(kind -> kind.type, kind -> kind));

  private final String type;
  private final Amount amount;
  private final String field;
  private final Metric metric;

  EventKind(String type) {
    this(type, Amount.TIME, "duration");
  }

  EventKind(String type, Amount amount, String field) {
    this.type = type;
    this.amount = amount;
    this.field = field;
    metric = Metric.exclusive(type.substring(type.indexOf('.') + 1), amount.unit);
  }

  static @Nullable EventKind ofType(String type) {
    return BY_TYPE.get(type);
  }

  Metric metric() {
    return metric;
  }

  double valueOf(Struct event) {
    return switch (amount) {
      case SAMPLE -> 1;
      case COUNT, BYTES -> (double) event.number(field);
      case TIME -> event.seconds(field);
    };
  }
}
