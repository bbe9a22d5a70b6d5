package io.rankgrove.readers.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Content that is a job already, with its own name, senders and history. Unlike a profile, it is
 * not made into cumulative fragments of one source.
 */
public interface WholeJob extends Format.Content {
  String name();

  /** Merges it on the heap. Exceptions name the file. */
  InMemoryJob merge();

  /** Reads it through, and throws where {@link #records} would, so that nothing need be sent. */
  void check();

  /** The record that must be accepted before its others are sent to a job, if there is one. */
  Optional<byte[]> precondition(String job);

  /**
   * Gives its records for the fragments topic, in order. Sending them again changes nothing.
   *
   * @param warnings takes a sentence about what had to be left out
   */
  void records(String job, Consumer<byte[]> records, Consumer<String> warnings);

  @Override
  default void read(FragmentMaker out) {
    throw new BadInputException("it holds a whole job; send it by itself with 'rankgrove ingest'");
  }
}
