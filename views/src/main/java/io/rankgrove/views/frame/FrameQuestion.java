package io.rankgrove.views.frame;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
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
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.StretchData;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.format.MetricList;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.format.Style;
import io.rankgrove.views.format.StyledFrame;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Steps to take on a frame, and how to write the result. */
final class FrameQuestion implements Question {
  static final List<View.OptionGroup> OPTIONS =
      List.of(
          new View.OptionGroup(
              "A stretch of a job, summed over ranks unless --rank or --reduce is given",
              List.of(Stretches.LAST, Stretches.SINCE, Stretches.UNTIL)),
          new View.OptionGroup("Steps, applied in the order typed", StepOptions.STEPS),
          new View.OptionGroup("Modifiers of steps", StepOptions.MODIFIERS),
          new View.OptionGroup("Output", OutputOptions.ALL));

  private static final Pattern NAMES_A_STATISTIC =
      Pattern.compile("(count|sum|sqr|min|max|mean|stddev)\\.");

  private static final Set<OutputFormat> TABLES =
      EnumSet.of(OutputFormat.JSON, OutputFormat.CSV, OutputFormat.PARQUET);

  private final Arguments arguments;
  private final OutputFormat format;
  private final Style style;
  private final List<Step> steps;
  private final Optional<Stretch> stretch;
  private final boolean listsMetrics;

  FrameQuestion(Arguments arguments) {
    this.arguments = arguments;
    format = arguments.get(OutputOptions.FORMAT).orElse(OutputFormat.TREE);
    style = OutputOptions.style(arguments, format);
    steps = StepOptions.parse(arguments);
    stretch = Stretches.parse(arguments);
    listsMetrics = arguments.has(OutputOptions.LIST_METRICS);
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    // Standard input can be read only once, and a source may be named again as an operand.
    Map<String, JobData> opened = new HashMap<>();
    Function<String, JobData> open = source -> opened.computeIfAbsent(source, sources::open);
    StyledFrame styled =
        evaluate(open.apply(named.apply(SourceParameter.ONE).get(0)), open, sources.limits());
    GraphFrame frame = styled.frame();
    List<String> warnings = new ArrayList<>(writesWarnings() ? List.of() : frame.run().warnings());
    if (!listsMetrics) {
      warnings.addAll(format.warnings(styled));
    }
    return new Answer(
        written().contentType(),
        () -> listsMetrics ? 0 : format.estimateBytes(styled),
        warnings,
        (long) frame.rows().size() * frame.columns().size(),
        false,
        listsMetrics
            ? out -> MetricList.write(frame, format, out)
            : out -> format.write(styled, out));
  }

  @Override
  public List<Message> unusedOptions() {
    return OutputOptions.unused(arguments, format);
  }

  /** A list of metrics is text unless a table is asked for. */
  private OutputFormat written() {
    return listsMetrics && !TABLES.contains(format) ? OutputFormat.TREE : format;
  }

  @Override
  public boolean mayHaveColor() {
    return !listsMetrics && format == OutputFormat.TREE;
  }

  @Override
  public boolean isBinary() {
    return written().isBinary();
  }

  /** Whether the format includes the frame's warnings. Otherwise the caller prints them. */
  private boolean writesWarnings() {
    return !listsMetrics
        && (format == OutputFormat.JSON
            || format == OutputFormat.COMPACT
            || (format == OutputFormat.TREE && style.header()));
  }

  /**
   * Takes the steps, and for a format of one number per node merges the locations that they leave.
   *
   * @param operands opens the other sources that steps name
   */
  private StyledFrame evaluate(JobData job, Function<String, JobData> operands, Limits limits) {
    boolean oneLocation = listsMetrics || format.needs() == OutputFormat.Needs.ONE_LOCATION;
    List<Step> all = new ArrayList<>(steps);
    if (oneLocation) {
      // A total of ratios would mean nothing.
      boolean ratios = arguments.has(StepOptions.OVER) || arguments.has(StepOptions.TIMES);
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

  /**
   * The history of single ranks has only their wall time, so it is read only for steps that need
   * ranks. The summed one presents its windows as ranks, which a first step adds up.
   */
  private Evaluation.Result evaluateStretch(
      JobData job, Function<String, JobData> operands, List<Step> asked, Limits limits) {
    boolean byRank = arguments.has(StepOptions.RANK) || arguments.has(StepOptions.REDUCE);
    Stretch time = stretch.orElseThrow();
    Function<JobData, StretchData> narrow =
        whole -> byRank ? new JobStretch(whole, time) : new JobHistory(whole, time);
    StretchData history = narrow.apply(job);
    List<Step> all = new ArrayList<>(asked);
    if (!byRank) {
      all.add(0, new Step.Merge(Collapse.RANKS));
    }
    Evaluation.Result result =
        new Evaluation(history, operands.andThen(narrow), Scope.ALL.withoutStatistics(), limits)
            .run(all);
    String when = Stretches.describe(history.coverage());
    return new Evaluation.Result(
        result.frame(), result.caption().isEmpty() ? when : result.caption() + ", " + when);
  }

  private boolean needsStatistics() {
    boolean choosesColumns = !style.metrics().isEmpty() && TABLES.contains(format);
    return listsMetrics
        || (format.needs() == OutputFormat.Needs.STATISTICS && !choosesColumns)
        || arguments.list().stream()
            .anyMatch(
                a ->
                    a.option().kind() != Option.Kind.SOURCE
                        && NAMES_A_STATISTIC.matcher(a.text()).find());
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
