package io.rankgrove.views.timeline;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.timeline.Categories;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.views.option.Given;
import io.rankgrove.views.option.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Reads the settings that choose the ranges of a timeline. */
record TimelineChoices(Given given) {
  static final Setting CATEGORY =
      new Setting(
          "category",
          "A,B,...",
          "Show only these (default: all that occur). Built in are compute, nccl, mpi,"
              + " communication and busy.");
  static final Setting OVERLAP =
      new Setting("overlap", "A,B", "Add the time in both categories, as A&B. May be repeated.");
  static final Setting DEFINE =
      new Setting(
          "define",
          "NAME[:CATEGORY]=REGEX",
          "Make a category of the ranges whose names have a match. May be repeated.");
  static final Setting RANK = new Setting("rank", "LIST", "Only these ranks, such as 0,4-7.");
  static final Setting THREAD = new Setting("thread", "LIST", "Only these threads.");
  static final Setting STREAM =
      new Setting(
          "stream", "REGEX", "Only the streams whose names, such as 'device 0 stream 7', match.");

  private static final Pattern DEFINITION = Pattern.compile("(?s)([^:=,&]+)(?::([^=]+))?=(.+)");
  private static final Pattern RUN = Pattern.compile("(\\d{1,9})(?: ?- ?(\\d{1,9}))?");

  Categories definitions() {
    Categories categories = new Categories();
    for (String text : given.all(DEFINE)) {
      Matcher parts = DEFINITION.matcher(text);
      if (!parts.matches()) {
        throw Given.needs(DEFINE, "NAME=REGEX, such as gemm=sgemm|cutlass", text);
      }
      String within = parts.group(2);
      categories.define(
          parts.group(1).strip(),
          within == null ? null : within.strip(),
          Given.finding(DEFINE, parts.group(3).strip()));
    }
    return categories;
  }

  List<String> shown() {
    return given.items(CATEGORY).stream().distinct().toList();
  }

  List<List<String>> overlaps() {
    List<List<String>> overlaps = new ArrayList<>();
    for (String text : given.all(OVERLAP)) {
      List<String> names = Given.items(OVERLAP, text);
      if (names.size() < 2) {
        throw Given.needs(OVERLAP, "two categories, such as nccl,compute", text);
      }
      overlaps.add(names);
    }
    return overlaps.stream().distinct().toList();
  }

  TimelineQuery.Filter filter() {
    List<Run> ranks = runs(RANK);
    boolean oneRank = ranks.size() == 1 && ranks.get(0).first == ranks.get(0).last;
    return new TimelineQuery.Filter(
        oneRank ? Scope.ALL.withRank(ranks.get(0).first) : Scope.ALL,
        anyOf(ranks),
        anyOf(runs(THREAD)),
        given.text(STREAM).map(regex -> Given.finding(STREAM, regex)).orElse(stream -> true));
  }

  private record Run(int first, int last) {}

  private List<Run> runs(Setting setting) {
    List<Run> runs = new ArrayList<>();
    for (String text : given.all(setting)) {
      for (String item : Given.items(setting, text)) {
        Matcher ends = RUN.matcher(item);
        int first = ends.matches() ? Integer.parseInt(ends.group(1)) : -1;
        int last = first < 0 || ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
        if (first < 0 || last < first) {
          throw Given.needs(setting, "numbers such as 0,4-7", text);
        }
        runs.add(new Run(first, last));
      }
    }
    return runs;
  }

  private static IntPredicate anyOf(List<Run> runs) {
    return number ->
        runs.isEmpty() || runs.stream().anyMatch(run -> run.first <= number && number <= run.last);
  }
}
