package io.rankgrove.server.json;

import io.rankgrove.schemas.Rejection;
import java.util.List;

/** Rejected records as the API gives them, newest first. The OpenAPI text has each field. */
public record RejectionList(List<Entry> rejections) {
  /** One record that was not merged. */
  public record Entry(
      String job,
      int rank,
      String reason,
      String message,
      long receivedMs,
      int size,
      int partition,
      long offset) {}

  public static RejectionList of(List<Rejection> rejections) {
    return new RejectionList(
        rejections.stream()
            .map(
                r ->
                    new Entry(
                        r.job(),
                        r.rank(),
                        r.reason(),
                        r.message(),
                        r.receivedMs(),
                        r.size(),
                        r.partition(),
                        r.offset()))
            .toList());
  }
}
