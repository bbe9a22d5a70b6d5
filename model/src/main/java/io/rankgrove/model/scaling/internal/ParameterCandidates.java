package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.read.JobSnapshot;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What may serve as a run's parameters. The run is opened only if its name is not enough. */
final class ParameterCandidates {
  /** The names that stand for the rank count, unless a run has a parameter of that name. */
  static final List<String> RANK_COUNT = List.of("p", "ranks");

  final ScalingRun run;
  private @Nullable JobStatus status;

  ParameterCandidates(ScalingRun run) {
    this.run = run;
  }

  /** The parameters that the user gave it. */
  Map<String, String> declared() {
    return run.named().isEmpty() ? new TreeMap<>(status().parameters()) : run.named();
  }

  Map<String, String> metadata() {
    Map<String, String> all = new TreeMap<>(status().metadata());
    all.putAll(run.metadata());
    return all;
  }

  int rankCount() {
    return rankCountOf(status());
  }

  /** How many ranks ran, also if the profiler added them together. */
  static int rankCountOf(JobStatus status) {
    double collapsed =
        NumberTexts.parse(status.metadata().getOrDefault(MetricScan.COLLAPSED_RANKS, "")).orElse(0);
    return Math.max(status.rankCount(), (int) collapsed);
  }

  /** A declared parameter, else the rank count, else an entry of the metadata. */
  double value(String name) {
    String text = declared().get(name);
    if (text == null && RANK_COUNT.contains(name)) {
      return rankCount();
    }
    String found = text == null ? metadata().get(name) : text;
    if (found == null) {
      throw new BadInputException(
          "%s has no parameter or metadata '%s'; it has %s, and p is its rank count"
              .formatted(run.name(), name, describeNames()));
    }
    return NumberTexts.parse(found.strip())
        .orElseThrow(
            () ->
                new BadInputException(
                    Message.of(
                        "%s has %s=%s, which is not a number; model the runs of each value on their own, or choose other parameters with %s",
                        run.name(), name, found, Message.option("parameter"))));
  }

  /** A declared parameter in a form in which 8 and 8.0 are equal. */
  String comparable(String name) {
    String text = declared().getOrDefault(name, "").strip();
    OptionalDouble number = NumberTexts.parse(text);
    return number.isPresent() ? NumberTexts.text(number.getAsDouble()) : text;
  }

  String describeNames() {
    Set<String> names = declared().keySet();
    return names.isEmpty()
        ? "no parameters"
        : (names.size() == 1 ? "the parameter " : "the parameters ") + String.join(", ", names);
  }

  private JobStatus status() {
    if (status == null) {
      try (JobSnapshot snapshot = run.data().get().open(Scope.ALL.withoutStatistics())) {
        status = snapshot.status();
      }
    }
    return status;
  }
}
