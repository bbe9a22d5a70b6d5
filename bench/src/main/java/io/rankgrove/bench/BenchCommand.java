package io.rankgrove.bench;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rankgrove.cli.Main;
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

  /** The pipeline comes first, so that the peak of resident memory is its own. */
  private static final List<BenchSection> SECTIONS =
      List.of(
          new PipelineBench(),
          new MergeBench(),
          new UnkindBench(),
          new LiveBench(Main.class),
          new HistoryBench(),
          new WatchBench(),
          new RegionBench(),
          new FrameBench(),
          new RangesBench(),
          new ModelBench(),
          new ReadersBench(Main.class));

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
    for (BenchSection section : chosen()) {
      figures.addAll(section.run(step -> terminal.say(section.name() + ": " + step + "...")));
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

  private List<BenchSection> chosen() {
    List<BenchSection> chosen = new ArrayList<>(only == null ? SECTIONS : List.of(section(only)));
    skipped.forEach(name -> chosen.remove(section(name)));
    return chosen;
  }

  private static BenchSection section(String name) {
    return SECTIONS.stream()
        .filter(section -> section.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    "there is no part '"
                        + name
                        + "'; the parts are "
                        + String.join(", ", new Names())));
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
      return SECTIONS.stream().map(BenchSection::name).iterator();
    }
  }
}
