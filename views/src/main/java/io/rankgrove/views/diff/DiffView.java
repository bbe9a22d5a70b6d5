package io.rankgrove.views.diff;

import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import java.util.List;

/** Declares {@link DiffQuestion}. */
public final class DiffView implements View {
  @Override
  public String route() {
    return "diff";
  }

  @Override
  public Help help() {
    return new Help(
        "Diff",
        "Show what changed between two runs or stretches, and fail on a regression.",
        "BASE NEW [OPTIONS]",
        """
        rankgrove diff before.json after.json
        rankgrove diff baseline.json job:run2 --fail-above 10 --min-share 2
        rankgrove diff 'job:main-*' 'job:branch-*' --format json
        rankgrove diff ranks16/ ranks64/ --reduce sum

        rankgrove diff job:run1 job:run1 --base-until start+5m --last 5m
        Exit codes: 0 passed or no gate, 3 a regression, 2 bad input or nothing comparable.
        """);
  }

  @Override
  public List<SourceParameter> sources() {
    return List.of(DiffQuestion.BASE, DiffQuestion.NEW);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return DiffQuestion.OPTIONS;
  }

  @Override
  public Question question(Arguments given) {
    return new DiffQuestion(given);
  }
}
