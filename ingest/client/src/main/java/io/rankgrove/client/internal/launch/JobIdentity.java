package io.rankgrove.client.internal.launch;

import io.rankgrove.client.internal.launch.Turns.Counting;
import io.rankgrove.model.JobNames;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The job, the run and the rank that a process has by its environment. Thread-safe. */
public final class JobIdentity {
  private static final int MAX_JOB_LENGTH = 200;
  private static final int MAX_RUN_LENGTH = 64;

  /** Leaves room for any run that a recorder makes up, so that all runs have one name. */
  private static final int MAX_NAME_LENGTH = 180;

  private static final String DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
  private static final Pattern PROGRAM_FILE = Pattern.compile("([^/\\\\\\s]+)\\.(jar|java)(\\s|$)");
  private static final Path KERNEL_HOST_NAME = Path.of("/proc/sys/kernel/hostname");

  private static final JobIdentity THIS_PROCESS =
      new JobIdentity(
          new Surroundings(System.getenv(), Ancestor.ofThisProcess()),
          System.getProperty("sun.java.command", ""),
          Ancestor::hasEnded);

  private final Surroundings here;
  private final String command;
  private final Launchers launchers;
  private final LaunchedRank launched;
  private final String process;
  private final Turns turns;

  /** The command is the main class or jar, followed by its arguments. */
  JobIdentity(Surroundings here, String command, Predicate<String> hasEnded) {
    this.here = here;
    this.command = command;
    launchers = new Launchers(here);
    launched = launchers.rank();
    process =
        here.ancestry().isEmpty() ? UUID.randomUUID().toString() : here.ancestry().get(0).id();
    turns = new Turns(here, process, hasEnded);
  }

  public static JobIdentity ofThisProcess() {
    return THIS_PROCESS;
  }

  /** On Linux the kernel is asked, since a name server that is slow would hold up the job. */
  public static String host() {
    try {
      return Files.isReadable(KERNEL_HOST_NAME)
          ? Files.readString(KERNEL_HOST_NAME).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      return "";
    }
  }

  /** Such as {@code Solver-4711.0}: the program, then the scheduler's job and step. */
  public String name() {
    return JobNames.from(
        here.has("RANKGROVE_JOB")
            ? here.text("RANKGROVE_JOB")
            : (program() + launchers.schedulerSuffix()).replace('@', '_'));
  }

  public int rank() {
    return Math.max(0, launched.rank());
  }

  /** 0 if unknown. A process to which nothing gives a rank is alone. */
  public int rankCount() {
    return launched.rank() < 0 ? 1 : launched.rankCount();
  }

  /** For a rank that the program gives; 0 if unknown. */
  public int rankCountFor(int rank) {
    return LaunchedRank.countWithRoom(rank, launched.rankCount(), here.number("WORLD_SIZE"));
  }

  /** NAME@RUN for a new life of a rank. A name that has an {@code @} already stays as it is. */
  public String claimJob(String name, int rank, int rankCount) {
    if (JobNames.check(name).contains("@")) {
      return name;
    }
    String run = here.has("RANKGROVE_RUN") ? givenRun() : claimRun(name, rank, rankCount);
    return cut(name, Math.min(MAX_NAME_LENGTH, MAX_JOB_LENGTH - 1 - run.length())) + "@" + run;
  }

  private String givenRun() {
    String allowed = here.text("RANKGROVE_RUN").replaceAll("[@*?#/\\\\ \\p{Cc}]", "_");
    return allowed.equals("prev") ? "prev_" : cut(allowed, MAX_RUN_LENGTH);
  }

  private String claimRun(String name, int rank, int rankCount) {
    LaunchedRank launch = launched.rankCount() == 1 ? LaunchedRank.NONE : launched;
    List<Ancestor> ancestry = here.ancestry();
    String parent = ancestry.size() > 1 ? ancestry.get(1).id() : process;
    String starter = launch.starter().isEmpty() ? parent : launch.starter();
    Counting counting = Counting.BY_RANK;
    String scope = "";
    String text;
    if (rankCount == 1) {
      counting = Counting.IN_PROCESS;
      text = Ancestor.uniqueText(process);
    } else if (launch.isStartersOwn()) {
      text = Ancestor.uniqueText(starter);
    } else if (!launch.id().isEmpty()) {
      text = launch.id();
      scope = launch.starter();
    } else {
      counting = Counting.BY_NODE;
      // Lightning's later nodes do not know the count.
      int count = rankCount > 0 ? rankCount : here.number("WORLD_SIZE");
      text = launch.enclosingId() + launchers.common() + count;
    }
    String digest = digest(text);
    String key = digest(String.join(" ", host(), name, digest, scope));
    int turn = turns.take(key, counting, launch.slot() >= 0 ? launch.slot() : rank, starter);
    return turn > 1 ? digest + "." + turn : digest;
  }

  /** 40 bits of FNV-1a. Only ASCII counts, which every language reads alike in any locale. */
  private static String digest(String text) {
    long value = 0xCBF29CE484222325L;
    for (int character : text.chars().filter(it -> it < 0x80).toArray()) {
      value = (value ^ character) * 0x100000001B3L;
    }
    value ^= value >>> 24;
    StringBuilder digits = new StringBuilder();
    for (int shift = 0; shift < 40; shift += 5) {
      digits.append(DIGITS.charAt((int) (value >>> shift) & 31));
    }
    return digits.toString();
  }

  private static String cut(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, Character.isLowSurrogate(text.charAt(length)) ? length - 1 : length);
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
}
