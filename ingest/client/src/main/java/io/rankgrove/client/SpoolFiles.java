package io.rankgrove.client;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;

/** Makes segments that only their owner can read, unless the directory was made for a group. */
final class SpoolFiles {
  private static final Set<PosixFilePermission> PRIVATE_DIRECTORY = fromString("rwx------");
  private static final Set<PosixFilePermission> PRIVATE = fromString("rw-------");
  private static final Set<PosixFilePermission> SHARED = fromString("rw-rw----");
  private static final int SETGID_AND_GROUP_WRITE = 02020;

  private SpoolFiles() {}

  /** Makes the directory too, if need be. */
  static OutputStream create(Path segment) throws IOException {
    Path directory = segment.toAbsolutePath().resolveSibling("");
    if (!segment.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      Files.createDirectories(directory);
      return Files.newOutputStream(segment, CREATE_NEW);
    }
    if (!Files.exists(directory)) {
      Files.createDirectories(directory, asFileAttribute(PRIVATE_DIRECTORY));
      overrideUmask(directory, PRIVATE_DIRECTORY);
    }
    int mode = (Integer) Files.getAttribute(directory, "unix:mode");
    OutputStream out =
        Channels.newOutputStream(
            Files.newByteChannel(segment, Set.of(CREATE_NEW, WRITE), asFileAttribute(PRIVATE)));
    boolean shared = (mode & SETGID_AND_GROUP_WRITE) == SETGID_AND_GROUP_WRITE;
    overrideUmask(segment, shared ? SHARED : PRIVATE);
    return out;
  }

  private static void overrideUmask(Path path, Set<PosixFilePermission> permissions) {
    try {
      Files.setPosixFilePermissions(path, permissions);
    } catch (IOException e) {
      // A file system without modes refuses this, which is no reason to lose the data.
    }
  }
}
