package io.rankgrove.remote;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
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

  /**
   * A folder in it, made if need be. Code is loaded from there, so no other user may write to it.
   */
  public Path folder(String name) throws IOException {
    Path folder = path.resolve(name);
    // JDK 17 refuses to create a directory that is there already as a link.
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    UserPrincipal self = ownerOfNewFilesIn(folder);
    for (Path directory : List.of(path, folder)) {
      PosixFileAttributes found = Files.readAttributes(directory, PosixFileAttributes.class);
      if (!found.owner().equals(self)
          || found.permissions().contains(PosixFilePermission.GROUP_WRITE)
          || found.permissions().contains(PosixFilePermission.OTHERS_WRITE)) {
        throw new IOException(
            "other users can write to "
                + directory
                + "; close it with chmod, or set XDG_CACHE_HOME");
      }
    }
    return folder;
  }

  /** A network file system may know this user by another id. */
  private static UserPrincipal ownerOfNewFilesIn(Path directory) throws IOException {
    Path probe = Files.createTempFile(directory, ".owner-", "");
    try {
      return Files.getOwner(probe);
    } finally {
      Files.delete(probe);
    }
  }
}
