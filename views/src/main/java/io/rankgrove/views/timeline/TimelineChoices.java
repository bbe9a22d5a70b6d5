package io.rankgrove.views.timeline;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.timeline.Categories;
import io.rankgrove.model.internal.timeline.TimelineQuery;
import io.rankgrove.model.internal.timeline.TimelineQuery.Axis;
import io.rankgrove.model.internal.timeline.TimelineQuery.Content;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** The options that choose which time ranges a timeline shows. */
final class TimelineChoices {
  static final Option<List<String>> CATEGORY =
      Option.of(
              "category",
              "A,B,...",
              "Show only these (default: all that occur). Built in are compute, nccl, mpi,"
                  + " communication and busy.",
              OptionValue::items)
          .repeatable();
  static final Option<List<String>> OVERLAP =
      Option.of(
              "overlap",
              "A,B",
              "Add the time in both categories, as A&B. May be repeated.",
              TimelineChoices::overlap)
          .repeatable();
  static final Option<Consumer<Categories>> DEFINE =
      Option.of(
              "define",
              "NAME[:CATEGORY]=REGEX",
              "Make a category of the ranges whose names have a match. May be repeated.",
              TimelineChoices::definition)
          .repeatable();
  static final Option<List<NumberRange>> RANK =
      Option.of("rank", "LIST", "Only these ranks, such as 0,4-7.", TimelineChoices::numbers)
          .repeatable();
  static final Option<List<NumberRange>> THREAD =
      Option.of("thread", "LIST", "Only these threads.", TimelineChoices::numbers).repeatable();
  static final Option<Predicate<String>> STREAM =
      Option.of(
          "stream",
          "REGEX",
          "Only the streams whose names, such as 'device 0 stream 7', match.",
          OptionValue::regex);

  private static final Pattern DEFINITION = Pattern.compile("(?s)([^:=,&]+)(?::([^=]+))?=(.+)");
  private static final Pattern NUMBER_RANGE = Pattern.compile("(\\d{1,9})(?: ?- ?(\\d{1,9}))?");

  record NumberRange(int first, int last) {}

  private TimelineChoices() {}

  static TimelineQuery query(Arguments given, Content content, Axis axis, int mostRows) {
    Categories categories = new Categories();
    given.all(DEFINE).forEach(definition -> definition.accept(categories));
    List<List<String>> overlaps = given.all(OVERLAP).stream().distinct().toList();
    return new TimelineQuery(
        categories, given.items(CATEGORY), overlaps, content, axis, filter(given), mostRows);
  }

  private static TimelineQuery.Filter filter(Arguments given) {
    List<NumberRange> ranks = given.items(RANK);
    boolean oneRank = ranks.size() == 1 && ranks.get(0).first == ranks.get(0).last;
    return new TimelineQuery.Filter(
        oneRank ? Scope.ALL.withRank(ranks.get(0).first) : Scope.ALL,
        anyOf(ranks),
        anyOf(given.items(THREAD)),
        given.get(STREAM).orElse(stream -> true));
  }

  private static Consumer<Categories> definition(OptionValue value) {
    Matcher parts = DEFINITION.matcher(value.stripped());
    if (!parts.matches()) {
      throw value.needs("NAME=REGEX, such as gemm=sgemm|cutlass");
    }
    String within = parts.group(2);
    Predicate<String> names = new OptionValue(value.option(), parts.group(3)).regex();
    return categories ->
        categories.define(parts.group(1).strip(), within == null ? null : within.strip(), names);
  }

  private static List<String> overlap(OptionValue value) {
    if (value.items().size() < 2) {
      throw value.needs("two categories, such as nccl,compute");
    }
    return value.items();
  }

  private static List<NumberRange> numbers(OptionValue value) {
    List<NumberRange> ranges = new ArrayList<>();
    for (String item : value.items()) {
      Matcher ends = NUMBER_RANGE.matcher(item);
      int first = ends.matches() ? Integer.parseInt(ends.group(1)) : -1;
      int last = first < 0 || ends.group(2) == null ? first : Integer.parseInt(ends.group(2));
      if (first < 0 || last < first) {
        throw value.needs("numbers such as 0,4-7");
      }
      ranges.add(new NumberRange(first, last));
    }
    return ranges;
  }

  private static IntPredicate anyOf(List<NumberRange> ranges) {
    return number ->
        ranges.isEmpty()
            || ranges.stream().anyMatch(range -> range.first <= number && number <= range.last);
  }
}
