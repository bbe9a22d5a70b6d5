package io.rankgrove.model.internal.names;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSelectorTest {
  /** In the order of their starts. */
  private static final List<String> JOBS =
      List.of(
          "solver n=10",
          "solver@z n=10",
          "solver@a n=20",
          "solver@m n=10",
          "solver2@b n=20",
          "sc-1@x",
          "sc-1@y",
          "sc-2@x",
          "nightly.large",
          "odd#name*",
          "me@host");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      solver            | solver@m
      solver@prev       | solver@a
      solver@z          | solver@z
      solver@           | solver
      solver@*          | solver solver@z solver@a solver@m
      solver#n=20       | solver@a
      solver@prev#n=10  | solver@z
      solver@*#n=1*     | solver solver@z solver@m
      solver@*#n=20#n=5 | solver@a
      solver#n=20#m=1   | ''
      solver#z          | solver@z
      solver*#n=20      | solver@a solver2@b
      sc-?              | sc-1@y sc-2@x
      sc-*@*            | sc-1@x sc-1@y sc-2@x
      sc-*@prev         | sc-1@x
      nightly.*#large   | nightly.large
      odd#name*         | odd#name*
      me@host           | me@host
      solve             | ''
      solver2@prev      | ''
      """)
  void aTextMeansTheseJobs(String text, String expected) {
    JobSelector selector = new JobSelector(text, List.of());

    assertThat(String.join(" ", selector.select(candidates()))).isEqualTo(expected);
    assertThat(selector.select(candidates())).allMatch(job -> job.startsWith(selector.prefix()));
  }

  @Test
  void everyJobCanBeNamedAlone() {
    for (JobSelector.Candidate job : candidates()) {
      assertThat(new JobSelector(JobSelector.exactly(job.job()), List.of()).select(candidates()))
          .containsExactly(job.job());
    }
  }

  private static List<JobSelector.Candidate> candidates() {
    List<JobSelector.Candidate> all = new ArrayList<>();
    for (String job : JOBS) {
      String[] words = job.split("[ =]", -1);
      all.add(
          new JobSelector.Candidate(
              words[0], all.size(), words.length == 1 ? Map.of() : Map.of(words[1], words[2])));
    }
    Collections.reverse(all);
    return all;
  }
}
