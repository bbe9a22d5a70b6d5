package io.rankgrove.cli.internal;

import java.lang.reflect.Field;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives picocli the values of options that are marked {@link FromEnvironment}. */
record EnvironmentDefaults(Terminal terminal) implements IDefaultValueProvider {
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    return variableSetFor(argument).flatMap(terminal::variable).orElse(null);
  }

  /** The name of the argument's variable, if it has one and that is set. */
  Optional<String> variableSetFor(@Nullable ArgSpec argument) {
    if (argument instanceof OptionSpec option
        && option.userObject() instanceof Field field
        && (field.isAnnotationPresent(FromEnvironment.class)
            || field.getDeclaringClass().isAnnotationPresent(FromEnvironment.class))) {
      String name =
          "RANKGROVE"
              + option.longestName().substring(1).replace('-', '_').toUpperCase(Locale.ROOT);
      return terminal.variable(name).map(value -> name);
    }
    return Optional.empty();
  }
}
