package io.rankgrove.cli.jvm;

import static io.rankgrove.cli.jvm.AgentLaunch.PLAIN;
import static io.rankgrove.cli.jvm.AgentLaunch.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.ranks.AcrossRanks;
import io.rankgrove.model.ranks.RankReport;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JvmAgentIT {
  private static final int JAVA_8 = 52;

  @TempDir Path directory;

  @Test
  void samplesTwoUnmodifiedRanksInSilence() throws IOException {
    AgentLaunch launch = new AgentLaunch(directory);
    Run first;
    Run second;
    try (ChildProcess zero = rank(launch, 0, "look", "worker", "nap=500", "select=500");
        ChildProcess one = rank(launch, 1, "compute=1500", "exit=3")) {
      first = zero.awaitExit();
      second = one.awaitExit();
    }

    assertThat(first).isEqualTo(new Run(0, "OwnLogManager\nnull\n", ""));
    assertThat(second).isEqualTo(new Run(3, "", ""));
    assertThat(launch.temporary()).isEmptyDirectory();
    assertThat(launch.spooled().ending()).isEqualTo("rank 1 exited with code 3");
    assertThat(launch.spooled().fragments())
        .allMatch(sent -> sent.job().equals("PlainProgram@test"));
    InMemoryJob job = launch.spooled().merged();
    assertThat(job.status().metadata()).isEqualTo(Map.of("command", "java a,b"));
    GraphFrame waiting = job.frame(Scope.ALL.withRank(0).withThread(0));
    AgentLaunch.assertAddsUp(waiting);
    assertThat(seconds(waiting, "program > .*main > .*nap > .*\\(blocked\\)")).isPositive();
    assertThat(seconds(waiting, "program > .*main > .*select > .*\\(blocked\\)")).isPositive();
    assertThat(seconds(job.frame(), "\\(other threads\\) > \\S*awaitWork > .*\\(blocked\\)"))
        .isPositive();
    RankReport report = new AcrossRanks().path(PLAIN + ".compute").report(job);
    assertThat(report.rows().get(0).sampled()).isTrue();
    assertThat(report.rows().get(0).distribution().maxAt().rank()).isEqualTo(1);
    assertThat(report.graph().path(report.rows().get(0).node()))
        .containsExactly("program", PLAIN + ".main", PLAIN + ".compute");
  }

  @Test
  void anOlderJvmCanLoadTheAgent() throws IOException {
    try (ZipFile jar = new ZipFile(AgentLaunch.agent().toFile());
        InputStream agent = jar.getInputStream(jar.getEntry("io/rankgrove/agent/Agent.class"))) {
      assertThat((int) ByteBuffer.wrap(agent.readAllBytes()).getShort(6)).isEqualTo(JAVA_8);
    }
  }

  private static ChildProcess rank(AgentLaunch launch, int rank, String... steps)
      throws IOException {
    ProcessBuilder command = launch.withAgent(PLAIN);
    command.command().addAll(List.of(steps));
    command
        .environment()
        .putAll(
            Map.of(
                "RANK",
                "" + rank,
                "WORLD_SIZE",
                "2",
                "RANKGROVE_RUN",
                "test",
                "RANKGROVE_METADATA",
                "command=java%20a%2Cb"));
    return new ChildProcess(command);
  }
}
