package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.jobs.JobFormat;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The profiles in a directory that is still being written. Where {@link ProfileRun#find} fails on a
 * bad file, this leaves the file out and goes on.
 */
public final class ProfileDirectory {
  /** Each attempt may read every file, so after these the files are tried one by one. */
  private static final int ATTEMPTS = 4;

  private final Path directory;
  private final ReadOptions options;
  private final Map<Path, Found> found = new LinkedHashMap<>();
  private final Map<Path, BadInputException> faults = new HashMap<>();

  private record Found(Format format, Input input) {}

  /**
   * A run and the way to read it.
   *
   * @param alone whether the directory has no other run
   */
  public record Plan(ProfileRun run, Profiles profiles, boolean alone) {}

  /** Recognises the profiles among these files, which lie in the directory or are claimed by it. */
  public ProfileDirectory(Path directory, List<Path> files, ReadOptions options) {
    this.directory = directory;
    this.options = options;
    Map<Path, Format> claims = claims(directory, options);
    Set<String> identities = new HashSet<>();
    for (Path file : files) {
      try {
        Input input = Input.of(file, options.limits());
        Optional.ofNullable(claims.get(file))
            .or(() -> profileFormat(input, options))
            .filter(format -> identities.add(input.identity()))
            .ifPresent(format -> found.put(file, new Found(format, Discovery.notEmpty(input))));
        input.forgetHead();
      } catch (BadInputException e) {
        faults.put(file, e);
      }
    }
  }

  /** Refuses options under which no directory could be read. */
  public static void check(ReadOptions options) {
    options.format().ifPresent(Formats::named);
  }

  /** The files in or below a directory that belong to its profiles whatever their content. */
  public static Set<Path> claimed(Path directory, ReadOptions options) {
    return claims(directory, options).keySet();
  }

  /** Whether a file starts as a profile does, or cannot even be read that far. */
  public static boolean mayBeProfile(Path file, ReadOptions options) {
    try {
      return profileFormat(Input.of(file, options.limits()), options).isPresent();
    } catch (BadInputException e) {
      return true;
    }
  }

  /** Plans the wanted runs. None, with a fault of the directory, if the grouping is ambiguous. */
  public List<Plan> plan(Predicate<ProfileRun> wanted) {
    for (int attempt = 1; !found.isEmpty(); attempt++) {
      try {
        return attempt(wanted);
      } catch (BadInputException e) {
        if (!leaveOutFileOf(e)) {
          faults.put(directory, e);
          break;
        }
        if (attempt == ATTEMPTS) {
          List.copyOf(found.values()).forEach(this::tryAlone);
        }
      }
    }
    return List.of();
  }

  /** The files that are profiles, or parts of one, and are not left out. */
  public Set<Path> profiles() {
    return found.keySet();
  }

  /** What is wrong with the files that are left out, or with the directory as a whole. */
  public Map<Path, BadInputException> faults() {
    return faults;
  }

  public ReadOptions options() {
    return options;
  }

  /** One of {@link #profiles}. */
  public Input input(Path profile) {
    return Objects.requireNonNull(found.get(profile)).input();
  }

  private List<Plan> attempt(Predicate<ProfileRun> wanted) {
    Map<Format, List<Input>> byFormat = new LinkedHashMap<>();
    for (Found file : found.values()) {
      byFormat.computeIfAbsent(file.format(), unused -> new ArrayList<>()).add(file.input());
    }
    List<ProfileRun> runs =
        ProfileRun.separate(
            ProfileRun.distinct(byFormat, options, note -> {}), List.of(directory), options);
    return runs.stream()
        .filter(wanted)
        .map(run -> new Plan(run, run.checkOptions().profiles(), runs.size() == 1))
        .toList();
  }

  private void tryAlone(Found file) {
    try {
      ProfileRun.of(Map.of(file.format(), List.of(file.input())), options, note -> {})
          .forEach(ProfileRun::profiles);
    } catch (BadInputException e) {
      leaveOutFileOf(e);
    }
  }

  /** Returns whether the failure is of one of the files. */
  private boolean leaveOutFileOf(BadInputException failure) {

    Optional<Path> named =
        found.keySet().stream()
            .filter(file -> failure.file().equals(Optional.of(file.toString())))
            .findFirst();
    named.ifPresent(found::remove);
    named.ifPresent(file -> faults.put(file, failure));
    return named.isPresent();
  }

  /** A saved job that lies among the profiles is not restored unasked. */
  private static Optional<Format> profileFormat(Input input, ReadOptions options) {
    return Formats.recogniseUnnamed(input, options)
        .filter(format -> !(format instanceof JobFormat));
  }

  private static Map<Path, Format> claims(Path directory, ReadOptions options) {
    Map<Path, Format> claims = new HashMap<>();
    for (Format format : Formats.allowedBy(options)) {
      ReadErrors.naming(directory.toString(), () -> format.claim(directory))
          .forEach(file -> claims.putIfAbsent(file, format));
    }
    return claims;
  }
}
