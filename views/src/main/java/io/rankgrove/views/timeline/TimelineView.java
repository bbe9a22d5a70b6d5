package io.rankgrove.views.timeline;

import io.rankgrove.model.Message;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import java.util.List;

/** Declares {@link TimelineQuestion}. */
public final class TimelineView implements View {
  @Override
  public String route() {
    return "timeline";
  }

  @Override
  public Help help() {
    return new Help(
        "Timeline",
        "Show when each rank was busy with what, and what overlapped.",
        "SOURCE [OPTIONS]",
        """
        rankgrove timeline job:run1 --last 5m
        rankgrove timeline traces/ --category nccl,compute --overlap nccl,compute
        rankgrove timeline report.sqlite --define 'gemm=sgemm|cutlass' --load
        rankgrove timeline traces/ --bins 1000 --format csv
        rankgrove timeline report.sqlite --overlap kernel,mpi --ranges
        """);
  }

  @Override
  public List<SourceParameter> sources() {
    return List.of(SourceParameter.ONE);
  }

  @Override
  public List<OptionGroup> optionGroups() {
    return TimelineQuestion.OPTIONS;
  }

  @Override
  public Message narrowing() {
    return Message.anyOption("rows", "bins");
  }

  @Override
  public Question question(Arguments given) {
    return new TimelineQuestion(given);
  }
}
