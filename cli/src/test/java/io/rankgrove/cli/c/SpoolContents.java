package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.RangesCodec;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.schemas.internal.SpoolFormat.Found;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The records of a spool directory, each within the merger's limits.
 *
 * @param endings what follows the last whole frame of each segment
 */
record SpoolContents(List<Fragment> fragments, List<TimeRanges> ranges, List<Found> endings) {
  private static final byte[] RANGES_HEADER = RecordType.RANGES.start().toBytes();

  static SpoolContents read(Path directory) throws IOException {
    SpoolContents all = new SpoolContents(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try (Stream<Path> segments = Files.list(directory)) {
      for (Path segment : segments.sorted().toList()) {
        assertThat(SpoolFormat.Name.parse(segment.getFileName().toString())).isPresent();
        all.addSegment(Files.readAllBytes(segment));
      }
    }
    return all;
  }

  Fragment lastFragment() {
    return fragments.get(fragments.size() - 1);
  }

  List<Track> tracks() {
    return ranges.stream().flatMap(record -> record.tracks().stream()).toList();
  }

  private void addSegment(byte[] bytes) {
    int at = SpoolFormat.magic().length;
    while (SpoolFormat.inspect(bytes, at) == Found.FRAME) {
      byte[] record = SpoolFormat.record(bytes, at);
      if (Arrays.equals(Arrays.copyOf(record, RANGES_HEADER.length), RANGES_HEADER)) {
        ranges.add(RangesCodec.decode(record));
      } else {
        fragments.add(FragmentCodec.decode(record));
        Limits.DEFAULT.check(lastFragment());
      }
      at += SpoolFormat.FRAME_HEADER_BYTES + record.length;
    }
    endings.add(SpoolFormat.inspect(bytes, at));
  }
}
