package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.WholeJob;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One profile as a cumulative source, which a rewritten version of it replaces. */
public final class ProfileFile {
  private final Input input;
  private final List<Input> companions;
  private final Format.Content content;
  private final ReadOptions options;

  public ProfileFile(Format.Reading reading, ReadOptions options) {
    input = reading.input();
    companions = reading.companions();
    content = reading.content();
    this.options = options;
  }

  /** As the user gave it; {@code -} for standard input. */
  public Path path() {
    return input.path();
  }

  /** Its own path, and those of the files that are read with it, such as a database's others. */
  public List<Path> paths() {
    return inputs().map(Input::path).toList();
  }

  /** {@code host:realpath}. Standard input and pipes are known by a digest of their content. */
  public String source() {
    return sourceOf(input);
  }

  static String sourceOf(Input input) {
    return input.isPiped() ? input.identity() : hostName() + ":" + input.identity();
  }

  /** The latest modification time of its files, in nanoseconds since the epoch; 0 for pipes. */
  public long sequence() {
    return inputs().mapToLong(Input::modifiedNs).max().orElseThrow();
  }

  /**
   * Streams the file as cumulative fragments, one per rank and thread and of any size. Each rank's
   * final one is marked as last, and the first of all has the parameters and metadata. A trace also
   * gives its time ranges, cumulative too.
   *
   * <p>A fault may be found after some fragments were given out. To send nothing of a bad file,
   * read it once without sending: a file can be read any number of times.
   *
   * @throws BadInputException naming the file, the place and the cause
   */
  public void read(String job, Consumer<Fragment> fragments, Consumer<TimeRanges> ranges) {
    read(JobNames.check(job), source(), sequence(), fragments, ranges);
  }

  /** Leaves the host out of the source, because asking for its name can wait on a name server. */
  public void addTo(InMemoryJob merged, String job) {
    read(job, input.identity(), sequence(), merged::add, merged::add);
  }

  /** The job that it is, if it is a saved one or in a spool. */
  public Optional<WholeJob> wholeJob() {
    return content instanceof WholeJob job ? Optional.of(job) : Optional.empty();
  }

  /** Reads it as another source, or another version. */
  public void read(
      String job,
      String source,
      long sequence,
      Consumer<Fragment> consumer,
      Consumer<TimeRanges> ranges) {
    ReadErrors.naming(
        input.name(),
        () -> {
          FragmentMaker out = new FragmentMaker(job, source, sequence, options, consumer, ranges);
          content.read(out);
          out.finish();
          return out;
        });
  }

  private Stream<Input> inputs() {
    return Stream.concat(Stream.of(input), companions.stream());
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return System.getenv().getOrDefault("HOSTNAME", "localhost");
    }
  }
}
