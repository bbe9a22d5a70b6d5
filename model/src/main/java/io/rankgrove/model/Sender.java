package io.rankgrove.model;

/** One thread of one rank in one life of a sender: the scope of sequence numbers. */
@Internal
public record Sender(String source, int rank, int thread) {
  public Layer layer(long number) {
    return new Layer(rank, thread, number);
  }
}
