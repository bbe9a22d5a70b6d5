package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files go through {@code ingest}, a real broker and RocksDB. */
class TimemoryIT extends TimemoryContract {
  private static final Map<List<Path>, String> JOBS = new HashMap<>();

  @Override
  String collapse(List<Path> files, String format) {
    String job = JOBS.computeIfAbsent(files, TimemoryIT::ingest);
    return rankgrove("show", "job:" + job, "--collapse", "all", "--format", format)
        .succeeded()
        .out();
  }

  private static String ingest(List<Path> files) {
    String job = SharedService.newJob("timemory");
    rankgrove(Stream.concat(Stream.of("ingest", "--job", job), files.stream()).toArray())
        .succeeded();
    return job;
  }
}
