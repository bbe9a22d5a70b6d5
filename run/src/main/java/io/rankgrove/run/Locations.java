package io.rankgrove.run;

import io.rankgrove.remote.UserCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Chooses places that the job's other nodes see, and that its lists of paths can name. */
final class Locations {
  /** Hidden, so that neither the job's own * nor a watch of the directory above takes it. */
  private static final String SPOOL_PREFIX = ".rankgrove-spool-";

  private final Map<String, String> environment;
  private final UserCache cache;
  private final Path scratch;
  private final List<Path> ofOneNode;
  private final Messages messages;
  private boolean warned;

  /** The scratch directory is this node's, and is removed at the end. */
  Locations(Map<String, String> environment, Path scratch, Messages messages) {
    this(
        environment,
        scratch,
        Stream.of("/tmp", "/var/tmp", "/dev/shm", "/run", scratch + "/..")
            .map(path -> Path.of(path).normalize())
            .toList(),
        messages);
  }

  Locations(
      Map<String, String> environment, Path scratch, List<Path> ofOneNode, Messages messages) {
    this.ofOneNode = ofOneNode;
    this.environment = environment;
    this.scratch = scratch;
    this.messages = messages;
    cache = UserCache.in(environment);
  }

  /** A new private directory: in RANKGROVE_SPOOL, else in the current one, else in the cache. */
  Path createSpool(Path current) throws IOException {
    String chosen = environment.getOrDefault("RANKGROVE_SPOOL", "");
    List<Parent> parents = new ArrayList<>();
    // The spool of a run around this one is removed when that ends.
    if (!chosen.isEmpty() && !chosen.contains("/" + SPOOL_PREFIX)) {
      parents.add(() -> createIfMissing(current.resolve(chosen)));
    }
    if (isOfOneNode(current) && !isOfOneNode(cache.path())) {
      parents.add(() -> cache.folder("spools"));
    }
    parents.add(() -> current);
    parents.add(() -> cache.folder("spools"));
    for (Parent parent : parents) {
      try {
        return Files.createTempDirectory(parent.get(), SPOOL_PREFIX);
      } catch (IOException | InvalidPathException e) {
        // There are other places.
      }
    }
    messages.warn(
        "ranks on other nodes are not recorded, since neither this directory nor the cache can be written to; set RANKGROVE_SPOOL to a shared one");
    return Files.createTempDirectory(scratch.resolve("..").normalize(), SPOOL_PREFIX);
  }

  /** Where recorders are kept from one run to the next, if they can be. */
  Path recorders() {
    try {
      Path kept = cache.folder("recorders");
      return Files.isWritable(kept) ? kept : scratch;
    } catch (IOException e) {
      messages.warn(
          "the recorders are built for this run alone, since the cache cannot be used: "
              + messages.describe(e));
      return scratch;
    }
  }

  /**
   * The directory of a recorder, or a copy for this run if the job could not load it from there.
   */
  Path loadable(Path recorder, Path spool) throws IOException {
    if (canBeListed(recorder)
        && (!isOfOneNode(recorder) || isOfOneNode(spool) || !canBeListed(spool))) {
      return recorder;
    }
    if (!canBeListed(spool) && !warned) {
      warned = true;
      messages.warn(
          "only this node's ranks are recorded, since LD_PRELOAD can name neither the cache nor this directory; set XDG_CACHE_HOME to a shared directory without blanks and colons");
    }
    Path copy = (canBeListed(spool) ? spool : scratch).resolve("." + recorder.getFileName());
    try (Stream<Path> files = Files.walk(recorder)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(recorder.relativize(file)), LinkOption.NOFOLLOW_LINKS);
      }
    }
    return copy;
  }

  private static Path createIfMissing(Path directory) throws IOException {
    return Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
  }

  /**
   * The loader splits at blanks and colons, and expands $; Kokkos splits at semicolons, and Open
   * MPI at equals signs.
   */
  private static boolean canBeListed(Path path) {
    return path.toString().matches("[^\\s:;$=]*");
  }

  private boolean isOfOneNode(Path path) {
    return ofOneNode.stream().anyMatch(path::startsWith);
  }

  private interface Parent {
    Path get() throws IOException;
  }
}
