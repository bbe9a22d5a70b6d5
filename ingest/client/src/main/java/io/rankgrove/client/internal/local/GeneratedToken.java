package io.rankgrove.client.internal.local;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The secret by which a server knows its owner where the system does not tell who connects. */
public record GeneratedToken(Path file) {
  private static final int RANDOM_BYTES = 24;
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rw-------");

  /** The one of the user who has these variables. The Python recorder looks there too. */
  public static GeneratedToken in(Map<String, String> environment) {
    String configuration = environment.getOrDefault("XDG_CONFIG_HOME", "");
    String home = environment.getOrDefault("HOME", "");
    Path directory =
        configuration.isEmpty()
            ? Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".config")
            : Path.of(configuration);
    return new GeneratedToken(directory.resolve("rankgrove/token"));
  }

  /** Empty until a server has made it. */
  public Optional<String> read() throws IOException {
    try {
      return Optional.of(new String(Files.readAllBytes(file), US_ASCII).strip())
          .filter(token -> token.matches("[ -~]+"));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  /** All of a user's servers share it. One that others could have read is replaced. */
  public String readOrCreate() throws IOException {
    Optional<String> kept = read();
    if (kept.isPresent() && PRIVATE.containsAll(Files.getPosixFilePermissions(file))) {
      return kept.get();
    }
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    String token = HexFormat.of().formatHex(random);
    Files.createDirectories(
        file.toAbsolutePath().getParent(),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Files.deleteIfExists(file);
    try (ByteChannel out =
        Files.newByteChannel(
            file, Set.of(CREATE_NEW, WRITE), PosixFilePermissions.asFileAttribute(PRIVATE))) {
      out.write(US_ASCII.encode(token + "\n"));
    }
    return token;
  }
}
