package io.rankgrove.cli;

import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A spool segment of one rank, which a test writes piece by piece. */
record SpoolFile(Path path, String job, int rank) {
  static SpoolFile create(Path directory, String job, int rank, int number) throws IOException {
    Path path = directory.resolve(new SpoolFormat.Name("r" + rank, number).fileName());
    return new SpoolFile(Files.write(path, SpoolFormat.magic()), job, rank);
  }

  /** A delta that adds one to the rank's time. */
  byte[] frame(int sequence) {
    return SpoolFormat.frames(
        InputRecords.of(
            Fragments.of(Fragments.TIME, "main=1").job(job).rank(rank).sequence(sequence).build()));
  }

  SpoolFile add(int... sequences) throws IOException {
    for (int sequence : sequences) {
      append(frame(sequence));
    }
    return this;
  }

  SpoolFile append(byte[] bytes) throws IOException {
    Files.write(path, bytes, StandardOpenOption.APPEND);
    return this;
  }

  SpoolFile end() throws IOException {
    return append(SpoolFormat.endMarker());
  }
}
