package io.rankgrove.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import io.rankgrove.testing.Scenario;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class MergePropertiesTest {
  @Property(tries = 100, seed = "20260101")
  void shuffledRepeatedAndSplitFragmentsMergeAsTheOriginalsDoIndependently(@ForAll long seed) {
    Scenario scenario = Scenario.generate("job", seed);
    InMemoryJob job = Fragments.merge(scenario.fragments());

    IndependentMerge.of(scenario.originals()).assertMatches(job.frame());
    assertThat(job.status().counters().received()).isEqualTo(scenario.fragments().size());
  }

  @Property(tries = 10, seed = "20260102")
  void deliveringEverythingAgainChangesOnlyTheCountOfRepeats(@ForAll long seed) {
    List<Fragment> fragments = Scenario.generate("job", seed).fragments();
    InMemoryJob job = Fragments.merge(fragments);

    assertThat(fragments.stream().map(job::add)).containsOnly(Outcome.REPEATED);
    IndependentMerge.of(fragments).assertMatches(job.frame());
  }

  @Example
  void theIndependentMergeNoticesALostFragment() {
    List<Fragment> all = Scenario.generate("job", 1).originals();
    GraphFrame lacking = Fragments.merge(all.subList(0, all.size() - 1)).frame();

    assertThatThrownBy(() -> IndependentMerge.of(all).assertMatches(lacking))
        .isInstanceOf(AssertionError.class);
  }
}
