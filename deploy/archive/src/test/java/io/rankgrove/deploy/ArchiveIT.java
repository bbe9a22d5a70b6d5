package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchiveIT {
  @Test
  void runsTheDemoThroughALinkFromAPathWithSpacesWithNoToolsAndNoHome() throws IOException {
    Path home = Installation.unpackInto(Installation.newDirectory("with two spaces"));
    List<Path> installed = filesIn(home);

    Run demo = new BareUser(home).run(Map.of(), "demo").succeeded();

    assertThat(demo.out())
        .containsSubsequence("show job:timemory", "main", "show job:heat", "solve", "relax rows")
        .containsPattern("heat@\\S+ +complete +4/4");
    assertThat(demo.err()).doesNotContainIgnoringCase("warning").doesNotContain("not found");
    assertThat(filesIn(home)).isEqualTo(installed);
  }

  @Test
  void holdsEveryJarOfTheClassPathTheSchemasAndTheManual() throws IOException {
    try (JarFile jar = new JarFile(Installation.HOME.resolve("rankgrove.jar").toFile())) {
      String classPath = jar.getManifest().getMainAttributes().getValue("Class-Path");
      assertThat(filesIn(Installation.HOME.resolve("lib")))
          .map(file -> Installation.HOME.relativize(file).toString())
          .filteredOn(name -> name.endsWith(".jar"))
          .containsExactlyInAnyOrder(classPath.split(" "));
    }
    assertThat(List.of("LICENSE", "docs/deploy.md", "schemas/Fragment.avsc"))
        .allSatisfy(name -> assertThat(Installation.HOME.resolve(name)).isNotEmptyFile());
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.sorted().toList();
    }
  }
}
