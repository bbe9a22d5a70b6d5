package io.rankgrove.cli;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The fragments of a spool directory.
 *
 * @param modes of its segments, such as {@code rw-------}
 */
public record SpooledJob(List<Fragment> fragments, Set<String> modes) {
  public static SpooledJob read(Path directory) throws IOException {
    SpooledJob job = new SpooledJob(new ArrayList<>(), new TreeSet<>());
    try (Stream<Path> segments = Files.list(directory)) {
      for (Path segment : segments.toList()) {
        job.modes.add(modeOf(segment));
        byte[] bytes = Files.readAllBytes(segment);
        int at = SpoolFormat.magic().length;
        while (at < bytes.length && SpoolFormat.inspect(bytes, at) == SpoolFormat.Found.FRAME) {
          byte[] record = SpoolFormat.record(bytes, at);
          if (RecordAddress.of(record).type() == RecordType.FRAGMENT) {
            job.fragments.add(FragmentCodec.decode(record));
          }
          at += SpoolFormat.FRAME_HEADER_BYTES + record.length;
        }
      }
    }
    return job;
  }

  public static String modeOf(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  public InMemoryJob merged() {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    fragments.forEach(job::add);
    return job;
  }

  /** How the first rank to fail did so, or else the job's state. */
  public String ending() {
    var status = merged().status();
    return status.failure().map(failure -> failure.describe()).orElse(status.state().word());
  }

  /** Such as {@code main/step=3}, for each rank. */
  public List<String> laps() {
    return Fragments.entries(merged().frame(), "laps.time");
  }
}
