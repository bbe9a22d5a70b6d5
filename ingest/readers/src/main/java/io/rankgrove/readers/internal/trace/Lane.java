package io.rankgrove.readers.internal.trace;

import java.util.Comparator;

/**
 * A thread or a device stream, as the file names it. Lanes sort in the order of their thread
 * numbers: main threads, other threads, and then device streams.
 *
 * @param stream such as {@code device 0 stream 7}; empty for a thread
 */
public record Lane(String process, String thread, String stream) {
  /** Orders whole numbers by their value. */
  private static final Comparator<String> NUMBERS =
      Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

  static final Comparator<Lane> ORDER =
      Comparator.comparing((Lane lane) -> !lane.stream.isEmpty())
          .thenComparing(lane -> !lane.stream.isEmpty() || !lane.process.equals(lane.thread))
          .thenComparing(Lane::process, NUMBERS)
          .thenComparing(Lane::stream, NUMBERS)
          .thenComparing(Lane::thread, NUMBERS);

  public static Lane ofThread(String process, String thread) {
    return new Lane(process, thread, "");
  }

  public static Lane ofStream(String process, String device, String stream) {
    return new Lane(process, "", "device " + device + " stream " + stream);
  }
}
