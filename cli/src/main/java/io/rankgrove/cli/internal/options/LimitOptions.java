package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Option;

/** The mixin for {@code --limit NAME=N}. */
@FromEnvironment
public final class LimitOptions {
  @Option(
      names = "--limit",
      paramLabel = "NAME=N",
      split = ",\\s*(?=\\p{Alpha})",
      splitSynopsisLabel = ",",
      completionCandidates = Names.class,
      description = "Change a limit: ${COMPLETION-CANDIDATES}.")
  private List<String> settings = new ArrayList<>();

  public Limits limits() {
    Limits limits = Limits.DEFAULT;
    for (String setting : settings) {
      String[] nameAndValue = setting.split("=", 2);
      Limit limit = named(nameAndValue[0].strip());
      try {
        String value = nameAndValue.length < 2 ? "" : nameAndValue[1].strip();
        limits = limits.with(limit, Long.parseLong(value.replaceAll("[,_]", "")));
      } catch (NumberFormatException e) {
        throw new BadInputException(
            "--limit %s needs a whole number, as in %s=%s"
                .formatted(setting, limit.option(), limit.defaultValue()),
            e);
      }
    }
    return limits;
  }

  private static Limit named(String name) {
    for (Limit limit : Limit.values()) {
      if (limit.option().equalsIgnoreCase(name)) {
        return limit;
      }
    }
    throw new BadInputException(
        "there is no limit '" + name + "'; the limits are " + String.join(", ", new Names()));
  }

  static final class Names implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(Limit.values()).map(Limit::option).iterator();
    }
  }
}
