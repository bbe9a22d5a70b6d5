package io.rankgrove.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationsTest {
  private final Told told = new Told();
  private final Map<String, String> environment = new HashMap<>();
  @TempDir Path root;
  private Path shared;
  private Path local;
  private Locations locations;

  @BeforeEach
  void setUp() throws IOException {
    shared = Files.createDirectory(root.resolve("shared"));
    local = Files.createDirectory(root.resolve("local"));
    environment.put("HOME", shared.resolve("home").toString());
    locations =
        new Locations(
            environment,
            Files.createDirectory(local.resolve("scratch")),
            List.of(local),
            told.messages);
  }

  @Test
  void theSpoolIsPrivateAndInTheCurrentDirectoryIfOtherNodesSeeThat() throws IOException {
    Path spool = locations.createSpool(shared);

    assertThat(spool).hasParent(shared);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(spool)))
        .isEqualTo("rwx------");
    assertThat(locations.createSpool(local)).startsWith(shared.resolve("home/.cache"));
    assertThat(locations.createSpool(shared.resolve("absent")))
        .startsWith(shared.resolve("home/.cache"));

    environment.put("RANKGROVE_SPOOL", "chosen");
    assertThat(locations.createSpool(local)).hasParent(local.resolve("chosen"));
    assertThat(told.lines).isEmpty();
  }

  @Test
  void aRecorderThatOtherNodesCouldNotLoadIsCopiedToTheSpool() throws IOException {
    Path spool = locations.createSpool(shared);

    assertThat(locations.loadable(recorder(shared.resolve("a")), spool))
        .isEqualTo(shared.resolve("a"));
    for (Path place :
        new Path[] {local.resolve("b"), shared.resolve("x y/c"), shared.resolve("x:y/d")}) {
      assertThat(locations.loadable(recorder(place), spool).resolve("library"))
          .startsWith(spool)
          .hasContent("code");
    }
    assertThat(told.lines).isEmpty();
  }

  @Test
  void aNestedRunKeepsItsSpoolOutOfThatOfTheOuterOne() throws IOException {
    environment.put("RANKGROVE_SPOOL", locations.createSpool(shared).toString());

    assertThat(locations.createSpool(shared)).hasParent(shared);
  }

  @Test
  void noCodeIsLoadedFromACacheThatOthersCanWriteTo() throws IOException {
    Path cache = shared.resolve("home/.cache/rankgrove");
    assertThat(locations.recorders()).hasParent(cache);

    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThat(locations.recorders()).isEqualTo(local.resolve("scratch"));
    assertThat(told.lines).singleElement().asString().contains("other users can write");
  }

  private static Path recorder(Path directory) throws IOException {
    Files.writeString(Files.createDirectories(directory).resolve("library.0"), "code");
    Files.createSymbolicLink(directory.resolve("library"), Path.of("library.0"));
    return directory;
  }
}
