package io.rankgrove.cli.internal.options;

import io.rankgrove.views.option.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Gives a command an option for each {@link Setting} of a report, and reads them back. */
public final class ReportOptions {
  private ReportOptions() {}

  public static void addTo(CommandSpec command, List<Setting> settings) {
    ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false).heading("%nThe report:%n");
    for (int i = 0; i < settings.size(); i++) {
      Setting setting = settings.get(i);
      group.addArg(
          FrameOptions.option(
              setting.word(), setting.valueLabel(), setting.choices(), setting.description(), i));
    }
    command.addArgGroup(group.build());
  }

  /** The options as a request's parameters. They ask for a table unless they name a format. */
  public static List<Map.Entry<String, String>> typed(CommandSpec command) {
    List<Map.Entry<String, String>> typed = new ArrayList<>();
    typed.add(Map.entry(Setting.FORMAT.word(), "table"));
    typed.addAll(FrameOptions.typed(command));
    return typed;
  }
}
