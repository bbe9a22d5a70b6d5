package io.rankgrove.client.internal.launch;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * This process or one above it, as Linux shows it in /proc.
 *
 * @param id the process number and the start time, which together never repeat until a reboot
 * @param environment as the process was given it; empty if it may not be read
 */
record Ancestor(String id, Map<String, String> environment, List<String> arguments) {
  private static final int MAX_ANCESTORS = 64;

  // In /proc/PID/stat, counted from the field after the program's name.
  private static final int PARENT_FIELD = 1;
  private static final int START_FIELD = 19;

  /** This process first. Empty without /proc. */
  static List<Ancestor> ofThisProcess() {
    List<Ancestor> ancestry = new ArrayList<>();
    String pid = Long.toString(ProcessHandle.current().pid());
    while (ancestry.size() < MAX_ANCESTORS) {
      List<String> status = status(pid);
      if (status.size() <= START_FIELD) {
        break;
      }
      Map<String, String> environment = new HashMap<>();
      for (String entry : strings(pid, "environ")) {
        int sign = entry.indexOf('=');
        if (sign > 0) {
          environment.putIfAbsent(entry.substring(0, sign), entry.substring(sign + 1).strip());
        }
      }
      ancestry.add(
          new Ancestor(pid + "-" + status.get(START_FIELD), environment, strings(pid, "cmdline")));
      pid = status.get(PARENT_FIELD);
    }
    return ancestry;
  }

  static boolean hasEnded(String id) {
    String pid = id.replaceFirst("\\D.*", "");
    List<String> status = status(pid);
    return status.size() > START_FIELD
        ? !id.equals(pid + "-" + status.get(START_FIELD))
        : Files.isDirectory(Path.of("/proc/self"));
  }

  /** Differs from that of every other process, on any machine. */
  static String uniqueText(String id) {
    String boot = read("/proc/sys/kernel/random/boot_id").strip();
    return (boot.isEmpty() ? JobIdentity.host() : boot) + " " + id;
  }

  /** The argument that follows this one. */
  Optional<String> option(String name) {
    int at = arguments.indexOf(name);
    return at >= 0 ? arguments.stream().skip(at + 1L).findFirst() : Optional.empty();
  }

  private static List<String> status(String pid) {
    String line = read("/proc/" + pid + "/stat");
    return List.of(line.substring(line.lastIndexOf(')') + 1).strip().split(" ", -1));
  }

  private static List<String> strings(String pid, String file) {
    return List.of(read("/proc/" + pid + "/" + file).split("\0", -1));
  }

  private static String read(String file) {
    try {
      return new String(Files.readAllBytes(Path.of(file)), Charset.defaultCharset());
    } catch (IOException e) {
      return "";
    }
  }
}
