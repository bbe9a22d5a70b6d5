package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.Metric;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import org.jspecify.annotations.Nullable;

/** The events that become metrics, named after the event. The first found is the default. */
enum EventKind {
  EXECUTION_SAMPLE("jdk.ExecutionSample", Amount.SAMPLE, ""),
  CPU_TIME_SAMPLE("jdk.CPUTimeSample", Amount.TIME, "samplingPeriod"),
  WALL_CLOCK_SAMPLE("profiler.WallClockSample", Amount.COUNT, "samples"),
  NATIVE_METHOD_SAMPLE("jdk.NativeMethodSample", Amount.SAMPLE, ""),
  ALLOCATION_SAMPLE("jdk.ObjectAllocationSample", Amount.BYTES, "weight"),
  ALLOCATION_IN_BUFFER("jdk.ObjectAllocationInNewTLAB", Amount.BYTES, "tlabSize"),
  ALLOCATION_OUTSIDE_BUFFER("jdk.ObjectAllocationOutsideTLAB", Amount.BYTES, "allocationSize"),
  MONITOR_ENTER("jdk.JavaMonitorEnter"),
  MONITOR_WAIT("jdk.JavaMonitorWait"),
  THREAD_PARK("jdk.ThreadPark"),
  THREAD_SLEEP("jdk.ThreadSleep"),
  FILE_READ("jdk.FileRead"),
  FILE_WRITE("jdk.FileWrite"),
  SOCKET_READ("jdk.SocketRead"),
  SOCKET_WRITE("jdk.SocketWrite");

  private enum Amount {
    SAMPLE,
    COUNT,
    BYTES,
    TIME
  }

  private static final double NANOSECONDS_PER_SECOND = 1e9;
  private static final Map<String, EventKind> BY_TYPE =
      Stream.of(values()).collect(Collectors.toMap(kind -> kind.type, kind -> kind));

  private final String type;
  private final Amount amount;
  private final String field;

  EventKind(String type) {
    this(type, Amount.TIME, "duration");
  }

  EventKind(String type, Amount amount, String field) {
    this.type = type;
    this.amount = amount;
    this.field = field;
  }

  static @Nullable EventKind ofType(String type) {
    return BY_TYPE.get(type);
  }

  Metric metric() {
    String unit =
        switch (amount) {
          case SAMPLE, COUNT -> "samples";
          case BYTES -> "bytes";
          case TIME -> "sec";
        };
    return Metric.exclusive(type.substring(type.indexOf('.') + 1), unit);
  }

  double valueOf(RecordedEvent event) {
    return switch (amount) {
      case SAMPLE -> 1;
      case COUNT, BYTES -> (double) event.getLong(field);
      case TIME -> seconds(event.getDuration(field));
    };
  }

  private static double seconds(Duration time) {
    return time.toSeconds() + time.toNanosPart() / NANOSECONDS_PER_SECOND;
  }
}
