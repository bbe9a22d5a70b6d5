package io.rankgrove.views.frame;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import java.util.List;
import java.util.Optional;

/** Declares {@link FrameQuestion}. */
public final class FrameView implements View {
  private final JobReports reports;

  /** Takes the views whose answers a job's HTML file carries. */
  public FrameView(View ranks, View loads) {
    reports = new JobReports(ranks, loads);
  }

  @Override
  public String route() {
    return "frame";
  }

  @Override
  public Optional<String> command() {
    return Optional.of("show");
  }

  @Override
  public String terminalFormat() {
    return "tree";
  }

  /** A frame's size is not known beforehand. */
  @Override
  public long workingValues(Limits limits) {
    return limits.get(Limit.FRAME_VALUES);
  }

  @Override
  public Help help() {
    return new Help(
        "Frame",
        "Print the frame of a job or a profile.",
        "SOURCE [STEPS] [--format FORMAT] [-o FILE]",
        """
        rankgrove show wall.json
        rankgrove show job:run1 --reduce max --depth 3 --threshold 1%
        rankgrove show job:run1 --last 5m
        rankgrove show job:run1 --fold-libraries --callers --metric time --heaviest-first --depth 2
        rankgrove show job:run1 --rank 0 --where 'name STARTS WITH "MPI_"' --format csv
        rankgrove show job:run1 --query 'MATCH (p)->("*") WHERE p.name = "solve"'
        rankgrove show job:run1 --collapse all --minus baseline.json
        rankgrove show job:run1 --format html -o run1.html
        rankgrove show job:run1 --format hatchet -o run1.json
        """);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return FrameQuestion.OPTIONS;
  }

  @Override
  public Message narrowing() {
    return Message.anyOption("rank", "collapse", "reduce", "where", "metric");
  }

  @Override
  public Question question(Arguments given) {
    return new FrameQuestion(given, reports);
  }
}
