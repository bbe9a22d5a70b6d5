package io.rankgrove.intake.pyroscope;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobNames;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.ReadErrors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The labels of a whole push. Those of single samples are in its profile, and are not read. */
final class PushLabels {
  static final String SERVICE = "service_name";
  static final String TYPE = "__name__";
  private static final String RANK = "rank";

  /** In the order in which they serve as a rank's host. Go's session is a hash of the host name. */
  private static final List<String> PLACES =
      List.of(
          "hostname",
          "host",
          "host_name",
          "node",
          "node_name",
          "pod",
          "pod_name",
          "k8s_pod_name",
          "instance",
          "instance_id",
          "service_instance_id",
          "container_id",
          "__session_id__");

  private static final Set<String> PROCESSES =
      Set.of(
          "instance",
          "instance_id",
          "service_instance_id",
          "pid",
          "process_id",
          "process_pid",
          "local_rank",
          "worker",
          "worker_id",
          "replica");

  /** A label must not pass for what the merger or the views read. */
  private static final Set<String> NOT_METADATA =
      Set.of(
          SERVICE,
          RANK,
          Fragment.DEFAULT_METRIC,
          Fragment.INDEX,
          Fragment.WARNING,
          Fragment.PUSH_INTERVAL);

  /** They are hashed for each profile, and a request may have many under the same labels. */
  private static final int MOST_CHARS = 65_536;

  private final SortedMap<String, String> all;

  /** As in Pyroscope, a label without a value is none. */
  PushLabels(Map<String, String> labels) {
    long chars =
        labels.entrySet().stream()
            .mapToLong(label -> (long) label.getKey().length() + label.getValue().length())
            .sum();
    if (chars > MOST_CHARS) {
      throw new BadInputException(
          "a profile's labels have %,d characters, past the limit of %,d; send fewer or shorter ones"
              .formatted(chars, MOST_CHARS));
    }
    all = new TreeMap<>(labels);
    all.values().removeIf(String::isBlank);
  }

  String get(String name) {
    return all.getOrDefault(name, "");
  }

  /** Alloy names services like {@code namespace/container}, which a job's name cannot be. */
  String job() {
    if (get(SERVICE).isEmpty()) {
      throw new BadInputException(
          "the profile names no application; set the agent's application name, or the label "
              + SERVICE);
    }
    return JobNames.from(get(SERVICE));
  }

  OptionalInt rank() {
    OptionalInt rank = Decimals.count(get(RANK).strip());
    if (rank.isEmpty() && all.containsKey(RANK)) {
      throw new BadInputException(
          "the label rank is '%.40s'; give a whole number from 0, or leave the label out"
              .formatted(ReadErrors.oneLine(get(RANK))));
    }
    return rank;
  }

  Optional<String> host() {
    return PLACES.stream()
        .flatMap(place -> named(place::equals).entrySet().stream())
        .filter(label -> !isInternal(label.getKey()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  /** Those that say where the process runs. */
  Map<String, String> places() {
    return named(PLACES::contains);
  }

  /** Those that tell the processes of one place apart. */
  Map<String, String> processes() {
    return named(PROCESSES::contains);
  }

  /** All that are equal for every type of profile of a process. Go's scope names its library. */
  Map<String, String> ofEveryType() {
    return named(name -> !isInternal(name) && !name.startsWith("otel_scope_"));
  }

  Map<String, String> metadata() {
    Map<String, String> metadata = new TreeMap<>(all);
    metadata
        .keySet()
        .removeIf(
            key -> isInternal(key) || key.startsWith("rankgrove.") || NOT_METADATA.contains(key));
    return metadata;
  }

  @Override
  public String toString() {
    return all.toString();
  }

  private static boolean isInternal(String name) {
    return name.startsWith("__");
  }

  /** The test sees {@code Host.Name} as {@code host_name}. */
  private Map<String, String> named(Predicate<String> wanted) {
    Map<String, String> some = new TreeMap<>(all);
    some.keySet().removeIf(key -> !wanted.test(key.toLowerCase(Locale.ROOT).replace('.', '_')));
    return some;
  }
}
