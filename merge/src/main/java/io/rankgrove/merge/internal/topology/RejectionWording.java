package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Wording;

/**
 * A rejection is stored as text, and whoever reads it has the same remedy: a flag of the server.
 */
enum RejectionWording implements Wording {
  SERVE_FLAGS;

  @Override
  public String option(String name, String value) {
    return ("--" + name + " " + value).strip();
  }

  @Override
  public String limit(Limit limit) {
    return option("limit", limit.option() + "=N");
  }
}
