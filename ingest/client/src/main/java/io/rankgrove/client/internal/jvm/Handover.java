package io.rankgrove.client.internal.jvm;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the agent's recorder leaves to one that the program starts. The agent has classes of its
 * own, perhaps of another release, so only lists of texts pass between them.
 *
 * @param job empty unless the successor is the same rank of the same job. It then goes on with the
 *     agent's source, so that the rank has one life
 * @param sequences by thread number, the first that the source has not used
 * @param sent whether the agent has sent the time up to now
 * @param sampleRate the agent's samples a second
 */
public record Handover(
    String job, String source, List<Long> sequences, boolean sent, double sampleRate) {
  public static final Handover NONE = new Handover("", "", List.of(), false, 0);

  /** What a recorder is, before it has a run. */
  public record Identity(String name, int rank, int rankCount) {}

  public boolean isContinued() {
    return !job.isEmpty();
  }

  public static boolean isAgentRecording() {
    return slot().map(AtomicReference::get).isPresent();
  }

  /** For the agent. The function is called at most once. */
  public static void offer(Function<Identity, Handover> handOver) {
    slot()
        .orElseThrow()
        .set(
            asked -> {
              Handover left =
                  handOver.apply(
                      new Identity(
                          asked.get(0),
                          Integer.parseInt(asked.get(1)),
                          Integer.parseInt(asked.get(2))));
              return Stream.concat(
                      Stream.of(left.job, left.source, left.sent, left.sampleRate),
                      left.sequences.stream())
                  .map(String::valueOf)
                  .toList();
            });
  }

  /** Ends the agent's recording, if there is one. */
  public static Handover fromAgent(Identity successor) {
    return slot()
        .map(slot -> slot.getAndSet(null))
        .map(
            agent ->
                agent.apply(List.of(successor.name, "" + successor.rank, "" + successor.rankCount)))
        .map(
            left ->
                new Handover(
                    left.get(0),
                    left.get(1),
                    left.stream().skip(4).map(Long::valueOf).toList(),
                    Boolean.parseBoolean(left.get(2)),
                    Double.parseDouble(left.get(3))))
        .orElse(NONE);
  }

  @SuppressWarnings("unchecked")
  private static Optional<AtomicReference<@Nullable UnaryOperator<List<String>>>> slot() {
    try {
      Class<?> agent =
          Class.forName("io.rankgrove.agent.Agent", true, ClassLoader.getSystemClassLoader());
      return Optional.of(
          (AtomicReference<@Nullable UnaryOperator<List<String>>>)
              agent.getField("HAND_OVER").get(null));
    } catch (ReflectiveOperationException noAgent) {
      return Optional.empty();
    }
  }
}
