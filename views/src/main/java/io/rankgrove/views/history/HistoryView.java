package io.rankgrove.views.history;

import io.rankgrove.model.Message;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Stretches;
import java.util.List;
import java.util.Optional;

/** Declares {@link HistoryQuestion}. */
public final class HistoryView implements View {
  @Override
  public String route() {
    return "history";
  }

  @Override
  public Optional<String> command() {
    return Optional.empty();
  }

  @Override
  public Help help() {
    return new Help(
        "History", "Show one call path's value over time, summed over ranks and threads.", "", "");
  }

  @Override
  public List<SourceParameter> sources() {
    return List.of(SourceParameter.ONE);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return HistoryQuestion.OPTIONS;
  }

  @Override
  public Message narrowing() {
    return Stretches.LAST.mention();
  }

  @Override
  public Question question(Arguments given) {
    return new HistoryQuestion(given);
  }
}
