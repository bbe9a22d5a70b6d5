package io.rankgrove.views.ranks;

import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import java.util.List;

/** Declares {@link RanksQuestion}. */
public final class RanksView implements View {
  @Override
  public String route() {
    return "ranks";
  }

  @Override
  public Help help() {
    return new Help(
        "Ranks",
        "Show how each call path is spread over the ranks, and which rank is slow.",
        "SOURCE [OPTIONS]",
        """
        rankgrove ranks job:run1
        rankgrove ranks job:run1 --path 'main > solve'
        rankgrove ranks job:run1 --last 1m
        rankgrove ranks job:run1 --hot-path
        rankgrove ranks job:run1 --where-now
        rankgrove ranks wall.json --sort p99 --top 5 --format csv
        rankgrove ranks wall.json --scaling weak-threaded --format json
        """);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return RanksQuestion.OPTIONS;
  }

  @Override
  public Question question(Arguments given) {
    return new RanksQuestion(given);
  }
}
