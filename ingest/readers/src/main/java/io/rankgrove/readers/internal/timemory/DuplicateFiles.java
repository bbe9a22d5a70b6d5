package io.rankgrove.readers.internal.timemory;

import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.timemory.ComponentSurvey.Section;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds the files of a run that hold the same measurements. */
final class DuplicateFiles {
  private DuplicateFiles() {}

  /** The ranks that each layout has of one component. */
  private static final class Coverage {
    final BitSet flat = new BitSet();
    final BitSet tree = new BitSet();
    boolean flatNamesThreads = true;

    /** Trees keep ranks and colliding paths apart, but never threads. */
    boolean prefersFlat() {
      return covers(flat, tree) && (flatNamesThreads || !covers(tree, flat));
    }

    private static boolean covers(BitSet all, BitSet some) {
      return some.stream().allMatch(all::get);
    }
  }

  private record Place(String component, int rank, int thread) {}

  /** Where a component has both a flat and a tree file, keeps the more detailed one. */
  static List<RunFile> withOneLayoutEach(List<RunFile> files, Consumer<String> notes) {
    Map<String, Coverage> coverages = new HashMap<>();
    for (RunFile file : files) {
      for (Section section : file.sections()) {
        Coverage coverage =
            coverages.computeIfAbsent(section.component().id(), id -> new Coverage());
        (section.tree() ? coverage.tree : coverage.flat).or(file.ranksOf(section));
        coverage.flatNamesThreads &= section.tree() || section.namesThreads();
      }
    }
    Set<String> readFlat = new HashSet<>(coverages.keySet());
    readFlat.removeIf(id -> !Objects.requireNonNull(coverages.get(id)).prefersFlat());
    Set<String> skippedFlat = new LinkedHashSet<>();
    Set<String> skippedTrees = new LinkedHashSet<>();
    List<RunFile> kept = new ArrayList<>();
    for (RunFile file : files) {
      Predicate<Section> isTwin =
          section -> {
            String id = section.component().id();
            Coverage coverage = Objects.requireNonNull(coverages.get(id));
            return section.tree() == readFlat.contains(id)
                && file.ranksOf(section).intersects(section.tree() ? coverage.flat : coverage.tree);
          };
      file.sections().stream()
          .filter(isTwin)
          .forEach(twin -> (twin.tree() ? skippedTrees : skippedFlat).add(file.fileName()));
      kept.add(file.keeping(isTwin.negate()));
    }
    noteSkipped(skippedFlat, "tree layout", notes);
    noteSkipped(skippedTrees, "flat layout, which has more threads or ranks", notes);
    return kept;
  }

  private static void noteSkipped(Set<String> files, String instead, Consumer<String> notes) {
    if (!files.isEmpty()) {
      notes.accept(
          "skipped " + ReadErrors.some(files) + ": the same data is read from the " + instead);
    }
  }

  /** Warns, once, of files in one layout that measure the same thread: they may be two runs. */
  static void noteSums(List<RunFile> files, Consumer<String> notes) {
    Map<Place, RunFile> owners = new HashMap<>();
    for (RunFile file : files) {
      for (Place place : places(file)) {
        RunFile earlier = owners.putIfAbsent(place, file);
        if (earlier != null) {
          String note =
              "%s and %s both hold %s of rank %s, thread %s, so their values add up; to keep"
                  + " processes apart, put rankN in their file names or give each with --rank";
          String first = earlier.input().name();
          notes.accept(
              ReadErrors.oneLine(
                  note.formatted(
                      first, file.input().name(), place.component, place.rank, place.thread)));
          return;
        }
      }
    }
  }

  private static List<Place> places(RunFile file) {
    List<Place> places = new ArrayList<>();
    for (Section section : file.sections()) {
      String id = section.component().id();
      for (Map.Entry<Integer, Set<Integer>> listed : section.threads().entrySet()) {
        int rank = file.rankOf(listed.getKey());
        listed.getValue().stream()
            .sorted()
            .forEach(thread -> places.add(new Place(id, rank, thread)));
      }
    }
    return places;
  }
}
