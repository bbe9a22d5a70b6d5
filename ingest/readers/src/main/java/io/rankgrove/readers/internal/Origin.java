package io.rankgrove.readers.internal;

import java.util.Map;

/**
 * What a file says of its run.
 *
 * @param run equal for the files of one run, and for no others
 * @param metadata what users choose a run by
 */
public record Origin(String run, Map<String, String> metadata) {
  /** Such files are taken as one run. */
  public static final Origin UNSTATED = new Origin("", Map.of());

  /** The file holds a run by itself. */
  public static Origin wholeRun(Input input, Map<String, String> metadata) {
    return new Origin(input.identity(), metadata);
  }
}
