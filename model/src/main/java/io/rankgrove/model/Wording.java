package io.rankgrove.model;

import java.util.List;

/** How one kind of user names options and limits, such as by flags or by query parameters. */
@Internal
public interface Wording {
  /** For programs that use the libraries. */
  Wording JAVA =
      new Wording() {
        @Override
        public String option(String name, String value) {
          return "'" + (value.isEmpty() ? name : name + "=" + value) + "'";
        }

        @Override
        public String limit(Limit limit) {
          return "Limits.with(Limit." + limit + ", N)";
        }
      };

  /** An option, set to the value unless that is empty. */
  String option(String name, String value);

  /** What changes a limit. It stands after "raise it with". */
  String limit(Limit limit);

  default List<String> spell(List<Message> messages) {
    return messages.stream().map(message -> message.in(this)).toList();
  }
}
