package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.views.format.MetricList;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.format.Style;
import io.rankgrove.views.format.StyledFrame;
import io.rankgrove.views.option.Stretches;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Steps to take on a frame, and how to write the result. Immutable.
 *
 * <pre>{@code
 * FrameRequest request = FrameRequest.parse(List.of(entry("reduce", "max"), entry("format", "csv")));
 * request.write(request.evaluate(job, operands, limits), out);
 * }</pre>
 */
public final class FrameQuestion {
  private static final Pattern NAMES_A_STATISTIC =
      Pattern.compile("(count|sum|sqr|min|max|mean|stddev)\\.");

  private final Arguments arguments;
  private final OutputFormat format;
  private final Style style;
  private final List<Step> steps;
  private final Optional<Stretch> stretch;
  private final boolean listsMetrics;

  private FrameQuestion(Arguments arguments) {
    this.arguments = arguments;
    format =
        arguments
            .last(Parameter.FORMAT)
            .map(a -> a.choice(OutputFormat.values()))
            .orElse(OutputFormat.TREE);
    style = Styles.parse(arguments, format);
    steps = Steps.parse(arguments);
    stretch = Stretches.parse(parameter -> arguments.last(parameter).map(Argument::value));
    if (stretch.isPresent() && (arguments.has(Parameter.RANK) || arguments.has(Parameter.REDUCE))) {
      throw new BadInputException(
          "a job's history is summed over its ranks, so --rank and --reduce do not go with --last, --since or --until");
    }
    listsMetrics = arguments.has(Parameter.LIST_METRICS);
  }

  /**
   * Reads {@link Parameter} words and their values, in the order given. A flag's value is empty.
   *
   * @throws BadInputException for whatever is wrong without regard to the data
   */
  public static FrameQuestion parse(List<Map.Entry<String, String>> parameters) {
    return new FrameQuestion(Arguments.of(parameters));
  }

  public String contentType() {
    boolean listsAsText = listsMetrics && format != OutputFormat.JSON && format != OutputFormat.CSV;
    return (listsAsText ? OutputFormat.TREE : format).contentType();
  }

  /** Whether the output may have colours. Such output has no control characters of a label. */
  public boolean mayHaveColor() {
    return !listsMetrics && format == OutputFormat.TREE;
  }

  /** Whether the output is no text, and so nothing for a terminal. */
  public boolean isBinary() {
    return !listsMetrics && format == OutputFormat.HDF5;
  }

  /** Whether the output is a page, which a browser must save and not run as the server's own. */
  public boolean isPage() {
    return !listsMetrics && format == OutputFormat.HTML;
  }

  /** Whether the output itself gives the frame's warnings. Otherwise the caller must. */
  public boolean writesWarnings() {
    return !listsMetrics
        && (format == OutputFormat.JSON
            || format == OutputFormat.COMPACT
            || (format == OutputFormat.TREE && style.header()));
  }

  /** The other sources that steps name. */
  public List<String> operands() {
    return arguments.list().stream()
        .filter(a -> a.parameter().takesSource())
        .map(Argument::value)
        .toList();
  }

  /**
   * Takes the steps, and for a format of one number per node merges the locations that they leave.
   *
   * @param operands opens the other sources that steps name
   */
  public StyledFrame evaluate(JobData job, Function<String, JobData> operands, Limits limits) {
    boolean oneLocation = listsMetrics || format.needs() == OutputFormat.Needs.ONE_LOCATION;
    List<Step> all = new ArrayList<>(steps);
    if (oneLocation) {
      // A total of ratios would mean nothing.
      boolean ratios = arguments.has(Parameter.OVER) || arguments.has(Parameter.TIMES);
      all.add(ratios ? new Step.Reduce(Aggregate.MEAN) : new Step.Merge(Collapse.ALL));
    }
    Scope widest = needsStatistics() ? Scope.ALL : Scope.ALL.withoutStatistics();
    Evaluation.Result result =
        stretch.isPresent()
            ? evaluateStretch(job, operands, all, limits)
            : new Evaluation(job, operands, widest, limits).run(all);
    return new StyledFrame(
        oneLocation ? withThreadsMerged(result.frame()) : result.frame(), result.caption(), style);
  }

  /** A history has its windows in place of ranks, so they are always collapsed first. */
  private Evaluation.Result evaluateStretch(
      JobData job, Function<String, JobData> operands, List<Step> asked, Limits limits) {
    Function<JobData, JobHistory> narrow = whole -> new JobHistory(whole, stretch.orElseThrow());
    JobHistory history = narrow.apply(job);
    List<Step> all = new ArrayList<>(asked);
    all.add(0, new Step.Merge(Collapse.RANKS));
    Evaluation.Result result =
        new Evaluation(history, operands.andThen(narrow), Scope.ALL.withoutStatistics(), limits)
            .run(all);
    String when = Stretches.describe(history);
    return new Evaluation.Result(
        result.frame(), result.caption().isEmpty() ? when : result.caption() + ", " + when);
  }

  /** About how many bytes {@link #write} would give. */
  public long estimateBytes(StyledFrame view) {
    return listsMetrics ? 0 : format.estimateBytes(view);
  }

  /** Writes and flushes, and leaves the stream open. */
  public void write(StyledFrame view, OutputStream out) throws IOException {
    if (listsMetrics) {
      MetricList.write(view.frame(), format, out);
    } else {
      format.write(view, out);
    }
  }

  private boolean needsStatistics() {
    boolean choosesColumns =
        !style.metrics().isEmpty() && (format == OutputFormat.JSON || format == OutputFormat.CSV);
    return listsMetrics
        || (format.needs() == OutputFormat.Needs.STATISTICS && !choosesColumns)
        || arguments.list().stream()
            .anyMatch(
                a -> !a.parameter().takesSource() && NAMES_A_STATISTIC.matcher(a.value()).find());
  }

  /** A collapse leaves the threads of thread-scoped metrics apart. */
  private static GraphFrame withThreadsMerged(GraphFrame frame) {
    if (frame.rows().locations().size() <= 1) {
      return frame;
    }
    List<Column> columns = new ArrayList<>();
    for (Column column : frame.columns()) {
      Metric m = column.info().metric();
      Metric unscoped =
          new Metric(m.name(), m.unit(), m.scale(), m.inclusive(), false, m.combine(), m.ratio());
      double[] values = IntStream.range(0, frame.rows().size()).mapToDouble(column::get).toArray();
      columns.add(new Column(new ColumnInfo(unscoped, column.info().quantity()), values));
    }
    return new GraphFrame(frame.graph(), frame.rows(), columns, frame.run()).collapse(Collapse.ALL);
  }
}
