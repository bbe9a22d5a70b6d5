package io.rankgrove.model;

/** The place of a record among those of its sender, by which a repeat is told. */
@Internal
public record SequenceStamp(
    Sender sender, long sequence, int part, int partCount, boolean cumulative) {
  public static final int MAX_PARTS = 65_536;
  public static final int MAX_SOURCE_LENGTH = 4_608;

  /** Refuses an impossible place. */
  public void check() {
    if (sender.rank() < 0 || sender.thread() < 0 || sequence < 0) {
      throw RejectReason.BAD_FIELD.because(
          "rank %d, thread %d, sequence %d: none of them may be negative",
          sender.rank(), sender.thread(), sequence);
    }
    if (part < 0 || part >= partCount || partCount > MAX_PARTS) {
      throw RejectReason.BAD_FIELD.because(
          "part %d of %d is impossible; parts count from 0, and there are at most %,d",
          part, partCount, MAX_PARTS);
    }
    if (sender.isFile() && !cumulative) {
      throw RejectReason.BAD_FIELD.because(
          "sources that start with '%s' are reserved for profile files; choose another",
          Sender.FILE_PREFIX);
    }
    if (sender.source().isEmpty() || sender.source().length() > MAX_SOURCE_LENGTH) {
      throw RejectReason.BAD_FIELD.because(
          "a record needs a source, of at most %,d characters", MAX_SOURCE_LENGTH);
    }
  }
}
