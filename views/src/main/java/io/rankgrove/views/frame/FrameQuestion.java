package io.rankgrove.views.frame;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.CallersTree;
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
import io.rankgrove.views.format.Derivation;
import io.rankgrove.views.format.MetricList;
import io.rankgrove.views.format.OutputFormat;
import io.rankgrove.views.format.Style;
import io.rankgrove.views.format.StyledFrame;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import java.util.ArrayList;
import java.util.EnumSet;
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

  /** Their readers add the exclusive values up. */
  private static final Set<OutputFormat> STACKS =
      EnumSet.of(OutputFormat.FOLDED, OutputFormat.PPROF, OutputFormat.SPEEDSCOPE);

  private final Arguments arguments;
  private final JobReports reports;
  private final OutputFormat format;
  private final Style style;
  private final List<Step> steps;
  private final Optional<Stretch> stretch;
  private final boolean listsMetrics;
  private final boolean showsCallers;

  FrameQuestion(Arguments arguments, JobReports reports) {
    this.arguments = arguments;
    this.reports = reports;
    format = arguments.get(OutputOptions.FORMAT).orElse(OutputFormat.TREE);
    style = OutputOptions.style(arguments, format);
    steps = StepOptions.parse(arguments);
    stretch = Stretches.parse(arguments);
    listsMetrics = arguments.has(OutputOptions.LIST_METRICS);
    showsCallers = !listsMetrics && arguments.has(OutputOptions.CALLERS);
  }

  @Override
  public Answer answer(Function<SourceParameter, List<String>> named, Sources sources) {
    Sources opened = new OpenedSources(sources);
    String source = named.apply(SourceParameter.ONE).get(0);
    Evaluation.Result result = evaluate(opened.open(source), opened::open, sources.limits());
    GraphFrame frame =
        (isOfOneLocation() ? withThreadsMerged(result.frame()) : result.frame()).withoutUnreduced();
    boolean hasReports = written() == OutputFormat.HTML && frame.run().status() != null;
    Derivation derivation =
        new Derivation(
            choosingOptions(),
            showsCallers,
            Wholes.of(result.frame(), !showsCallers),
            result.origins(),
            hasReports ? reports.of(source, opened, arguments) : Map.of());
    StyledFrame styled = new StyledFrame(frame, result.caption(), style, derivation);
    List<String> warnings = new ArrayList<>(writesWarnings() ? List.of() : frame.run().warnings());
    if (!listsMetrics) {
      warnings.addAll(format.warnings(styled));
      frame
          .nonAdditiveStatistic()
          .filter(function -> STACKS.contains(format))
          .ifPresent(
              function ->
                  warnings.add(
                      "stacks hold each path's own %s over ranks, so the totals that a viewer adds up may be those of no rank"
                          .formatted(function)));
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

  /** Whether the answer has the ids of the job's paths. A chain of callers is no path. */
  private boolean tracesPaths() {
    return !showsCallers && (written() == OutputFormat.COMPACT || written() == OutputFormat.HTML);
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
  private Evaluation.Result evaluate(
      JobData job, Function<String, JobData> operands, Limits limits) {
    List<Step> all = new ArrayList<>(steps);
    if (isOfOneLocation()) {
      // A total of ratios would mean nothing.
      boolean ratios = arguments.has(StepOptions.OVER) || arguments.has(StepOptions.TIMES);
      all.add(ratios ? new Step.Reduce(Aggregate.MEAN) : new Step.Merge(Collapse.ALL));
    }
    if (showsCallers) {
      all.add(
          new Step.Transform(
              frame -> frame.withinRanks(ranks -> turnedOver(new CallersTree(ranks, limits)))));
    }
    if (STACKS.contains(format)) {
      // The writer would derive them too, but from the reduced numbers.
      all.add(
          new Step.Transform(
              frame -> frame.unreducedValues() > 0 ? frame.generateExclusive() : frame));
    }
    Scope widest = needsStatistics() ? Scope.ALL : Scope.ALL.withoutStatistics();
    Evaluation.Result result =
        stretch.isPresent()
            ? evaluateStretch(job, operands, all, limits)
            : new Evaluation(job, operands, widest, limits, tracesPaths()).run(all);
    return showsCallers ? result.withPhrase("each function above its callers") : result;
  }

  private boolean isOfOneLocation() {
    return listsMetrics || format.needs() == OutputFormat.Needs.ONE_LOCATION;
  }

  private GraphFrame turnedOver(CallersTree callers) {
    return STACKS.contains(format) ? callers.asStacks() : callers.withFunctionValues();
  }

  /** The options that choose the numbers, as they are typed on a command line. */
  private List<String> choosingOptions() {
    return arguments.withoutFalseFlags().list().stream()
        .filter(
            a ->
                a.option().equals(OutputOptions.CALLERS) || !OutputOptions.ALL.contains(a.option()))
        .map(
            a ->
                CommandLineWording.FLAGS.option(
                    a.option().name(), a.option().kind() == Option.Kind.FLAG ? "" : a.text()))
        .toList();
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
    return new Evaluation(
            history, operands.andThen(narrow), Scope.ALL.withoutStatistics(), limits, tracesPaths())
        .run(all)
        .withPhrase(Stretches.describe(history.coverage()));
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
