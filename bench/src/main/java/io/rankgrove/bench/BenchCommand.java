package io.rankgrove.bench;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "bench",
    description =
        "Measure this machine. All parts take about 15 minutes and 8 GB of temporary disk space.",
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {"  rankgrove bench", "  rankgrove bench --only pipeline --format json"})
public final class BenchCommand implements Subcommand {
  private static final MathContext DIGITS = new MathContext(4);

  /** The pipeline runs first, so that the peak resident memory is its own. */
  private static final List<Part> PARTS =
      List.of(
          new Part("pipeline", new PipelineBench()),
          new Part("merge", new MergeBench()),
          new Part("unkind", new UnkindBench()),
          new Part("live", new LiveBench()),
          new Part("history", new HistoryBench()),
          new Part("watch", new WatchBench()),
          new Part("regions", new RegionBench()),
          new Part("frames", new FrameBench(1_000, 1_024)),
          new Part("ranges", new RangesBench(1_000_000)),
          new Part("model", new ModelBench()),
          new Part("readers", new ReadersBench()));

  private record Part(String name, BenchSection section) {}

  @Option(names = "--format", paramLabel = "F", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Option(
      names = "--only",
      paramLabel = "PART",
      completionCandidates = Names.class,
      description = "Run one part: ${COMPLETION-CANDIDATES}.")
  @Nullable String only;

  @Option(
      names = "--skip",
      paramLabel = "PART",
      split = ",",
      description = "Leave these parts out.")
  List<String> skipped = new ArrayList<>();

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    Logging.prepareForThreads();
    List<Figure> figures = new ArrayList<>();
    for (Part part : chosen()) {
      figures.addAll(part.section.run(step -> terminal.say(part.name + ": " + step + "...")));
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
    List<Part> chosen = new ArrayList<>(only == null ? PARTS : List.of(part(only)));
    skipped.forEach(name -> chosen.remove(part(name)));
    if (only != null && !skipped.isEmpty()) {
      throw new BadInputException("give either --only or --skip");
    }
    return chosen;
  }

  private static Part part(String name) {
    for (Part part : PARTS) {
      if (part.name.equalsIgnoreCase(name)) {
        return part;
      }
    }
    throw new BadInputException(
        "there is no part '" + name + "'; the parts are " + String.join(", ", new Names()));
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
      return PARTS.stream().map(Part::name).iterator();
    }
  }
}
