package io.rankgrove.model;

/** Why a record was not merged. Later releases may add reasons. */
public enum RejectReason {
  /** The bytes are not in Avro's single-object encoding. */
  NOT_AVRO,
  /** The schema fingerprint is not one that this release reads. */
  UNKNOWN_SCHEMA,
  /** The bytes do not follow the schema that they name. */
  MALFORMED,
  /** The job, rank, sequence or another single field has an impossible value. */
  BAD_FIELD,
  /** The nodes do not form a tree or a call graph. */
  BAD_SHAPE,
  /** A column does not fit the shape or its metric. */
  BAD_COLUMN,
  /** A time range ends before it starts, or does not fit its track. */
  BAD_RANGE,
  /** The rank declared this metric differently before. */
  METRIC_REDECLARED,
  /** The record, or the job with it, is past a limit. */
  LIMIT_EXCEEDED;

  /** An exception for this reason, with a message formatted as by {@link Message#of}. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would add a dependency for users.
  @Internal
  public InvalidFragmentException because(String format, Object... arguments) {
    return new InvalidFragmentException(this, Message.of(format, arguments));
  }
}
