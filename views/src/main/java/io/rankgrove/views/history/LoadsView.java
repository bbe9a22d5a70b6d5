package io.rankgrove.views.history;

import io.rankgrove.model.Message;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Stretches;
import java.util.List;
import java.util.Optional;

/** Declares {@link LoadsQuestion}. */
public final class LoadsView implements View {
  @Override
  public String route() {
    return "loads";
  }

  @Override
  public Optional<String> command() {
    return Optional.empty();
  }

  @Override
  public Help help() {
    return new Help("Loads", "Show each rank's work and waiting over time.", "", "");
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return LoadsQuestion.OPTIONS;
  }

  @Override
  public Message narrowing() {
    return Stretches.LAST.mention();
  }

  @Override
  public Question question(Arguments given) {
    return new LoadsQuestion(given);
  }
}
