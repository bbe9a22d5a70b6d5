package io.rankgrove.readers.internal.tau;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ProcessRuns;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * TAU's profiles: a file per thread, in a {@code MULTI__} directory per metric if it has several.
 */
public final class TauFormat implements Format {
  private static final double MICROSECONDS = 1e6;
  private static final Pattern CLOCK = Pattern.compile("TIME|CLOCK");

  @Override
  public String name() {
    return "tau";
  }

  @Override
  public boolean recognises(Input input) {
    return TauHeader.FIRST_LINE.matcher(input.head().text()).lookingAt();
  }

  /** A profile is claimed by its name, so that an empty or broken one is no rank gone unnoticed. */
  @Override
  public List<Path> claim(Path directory) throws IOException {
    List<Path> files = new ArrayList<>(Directories.files(directory, TauFile::isProfileName));
    files.addAll(inMetricDirectories(directory, TauFile::isProfileName));
    return files;
  }

  /** The same thread's other metrics. */
  @Override
  public List<Path> companions(Input named) throws IOException {
    Path parent = named.path().resolveSibling("");
    return TauFile.isMetricDirectory(parent)
        ? inMetricDirectories(parent.resolveSibling(""), named.fileName()::equals)
        : List.of();
  }

  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    Map<Path, Map<Integer, List<TauFile>>> directories =
        inputs.stream()
            .map(TauFile::of)
            .collect(
                Collectors.groupingBy(
                    TauFile::runDirectory, TreeMap::new, Collectors.groupingBy(TauFile::rank)));
    List<RunPlan> runs = new ArrayList<>();
    directories.forEach(
        (directory, ranks) -> {
          // A run overwrites only its own ranks' files, so those of a larger one may remain.
          List<List<ProcessRuns.Member>> found =
              ProcessRuns.of(ranks.values().stream().map(TauFormat::process).toList());
          for (List<ProcessRuns.Member> run : found) {
            String suffix = found.size() == 1 ? "" : "-from-rank" + run.get(0).rank();
            runs.add(ProcessRuns.plan(this, run, options).named(directory.getFileName() + suffix));
          }
        });
    return runs;
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    List<TauFile> files = inputs.stream().map(TauFile::of).toList();
    long ranks = files.stream().map(TauFile::rank).distinct().count();
    if (ranks > 1 && options.rank().isPresent()) {
      throw ReadErrors.in(
          inputs.get(0).name(),
          Message.of("it is one of %s ranks; leave %s out", ranks, Message.option("rank")));
    }
    Map<TauFile, String> metrics = metricOfEach(files);
    NavigableSet<String> measured = new TreeSet<>(metrics.values());
    String main =
        Stream.of(TauHeader.TIME, "CPU_TIME")
            .filter(measured::contains)
            .findFirst()
            .orElse(measured.first());
    boolean threaded = files.stream().anyMatch(file -> file.thread() > 0);
    if (metrics.size() < files.size()) {
      notes.accept(
          "skipped %d of %d TAU files: later ones hold the same threads"
              .formatted(files.size() - metrics.size(), files.size()));
    }
    if (metrics.size() > 1) {
      notes.accept(
          "read %d TAU files as one run, with %d %s and %s"
              .formatted(
                  metrics.size(), ranks, ranks == 1 ? "rank" : "ranks", ReadErrors.some(measured)));
    }
    List<Reading> readings = new ArrayList<>();
    metrics.forEach(
        (file, metric) -> {
          boolean describesRun = readings.isEmpty();
          readings.add(
              new Reading(
                  file.input(),
                  out -> {
                    if (describesRun) {
                      RunMetadata.send(file.header().metadata(), out);
                    }
                    out.metadata(Fragment.INDEX, threaded ? "node,rank,thread" : "node,rank");
                    out.metadata(Fragment.DEFAULT_METRIC, metric(main, main).partner().name());
                    send(file, metric(metric, main), metric.equals(main), options, out);
                  }));
        });
    return readings;
  }

  /** Each dump holds all that came before it, so only a thread's latest file is kept. */
  private static Map<TauFile, String> metricOfEach(List<TauFile> files) {
    record Held(int rank, int thread, String metric) {}
    Map<Held, TauFile> holders = new HashMap<>();
    Map<TauFile, String> metrics = new LinkedHashMap<>();
    for (TauFile file : files) {
      String metric = file.header().metric();
      Held held = new Held(file.rank(), file.thread(), metric);
      TauFile rival = holders.put(held, file);
      if (rival != null && !rival.isDump() && !file.isDump()) {
        throw ReadErrors.in(
            file.input().name(),
            "it holds %s of thread %d of rank %d, as does %s; name the files of one run"
                .formatted(metric, file.thread(), file.rank(), rival.input().name()));
      }
      metrics.put(file, metric);
      if (rival != null) {
        boolean later = TauFile.EARLIEST_FIRST.compare(file, rival) >= 0;
        holders.put(held, later ? file : rival);
        metrics.remove(later ? rival : file);
      }
    }
    return metrics;
  }

  /** Every metric's file repeats the count of subroutines, so only the main one's is sent. */
  private static void send(
      TauFile file, Metric metric, boolean isMain, ReadOptions options, FragmentMaker out)
      throws IOException {
    TimerTree tree = new TimerTree(file.timers(), options.limits());
    if (tree.hasLoosePaths()) {
      out.warn(
          "some call paths are cut short and hang under a root named for their caller; raise TAU_CALLPATH_DEPTH");
    }
    Shape shape = tree.shape();
    int size = shape.size();
    List<MetricColumn> columns = new ArrayList<>();
    columns.add(
        MetricColumn.of(metric, tree.column(size, Timer::exclusive))
            .with(Field.LAPS, tree.column(size, Timer::calls)));
    columns.add(MetricColumn.of(metric.partner(), tree.column(size, Timer::inclusive)));
    if (isMain) {
      columns.add(
          MetricColumn.of(Metric.exclusive("Subrs", ""), tree.column(size, Timer::subroutines)));
    }
    out.add(options.rank().orElse(file.rank()), file.thread(), shape, columns);
  }

  /** The main clock is {@code time}, as in Hatchet. */
  private static Metric metric(String name, String main) {
    boolean isTime = name.equals(main) && (name.equals(TauHeader.TIME) || name.equals("CPU_TIME"));
    return Metric.exclusive(isTime ? "time" : name, CLOCK.matcher(name).find() ? "usec" : "");
  }

  private static ProcessRuns.Member process(List<TauFile> files) {
    List<TauFile> byThread =
        files.stream().sorted(Comparator.comparingInt(TauFile::thread)).toList();
    Map<String, String> metadata = byThread.get(0).header().metadata();
    return new ProcessRuns.Member(
        byThread.stream().map(TauFile::input).toList(),
        byThread.get(0).rank(),
        RunMetadata.number(metadata, "Starting Timestamp") / MICROSECONDS,
        RunMetadata.number(metadata, "Ending Timestamp") / MICROSECONDS,
        byThread.get(0).rank() == 0 ? metadata : Map.of());
  }

  private static List<Path> inMetricDirectories(Path directory, Predicate<String> wanted)
      throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path entry : Directories.entries(directory)) {
      if (TauFile.isMetricDirectory(entry) && Files.isDirectory(entry)) {
        files.addAll(Directories.files(entry, wanted));
      }
    }
    return files;
  }
}
