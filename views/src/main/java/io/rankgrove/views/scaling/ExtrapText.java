package io.rankgrove.views.scaling;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.scaling.Point;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.Finding;
import io.rankgrove.model.scaling.internal.Measurement;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.model.scaling.internal.Series;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The pooled values in Extra-P's text format, from which it computes the same measurements. */
final class ExtrapText {
  private static final int MOST_PARAMETERS = 4;
  private static final int VALUE_BYTES = 20;
  private static final Pattern SPACE = Pattern.compile("(?U)\\s+");

  private final ModelListing listing;
  private final Experiment experiment;

  /** Extra-P refuses a file in which a series lacks a point. */
  private final List<Finding> complete;

  ExtrapText(ModelListing listing) {
    this.listing = listing;
    experiment = listing.experiment();
    complete =
        listing.rows().stream()
            .filter(row -> !row.caveats().contains(Finding.Caveat.MISSING_POINTS))
            .toList();
  }

  /** Refuses what Extra-P could not open. */
  Answer report() {
    if (experiment.parameters().size() > MOST_PARAMETERS) {
      throw new BadInputException(
          Message.of(
              "Extra-P's text format takes at most %d parameters, but there are %d; choose with %s",
              MOST_PARAMETERS, experiment.parameters().size(), Message.option("parameter")));
    }
    if (complete.isEmpty()) {
      throw new BadInputException(
          "none of the listed paths has a value at every point, as Extra-P requires");
    }
    List<String> warnings = new ArrayList<>(listing.wording().spell(experiment.warnings()));
    listing.rows().stream()
        .filter(row -> row.caveats().contains(Finding.Caveat.MISSING_POINTS))
        .findFirst()
        .ifPresent(
            row ->
                warnings.add(
                    "Extra-P needs a value at every point, so %d series are left out, such as that of %s"
                        .formatted(
                            listing.rows().size() - complete.size(),
                            TextTable.path(listing.path(row)))));
    long values =
        complete.stream()
            .flatMap(row -> row.series().measurements().stream())
            .mapToLong(measured -> measured.values().length)
            .sum();
    return Answer.of(
        ReportFormat.TABLE.contentType,
        listing.pathBytes() + values * VALUE_BYTES,
        warnings,
        this::write);
  }

  private void write(OutputStream stream) throws IOException {
    Writer out = Text.writer(stream);
    for (String parameter : experiment.parameters()) {
      out.write("PARAMETER " + oneLine(parameter).replace(' ', '_') + "\n");
    }
    out.write("POINTS");
    for (Point point : experiment.points()) {
      out.write(
          point.values().stream()
              .map(NumberTexts::text)
              .collect(Collectors.joining(" ", " (", ")")));
    }
    out.write('\n');
    Map<Integer, String> regions = regions();
    Series.Subject metric = null;
    for (Finding row : complete) {
      if (!row.series().metric().equals(metric)) {
        metric = row.series().metric();
        out.write("\nMETRIC " + oneLine(metric.name()) + "\n");
      }
      out.write("REGION " + regions.get(row.series().path()) + "\n");
      for (Measurement measured : row.series().measurements()) {
        out.write("DATA");
        for (double value : measured.values()) {
          out.write(" " + value);
        }
        out.write('\n');
      }
    }
    out.flush();
  }

  /** Paths that would read alike, as with {@code ->} in a name, are numbered. */
  private Map<Integer, String> regions() {
    Map<Integer, String> regions = new HashMap<>();
    Set<String> taken = new HashSet<>();
    for (Finding row : complete) {
      if (!regions.containsKey(row.series().path())) {
        String name = oneLine(listing.callPath(row));
        while (!taken.add(name)) {
          name += " #" + taken.size();
        }
        regions.put(row.series().path(), name);
      }
    }
    return regions;
  }

  private static String oneLine(String name) {
    return Text.printable(SPACE.matcher(name).replaceAll(" ")).strip();
  }
}
