package io.rankgrove.views.scaling;

import io.rankgrove.model.Message;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import java.util.List;

/** Declares {@link ModelQuestion}. */
public final class ScalingView implements View {
  @Override
  public String route() {
    return "model";
  }

  @Override
  public Help help() {
    return new Help(
        "Models",
        "Model how each call path scales, from runs at several sizes.",
        "SOURCE... [OPTIONS]",
        """
        rankgrove model 'job:lulesh-*' --at p=4096
        rankgrove model runs/ --scaling weak-threaded --min-share 1
        rankgrove model runs/ --scaling strong --negative-exponents --measure median
        rankgrove model runs/ --format extrap -o measurements.txt
        rankgrove model measurements.txt --format json
        """);
  }

  @Override
  public List<SourceParameter> sources() {
    return List.of(ModelQuestion.SOURCES);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return ModelQuestion.OPTIONS;
  }

  @Override
  public Message narrowing() {
    return CommonOptions.TOP.mention();
  }

  @Override
  public Question question(Arguments given) {
    return new ModelQuestion(given);
  }
}
