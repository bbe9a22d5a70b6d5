package io.rankgrove.cli.internal;

import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** A command by name. Its grammar is built only when needed, since that slows the start. */
public record CommandEntry(String name, Supplier<CommandSpec> grammar) {
  public static CommandEntry of(Class<? extends Subcommand> annotated) {
    return new CommandEntry(
        annotated.getAnnotation(Command.class).name(),
        () -> new CommandLine(annotated).getCommandSpec());
  }
}
