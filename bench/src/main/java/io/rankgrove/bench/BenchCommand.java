package io.rankgrove.bench;

import static java.util.function.Predicate.not;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rankgrove.bench.analysis.FrameBench;
import io.rankgrove.bench.analysis.ModelBench;
import io.rankgrove.bench.analysis.RangesBench;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.bench.recorder.RegionBench;
import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.model.BadInputException;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    description =
        "Measure this machine. All parts take about 25 minutes and 10 GB of temporary disk space.",
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove bench",
      "  rankgrove bench --only pipeline --format json",
      "  rankgrove bench --only live --launcher /opt/rankgrove-0.2.0/bin/rankgrove"
    })
public final class BenchCommand implements Subcommand {
  private static final MathContext DIGITS = new MathContext(4);

  /** The pipeline runs first, so that the peak resident memory is its own. */
  private static final List<Part> PARTS =
      List.of(
          Part.inProcess("pipeline", new PipelineBench()),
          new Part("intake", true, IntakeBench::new),
          Part.inProcess("merge", new MergeBench()),
          Part.inProcess("unkind", new UnkindBench(UnkindBench.keys())),
          new Part("live", true, LiveBench::new),
          new Part("capacity", true, CapacityBench::new),
          new Part("flood", true, FloodBench::new),
          Part.inProcess("listing", new ListingBench()),
          Part.inProcess("alerts", new AlertBench()),
          Part.inProcess("history", new HistoryBench()),
          Part.inProcess("watch", new WatchBench()),
          Part.inProcess("regions", new RegionBench()),
          Part.inProcess("frames", new FrameBench(1_000, 1_024)),
          Part.inProcess("ranges", new RangesBench(1_000_000)),
          Part.inProcess("model", new ModelBench()),
          Part.inProcess("readers", new ReadersBench()));

  private record Part(
      String name, boolean takesLauncher, Function<@Nullable Path, BenchSection> section) {
    static Part inProcess(String name, BenchSection section) {
      return new Part(name, false, launcher -> section);
    }
  }

  @Option(names = "--format", paramLabel = "F", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--only",
      paramLabel = "PART",
      split = ",",
      completionCandidates = Names.class,
      description = "Run only these parts, or cases of unkind: ${COMPLETION-CANDIDATES}.")
  List<String> only = new ArrayList<>();

  @Option(
      names = "--skip",
      paramLabel = "PART",
      split = ",",
      description = "Leave these parts out.")
  List<String> skipped = new ArrayList<>();

  @Option(
      names = "--launcher",
      paramLabel = "FILE",
      description =
          "Measure the server of the installation that this script starts, to compare releases. For intake, live, capacity and flood.")
  @Nullable Path launcher;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Logging.prepareForThreads();
    HttpSender.keepConnections();
    List<Figure> figures = new ArrayList<>();
    for (Part part : chosen()) {
      figures.addAll(
          part.section.apply(launcher).run(step -> terminal.say(part.name + ": " + step + "...")));
    }
    if (format == TextOrJson.JSON) {
      terminal.println(json(figures).toPrettyString());
    } else {
      terminal.println(
          new TextTable<>(figures)
              .label("FIGURE", Figure::label)
              .text("VALUE", BenchCommand::text)
              .label("UNIT", Figure::unit)
              .linesOfAllColumns());
    }
    return ExitCode.SUCCESS;
  }

  private List<Part> chosen() {
    if (!only.isEmpty() && !skipped.isEmpty()) {
      throw new BadInputException("give either --only or --skip");
    }
    List<Part> chosen = new ArrayList<>(only.isEmpty() ? PARTS : named());
    skipped.forEach(name -> chosen.remove(part(name)));
    if (launcher != null) {
      checkLauncher(launcher, chosen);
    }
    return chosen;
  }

  private List<Part> named() {
    List<String> cases = only.stream().filter(UnkindBench.keys()::contains).toList();
    List<Part> parts = only.stream().filter(not(cases::contains)).map(BenchCommand::part).toList();
    List<Part> named = new ArrayList<>(PARTS.stream().filter(parts::contains).toList());
    if (!cases.isEmpty() && !named.contains(part("unkind"))) {
      named.add(Part.inProcess("unkind", new UnkindBench(cases)));
    }
    return named;
  }

  private static void checkLauncher(Path launcher, List<Part> chosen) {
    for (Part part : chosen) {
      if (!part.takesLauncher) {
        throw new BadInputException(
            "the part '%s' measures this program itself; with --launcher, give --only and some of intake, live, capacity and flood"
                .formatted(part.name));
      }
    }
    if (!Files.isRegularFile(launcher) || !Files.isExecutable(launcher)) {
      throw new BadInputException(
          "cannot run " + launcher + "; give --launcher an installation's script 'rankgrove'");
    }
  }

  private static Part part(String name) {
    for (Part part : PARTS) {
      if (part.name.equalsIgnoreCase(name)) {
        return part;
      }
    }
    throw new BadInputException(
        "there is no part '%s'; the parts are %s, and --only also takes unkind's cases %s"
            .formatted(
                name,
                String.join(", ", PARTS.stream().map(Part::name).toList()),
                String.join(", ", UnkindBench.keys())));
  }

  private static ObjectNode json(List<Figure> figures) {
    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.putObject("machine")
        .put("cores", Runtime.getRuntime().availableProcessors())
        .put("java", Runtime.version().toString());
    for (Figure figure : figures) {
      JsonPointer place = JsonPointer.compile("/" + figure.key().replace('.', '/'));
      root.withObject(place.head())
          .put(place.last().getMatchingProperty(), new BigDecimal(rounded(figure).toPlainString()));
    }
    return root;
  }

  private static String text(Figure figure) {
    BigDecimal value = rounded(figure);
    return String.format(Locale.ROOT, "%,." + Math.max(0, value.scale()) + "f", value);
  }

  private static BigDecimal rounded(Figure figure) {
    return BigDecimal.valueOf(figure.value()).round(DIGITS).stripTrailingZeros();
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.concat(PARTS.stream().map(Part::name), UnkindBench.keys().stream()).iterator();
    }
  }
}
