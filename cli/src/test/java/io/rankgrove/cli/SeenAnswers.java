package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.testing.IndependentMerge.Row;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The questions to ask about a {@link SteadyLoad}, and how far the answers of all instances have
 * got. Each answer must be whole, and not behind any that came before its question. Thread-safe.
 */
final class SeenAnswers {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String STEADY = ApiClient.jobPath(SteadyLoad.JOB);
  private static final int NOT_FOUND = 404;

  private final SteadyLoad load;
  private final Map<Integer, Integer> deltasByRank = new ConcurrentHashMap<>();
  private final Map<Instance, Integer> roundsByInstance = new ConcurrentHashMap<>();
  private final Map<String, Long> counters = new ConcurrentHashMap<>();

  /** Twice the rounds, and one more once the deletion that follows them has been seen. */
  private final Map<Integer, Integer> rebornStepsByRank = new ConcurrentHashMap<>();

  interface Check {
    void accept(HttpResponse<String> answer) throws IOException;
  }

  /** Made just before it is asked, since its check holds what had been seen by then. */
  record Question(String target, Check check) {}

  SeenAnswers(SteadyLoad load) {
    this.load = load;
  }

  /** The most deltas of every rank that the instance has given. */
  int rounds(Instance instance) {
    return roundsByInstance.getOrDefault(instance, 0);
  }

  Question frame(Instance instance) {
    Map<Integer, Integer> before = Map.copyOf(deltasByRank);
    return new Question(
        STEADY + "/frame?format=json",
        answer -> {
          Map<Integer, Integer> deltas = SteadyLoad.deltasIn(ServeProcess.rowsOf(body(answer)));
          deltas.forEach(
              (rank, count) -> {
                assertThat(count)
                    .as("deltas of rank %d", rank)
                    .isGreaterThanOrEqualTo(before.getOrDefault(rank, 0));
                deltasByRank.merge(rank, count, Math::max);
              });
          roundsByInstance.merge(instance, Collections.min(deltas.values()), Math::max);
        });
  }

  /** A window has all that frames have shown of its time, and no more than was sent in it. */
  Question history() {
    List<Integer> before = List.copyOf(deltasByRank.values());
    return new Question(
        STEADY + "/history?path=main&metric=time",
        answer -> {
          int covered = 0;
          for (JsonNode window : JSON.readTree(body(answer)).path("points")) {
            int from = load.roundAt(window.path("startMs").asLong());
            int until = load.roundAt(window.path("endMs").asLong());
            assertThat(from).as("the start of %s", window).isEqualTo(covered);
            int seen = before.stream().mapToInt(n -> Math.max(0, Math.min(n, until) - from)).sum();
            assertThat(window.path("value").asDouble())
                .as("deltas in %s", window)
                .isBetween((double) seen, (double) SteadyLoad.RANKS.size() * (until - from));
            covered = until;
          }
          for (int seen : before) {
            assertThat(covered).as("rounds in the history").isGreaterThanOrEqualTo(seen);
          }
        });
  }

  /** Each window of a rank has just the work of its deltas so far, which frames may have shown. */
  Question loads() {
    Map<Integer, Integer> before = Map.copyOf(deltasByRank);
    return new Question(
        STEADY + "/loads",
        answer -> {
          JsonNode loads = JSON.readTree(body(answer));
          assertThat(loads.path("ranks")).hasSameSizeAs(SteadyLoad.RANKS);
          for (JsonNode rank : loads.path("ranks")) {
            int deltas = load.roundAt(rank.path("mergedUntilMs").asLong());
            assertThat(deltas)
                .as("deltas in %s", rank)
                .isGreaterThanOrEqualTo(before.getOrDefault(rank.path("rank").asInt(), 0));
            for (int i = 0; i < loads.path("windows").size(); i++) {
              JsonNode window = loads.path("windows").get(i);
              int from = Math.min(deltas, load.roundAt(window.path("startMs").asLong()));
              int until = Math.min(deltas, load.roundAt(window.path("endMs").asLong()));
              assertThat(rank.path("work").get(i).asDouble())
                  .as("work of rank %s in %s", rank.path("rank"), window)
                  .isEqualTo(SteadyLoad.workAfter(until) - SteadyLoad.workAfter(from));
            }
          }
        });
  }

  /** The windows of each rank's paths add up to a whole frame, which is not behind. */
  Question pathsOfRanks() {
    Map<Integer, Integer> before = Map.copyOf(deltasByRank);
    List<Integer> ranks = SteadyLoad.RANKS;
    int rank = ranks.get(load.rounds() % ranks.size());
    return new Question(
        STEADY + "/frame?format=json&since=start%2B0s&rank=" + rank,
        answer ->
            assertThat(SteadyLoad.deltasOf(rank, ServeProcess.rowsOf(body(answer))))
                .as("deltas in the history of rank %d", rank)
                .isGreaterThanOrEqualTo(before.getOrDefault(rank, 0)));
  }

  Question counters() {
    Map<String, Long> before = Map.copyOf(counters);
    long deltas = deltasByRank.values().stream().mapToLong(Integer::longValue).sum();
    return new Question(
        STEADY + "?ranks=false",
        answer -> {
          JsonNode given = JSON.readTree(body(answer)).path("counters");
          assertThat(given.path("applied").asLong()).as("applied").isGreaterThanOrEqualTo(deltas);
          for (String name : List.of("applied", "repeated", "rejected")) {
            long count = given.required(name).asLong();
            assertThat(count).as(name).isGreaterThanOrEqualTo(before.getOrDefault(name, 0L));
            counters.merge(name, count, Math::max);
          }
        });
  }

  /** A rank that has been seen may be absent only once the deletion of that life was sent. */
  Question rebornJob() {
    Map<Integer, Integer> before = Map.copyOf(rebornStepsByRank);
    return new Question(
        ApiClient.jobPath(RebornJob.JOB) + "/frame?format=json",
        answer -> {
          List<Row> rows =
              answer.statusCode() == NOT_FOUND ? List.of() : ServeProcess.rowsOf(body(answer));
          Map<Integer, Integer> rounds = RebornJob.roundsIn(rows);
          for (int rank : RebornJob.RANKS) {
            int seen = before.getOrDefault(rank, 0);
            int steps = rounds.containsKey(rank) ? 2 * rounds.get(rank) : deletionAfter(seen);
            assertThat(steps)
                .as("twice the rounds of rank %d of the reborn job, in %s", rank, rounds)
                .isBetween(seen, 2 * load.rounds());
            rebornStepsByRank.merge(rank, steps, Math::max);
          }
        });
  }

  private static int deletionAfter(int steps) {
    int life = RebornJob.ROUNDS_PER_LIFE;
    return steps == 0 ? 0 : 2 * life * ((steps / 2 + life - 1) / life) + 1;
  }

  private static String body(HttpResponse<String> answer) {
    assertThat(answer.statusCode()).withFailMessage(answer::body).isEqualTo(200);
    return answer.body();
  }
}
