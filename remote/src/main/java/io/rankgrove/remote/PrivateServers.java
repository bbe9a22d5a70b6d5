package io.rankgrove.remote;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.rankgrove.client.ServerTarget;
import io.rankgrove.client.internal.launch.JobIdentity;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where this user's {@code run} commands on this host tell other commands of their servers. Each
 * has a file that is named after its process, and holds in turn:
 *
 * <pre>
 * nothing                 it may be about to start a server
 * http://127.0.0.1:PORT   its server
 * failed                  its server has failed, and its command goes on
 * ended                   its server has ended, and its jobs are not saved yet
 * saved, and a URI a line the files of its jobs, if any; this outlasts the process
 * </pre>
 */
public final class PrivateServers {
  /** Nobody waits longer for a server to start. */
  private static final Duration LONGEST_START = Duration.ofMinutes(3);

  /** For a command that waits for the job, and looks a few times a second. */
  private static final Duration KEPT_AFTER_END = Duration.ofMinutes(1);

  /** Between a file's time, which a file server may set, and this host's clock. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(3);

  private static final String FAILED = "failed";
  private static final String ENDED = "ended";
  private static final String SAVED = "saved";

  private final UserCache cache;

  /** Hosts may share a home directory. */
  private final String folder = "servers/" + JobIdentity.host();

  /** What the files say at one moment. */
  record Found(List<ApiClient> ready, boolean anyStarting, boolean anyFailed, boolean anySaving) {}

  public PrivateServers(UserCache cache) {
    this.cache = cache;
  }

  public static PrivateServers ofThisUser() {
    return new PrivateServers(UserCache.in(System.getenv()));
  }

  /** Says that this process may start a server, and clears what other processes have left. */
  public void announce() throws IOException {
    cache.folder(folder);
    for (Path entry : ofEndedProcesses()) {
      if (isOlder(entry, KEPT_AFTER_END)) {
        Files.deleteIfExists(entry);
      }
    }
    publish("");
  }

  public void publish(String text) throws IOException {
    Path entry = ownEntry();
    Path draft = Files.writeString(entry.resolveSibling(entry.getFileName() + ".part"), text);
    Files.move(draft, entry, StandardCopyOption.ATOMIC_MOVE);
  }

  public void publishFailure() throws IOException {
    publish(FAILED);
  }

  public void publishEnd() throws IOException {
    publish(ENDED);
  }

  public void publishSaved(List<Path> files) throws IOException {
    publish(files.stream().map(file -> "\n" + file.toUri()).collect(joining("", SAVED, "")));
  }

  public void withdraw() throws IOException {
    Files.deleteIfExists(ownEntry());
  }

  Found find() throws IOException {
    List<ApiClient> ready = new ArrayList<>();
    boolean anyStarting = false;
    boolean anyFailed = false;
    boolean anySaving = false;
    for (Path entry : entries().stream().filter(PrivateServers::isOfLiveProcess).toList()) {
      String text = read(entry);
      anyStarting |= text.isEmpty() && !isOlder(entry, LONGEST_START);
      anyFailed |= text.equals(FAILED);
      anySaving |= text.equals(ENDED);
      if (text.startsWith("http")) {
        // As a server that nobody has named, it is asked only if the port is still this user's.
        ready.add(new ApiClient(new ServerTarget(text, false), null, null));
      }
    }
    return new Found(ready, anyStarting, anyFailed, anySaving);
  }

  Set<Path> ofEndedProcesses() throws IOException {
    return entries().stream().filter(entry -> !isOfLiveProcess(entry)).collect(toSet());
  }

  List<Path> savedJobsExceptOf(Set<Path> ignored) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Path entry : entries()) {
      if (!ignored.contains(entry)) {
        read(entry).lines().skip(1).forEach(uri -> files.add(Path.of(URI.create(uri))));
      }
    }
    return files;
  }

  private static String read(Path entry) throws IOException {
    try {
      return Files.readString(entry);
    } catch (NoSuchFileException withdrawn) {
      return SAVED;
    }
  }

  /** A file that is gone is old. */
  private static boolean isOlder(Path entry, Duration age) {
    return entry.toFile().lastModified() + age.toMillis() < System.currentTimeMillis();
  }

  private List<Path> entries() throws IOException {
    Path directory = cache.path().resolve(folder);
    if (!Files.isDirectory(directory)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(directory)) {
      return files
          .filter(file -> file.getFileName().toString().matches("\\d{1,18}"))
          .sorted()
          .toList();
    }
  }

  private Path ownEntry() {
    return cache.path().resolve(folder).resolve(Long.toString(ProcessHandle.current().pid()));
  }

  /** A process that started after the file was written has only inherited the id. */
  private static boolean isOfLiveProcess(Path entry) {
    Instant latestStart = Instant.ofEpochMilli(entry.toFile().lastModified()).plus(CLOCK_SKEW);
    return ProcessHandle.of(Long.parseLong(entry.getFileName().toString()))
        .filter(process -> process.info().startInstant().filter(latestStart::isBefore).isEmpty())
        .isPresent();
  }
}
