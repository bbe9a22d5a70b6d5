package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.Message;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.timemory.ComponentSurvey.Section;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A file among those of one run.
 *
 * @param sections the components to read from it, in the file's order
 * @param givenRank for a file of one process, the rank from the options or from its name
 */
record RunFile(Input input, List<Section> sections, OptionalInt givenRank) {

  private static final Pattern SUFFIX =
      Pattern.compile("(.+)[-_](\\d{1,9})(?:\\.tree)?\\.json(?:\\.gz)?", Pattern.CASE_INSENSITIVE);

  /** Places a file that is one of {@code fileCount}. */
  static RunFile of(Input input, List<Section> sections, OptionalInt rankOption, int fileCount) {
    RunFile file = new RunFile(input, sections, OptionalInt.empty());
    if (file.holdsOneRank()) {
      return new RunFile(
          input, sections, rankOption.isPresent() ? rankOption : file.rankInName(fileCount));
    }
    if (rankOption.isPresent()) {
      throw ReadErrors.in(
          input.name(),
          Message.of(
              "it holds %s ranks, so it cannot be given the rank %s; leave out %s",
              file.listedRanks().count(), rankOption.getAsInt(), Message.option("rank")));
    }
    return file;
  }

  RunFile keeping(Predicate<Section> wanted) {
    return new RunFile(input, sections.stream().filter(wanted).toList(), givenRank);
  }

  String fileName() {
    return String.valueOf(input.path().getFileName());
  }

  int rankOf(int listedRank) {
    return givenRank.orElse(listedRank);
  }

  /** The ranks of the run on which the section has regions. */
  BitSet ranksOf(Section section) {
    BitSet ranks = new BitSet();
    section.threads().forEach((rank, threads) -> ranks.set(rankOf(rank), !threads.isEmpty()));
    return ranks;
  }

  /**
   * Says which ranks to expect. Headers give the run's rank count even where ranks were collapsed,
   * so it counts only where the file keeps them apart.
   *
   * @param alone whether no other file adds ranks to this one's components
   */
  void declareRanks(FragmentMaker out, boolean alone) {
    int declared = sections.stream().mapToInt(Section::declaredRanks).max().orElse(0);
    int listed = listedRanks().max().orElse(0) + 1;
    if (givenRank.isPresent()) {
      out.partOf(givenRank.getAsInt() < declared ? declared : 0);
      return;
    }
    int count =
        sections.stream().anyMatch(Section::namesRanks) ? Math.max(declared, listed) : listed;
    if (alone || !holdsOneRank()) {
      out.wholeRun(count);
      if (count < declared && sections.stream().noneMatch(Section::tree)) {
        out.metadata(MetricScan.COLLAPSED_RANKS, String.valueOf(declared));
      }
    } else {
      out.partOf(count);
    }
  }

  private boolean holdsOneRank() {
    return listedRanks().count() <= 1;
  }

  private IntStream listedRanks() {
    return sections.stream()
        .flatMap(s -> s.threads().keySet().stream())
        .mapToInt(r -> r)
        .distinct();
  }

  /** timemory's own suffix, as in {@code wall-3.json}, is a process id as often as a rank. */
  private OptionalInt rankInName(int fileCount) {
    OptionalInt named = FileRanks.named(fileName());
    if (named.isPresent()) {
      return named;
    }
    Matcher suffix = SUFFIX.matcher(fileName());
    if (suffix.matches()) {
      int number = Integer.parseInt(suffix.group(2));
      String stem = suffix.group(1);
      if (sections.stream()
          .anyMatch(
              s -> s.component().labels(stem) && number < Math.max(s.declaredRanks(), fileCount))) {
        return OptionalInt.of(number);
      }
    }
    return OptionalInt.empty();
  }
}
