package io.rankgrove.readers.internal.runs;

import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Formats that are known and not read, each with the way to one that is. */
final class UnreadFormats {
  private record Unread(String name, String remedy, Predicate<Input> test) {}

  private static final List<Unread> ALL =
      List.of(
          new Unread(
              "perf's binary recording",
              "convert it with 'perf script -i FILE > app.perf'",
              magic(0, "PERFILE2", "2ELIFREP")),
          new Unread(
              "a report of Nsight Systems",
              "convert it with 'nsys export --type sqlite FILE'",
              magic(0, "NVIDIA Tegra Profiler Report").or(named("nsys-rep", "qdrep"))),
          new Unread(
              "an OTF2 trace",
              "make a Cube profile of it with 'otf-profiler --cube -i FILE', or have Score-P write"
                  + " profile.cubex with SCOREP_ENABLE_PROFILING=true",
              magic(2, "OTF2\0").or(named("otf2"))),
          new Unread(
              "a callgrind profile",
              "convert it with 'gprof2dot -f callgrind -n 0 -e 0 FILE > app.dot'",
              text("\\A# callgrind format").or(text("(?m)^events: \\w").and(text("(?m)^fn=")))),
          new Unread(
              "a profile in pprof's legacy format",
              "convert it with 'pprof -proto PROGRAM FILE > app.pb.gz'",
              text("\\A(?:heap profile: *\\d+:|\\w+ profile: total \\d|--- (?:heapz|threadz|contention|mutex))")
                  // The CPU profiles of gperftools start with the words 0, 3 and 0.
                  .or(
                      magic(
                          0,
                          "\0".repeat(8) + "\3" + "\0".repeat(15),
                          "\0\0\0\0\3" + "\0".repeat(7)))),
          new Unread(
              "gprof's gmon.out",
              "convert it with 'gprof PROGRAM FILE | gprof2dot -n 0 -e 0 > app.dot'",
              magic(0, "gmon\1\0\0\0", "gmon\0\0\0\1")),
          new Unread(
              "a Perfetto trace",
              "convert it with 'traceconv json FILE trace.json'",
              named("pftrace", "perfetto-trace").and(text("\\A[\\[{]").negate())),
          new Unread(
              "a V8 profile in the older layout, or of the heap",
              "record with 'node --cpu-prof'",
              input ->
                  input.hasJsonKey("/head/functionName") || input.hasJsonKey("/head/callFrame")),
          new Unread(
              "UTF-16 text without a byte-order mark",
              "convert it with 'iconv -f UTF-16LE -t UTF-8', or from UTF-16BE",
              text("\\A\\x00?(?:[\\p{Print}\\s]\\x00){6}")));

  private UnreadFormats() {}

  static boolean has(Input input) {
    return ALL.stream().anyMatch(format -> format.test.test(input));
  }

  /** Says what the file is and what to do with it, if it has such a format. */
  static void refuse(Input input) {
    for (Unread format : ALL) {
      if (format.test.test(input)) {
        throw ReadErrors.in(
            input.name(), "it is %s, which is not read; %s".formatted(format.name, format.remedy));
      }
    }
  }

  private static Predicate<Input> magic(int offset, String... choices) {
    return input -> Stream.of(choices).anyMatch(magic -> input.head().hasMagic(offset, magic));
  }

  private static Predicate<Input> named(String... extensions) {
    return input -> Stream.of(extensions).anyMatch(end -> input.fileName().endsWith("." + end));
  }

  private static Predicate<Input> text(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return input -> pattern.matcher(input.head().text()).find();
  }
}
