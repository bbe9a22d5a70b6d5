package io.rankgrove.remote;

import io.rankgrove.client.ServerTarget;
import io.rankgrove.client.internal.launch.JobIdentity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where this user's {@code run} commands on this host tell other commands of their servers. Each
 * has a file that is named after its process. It is empty at first, and then holds the address.
 */
public final class PrivateServers {
  /** An empty file that is older was left by a killed process whose id is in use again. */
  private static final Duration LONGEST_START = Duration.ofMinutes(3);

  private final UserCache cache;

  /** Hosts may share a home directory. */
  private final String folder = "servers/" + JobIdentity.host();

  /** What the files say at one moment. */
  record Found(List<ApiClient> ready, boolean anyStarting) {}

  public PrivateServers(UserCache cache) {
    this.cache = cache;
  }

  public static PrivateServers ofThisUser() {
    return new PrivateServers(UserCache.in(System.getenv()));
  }

  /** Says that this process is starting a server, and clears what killed processes have left. */
  public void announce() throws IOException {
    cache.folder(folder);
    for (Path entry : entries()) {
      if (!isOfLiveProcess(entry)) {
        Files.deleteIfExists(entry);
      }
    }
    Files.writeString(ownEntry(), "");
  }

  public void publish(String url) throws IOException {
    Files.writeString(ownEntry(), url);
  }

  public void withdraw() throws IOException {
    if (Files.exists(ownEntry())) {
      Files.delete(ownEntry());
    }
  }

  Found find() throws IOException {
    List<ApiClient> ready = new ArrayList<>();
    boolean anyStarting = false;
    for (Path entry : entries().stream().filter(PrivateServers::isOfLiveProcess).toList()) {
      try {
        String url = Files.readString(entry);
        if (url.isEmpty()) {
          Instant since = Files.getLastModifiedTime(entry).toInstant();
          anyStarting |= since.plus(LONGEST_START).isAfter(Instant.now());
        } else {
          // As a server that nobody has named, it is asked only if the port is still this user's.
          ready.add(new ApiClient(new ServerTarget(url, false), null, null));
        }
      } catch (NoSuchFileException e) {
        // Its run has just ended.
      }
    }
    return new Found(ready, anyStarting);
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

  private static boolean isOfLiveProcess(Path entry) {
    return ProcessHandle.of(Long.parseLong(entry.getFileName().toString())).isPresent();
  }
}
