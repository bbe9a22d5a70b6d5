package io.rankgrove.model.internal;

/** One thread of one rank in one life of a sender: the scope of sequence numbers. */
public record Sender(String source, int rank, int thread) {
  Layer layer(long number) {
    return new Layer(rank, thread, number);
  }
}
