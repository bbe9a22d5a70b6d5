package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.read.PartMarks.OpenRegion;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The MPI call that a thread is in. A part that its recorder did not give is empty.
 *
 * @param peer a rank of MPI_COMM_WORLD, or {@code any}
 * @param tag a number, or {@code any}
 * @param pending {@code send}, {@code receive} or both, if the rank has such requests under way
 */
public record OpenCall(
    int rank, int thread, String peer, String tag, String communicator, String pending) {
  /** A program may put a semicolon into a communicator's name. */
  private static final Pattern SEPARATOR = Pattern.compile(";(?=\\w+=)");

  static OpenCall of(OpenRegion open) {
    Map<String, String> parts = new HashMap<>();
    SEPARATOR
        .splitAsStream(open.call())
        .map(part -> part.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> parts.putIfAbsent(pair[0], pair[1]));
    return new OpenCall(
        open.rank(),
        open.thread(),
        parts.getOrDefault("peer", ""),
        parts.getOrDefault("tag", ""),
        parts.getOrDefault("communicator", ""),
        parts.getOrDefault("pending", ""));
  }

  boolean saysAnything() {
    return !(peer.isEmpty() && tag.isEmpty() && communicator.isEmpty());
  }
}
