package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Sender;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.files.SnapshotMark;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.WholeJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One profile of a run, and the way to read it. */
public final class ProfileFile {
  private final Input input;
  private final List<Input> companions;
  private final List<Input> variants;
  private final Format.Content content;
  private final ReadOptions options;

  /** Whether another file of its run is read too, and has the same place. */
  private final boolean sharesPlace;

  private ProfileFile(
      Format.Reading reading, List<Input> variants, boolean sharesPlace, ReadOptions options) {
    input = reading.input();
    companions = reading.companions();
    content = reading.content();
    this.variants = variants;
    this.sharesPlace = sharesPlace;
    this.options = options;
  }

  /** The files to read, given all that the run has. */
  public static List<ProfileFile> of(
      List<Format.Reading> readings, List<Input> inputs, ReadOptions options) {
    Map<Path, List<Input>> byPlace =
        inputs.stream().collect(Collectors.groupingBy(ProfileFile::placeOf));
    Set<Input> read = readings.stream().map(Format.Reading::input).collect(Collectors.toSet());
    List<ProfileFile> files = new ArrayList<>();
    for (Format.Reading reading : readings) {
      List<Input> others =
          new ArrayList<>(byPlace.getOrDefault(placeOf(reading.input()), List.of()));
      others.remove(reading.input());
      boolean sharesPlace = others.removeIf(read::contains);
      files.add(new ProfileFile(reading, others, sharesPlace, options));
    }
    return files;
  }

  /** Reads files into a job on the heap, by the rules that a server has for them. */
  public static void addAll(List<ProfileFile> files, InMemoryJob merged, String job) {
    Map<Long, List<ProfileFile>> byLayout = new HashMap<>();
    for (int at = 0; at < files.size(); at++) {
      ProfileFile file = files.get(at);
      String source = Sender.FILE_PREFIX + "%010d".formatted(at);
      ReadFile read = file.read(job, source, 0, merged::add, merged::add);
      // A digest takes another pass, which only files with the same numbers need.
      List<ProfileFile> alike =
          byLayout.computeIfAbsent(read.layout(), unused -> new ArrayList<>());
      if (alike.stream().noneMatch(other -> other.digest().equals(file.digest()))) {
        alike.add(file);
        merged.add(
            new FileNotice.Version(
                source, 0, read.ranks(), List.of(), read.snapshot(), FileNotice.PathSources.NONE));
      }
    }
  }

  /** As the user gave it; {@code -} for standard input. */
  public Path path() {
    return input.path();
  }

  /** Its own path, and those of the files that are read with it, such as a database's others. */
  public List<Path> paths() {
    return inputs().map(Input::path).toList();
  }

  /** The same, with the files that it stands for: its copies, and other forms of its data. */
  public List<Path> coveredPaths() {
    return Stream.concat(inputs(), variants.stream())
        .flatMap(Input::withCopies)
        .map(Input::path)
        .toList();
  }

  /** A digest of the unpacked content of its files, whatever they are called. */
  public String digest() {
    return inputs().map(Input::digest).sorted().collect(Collectors.joining());
  }

  /** The names under which a later version replaces this one; none for a pipe. */
  public List<String> names(FileNames names, ReadFile read) {
    return input
        .withCopies()
        .filter(file -> !file.isPiped())
        .map(file -> Path.of(file.identity()))
        .flatMap(real -> sharesPlace ? Stream.of(real) : Stream.of(real, FileNames.placeOf(real)))
        .distinct()
        .flatMap(real -> names.of(real, options.rank(), read.measuredRanks()).stream())
        .toList();
  }

  /** What release 0.1 may have sent of it. */
  public FileNotice.PathSources pathSources(FileNames names, List<String> uploads) {
    Stream<String> files =
        Stream.concat(input.withCopies(), variants.stream()).map(names::pathSource);
    return new FileNotice.PathSources(
        Stream.concat(files, uploads.stream()).toList(),
        options.rank().orElse(FileNotice.PathSources.EVERY_RANK),
        input.isPiped() ? "" : input.identity(),
        modifiedNs());
  }

  /** The job that it is, if it is a saved one or in a spool. */
  public Optional<WholeJob> wholeJob() {
    return content instanceof WholeJob job ? Optional.of(job) : Optional.empty();
  }

  public ReadOptions options() {
    return options;
  }

  /**
   * Streams the file as cumulative fragments, one per rank and thread and of any size. Each rank's
   * final one is marked as last, and the first of all has the parameters and metadata. A trace also
   * gives its time ranges, cumulative too. Gauges that come with metrics that add up go to {@link
   * SnapshotMark#gaugesOf} a source that {@link Sender#isFile is a file's}.
   *
   * <p>A fault may be found after some fragments were given out. To send nothing of a bad file,
   * read it once without sending: a file can be read any number of times.
   *
   * @throws BadInputException naming the file, the place and the cause
   */
  public ReadFile read(
      String job,
      String source,
      long sequence,
      Consumer<Fragment> fragments,
      Consumer<TimeRanges> ranges) {
    return ReadErrors.naming(
        input.name(), () -> new Pass(job, source, sequence, fragments, ranges).run());
  }

  private final class Pass {
    private final ReadFile.Collector found = new ReadFile.Collector();
    private final Consumer<Fragment> fragments;
    private final FragmentMaker out;

    Pass(
        String job,
        String source,
        long sequence,
        Consumer<Fragment> fragments,
        Consumer<TimeRanges> ranges) {
      this.fragments = fragments;
      out = new FragmentMaker(job, source, sequence, options, this::take, ranges);
    }

    ReadFile run() throws IOException {
      content.read(out);
      out.finish();
      return found.finish(
          out.moment(),
          input.isPiped() ? ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()) : modifiedNs());
    }

    private void take(Fragment fragment) {
      found.add(fragment);
      Set<String> adding = out.moment().adding();
      if (adding.isEmpty() || !fragment.stamp().sender().isFile()) {
        fragments.accept(fragment);
        return;
      }
      Predicate<MetricColumn> adds = column -> adding.contains(column.metric().name());
      fragments.accept(
          fragment.toBuilder().columns(fragment.columns().stream().filter(adds).toList()).build());
      fragments.accept(
          fragment.toBuilder()
              .source(SnapshotMark.gaugesOf(fragment.source()))
              .columns(fragment.columns().stream().filter(adds.negate()).toList())
              .build());
    }
  }

  private long modifiedNs() {
    return inputs().mapToLong(Input::modifiedNs).max().orElseThrow();
  }

  private Stream<Input> inputs() {
    return Stream.concat(Stream.of(input), companions.stream());
  }

  private static Path placeOf(Input input) {
    return FileNames.placeOf(input.path());
  }
}
