package io.rankgrove.remote;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** The directory in which Rankgrove keeps what it can make again. The launcher uses it too. */
public record UserCache(Path path) {
  public static UserCache in(Map<String, String> environment) {
    String chosen = environment.getOrDefault("XDG_CACHE_HOME", "");
    String home = environment.getOrDefault("HOME", "");
    Path caches =
        chosen.isEmpty()
            ? Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".cache")
            : Path.of(chosen);
    return new UserCache(caches.toAbsolutePath().resolve("rankgrove"));
  }

  /** A folder in it, made for this user alone if need be. */
  public Path folder(String name) throws IOException {
    Path folder = path.resolve(name);
    // JDK 17 refuses to create a directory that is there already as a link.
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }
}
