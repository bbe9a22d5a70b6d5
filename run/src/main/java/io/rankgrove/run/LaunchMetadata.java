package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What describes a launch. Of the environment it takes only the variables that are listed here. */
final class LaunchMetadata {
  private static final int MAX_COMMAND_CHARACTERS = 2_000;

  private static final List<Map.Entry<String, String>> SCHEDULERS =
      List.of(
          Map.entry("flux", "FLUX_JOB_ID"),
          Map.entry("slurm", "SLURM_JOB_ID"),
          Map.entry("pbs", "PBS_JOBID"),
          Map.entry("lsf", "LSB_JOBID"));

  private static final List<String> THREAD_COUNTS =
      List.of(
          "OMP_NUM_THREADS",
          "MKL_NUM_THREADS",
          "OPENBLAS_NUM_THREADS",
          "BLIS_NUM_THREADS",
          "KOKKOS_NUM_THREADS",
          "NUMBA_NUM_THREADS",
          "NUMEXPR_NUM_THREADS",
          "JULIA_NUM_THREADS",
          "RAYON_NUM_THREADS",
          "SLURM_CPUS_PER_TASK");

  private LaunchMetadata() {}

  /** The value of RANKGROVE_METADATA, with those of the inherited entries that have other names. */
  static String encode(List<String> command, Instant start, JobEnvironment environment) {
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put("command", commandLine(command));
    metadata.put("started", start.truncatedTo(ChronoUnit.SECONDS).toString());
    for (Map.Entry<String, String> scheduler : SCHEDULERS) {
      String job = environment.inherited(scheduler.getValue());
      if (!job.isEmpty()) {
        metadata.putIfAbsent("scheduler", scheduler.getKey());
        metadata.putIfAbsent("scheduler.job", job);
      }
    }
    THREAD_COUNTS.forEach(name -> metadata.put(name, environment.inherited(name)));
    Stream<String> ours =
        metadata.entrySet().stream()
            .filter(entry -> !entry.getValue().isEmpty())
            .map(
                entry ->
                    entry.getKey()
                        + "="
                        + URLEncoder.encode(entry.getValue(), UTF_8).replace("+", "%20"));
    Stream<String> inherited =
        Stream.of(environment.inherited("RANKGROVE_METADATA").split(",", -1))
            .filter(entry -> !entry.isEmpty() && !metadata.containsKey(entry.split("=", 2)[0]));
    return Stream.concat(ours, inherited).collect(Collectors.joining(","));
  }

  private static String commandLine(List<String> command) {
    String line =
        Secrets.hide(command).stream()
            .map(word -> word.matches("[\\w@%+=:,./*-]+") ? word : JobEnvironment.quote(word))
            .collect(Collectors.joining(" "));
    return line.codePointCount(0, line.length()) <= MAX_COMMAND_CHARACTERS
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_COMMAND_CHARACTERS)) + "...";
  }
}
