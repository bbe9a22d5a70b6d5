package io.rankgrove.readers.internal;

import io.rankgrove.readers.ReadOptions;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A file format. To add one, implement this or {@link SingleFileFormat} in a package of its own and
 * list it in {@code Formats}.
 */
public interface Format {
  /** The name that {@code --from} takes. */
  String name();

  /** Whether the start of the file looks like this format. */
  boolean recognises(Input input);

  /**
   * Decides which of one run's files to read, and how.
   *
   * @param notes takes a line for the user about each choice that is not obvious
   */
  List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes);

  /** A file and the way to read it. */
  record Reading(Input input, Content content) {}

  /** Reads one file from its start, any number of times. */
  @FunctionalInterface
  interface Content {
    /** Exceptions give the place and the cause; the caller adds the file's name. */
    void read(Fragments out) throws IOException;
  }
}
