package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ReportOptions;
import io.rankgrove.cli.internal.options.SourceReport;
import io.rankgrove.views.timeline.TimelineQuestion;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints utilisation over time: here for a file, and through the server for a job. */
@Command(
    name = "timeline",
    description = "Show when each rank was busy with what, and what overlapped.",
    customSynopsis = "rankgrove timeline SOURCE [OPTIONS]",
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove timeline job:run1 --last 5m",
      "  rankgrove timeline traces/ --category nccl,compute --overlap nccl,compute",
      "  rankgrove timeline report.sqlite --define 'gemm=sgemm|cutlass' --load",
      "  rankgrove timeline traces/ --bins 1000 --format csv",
      "  rankgrove timeline report.sqlite --overlap kernel,mpi --ranges"
    })
final class TimelineCommand implements Subcommand {
  private @Nullable CommandSpec command;

  @Mixin private SourceReport report;

  @Spec
  void declare(CommandSpec own) {
    ReportOptions.addTo(own, TimelineQuestion.SETTINGS);
    command = own;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<Map.Entry<String, String>> parameters =
        report.output().withColorDecided(ReportOptions.typed(requireNonNull(command)), terminal);
    TimelineQuestion request = new TimelineQuestion(parameters);
    report.print(
        "/timeline",
        parameters,
        job -> request.answer(job, report.limits()),
        request.isColored(),
        terminal);
    return ExitCode.SUCCESS;
  }
}
