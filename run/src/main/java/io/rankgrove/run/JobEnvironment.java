package io.rankgrove.run;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The changes to the command's variables, as a script for the shell. The shell itself joins them to
 * the user's values, which need not be UTF-8.
 */
final class JobEnvironment {
  private final Map<String, String> inherited;
  private final Set<String> changed = new LinkedHashSet<>();
  private final StringBuilder script = new StringBuilder();

  JobEnvironment(Map<String, String> inherited) {
    this.inherited = inherited;
  }

  static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** The user's value; empty if there is none. */
  String inherited(String name) {
    return inherited.getOrDefault(name, "");
  }

  void set(String name, String value) {
    export(name, quote(value));
  }

  void prepend(String name, String value, String separator) {
    export(name, quote(value) + "\"${%s:+%s$%s}\"".formatted(name, separator, name));
  }

  void append(String name, String value, String separator) {
    export(name, "\"${%s:+$%s%s}\"".formatted(name, name, separator) + quote(value));
  }

  /** Sets a variable to the text NAME=VALUE of another, as that is by now. */
  void carry(String carrier, String name) {
    export(carrier, "\"%s=$%s\"".formatted(name, name));
  }

  List<String> changedNames() {
    return List.copyOf(changed);
  }

  String script() {
    return script.toString();
  }

  private void export(String name, String word) {
    changed.add(name);
    script.append("export ").append(name).append('=').append(word).append('\n');
  }
}
