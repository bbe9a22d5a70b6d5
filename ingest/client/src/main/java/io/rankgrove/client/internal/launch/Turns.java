package io.rankgrove.client.internal.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts the turns of launches. A launch has several if its ranks record under one name more than
 * once, or if nothing tells it from an earlier launch. The ranks of a node count in a file, which
 * all recorders share. Thread-safe.
 *
 * <pre>TMPDIR/rankgrove.runs.UID/DIGEST, with lines of TURN SLOT PROCESS STARTER LANGUAGE SOURCE
 * </pre>
 */
final class Turns {
  private static final String LANGUAGE = "java";
  private static final Pattern LINE =
      Pattern.compile("(\\d{1,9}) (\\d{1,10}) (\\S+) (\\S+) (\\S+) \\S+");

  /** How a launch is known, and so who counts its turns. */
  enum Counting {
    /** The process is the whole launch, and needs no file. */
    IN_PROCESS,
    /** The launch has an id, and each rank counts for itself. */
    BY_RANK,
    /** A rank joins the node's latest turn, unless it has been in that or that is over. */
    BY_NODE
  }

  private record Claim(int turn, long slot, String process, String starter, String language) {}

  private final Surroundings here;
  private final String process;
  private final Predicate<String> hasEnded;
  private final Map<String, List<Claim>> ownClaims = new HashMap<>();

  Turns(Surroundings here, String process, Predicate<String> hasEnded) {
    this.here = here;
    this.process = process;
    this.hasEnded = hasEnded;
  }

  /** The turn of a new life of a rank, from 1. */
  synchronized int take(String key, Counting counting, int slot, String starter) {
    List<Claim> own = ownClaims.computeIfAbsent(key, unused -> new ArrayList<>());
    Optional<Path> file =
        counting == Counting.IN_PROCESS ? Optional.empty() : folder().map(it -> it.resolve(key));
    List<Claim> counted = new ArrayList<>(own);
    file.map(Turns::read).ifPresent(counted::addAll);
    counted.removeIf(one -> counting != Counting.BY_NODE && one.slot != slot);
    int latest = counted.stream().mapToInt(Claim::turn).max().orElse(0);
    counted.removeIf(one -> one.turn != latest);
    int turn = joins(counted, slot) ? latest : latest + 1;
    own.removeIf(one -> one.slot == slot);
    own.add(new Claim(turn, slot, process, starter, LANGUAGE));
    String line = String.join(" ", turn + " " + slot, process, starter, LANGUAGE, "-\n");
    file.ifPresent(it -> append(it, line));
    return turn;
  }

  private boolean joins(List<Claim> latest, int slot) {
    List<Claim> holders = latest.stream().filter(one -> one.slot == slot).toList();
    if (holders.isEmpty()) {
      return latest.stream()
          .anyMatch(one -> !hasEnded.test(one.process) || !hasEnded.test(one.starter));
    }
    List<String> family = here.ancestry().stream().map(Ancestor::id).toList();
    return holders.stream()
            .noneMatch(one -> one.process.equals(process) && one.language.equals(LANGUAGE))
        && holders.stream().anyMatch(one -> family.contains(one.process));
  }

  /** Without it, every program of a launch takes the first turn. */
  private Optional<Path> folder() {
    try {
      Path self = Path.of("/proc/self");
      Path owned = Files.exists(self) ? self : Path.of(System.getProperty("user.home"));
      int user = (Integer) Files.getAttribute(owned, "unix:uid");
      String temporary = here.has("TMPDIR") ? here.text("TMPDIR") : "/tmp";
      Path folder = Path.of(temporary, "rankgrove.runs." + Integer.toUnsignedString(user));
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      boolean isOwn =
          Files.isDirectory(folder, NOFOLLOW_LINKS)
              && Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS).equals(user);
      return isOwn ? Optional.of(folder) : Optional.empty();
    } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  private static List<Claim> read(Path file) {
    try {
      return Files.readAllLines(file, ISO_8859_1).stream()
          .map(LINE::matcher)
          .filter(Matcher::matches)
          .map(
              line ->
                  new Claim(
                      Integer.parseInt(line.group(1)),
                      Long.parseLong(line.group(2)),
                      line.group(3),
                      line.group(4),
                      line.group(5)))
          .toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  private static void append(Path file, String line) {
    try {
      Files.writeString(file, line, ISO_8859_1, CREATE, APPEND);
    } catch (IOException e) {
      // A full disk must not stop the job. The next program then takes this turn again.
    }
  }
}
