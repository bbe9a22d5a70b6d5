package io.rankgrove.client.internal;

import io.rankgrove.schemas.Rejection;
import java.util.List;

/**
 * What became of a delivery's records. The first three count fragments.
 *
 * @param pending records, markers included, that are stored but not known to be merged
 * @param removedEarlier whether a revision took the place of its source's earlier version
 * @param outdated whether a file does not count, as the job has a later version of it
 * @param rejections the first {@link #MAX_REJECTIONS}, without their content
 */
public record DeliveryReport(
    int applied,
    int repeated,
    int rejected,
    int pending,
    boolean removedEarlier,
    boolean outdated,
    List<Rejection> rejections) {
  public static final int MAX_REJECTIONS = 100;
}
