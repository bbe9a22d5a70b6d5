package io.rankgrove.views.format;

import io.rankgrove.views.api.Answer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a frame came about, as far as a drawing of it must know.
 *
 * @param options those that chose its numbers, as on a command line
 * @param callers whether each node has its callers below it
 * @param wholes present if the numbers are a statistic over ranks, and so do not add up. It has, by
 *     column, that statistic of the whole tree where it is known
 * @param origins by the path id of a folded or filtered tree's node, where that node comes from
 * @param reports the answers of other views for the same job, by the name that the page knows
 */
public record Derivation(
    List<String> options,
    boolean callers,
    Optional<Map<String, Double>> wholes,
    Map<Long, Origin> origins,
    Map<String, Answer.Body> reports) {
  /**
   * Such a node's place in its job.
   *
   * @param pathId of the first path that it stands for
   * @param paths how many paths it stands for, without the frames that were folded into it
   * @param hasInnerFrames whether any were
   */
  public record Origin(long pathId, int paths, boolean hasInnerFrames) {}
}
