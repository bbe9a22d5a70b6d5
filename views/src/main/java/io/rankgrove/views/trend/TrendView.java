package io.rankgrove.views.trend;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import java.util.List;

/** Declares {@link TrendQuestion}. */
public final class TrendView implements View {
  @Override
  public String route() {
    return "trend";
  }

  @Override
  public Help help() {
    return new Help(
        "Trend",
        "Follow each call path over many runs, and find where it stepped up or down.",
        "SOURCE... [OPTIONS]",
        """
        rankgrove trend job:solver
        rankgrove trend nightly/ --group compiler
        rankgrove trend 'job:solver#cluster=east' --by version
        rankgrove trend nightly/ --metric 'time (inc)' --format csv
        """);
  }

  @Override
  public List<SourceParameter> sources() {
    return List.of(TrendQuestion.SOURCES);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return TrendQuestion.OPTIONS;
  }

  @Override
  public long workingValues(Limits limits) {
    return limits.get(Limit.FRAME_VALUES);
  }

  @Override
  public Question question(Arguments given) {
    return new TrendQuestion(given);
  }
}
