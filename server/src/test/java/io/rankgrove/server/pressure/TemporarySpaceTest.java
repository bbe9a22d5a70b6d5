package io.rankgrove.server.pressure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporarySpaceTest {
  @Test
  void aDiskOfUnknownSizeIsNotFull(@TempDir Path directory) {
    assertThat(Disk.ofData(directory.resolve("no-size")).hasRoomFor(1L << 40)).isTrue();
    assertThat(Disk.ofData(directory).hasRoomFor(Long.MAX_VALUE / 2)).isFalse();
  }

  @Test
  void aMissingTemporaryDirectoryIsCreatedOrNamed(@TempDir Path directory) throws IOException {
    assertThat(Disk.ofTemporaryFiles(directory.resolve("new").toFile()).hasRoomFor(1)).isTrue();
    assertThat(directory.resolve("new")).isDirectory();

    Path file = Files.createFile(directory.resolve("file"));
    assertThatThrownBy(() -> Disk.ofTemporaryFiles(file.toFile()))
        .hasMessageContaining(file.toString());
  }

  @Test
  void theFilesOfBodiesShareOneBound() throws IOException {
    SpillSpace space = new SpillSpace(new Disk("uploads", () -> Long.MAX_VALUE, 0), 10);
    byte[] body = new byte[9 * SpillBuffer.MIB];
    try (SpillBuffer second = space.forBody()) {
      try (SpillBuffer first = space.forBody()) {
        assertThat(first.offer(ByteBuffer.wrap(body))).isTrue();
        assertThat(second.offer(ByteBuffer.wrap(body))).isFalse();
        assertThat(space.refusal(body.length).shortage())
            .isEqualTo(OverloadedException.Shortage.BUSY);
      }
      assertThat(second.offer(ByteBuffer.wrap(body))).isTrue();
    }
  }
}
