package io.rankgrove.readers.internal.trace;

import java.util.Comparator;

/**
 * A thread, a device stream or an asynchronous operation, as the file names it. Lanes sort in the
 * order of their thread numbers, which is that of their kinds.
 *
 * @param id tells it from the process's other lanes of its kind
 */
public record Lane(Kind kind, String process, String id) {
  /** What runs in a lane. */
  public enum Kind {
    MAIN_THREAD,
    THREAD,
    DEVICE_STREAM,
    ASYNCHRONOUS
  }

  /** Orders whole numbers by their value. */
  public static final Comparator<String> NUMBERS =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  static final Comparator<Lane> ORDER =
      Comparator.comparing(Lane::kind)
          .thenComparing(Lane::process, NUMBERS)
          .thenComparing(Lane::id, NUMBERS);

  public static Lane ofThread(String process, String thread) {
    return new Lane(process.equals(thread) ? Kind.MAIN_THREAD : Kind.THREAD, process, thread);
  }

  public static Lane ofStream(String process, String device, String stream) {
    return new Lane(Kind.DEVICE_STREAM, process, "device " + device + " stream " + stream);
  }

  /** The ranges of one operation nest. Those of different operations only overlap. */
  public static Lane ofOperation(String process, String id) {
    return new Lane(Kind.ASYNCHRONOUS, process, id);
  }

  /** Where all operations of a process are shown. A range that is added here stands alone. */
  public static Lane asynchronous(String process) {
    return ofOperation(process, "");
  }

  /** Its name in a timeline. */
  String stream() {
    return switch (kind) {
      case MAIN_THREAD, THREAD -> "";
      case DEVICE_STREAM -> id;
      case ASYNCHRONOUS -> "asynchronous";
    };
  }

  boolean canCall(String category) {
    return switch (kind) {
      case MAIN_THREAD, THREAD -> true;
      case DEVICE_STREAM -> category.endsWith("annotation");
      case ASYNCHRONOUS -> !id.isEmpty();
    };
  }
}
