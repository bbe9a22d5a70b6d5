package io.rankgrove.readers.internal;

import io.rankgrove.readers.ReadOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * A file format. To add one, implement this in a package of its own and list it in {@code Formats}.
 * {@link SingleFileFormat} suits files that each hold a run, and {@link ProcessFormat} files that
 * each hold a process and do not say which.
 */
public interface Format {
  /** The name that {@code --from} takes. */
  String name();

  /** Whether the start of the file looks like this format. */
  boolean recognises(Input input);

  /**
   * Whether a file that it recognises could hardly be anything else. Only such a file is picked out
   * of a directory, where a job's logs, settings and results lie too.
   */
  default boolean isUnmistakable(Input recognised) {
    return true;
  }

  /**
   * The files in or below a directory that are this format's whatever their content. Those that it
   * recognises directly in the directory need no claim. An upload arrives as one flat directory of
   * the files that {@link #plan} reads, so their content and names must be enough to place them.
   */
  default List<Path> claim(Path directory) throws IOException {
    return List.of();
  }

  /** The files without which one that the user named cannot be read. They join it in the plan. */
  default List<Path> companions(Input named) throws IOException {
    return List.of();
  }

  /** Sorts files into runs. By default all are one. */
  default List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    return List.of(RunPlan.of(this, inputs, options));
  }

  /**
   * Whether files that nothing else sorts into runs follow one another in time, and so are one run.
   */
  default boolean areSuccessive(List<Input> inputs, ReadOptions options) {
    return false;
  }

  /** Whether {@link ReadOptions#withComponents} means anything to it. */
  default boolean hasComponents() {
    return false;
  }

  /**
   * Decides which of one run's files to read, and how.
   *
   * @param notes takes a line for the user about each choice that is not obvious
   */
  List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes);

  /**
   * A file and the way to read it.
   *
   * @param companions the other files that the content reads; a change in one is a new version
   */
  record Reading(Input input, List<Input> companions, Content content) {
    public Reading(Input input, Content content) {
      this(input, List.of(), content);
    }
  }

  /** Reads one file from its start, any number of times. */
  @FunctionalInterface
  interface Content {
    /** Exceptions give the place and the cause; the caller adds the file's name. */
    void read(FragmentMaker out) throws IOException;
  }
}
