package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.readers.internal.Input;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The names by which a job recognises a file that was rewritten: its host and real path, and its
 * place in its file system. With a rank given, it is another file on each rank.
 */
public final class FileNames {

  private static final Pattern VARIANT = Pattern.compile("\\.tree(?=\\.json)|\\.gz$");

  private static final Pattern TAU_DUMP = Pattern.compile("^dump(__.*__)?(?=(\\.\\d+){3})");

  private final String host = hostName();
  private final MountTable mounts = MountTable.read();

  /**
   * Files that have the same place hold the same measurements, of which a job may have one:
   * wall.json and wall.tree.json, or TAU's profile.0.0.0 and dump.0.0.0.
   */
  public static Path placeOf(Path file) {
    String name = VARIANT.matcher(String.valueOf(file.getFileName())).replaceAll("");
    return file.resolveSibling(TAU_DUMP.matcher(name).replaceFirst("profile"));
  }

  /**
   * The names of a file.
   *
   * @param file its real path
   * @param given the rank that the user gave
   * @param ranks those that the file has
   */
  public List<String> of(Path file, OptionalInt given, Set<Integer> ranks) {
    List<String> names = new ArrayList<>();
    for (String place :
        Stream.concat(Stream.of(host + ":" + file), mounts.nameOf(file).stream()).toList()) {
      if (given.isEmpty()) {
        names.add(FileNotice.name(place));
      }
      // Giving the rank that a file has anyway must not make it another file.
      (given.isPresent() ? Set.of(given.getAsInt()) : ranks.size() == 1 ? ranks : Set.<Integer>of())
          .forEach(rank -> names.add(FileNotice.name(place + "\n" + rank)));
    }
    return names;
  }

  /** The source that release 0.1 gave it. */
  public String pathSource(Input input) {
    return input.isPiped() ? input.identity() : host + ":" + input.identity();
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return System.getenv().getOrDefault("HOSTNAME", "localhost");
    }
  }
}
