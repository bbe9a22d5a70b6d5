package io.rankgrove.intake.pyroscope;

import io.rankgrove.intake.pyroscope.Push.Habit;
import io.rankgrove.intake.pyroscope.PushedProfile.Reading;
import io.rankgrove.intake.pyroscope.PushedProfile.Share;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.folded.FoldedFormat;
import io.rankgrove.readers.internal.jfr.JfrFormat;
import io.rankgrove.readers.internal.pprof.ProfileMoment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A request to {@code /ingest}: one profile, which its query describes. */
public final class IngestRequest {
  /** The name of a body that is no form. */
  public static final String BODY = "body";

  private static final String PROFILE = "profile";
  private static final String PREVIOUS = "prev_profile";
  private static final String CONFIG = "sample_type_config";
  private static final String JFR = "jfr";

  /** Java's field {@code labels} has only those of single samples. */
  public static final List<String> FIELDS = List.of(PROFILE, PREVIOUS, CONFIG, JFR);

  private static final Pattern TYPED_NAME =
      Pattern.compile(
          "(.+)\\.(cpu|itimer|wall|(?:inuse|alloc)_(?:objects|space)|goroutines|live|exceptions"
              + "|(?:mutex|block|lock)_(?:count|duration)|alloc_(?:in_new|outside)_tlab_(?:objects|bytes))");
  private static final Set<String> JFR_LEVELS = Set.of("LiveObject", "MallocNotFreed");
  private static final Map<String, Metric> JFR_CLOCKS =
      Map.of("ExecutionSample", PushedProfile.CPU, "WallClockSample", PushedProfile.WALL);
  private static final long NS_PER_SECOND = 1_000_000_000;

  private final IngestQuery query;
  private final PushOrigin origin;
  private final Limits limits;
  private final String format;
  private final long fromNs;
  private final long untilNs;
  private final double secondsPerSample;

  /** Refuses a wrong query, which needs none of the body. */
  public IngestRequest(
      List<Map.Entry<String, String>> parameters, PushOrigin origin, Limits limits) {
    this.origin = origin;
    this.limits = limits;
    query = new IngestQuery(parameters);
    format = query.get("format");
    if (!format.matches("|folded|collapsed|groups|pprof|jfr")) {
      throw query.wrong("format", "folded, pprof or jfr");
    }
    secondsPerSample = query.secondsPerSample();
    untilNs = query.timeNs("until");
    long statedNs = query.timeNs("from") == 0 ? untilNs : query.timeNs("from");
    // Go's agent rounds down the start of its first profiles, and the end of those that it flushes.
    boolean isGo = query.get("spyName").equals("gospy");
    boolean isRounded = isGo && statedNs % NS_PER_SECOND == 0 && untilNs % NS_PER_SECOND != 0;
    fromNs = isRounded ? startOfFirstInterval(statedNs, untilNs) : statedNs;
    if (untilNs > 0 && untilNs < fromNs && !isGo) {
      throw query.wrong("until", "a time that is not before 'from'");
    }
  }

  /**
   * The start was rounded down to a multiple of the agent's interval, and the end is one interval
   * after the real start. With an unusual interval, the start is unknown.
   */
  private static long startOfFirstInterval(long roundedNs, long untilNs) {
    return LongStream.of(15, 10, 5, 20, 30, 60)
        .map(seconds -> seconds * NS_PER_SECOND)
        .filter(
            intervalNs -> roundedNs % intervalNs == 0 && (untilNs - roundedNs) / intervalNs == 1)
        .map(intervalNs -> untilNs - intervalNs)
        .findFirst()
        .orElse(untilNs);
  }

  /** Takes the files of the form's {@link #FIELDS}, or that of the {@link #BODY}. */
  public List<byte[]> records(Map<String, Path> parts) {
    boolean isForm = !parts.containsKey(BODY);
    if (format.equals(JFR)) {
      return jfr(required(parts, isForm ? JFR : BODY));
    }
    return isForm || format.equals("pprof")
        ? pprof(required(parts, isForm ? PROFILE : BODY), parts)
        : folded(required(parts, BODY));
  }

  private List<byte[]> pprof(Input input, Map<String, Path> parts) {
    PushLabels labels = query.labels(query.application());
    Reading reading = PprofTypes.read(input);
    PushedProfile profile =
        new PprofTypes(
                reading, labels, part(parts, CONFIG).map(PprofTypes::readConfig).orElse(Map.of()))
            .profile(part(parts, PREVIOUS).map(PprofTypes::read).orElse(null));
    return untilNs > 0
        ? records(labels, profile, habit())
        : new Push(labels, profile, reading.startNs(), reading.endNs(), "", origin, habit())
            .records(limits);
  }

  private List<byte[]> jfr(Input input) {
    PushedProfile profile =
        new PushedProfile(
            Reading.of(input, out -> JfrFormat.readInterval(input, out)),
            PushedProfile.JFR,
            event ->
                JFR_CLOCKS.containsKey(event.name())
                    ? timed(event, JFR_CLOCKS.get(event.name()))
                    : List.of(Share.of(event, JFR_LEVELS.contains(event.name()))));
    return records(query.labels(query.application()), profile, habit());
  }

  /** Folded stacks have no room for labels, so even an agent sends a push for each value. */
  private List<byte[]> folded(Input input) {
    Matcher name = TYPED_NAME.matcher(query.application());
    boolean isTyped = name.matches();
    String units = query.get("units");
    String type = isTyped ? name.group(2) : units.matches("|samples") ? "cpu" : units;
    PushedProfile profile =
        new PushedProfile(
            Reading.of(input, out -> new FoldedFormat().read(input, OptionalInt.empty(), out)),
            type,
            samples -> sharesOfFolded(type));
    return records(
        query.labels(isTyped ? name.group(1) : query.application()), profile, Habit.SCRIPT);
  }

  private List<Share> sharesOfFolded(String type) {
    if (type.matches("cpu|itimer")) {
      return timed(Metric.exclusive("samples", "count"), PushedProfile.CPU);
    }
    if (type.equals("wall")) {
      return timed(Metric.exclusive("wall_samples", "count"), PushedProfile.WALL);
    }
    boolean isLevel = ProfileMoment.isGauge(type) && !type.equals("objects");
    isLevel |= query.get("aggregationType").equals("average");
    return List.of(
        type.matches(".*(_duration|nanoseconds)")
            ? new Share(Metric.exclusive(type, "sec"), 1.0 / NS_PER_SECOND, isLevel)
            : Share.of(
                Metric.exclusive(type, type.matches(".*(space|bytes)") ? "bytes" : "count"),
                isLevel));
  }

  private List<Share> timed(Metric samples, Metric clock) {
    return List.of(new Share(clock, secondsPerSample, false), Share.of(samples, false));
  }

  private List<byte[]> records(PushLabels labels, PushedProfile profile, Habit habit) {
    return new Push(labels, profile, fromNs, untilNs, "", origin, habit).records(limits);
  }

  private Habit habit() {
    return query.get("spyName").isEmpty() ? Habit.SCRIPT : Habit.AGENT;
  }

  private Input required(Map<String, Path> parts, String name) {
    return part(parts, name)
        .orElseThrow(
            () ->
                new BadInputException(
                    "the form has no field '%s'; send a pprof profile as 'profile', or a flight recording as 'jfr' with format=jfr"
                        .formatted(name)));
  }

  private Optional<Input> part(Map<String, Path> parts, String name) {
    return Optional.ofNullable(parts.get(name)).map(path -> Input.of(path, limits));
  }
}
