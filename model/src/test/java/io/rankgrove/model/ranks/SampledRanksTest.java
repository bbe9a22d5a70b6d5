package io.rankgrove.model.ranks;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.testing.SampledFragments.delta;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Metric;
import io.rankgrove.testing.Fragments;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SampledRanksTest {
  private static final String BACKWARD =
      "program > train > backward > ~backward (torch/_tensor.py)"
          + " > ~_engine_run_backward (torch/autograd/graph.py) > ~(blocked)=";

  @Test
  void judgesByTheMainThreadAndListsLoaderWorkersLast() {
    InMemoryJob job =
        merge(
            delta(0, 0, "program > train > forward > ~(blocked)=6", BACKWARD + 6),
            delta(0, 1, "(other threads) > ~_worker_loop > ~(blocked)=48"),
            delta(0, 1000, "program > train > getitem=30"),
            delta(1, 0, "program > train > forward > ~(blocked)=12", BACKWARD + 0.1),
            delta(1, 1, "(other threads) > ~_worker_loop > ~(blocked)=2"),
            delta(1, 1000, "program > train > getitem=1"));

    RankReport report = new AcrossRanks().report(job);

    assertThat(verdict(report)).isEqualTo("1: program > train > forward");
    assertThat(requireNonNull(report.balance()).slowWork()).isEqualTo(12);
    assertThat(report.rows().stream().filter(row -> row.distribution().max() > 0))
        .map(row -> report.graph().path(row.node()).get(2) + (row.background() ? "*" : ""))
        .containsExactly("forward", "backward", "(blocked)*", "getitem*");
    RankReport hot = new AcrossRanks().hotPath().report(job);
    assertThat(hot.rows())
        .map(row -> hot.graph().node(row.node()).name())
        .containsExactly("program", "train", "forward", "(blocked)");
  }

  @Test
  void aMainThreadThatWaitsForItsOwnWorkersHoldsTheOthersUp() {
    String parallel = "program > ~main > ~solve > ~GOMP_parallel > ";
    String worker = "(other threads) > ~libgomp.so.1+0x1cd00 > ";
    RankReport report =
        new AcrossRanks()
            .report(
                merge(
                    delta(0, 0, parallel + "~solve._omp_fn.0=3", "program > ~main > MPI_Barrier=7"),
                    delta(0, 1, worker + "~solve._omp_fn.0=3", worker + "~libgomp.so.1+0x1f0c0=7"),
                    delta(
                        1,
                        0,
                        parallel + "~solve._omp_fn.0=2",
                        parallel + "~libgomp.so.1+0x1f2a0 > ~(blocked)=8"),
                    delta(1, 1, worker + "~solve._omp_fn.0=10")));

    assertThat(verdict(report)).isEqualTo("1: program > main > solve");
    assertThat(report.rows().stream().filter(row -> row.distribution().max() > 0))
        .map(row -> report.graph().node(row.node()).name() + (row.waiting() ? " waits" : ""))
        .containsExactly(
            "solve._omp_fn.0",
            "(blocked) waits",
            "MPI_Barrier waits",
            "solve._omp_fn.0",
            "libgomp.so.1+0x1f0c0 waits");
  }

  @ParameterizedTest
  @CsvSource({
    "~Pair::compute=4|~Neighbor::build=3|~Fix::integrate=3, Pair::compute",
    "~Pair::compute=1|~Pair::compute > ~exp > ~libm.so.6+0x72a0=6|~Neighbor::build=3, Pair::compute",
    "~Pair::compute=6|~Pair::compute > ~distance=4, Pair::compute",
    "~Pair::compute=3|~Pair::compute > ~distance=7, Pair::compute > distance",
    "~forward > ~a=1|~forward > ~b=1|~forward > ~c=1|~forward > ~d=1|~forward > ~e=1|~log=2, forward",
    "~write_dump > ~fwrite > ~__write > ~(blocked)=5, write_dump",
    "~load (a.py) > ~get (queue.py) > ~(blocked)=5, load (a.py)",
    "~App.pause > ~java.lang.Thread.sleep > ~(blocked)=5, App.pause"
  })
  void namesTheFunctionThatExplainsTheExcess(String extra, String function) {
    String[] slow = ("program > ~main > " + extra.replace("|", "|program > ~main > ")).split("\\|");
    InMemoryJob job = merge(delta(0, 0, "program > ~main > MPI_Barrier=10"), delta(1, 0, slow));

    assertThat(verdict(new AcrossRanks().report(job))).isEqualTo("1: program > main > " + function);
  }

  @Test
  void aFunctionThatOnlyOneRankWasSampledInIsAnImbalance() {
    RankReport report =
        new AcrossRanks()
            .report(
                merge(
                    delta(0, 0, "program > ~solve=5", "program > ~write=4"),
                    delta(1, 0, "program > ~solve=6")));

    PathRow first = report.rows().get(0);
    assertThat(report.graph().path(first.node())).containsExactly("program", "write");
    assertThat(List.of(first.ranks(), first.distribution().saving())).isEqualTo(List.of(1, 2.0));
  }

  @Test
  void aRankThatWaitsForTheRanksThatItStartedIsNotSlow() {
    String step = "program > step > ~(blocked)=";
    String join =
        "program > ~Popen.wait (subprocess.py) > ~Popen._wait (subprocess.py) > ~(blocked)=12";
    InMemoryJob job =
        merge(
            delta(0, 0, step + 5, join),
            delta(1, 0, step + 5),
            delta(2, 0, step + 15),
            delta(3, 0, step + 5));

    assertThat(verdict(new AcrossRanks().report(job))).isEqualTo("2: program > step");
  }

  @ParameterizedTest
  @CsvSource({"~run (subprocess.py) > ~Popen.wait (subprocess.py)", "~Popen.wait (subprocess.py)"})
  void aRankThatWaitsForItsOwnHelperHoldsTheOthersUp(String wait) {
    InMemoryJob job =
        merge(
            delta(0, 0, "program > ~solve=5", "program > MPI_Barrier=10"),
            delta(1, 0, "program > ~solve=5", "program > ~mesh > " + wait + " > ~(blocked)=10"));

    assertThat(verdict(new AcrossRanks().report(job))).startsWith("1: program > mesh");
  }

  @Test
  void aFewSamplesMoreNameNoRank() {
    InMemoryJob job =
        merge(
            delta(0, 0, "program > ~main=0.3", "program > MPI_Barrier=0.01"),
            delta(1, 0, "program > ~main=0.22", "program > MPI_Barrier=0.09"));

    assertThat(new AcrossRanks().report(job).verdict().kind()).isEqualTo(RankVerdict.Kind.UNKNOWN);
  }

  @Test
  void theBytesOfMessagesNameNoRank() {
    Metric sent = Metric.exclusive("bytes sent", "bytes");
    InMemoryJob job =
        merge(
            Fragments.of(sent, "program/MPI_Send=8"),
            Fragments.of(sent, "program/MPI_Send=80").rank(1));

    assertThat(new AcrossRanks().report(job).balance()).isNull();
  }

  private static String verdict(RankReport report) {
    Balance balance = requireNonNull(report.balance());
    assertThat(report.verdict().slowRanks()).containsExactly(balance.slowRank());
    return balance.slowRank()
        + ": "
        + String.join(" > ", report.graph().path(balance.excessNode().orElseThrow()));
  }
}
