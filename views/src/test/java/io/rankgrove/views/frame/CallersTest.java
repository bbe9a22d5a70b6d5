package io.rankgrove.views.frame;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static io.rankgrove.views.frame.Shows.thread;
import static io.rankgrove.views.frame.Shows.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.testing.Fragments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CallersTest {
  private static final JobData RECURSION =
      times("main=1", "main/sort=2", "main/sort/sort=4", "main/sort/sort/swap=8", "main/swap=16");

  @Test
  void eachFunctionIsARootAndARecursionCountsOnce() {
    assertThat(show(RECURSION, "callers", "no-header").lines())
        .containsExactly(
            "31.000 1.000 main",
            "14.000 6.000 sort",
            "├─ 14.000 2.000 main",
            "└─ 12.000 4.000 sort",
            "   └─ 12.000 4.000 main",
            "24.000 24.000 swap",
            "├─ 16.000 16.000 main",
            "└─ 8.000 8.000 sort",
            "   └─ 8.000 8.000 sort",
            "      └─ 8.000 8.000 main");
  }

  @Test
  void stacksAreReversedAndHoldEachSecondOnce() {
    assertThat(show(RECURSION, "callers", "format=folded").lines())
        .containsExactly(
            "main 1", "sort;main 2", "sort;sort;main 4", "swap;main 16", "swap;sort;sort;main 8");
  }

  @Test
  void aStatisticIsOfEachRanksSumOverTheCallers() {
    JobData job =
        merge(thread(0, 0, "a/dot=5", "b/dot=1"), thread(1, 0, "a/dot=1", "b/dot=4")).data();

    assertThat(show(job, "reduce=max", "callers", "metric=time", "no-header").lines())
        .endsWith("6.000 dot", "├─ 5.000 a", "└─ 4.000 b");
  }

  @Test
  void agreesWithCountingEachStackInRandomRecursiveTrees() {
    for (int seed = 0; seed < 30; seed++) {
      Map<List<String>, Integer> stacks = randomStacks(new Random(seed));
      Map<List<String>, Integer> inclusive = new HashMap<>();
      Map<List<String>, Integer> exclusive = new HashMap<>();
      stacks.forEach(
          (stack, seconds) -> {
            List<String> reversed = new ArrayList<>(stack);
            Collections.reverse(reversed);
            Set<List<String>> chains = new HashSet<>();
            for (int end = 1; end <= stack.size(); end++) {
              exclusive.merge(reversed.subList(0, end), seconds, Integer::sum);
              for (int start = 0; start < end; start++) {
                chains.add(reversed.subList(start, end));
              }
            }
            chains.forEach(chain -> inclusive.merge(chain, seconds, Integer::sum));
          });
      JobData job =
          times(
              stacks.entrySet().stream()
                  .map(entry -> String.join("/", entry.getKey()) + "=" + entry.getValue())
                  .toArray(String[]::new));

      JsonNode rows = json(show(job, "callers", "format=json")).get("rows");

      assertThat(byPath(rows, "time (inc)")).as("seed " + seed).isEqualTo(inclusive);
      assertThat(byPath(rows, "time")).as("seed " + seed).isEqualTo(exclusive);
    }
  }

  @Test
  void aDeepTreeKeepsEveryFunctionAndSaysHowFarItsCallersGo() {
    JobData chain = merge(Fragments.tree(1_000, node -> node - 1)).data();

    JsonNode callers = json(show(chain, "callers", "format=compact"));

    assertThat(callers.get("parents")).filteredOn(parent -> parent.asInt() < 0).hasSize(1_000);
    assertThat(callers.get("parents").size()).isLessThanOrEqualTo(250_000);
    assertThat(callers.at("/warnings/0").asText()).contains("only to a depth of 291");
  }

  @Test
  void refusesACallGraph() {
    JobData graph = Shows.graph("a=1", "b=1", "c=1", "a>b", "a>c", "b>c");

    assertThatThrownBy(() -> show(graph, "callers")).hasMessageContaining("need a call tree");
  }

  /** Every prefix of a stack is one too, with time of its own. */
  private static Map<List<String>, Integer> randomStacks(Random random) {
    Map<List<String>, Integer> stacks = new HashMap<>();
    for (int stack = 0; stack < 12; stack++) {
      List<String> names = new ArrayList<>();
      for (int depth = random.nextInt(7); depth >= 0; depth--) {
        names.add("f" + random.nextInt(3));
        stacks.put(List.copyOf(names), 1 + random.nextInt(99));
      }
    }
    return stacks;
  }

  private static Map<List<String>, Integer> byPath(JsonNode rows, String column) {
    Map<List<String>, Integer> values = new HashMap<>();
    for (JsonNode row : rows) {
      List<String> path = new ArrayList<>();
      row.get("path").forEach(name -> path.add(name.asText()));
      values.put(path, row.get("values").get(column).asInt());
    }
    return values;
  }
}
