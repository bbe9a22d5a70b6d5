package io.rankgrove.views.option;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Wording;

/** Spells options and limits as flags. */
public enum CommandLineWording implements Wording {
  FLAGS;

  @Override
  public String option(String name, String value) {
    return ("--"
            + name
            + " "
            + (value.contains("*") || value.contains(" ") ? "'" + value + "'" : value))
        .strip();
  }

  @Override
  public String limit(Limit limit) {
    return option("limit", limit.option() + "=N");
  }
}
