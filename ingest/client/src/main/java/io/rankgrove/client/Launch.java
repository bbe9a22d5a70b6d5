package io.rankgrove.client;

import io.rankgrove.model.JobNames;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * What launchers, schedulers and users tell a process about its job through the environment.
 *
 * @param command the main class or jar, followed by its arguments
 */
record Launch(Map<String, String> environment, String command) {
  private static final List<String> RANKS =
      List.of(
          "RANK",
          "OMPI_COMM_WORLD_RANK",
          "PMIX_RANK",
          "PMI_RANK",
          "PALS_RANKID",
          "FLUX_TASK_RANK",
          "SLURM_PROCID");
  private static final List<String> RANK_COUNTS =
      List.of(
          "WORLD_SIZE",
          "OMPI_COMM_WORLD_SIZE",
          "PMI_SIZE",
          "FLUX_JOB_SIZE",
          "SLURM_STEP_NUM_TASKS",
          "SLURM_NTASKS");
  private static final List<String> JOB_IDS =
      List.of("FLUX_JOB_ID", "SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID");
  private static final Pattern PROGRAM_FILE = Pattern.compile("([^/\\\\\\s]+)\\.(jar|java)(\\s|$)");
  private static final Pattern DECIMAL = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

  static Launch ofThisProcess() {
    return new Launch(System.getenv(), System.getProperty("sun.java.command", ""));
  }

  /** On Linux the kernel is asked, since a name server that is slow would hold up the job. */
  static String host() {
    try {
      return Files.isReadable(KERNEL_HOST_NAME)
          ? Files.readString(KERNEL_HOST_NAME).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "";
    }
  }

  /** Such as {@code Solver-4711.0}: the program, then the scheduler's job and step. */
  String job() {
    // Open MPI's mpirun starts the ranks of its own node outside the step that the others are in.
    Optional<String> step =
        value("OMPI_COMM_WORLD_RANK").isPresent() ? Optional.empty() : value("SLURM_STEP_ID");
    String run =
        values(JOB_IDS).findFirst().map(id -> "-" + id).orElse("")
            + step.map(id -> "." + id).orElse("");
    return JobNames.from(value("RANKGROVE_JOB").orElse(program() + run));
  }

  int rank() {
    return numbers(RANKS).findFirst().orElse(0);
  }

  /** 0 if unknown. A count that has no room for the rank belongs to some enclosing launch. */
  int rankCount(int rank) {
    return numbers(RANK_COUNTS).filter(count -> count > rank).findFirst().orElse(0);
  }

  /** From {@code n=20,mesh=fine}. */
  Map<String, String> parameters() {
    Map<String, String> parameters = new HashMap<>();
    for (String item : list("RANKGROVE_PARAMS")) {
      int sign = item.indexOf('=');
      if (sign > 0) {
        parameters.put(item.substring(0, sign).strip(), item.substring(sign + 1).strip());
      } else {
        ignore("RANKGROVE_PARAMS", item, "write it like n=20,mesh=fine");
      }
    }
    return parameters;
  }

  List<String> ranges() {
    return list("RANKGROVE_RANGES");
  }

  Duration flushInterval() {
    String text = value("RANKGROVE_INTERVAL").orElse("1");
    double seconds = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : 0;
    if (seconds >= 0.001 && seconds <= 86_400) {
      return Duration.ofMillis(Math.round(1000 * seconds));
    }
    ignore("RANKGROVE_INTERVAL", text, "give seconds from 0.001 to 86400");
    return Duration.ofSeconds(1);
  }

  /** The spool directory if one is named, else the server. */
  FragmentSink sink() {
    return value("RANKGROVE_SPOOL")
        .map(directory -> FragmentSink.spool(Path.of(directory)))
        .orElseGet(() -> new BatchingSink(new Server()));
  }

  /** Reads the settings for each request, so that a wrong one fails that and not the job. */
  private final class Server implements RecordDestination {
    /** Kept, because connections stay open only for the factory that made them. */
    private @Nullable SSLSocketFactory sockets;

    @Override
    public void store(List<byte[]> records) throws IOException {
      if (sockets == null) {
        sockets = trustingSockets();
      }
      new HttpDestination(ServerTarget.of(value("RANKGROVE_SERVER").orElse(null)), token(), sockets)
          .store(records);
    }
  }

  private @Nullable SSLSocketFactory trustingSockets() throws IOException {
    Optional<String> file = value("RANKGROVE_TLS_CA");
    try {
      return file.isEmpty() ? null : TrustedCertificates.trusting(Path.of(file.get()));
    } catch (IOException | GeneralSecurityException e) {
      throw new IOException(
          "cannot read certificates in PEM form from RANKGROVE_TLS_CA, " + file.orElseThrow(), e);
    }
  }

  private @Nullable String token() throws IOException {
    Optional<String> file = value("RANKGROVE_TOKEN_FILE");
    if (file.isEmpty()) {
      return value("RANKGROVE_TOKEN").orElse(null);
    }
    try {
      return Files.readString(Path.of(file.get())).replace("\uFEFF", "").strip();
    } catch (IOException e) {
      throw new IOException("cannot read RANKGROVE_TOKEN_FILE, " + file.get(), e);
    }
  }

  private static void ignore(String variable, String text, String advice) {
    System.getLogger(Recorder.class.getName())
        .log(
            System.Logger.Level.WARNING,
            "Rankgrove ignores '" + text + "' in " + variable + "; " + advice);
  }

  private List<String> list(String name) {
    return value(name).stream()
        .flatMap(text -> Stream.of(text.split(",")))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  private Optional<String> value(String name) {
    return values(List.of(name)).findFirst();
  }

  private String program() {
    String first = command.strip().split("\\s", 2)[0];
    Matcher file = PROGRAM_FILE.matcher(command);
    boolean isClass = first.matches("[\\w$.]+(/[\\w$.]+)?") && !first.endsWith(".jar");
    // A program run from its source file has that file as the launcher's first argument.
    if ((!isClass || first.startsWith("jdk.compiler/")) && file.find()) {
      return file.group(1);
    }
    return first.isEmpty() ? "java" : first.replaceFirst(".*[./]", "");
  }

  private IntStream numbers(List<String> names) {
    return values(names).filter(text -> text.matches("\\d{1,9}")).mapToInt(Integer::parseInt);
  }

  private Stream<String> values(List<String> names) {
    return names.stream()
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty());
  }
}
