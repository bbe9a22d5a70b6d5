package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.AlertNews;
import io.rankgrove.remote.AlertsClient;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.KnownServers;
import io.rankgrove.remote.RefusedException;
import io.rankgrove.server.json.AlertList;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.text.Text;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "alerts",
    description =
        "List the stragglers, hangs, failures and silent ranks that the server has found.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove alerts",
      "  rankgrove alerts --job solver --follow",
      "  rankgrove alerts --open --format json"
    })
final class AlertsCommand implements Subcommand {

  private static final Duration POLL = Duration.ofSeconds(1);

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "Only this job's: its latest run, or with NAME@* all its runs.")
  @Nullable String job;

  @Option(
      names = "--follow",
      description = "Go on to print each alert that begins, changes or ends.")
  boolean follow;

  @Option(names = "--open", description = "Only those that have not ended.")
  boolean onlyOpen;

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "How many at most (default: ${DEFAULT-VALUE}).")
  int last = 1_000;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default) or json, which with --follow has an alert on each line.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin ServerOption server;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (follow && onlyOpen) {
      throw new BadInputException("--follow tells of each alert's end too; leave out --open");
    }
    if (follow) {
      follow(terminal);
    } else if (format == TextOrJson.JSON) {
      terminal.println(new ObjectMapper().writeValueAsString(new AlertList(ask())));
    } else {
      print(ask(), terminal);
    }
    return ExitCode.SUCCESS;
  }

  private List<AlertList.Entry> ask() throws IOException, InterruptedException {
    KnownServers known = server.servers();
    List<AlertList.Entry> alerts = new ArrayList<>();
    List<ApiClient> servers = job == null ? known.all() : List.of(known.holderOf(job));
    for (ApiClient one : servers) {
      alerts.addAll(new AlertsClient(job, onlyOpen, last).ask(one));
    }
    if (servers.size() > 1) {
      alerts.sort(
          Comparator.comparingLong(
              it -> -Math.max(it.raisedMs(), requireNonNullElse(it.untilMs(), 0L))));
    }
    return alerts.subList(0, Math.min(last, alerts.size()));
  }

  private void print(List<AlertList.Entry> alerts, Terminal terminal) throws IOException {
    if (alerts.isEmpty()) {
      terminal.say(
          (onlyOpen ? "No open alerts" : "No alerts")
              + (job == null ? "." : " of job '" + job + "'."));
      return;
    }
    terminal.println(
        new TextTable<>(alerts)
            .label("since", alert -> AlertNews.localTime(alert.sinceMs()))
            .label("lasted", AlertsCommand::lasted)
            .label("job", AlertList.Entry::job)
            .label("kind", AlertList.Entry::kind)
            .label("evidence", AlertList.Entry::evidence)
            .linesOfAllColumns());
  }

  private static String lasted(AlertList.Entry alert) {
    Long untilMs = alert.untilMs();
    return untilMs == null
        ? "open"
        : Durations.describe(Duration.ofMillis(untilMs - alert.sinceMs()));
  }

  /** It waits for a job that does not exist yet, and for a server that has answered before. */
  private void follow(Terminal terminal) throws IOException, InterruptedException {
    AlertNews news = new AlertNews();
    String troubleTold = "";
    for (boolean isFirst = true; !terminal.readerGone(); isFirst = false) {
      String trouble = "";
      try {
        for (AlertList.Entry alert : news.in(ask())) {
          terminal.println(
              format == TextOrJson.JSON
                  ? new String(alert.encode(), UTF_8)
                  : Text.printable(AlertNews.describe(alert)));
        }
        terminal.flush();
      } catch (RefusedException e) {
        if (!e.isNotFound() || job == null) {
          throw e;
        }
        trouble = "Job '" + job + "' is not known; waiting...";
      } catch (OperationFailedException e) {
        if (isFirst) {
          throw e;
        }
        trouble = "The server does not answer; waiting...";
      }
      if (!trouble.equals(troubleTold)) {
        terminal.say(trouble);
        troubleTold = trouble;
      }
      Thread.sleep(POLL.toMillis());
    }
  }
}
