package io.rankgrove.readers.internal.runs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Linux's table of mounts, which gives a file a name that is the same on every host that shares its
 * file system and under every mount path.
 */
final class MountTable {
  private static final Pattern SHARED =
      Pattern.compile(
          "nfs4?|lustre|gpfs|beegfs|ceph|cifs|smb3|panfs|wekafs|pvfs2|dvs|afs|fuse\\.(glusterfs|ceph-fuse|daos|sshfs)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
  private static final int DEVICE = 2;
  private static final int ROOT = 3;
  private static final int MOUNT_POINT = 4;

  /** By mount point, the file system and the directory in it that is mounted there. */
  private final Map<String, String> mounts = new HashMap<>();

  /**
   * Parses a table.
   *
   * @param lines as in {@code /proc/self/mountinfo}
   * @param boot tells this machine's own disks from those of others, whatever it is called
   */
  MountTable(List<String> lines, String boot) {
    for (String line : lines) {
      List<String> fields = List.of(line.split(" ", -1));
      int type = fields.indexOf("-") + 1;
      // Hosts may reach one server under different addresses.
      String export = unescape(fields.get(type + 1)).replaceFirst("^.*:/", "/");
      // A container's file system may get the device number of an earlier one, but not its options.
      String volume =
          SHARED.matcher(fields.get(type)).matches()
              ? fields.get(type).replace("nfs4", "nfs") + ":" + export
              : boot + ":" + fields.get(DEVICE) + ":" + fields.get(type + 2);
      mounts.put(unescape(fields.get(MOUNT_POINT)), volume + unescape(fields.get(ROOT)));
    }
  }

  /** Empty on other systems. */
  static MountTable read() {
    try {
      byte[] table = Files.readAllBytes(Path.of("/proc/self/mountinfo"));
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      return new MountTable(new String(table, UTF_8).lines().toList(), boot);
    } catch (IOException e) {
      return new MountTable(List.of(), "");
    }
  }

  Optional<String> nameOf(Path real) {
    for (Path point = real; point != null; point = point.getParent()) {
      String mounted = mounts.get(point.toString());
      if (mounted != null) {
        return Optional.of((mounted + "/" + point.relativize(real)).replaceAll("/+", "/"));
      }
    }
    return Optional.empty();
  }

  private static String unescape(String field) {
    return ESCAPE
        .matcher(field)
        .replaceAll(
            octal ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(octal.group(1), 8))));
  }
}
