package io.rankgrove.readers.internal.runs;

import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Keeps a copy that lies beside its original from becoming another run, or making one ambiguous.
 */
final class FileCopies {
  private static final Pattern NUMBER = Pattern.compile("\\d+");
  private static final Pattern NO_NUMBER = Pattern.compile("\\D+");

  private FileCopies() {}

  /**
   * Numbers in names may be ranks or threads, each of which counts even if their files are equal.
   */
  private record Likeness(Path directory, String numbers, int headHash) {
    static Likeness of(Input input) {
      return new Likeness(
          input.path().resolveSibling(""),
          NO_NUMBER.matcher(input.fileName()).replaceAll(" ").strip(),
          input.headHash());
    }
  }

  static Map<Format, List<Input>> leftOut(Map<Format, List<Input>> files, Consumer<String> notes) {
    Map<Format, List<Input>> kept = new LinkedHashMap<>();
    files.forEach((format, inputs) -> kept.put(format, leftOut(inputs, notes)));
    return kept;
  }

  /**
   * Whether they are different files with one content, whose paths neither give different ranks nor
   * count them, as {@code run1/} and {@code run2/} do.
   */
  static boolean areAllOne(List<Input> files) {
    Input first = files.get(0);
    return Set.copyOf(files).size() == files.size()
        && files.stream().allMatch(file -> namedRanks(file).equals(namedRanks(first)))
        && !files.stream().allMatch(file -> withoutNumbers(file).equals(withoutNumbers(first)))
        && files.stream().allMatch(file -> file.headHash() == first.headHash())
        && files.stream().allMatch(file -> file.digest().equals(first.digest()));
  }

  static void note(Input copy, Input original, Consumer<String> notes) {
    copy.withCopies().forEach(original::addCopy);
    notes.accept(
        ReadErrors.oneLine("skipped " + copy.name() + ": it is a copy of " + original.name()));
  }

  /** By the file's name and by its directory's. */
  private static List<OptionalInt> namedRanks(Input file) {
    Path directory = file.path().toAbsolutePath().normalize().resolveSibling("");
    return List.of(
        FileRanks.named(file.fileName()), FileRanks.named(String.valueOf(directory.getFileName())));
  }

  private static String withoutNumbers(Input file) {
    return NUMBER.matcher(file.path().toAbsolutePath().normalize().toString()).replaceAll("0");
  }

  /** Of equal files, the one with the shortest name is taken for the original. */
  private static List<Input> leftOut(List<Input> inputs, Consumer<String> notes) {
    Map<Likeness, List<Input>> originals = new HashMap<>();
    Set<Input> copies = new HashSet<>();
    for (Input input :
        inputs.stream().sorted(Comparator.comparingInt(file -> file.name().length())).toList()) {
      List<Input> alike =
          originals.computeIfAbsent(Likeness.of(input), unused -> new ArrayList<>());
      Optional<Input> original =
          alike.stream().filter(other -> other.digest().equals(input.digest())).findFirst();
      if (original.isPresent()) {
        note(input, original.get(), notes);
        copies.add(input);
      } else {
        alike.add(input);
      }
    }
    return inputs.stream().filter(input -> !copies.contains(input)).toList();
  }
}
