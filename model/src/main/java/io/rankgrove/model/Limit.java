package io.rankgrove.model;

import java.util.Locale;

/** A bound on input, with its default. */
public enum Limit {
  /** Levels of a call path. */
  DEPTH(10_000),
  /** UTF-8 bytes of a node's label together with its attributes. */
  LABEL_BYTES(64 * 1024),
  /** Nodes of a job, checked per partition. */
  NODES(2_000_000),
  /** Metrics of a job, checked per partition. */
  METRICS(1_000),
  /** Ranks of a job. */
  RANKS(1_048_576),
  /** Time ranges kept of the deltas of one thread. Past that, older ones are coarsened. */
  RANGES(250_000),
  /** Bytes of one input file after decompression. */
  INPUT_BYTES(4L << 30),
  /** Rows times columns of one frame. */
  FRAME_VALUES(25_000_000),
  /** Bytes of one frame as the HTTP API writes it, by estimate. */
  REPLY_BYTES(2L << 30),
  /** Bytes of the profiles that are sent along with one request for a frame. */
  UPLOAD_BYTES(256L << 20);

  private final long defaultValue;

  Limit(long defaultValue) {
    this.defaultValue = defaultValue;
  }

  public long defaultValue() {
    return defaultValue;
  }

  /** The name by which users set it, such as {@code label-bytes}. */
  @Internal
  public String option() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
