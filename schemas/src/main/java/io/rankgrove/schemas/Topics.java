package io.rankgrove.schemas;

import io.rankgrove.model.BadInputException;
import java.util.regex.Pattern;

/**
 * The topics of one installation.
 *
 * @param prefix what their names start with; installations with different ones can share a cluster
 */
public record Topics(String prefix) {
  private static final Pattern ALLOWED = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  public static final Topics DEFAULT = new Topics("rankgrove");

  public Topics {
    if (!ALLOWED.matcher(prefix).matches()) {
      throw new BadInputException(
          "the topic prefix '"
              + prefix
              + "' is not allowed; use up to 100 letters, digits, dots,"
              + " dashes and underscores");
    }
  }

  /** What jobs send: fragments, deletions and revisions. */
  public String fragments() {
    return prefix + ".fragments";
  }

  /** Each job's merged tree, in chunks. Compacted. */
  public String merged() {
    return prefix + ".merged";
  }

  /** A JSON record for each job, path and metric, if the server is asked for it. Compacted. */
  public String paths() {
    return prefix + ".paths";
  }

  /** Each alert as JSON, whenever it begins, changes or ends. Compacted. */
  public String alerts() {
    return prefix + ".alerts";
  }

  /** Records that were not merged, with the reason. */
  public String rejected() {
    return prefix + ".rejected";
  }
}
