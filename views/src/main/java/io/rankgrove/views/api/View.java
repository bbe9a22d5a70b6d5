package io.rankgrove.views.api;

import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import java.util.List;
import java.util.Optional;

/**
 * A question that can be asked of jobs and files. Its command, its routes and their OpenAPI
 * description all follow from this declaration. A resource beside the class, named like it with
 * {@code .yaml} added, describes its answer as {@code components.responses} under its subject.
 *
 * <p>Every command that is run makes an instance of each view, so making one must cost nothing.
 */
public interface View {
  /** As many values as a report holds while it reads one batch. */
  long REPORT_VALUES = 6_000_000;

  /** The last part of its routes' paths. */
  String route();

  /** The name of its command, if it has one. */
  default Optional<String> command() {
    return Optional.of(route());
  }

  Help help();

  List<SourceParameter> sources();

  /** In the order of the help. */
  List<OptionGroup> optionGroups();

  /** The format that a terminal gets unless another is asked for. The API's is JSON. */
  default String terminalFormat() {
    return "table";
  }

  /** The options that make an answer smaller. */
  Message narrowing();

  /** The most values that are on the heap while it works an answer out. */
  default long workingValues(Limits limits) {
    return REPORT_VALUES;
  }

  /** Throws {@link BadInputException} for whatever is wrong without regard to the data. */
  Question question(Arguments given);

  /** Whether its routes include one below a job's path. */
  default boolean hasOneSource() {
    return sources().equals(List.of(SourceParameter.ONE));
  }

  default List<Option<?>> options() {
    return optionGroups().stream().flatMap(group -> group.options().stream()).toList();
  }

  /**
   * What a view says of itself.
   *
   * @param subject the noun in its operations' ids, such as {@code Ranks}
   * @param synopsis what follows the command's name
   * @param examples lines, as they are printed
   */
  record Help(String subject, String summary, String synopsis, String examples) {}

  /** Options under one heading of the help. */
  record OptionGroup(String heading, List<Option<?>> options) {
    public static List<OptionGroup> ofReport(Option<?>... options) {
      return List.of(new OptionGroup("The report", List.of(options)));
    }
  }
}
