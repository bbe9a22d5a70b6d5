package io.rankgrove.views.frame;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Arguments in the order given. Where one is repeated that takes a single value, the last counts.
 */
record Arguments(List<Argument> list) {

  static Arguments of(List<Map.Entry<String, String>> given) {
    return new Arguments(given.stream().flatMap(entry -> Argument.of(entry).stream()).toList());
  }

  List<Argument> all(Parameter parameter) {
    return list.stream().filter(argument -> argument.parameter() == parameter).toList();
  }

  Optional<Argument> last(Parameter parameter) {
    return all(parameter).stream().reduce((earlier, later) -> later);
  }

  boolean has(Parameter parameter) {
    return last(parameter).isPresent();
  }

  /**
   * The modifiers of the step at a position: its own, and other steps' of any kind that it lacks.
   */
  Arguments modifiersOf(int step) {
    List<Argument> own =
        list.subList(step + 1, list.size()).stream()
            .takeWhile(argument -> argument.parameter().role() != Parameter.Role.STEP)
            .toList();
    Set<Parameter> kinds = own.stream().map(Argument::parameter).collect(Collectors.toSet());
    Stream<Argument> others =
        list.stream().filter(argument -> !kinds.contains(argument.parameter()));
    return new Arguments(Stream.concat(others, own.stream()).toList());
  }
}
