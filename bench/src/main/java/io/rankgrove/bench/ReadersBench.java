package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.diff.RunProfile;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Runs {@code ingest} on large files, as a process of its own with a small heap. */
final class ReadersBench implements BenchSection {
  private static final long MEGABYTE = 1_000_000;
  private static final int SMALL_MB = 50;
  private static final String HEAP = "-Xmx512m";

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a broker and a merger");
    List<Figure> figures = new ArrayList<>();
    try (TemporaryDirectory files = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(files.path().resolve("data"))) {
      for (LargeProfile profile : LargeProfile.values()) {
        String name = profile.name().toLowerCase(Locale.ROOT);
        // The file of one rank warms the server up.
        int[] sizesMb = {0, SMALL_MB, profile.largeMb};
        double[] seconds = new double[sizesMb.length];
        for (int i = 0; i < sizesMb.length; i++) {
          progress.accept("ingesting " + sizesMb[i] + " MB of " + name);
          seconds[i] = ingest(profile, sizesMb[i], files.path(), service);
        }
        figures.addAll(figures(name, profile.largeMb, seconds[1], seconds[2]));
      }
    }
    return figures;
  }

  private static List<Figure> figures(
      String name, int largeMb, double smallSeconds, double largeSeconds) {
    String key = "readers." + name + ".";
    String label = "Ingest %d MB of %s with a 512 MB heap";
    return List.of(
        new Figure(key + "smallSeconds", label.formatted(SMALL_MB, name), smallSeconds, "s"),
        new Figure(key + "largeSeconds", label.formatted(largeMb, name), largeSeconds, "s"),
        new Figure(
            key + "growth",
            "Time per MB of " + name + ", large over small (linear is at most 1)",
            largeSeconds / largeMb / (smallSeconds / SMALL_MB),
            ""));
  }

  /** Returns the seconds from the start of the process until the job can be queried. */
  private static double ingest(LargeProfile profile, int megabytes, Path directory, Service service)
      throws IOException, InterruptedException {
    Path file = directory.resolve(profile.fileName);
    long written = profile.write(file, megabytes * MEGABYTE);
    String job = profile + "-" + megabytes;
    Path log = directory.resolve("ingest.log");
    ProcessBuilder command =
        Processes.of(
            List.of(HEAP, "-XX:+UseSerialGC"),
            log,
            "ingest",
            "--job=" + job,
            "--server=" + service.url(),
            "--timeout=10m",
            file.toString());
    long startNs = System.nanoTime();
    Process process = command.start();
    try {
      if (process.waitFor() != 0) {
        throw new OperationFailedException("ingest failed: " + Files.readString(log).strip());
      }
    } finally {
      process.destroy();
    }
    double seconds = (System.nanoTime() - startNs) / 1e9;
    double merged =
        RunProfile.read(job, service.merger().job(job), profile.metric, OverRanks.SUM).total();
    if (merged != written) {
      throw new IllegalStateException(job + " has " + merged + " seconds, not " + written);
    }
    return seconds;
  }
}
