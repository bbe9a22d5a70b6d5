package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.scaling.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which parameters some runs vary, and which runs repeat each point. */
final class ExperimentDesign {
  private static final int NAMES_LISTED = 8;

  final List<String> parameters;
  final SortedMap<Point, List<ScalingRun>> runsByPoint = new TreeMap<>();
  final List<Message> warnings = new ArrayList<>();
  private final List<ParameterCandidates> runs;

  /**
   * Takes one or more runs.
   *
   * @param chosen the parameters to take; none for those that vary
   * @throws BadInputException naming a run that does not fit, or if all are at one point
   */
  ExperimentDesign(List<ScalingRun> given, List<String> chosen) {
    runs = given.stream().map(ParameterCandidates::new).toList();
    parameters = chosen.isEmpty() ? independent(varying()) : chosen;
    for (ParameterCandidates run : runs) {
      runsByPoint.computeIfAbsent(point(run), unused -> new ArrayList<>()).add(run.run);
    }
    if (runsByPoint.size() < 2) {
      throw singlePoint();
    }
    NumberTexts.checkParameters(parameters);
    for (String name : runs.get(0).declared().keySet()) {
      if (!parameters.contains(name) && variesWithin(this::point, run -> run.comparable(name))) {
        warnings.add(Message.text("runs that differ in " + name + " are taken as repetitions"));
      }
    }
  }

  private Point point(ParameterCandidates run) {
    return Point.of(parameters.stream().mapToDouble(run::value).toArray());
  }

  private List<String> varying() {
    ParameterCandidates first = runs.get(0);
    Set<String> declared = first.declared().keySet();
    for (ParameterCandidates run : runs) {
      if (!run.declared().keySet().equals(declared)) {
        throw new BadInputException(
            Message.of(
                "%s has %s, but %s has %s; give all runs the same, or choose with %s",
                run.run.name(),
                run.describeNames(),
                first.run.name(),
                first.describeNames(),
                Message.option("parameter")));
      }
    }
    List<String> varying =
        declared.stream().filter(name -> varies(run -> run.comparable(name))).toList();
    // Whoever names runs after their parameters has named all that matter.
    boolean complete = !varying.isEmpty() && !first.run.named().isEmpty();
    if (complete || !Collections.disjoint(declared, ParameterCandidates.RANK_COUNT)) {
      return varying;
    }
    if (variesWithin(
        run -> varying.stream().map(run::comparable).toList(), ParameterCandidates::rankCount)) {
      return Stream.concat(Stream.of(ParameterCandidates.RANK_COUNT.get(0)), varying.stream())
          .toList();
    }
    boolean isRankCount =
        varying.stream()
            .anyMatch(name -> runs.stream().allMatch(run -> run.value(name) == run.rankCount()));
    if (!isRankCount && varies(ParameterCandidates::rankCount)) {
      warnings.add(
          Message.of(
              "the rank count changes along with %s; to model over it, give %s",
              String.join(", ", varying), Message.option("parameter", "p")));
    }
    return varying;
  }

  /**
   * Keeps one of any parameters that change in lockstep, as the problem does with the ranks under
   * weak scaling. Together, none of them would ever vary alone, and every model would be constant.
   */
  private List<String> independent(List<String> varying) {
    List<String> kept = new ArrayList<>();
    List<String> rankCountFirst =
        varying.stream()
            .sorted(Comparator.comparing(name -> !ParameterCandidates.RANK_COUNT.contains(name)))
            .toList();
    for (String name : rankCountFirst) {
      Optional<String> leader =
          kept.stream().filter(other -> decides(other, name) && decides(name, other)).findFirst();
      if (leader.isPresent()) {
        warnings.add(
            Message.of(
                "%s changes along with %s, so %s stands for both in the models; %s chooses otherwise",
                name, leader.get(), leader.get(), Message.option("parameter")));
      } else {
        kept.add(name);
      }
    }
    return varying.stream().filter(kept::contains).toList();
  }

  private boolean decides(String parameter, String other) {
    return !variesWithin(run -> run.value(parameter), run -> run.value(other));
  }

  private boolean varies(Function<ParameterCandidates, Object> value) {
    return variesWithin(run -> "", value);
  }

  private boolean variesWithin(
      Function<ParameterCandidates, Object> group, Function<ParameterCandidates, Object> value) {
    Map<Object, Object> firsts = new HashMap<>();
    return runs.stream()
        .anyMatch(
            run ->
                !firsts
                    .computeIfAbsent(group.apply(run), unused -> value.apply(run))
                    .equals(value.apply(run)));
  }

  private BadInputException singlePoint() {
    String first = runs.get(0).run.name();
    List<String> keys =
        runs.get(0).metadata().keySet().stream()
            .filter(key -> runs.stream().allMatch(run -> isNumber(run.metadata().get(key))))
            .filter(key -> varies(run -> run.value(key)))
            .limit(NAMES_LISTED)
            .toList();
    return new BadInputException(
        Message.of(
            "%s; a model needs runs that differ in %s%s",
            runs.size() == 1
                ? first + " is a single point"
                : "all %d runs, such as %s, are at a single point".formatted(runs.size(), first),
            parameters.isEmpty()
                ? Message.of(
                    "their rank count or in a parameter, as given by ingest %s or a name like app.p8.n20.r1",
                    Message.option("param"))
                : String.join(" or ", parameters),
            keys.isEmpty()
                ? ""
                : Message.of(
                    "; %s also takes metadata, and these differ: %s",
                    Message.option("parameter"), String.join(", ", keys))));
  }

  private static boolean isNumber(@Nullable String text) {
    return text != null && NumberTexts.parse(text.strip()).isPresent();
  }
}
