package io.rankgrove.views.frame;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.testing.SampledFragments.delta;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.internal.read.JobData;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LibraryFoldingTest {
  private static final String SORT = "program > ~main > ~qsort";
  private static final JobData JOB =
      merge(
              delta(
                  0,
                  0,
                  SORT + "=1",
                  SORT + " > ~libc.so.6+0x10=2",
                  SORT + " > ~libc.so.6+0x10 > ~compare=4",
                  SORT + " > ~libc.so.6+0x20 > ~compare=8",
                  "program > ~main > ~sleep > ~nanosleep > ~(blocked)=16"))
          .data();

  @Test
  void aCallIntoALibraryIsOneNodeWithAllOfItsTime() {
    assertThat(show(JOB, "fold-libraries", "no-header").lines())
        .containsExactly(
            "31.000 0.000 program",
            "└─ ~31.000 0.000 main",
            "   ├─ ~15.000 3.000 qsort",
            "   │  └─ ~12.000 12.000 compare",
            "   └─ ~16.000 0.000 sleep",
            "      └─ ~16.000 16.000 (blocked)");
  }

  @Test
  void keepsRegionsNamedFunctionsAndTheWorkOfAnotherLibrary() {
    JobData job =
        merge(
                delta(
                    0,
                    0,
                    "program > read > write=1",
                    "program > ~dgemm_ > ~libblas.so.3+0x10 > ~libblas.so.3+0x20=2",
                    "program > ~GOMP_parallel > ~libgomp.so.1+0x10 > ~libsolver.so+0x10=4"))
            .data();

    assertThat(show(job, "fold-libraries", "format=folded").lines())
        .containsExactly(
            "program;GOMP_parallel;libsolver.so+0x10 4",
            "program;dgemm_;libblas.so.3+0x10 2",
            "program;read;write 1");
  }

  @Test
  void aFoldedNodeHasTheIdOfItsPathInTheJob() {
    JsonNode whole = json(show(JOB, "format=compact"));
    JsonNode folded = json(show(JOB, "fold-libraries", "format=compact"));

    assertThat(namesWithIds(whole)).containsAll(namesWithIds(folded));
    assertThat(folded.get("folded")).hasToString("[2,4]");
    assertThat(folded.get("merged")).hasToString("[3]");
  }

  @Test
  void aFilteredNodeHasTheIdOfItsPathInTheJob() {
    JobData job = merge(delta(0, 0, "solve=1", "main > solve=5")).data();
    JsonNode whole = json(show(job, "format=compact"));
    JsonNode inner = json(show(job, "where=name = \"solve\" AND time > 2", "format=compact"));
    JsonNode both = json(show(job, "where=name = \"solve\"", "format=compact"));

    assertThat(whole.get("parents")).hasToString("[-1,0,-1]");
    assertThat(namesWithIds(inner)).containsExactly(namesWithIds(whole).get(1));
    assertThat(inner.has("merged")).isFalse();
    assertThat(both.get("merged")).hasToString("[0]");
    assertThat(namesWithIds(json(show(JOB, "format=compact"))))
        .containsAll(
            namesWithIds(json(show(JOB, "fold-libraries", "where=time > 1", "format=compact"))));
  }

  private static List<String> namesWithIds(JsonNode compact) {
    List<String> nodes = new ArrayList<>();
    for (int node = 0; node < compact.get("ids").size(); node++) {
      JsonNode name = compact.get("labels").get(compact.get("names").get(node).asInt());
      nodes.add(name + " " + compact.get("ids").get(node));
    }
    return nodes;
  }
}
