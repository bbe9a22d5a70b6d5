package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.caliper.CaliperFormat;
import io.rankgrove.readers.internal.caliper.SpotFormat;
import io.rankgrove.readers.internal.chrome.ChromeFormat;
import io.rankgrove.readers.internal.cube.CubeFormat;
import io.rankgrove.readers.internal.folded.FoldedFormat;
import io.rankgrove.readers.internal.gprof2dot.Gprof2dotFormat;
import io.rankgrove.readers.internal.hatchet.FrameJsonFormat;
import io.rankgrove.readers.internal.hatchet.HatchetFormat;
import io.rankgrove.readers.internal.hatchet.LiteralFormat;
import io.rankgrove.readers.internal.hdf5.Hdf5Format;
import io.rankgrove.readers.internal.hpctoolkit.HpcToolkitFormat;
import io.rankgrove.readers.internal.jfr.JfrFormat;
import io.rankgrove.readers.internal.jobs.SavedJobFormat;
import io.rankgrove.readers.internal.jobs.SegmentFormat;
import io.rankgrove.readers.internal.nsight.NsightFormat;
import io.rankgrove.readers.internal.perf.PerfScriptFormat;
import io.rankgrove.readers.internal.pprof.PprofFormat;
import io.rankgrove.readers.internal.pstats.PstatsFormat;
import io.rankgrove.readers.internal.pyinstrument.PyinstrumentFormat;
import io.rankgrove.readers.internal.speedscope.SpeedscopeFormat;
import io.rankgrove.readers.internal.tau.TauFormat;
import io.rankgrove.readers.internal.timemory.TimemoryFormat;
import io.rankgrove.readers.internal.v8.CpuProfileFormat;
import java.util.List;
import java.util.Optional;

/** Where formats are registered. */
public final class Formats {
  /** The first that recognises a file reads it. */
  private static final List<Format> ALL =
      List.of(
          // One to a line: those with magic bytes first, and the loosest text formats last.
          new SavedJobFormat(),
          new SegmentFormat(),
          new CubeFormat(),
          new HpcToolkitFormat(),
          new NsightFormat(),
          new ChromeFormat(),
          new CpuProfileFormat(),
          new SpeedscopeFormat(),
          new JfrFormat(),
          new Hdf5Format(),
          new PstatsFormat(),
          new PprofFormat(),
          new PyinstrumentFormat(),
          new SpotFormat(),
          CaliperFormat.withAliases(),
          CaliperFormat.withNativeNames(),
          new TauFormat(),
          new TimemoryFormat(),
          new FrameJsonFormat(),
          new HatchetFormat(),
          new LiteralFormat(),
          new Gprof2dotFormat(),
          new PerfScriptFormat(),
          new FoldedFormat());

  private Formats() {}

  /** The one that the options force, or else all. */
  static List<Format> allowedBy(ReadOptions options) {
    return options.format().map(name -> List.of(named(name))).orElse(ALL);
  }

  public static List<String> names() {
    return ALL.stream().map(Format::name).toList();
  }

  static Format named(String name) {
    return ALL.stream()
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "no input format is named '"
                        + name
                        + "'; the known ones are: "
                        + String.join(", ", names())));
  }

  static Optional<Format> recognise(Input input, ReadOptions options) {
    // The loosest formats would take some of those that are not read.
    return allowedBy(options).stream()
        .filter(format -> format.recognises(input))
        .findFirst()
        .filter(format -> !UnreadFormats.has(input));
  }

  /** The same for a file that nobody named, and that may well be no profile. */
  static Optional<Format> recogniseUnnamed(Input input, ReadOptions options) {
    return recognise(input, options)
        .filter(format -> options.format().isPresent() || format.isUnmistakable(input));
  }
}
