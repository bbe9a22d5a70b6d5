package io.rankgrove.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Where a service keeps everything, locked for as long as it is open.
 *
 * <pre>
 * format   the version of this layout
 * lock     held by the running process, whose id it contains
 * broker/  the embedded broker's topics
 * state/   the merger's stores, a folder per Kafka cluster
 * logs/
 * </pre>
 *
 * Only the owner can read these, whatever else the directory is used for.
 */
public final class DataDirectory implements AutoCloseable {
  private static final int FORMAT = 2;
  private static final int MAX_PID_BYTES = 20;
  private static final Set<String> ENTRIES = Set.of("format", "lock", "broker", "state", "logs");
  private static final FileAttribute<Set<PosixFilePermission>> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Makes the directory if it is absent. Refuses one that is in use or of a newer format. */
  public static DataDirectory open(Path given) throws IOException {
    Path path = given.toAbsolutePath().normalize();
    try {
      return openAbsolute(path);
    } catch (IOException e) {
      FullDisk.throwIfCauseOf(e, path);
      throw e;
    }
  }

  private static DataDirectory openAbsolute(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      restrict(Files.createDirectories(path));
    }
    FileChannel lock =
        FileChannel.open(
            path.resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE);
    DataDirectory directory = new DataDirectory(path, lock);
    try {
      directory.lock();
      directory.checkFormat();
      directory.makePrivate();
      return directory;
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  public Path path() {
    return path;
  }

  public Path logs() {
    return path.resolve("logs");
  }

  /** Makes it, since a server on an outside cluster has none. */
  Path broker() throws IOException {
    return Files.createDirectories(path.resolve("broker"), PRIVATE);
  }

  Path state() {
    return path.resolve("state");
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /** A directory that has other files, or another owner, may be shared on purpose. */
  private void makePrivate() throws IOException {
    Files.createDirectories(logs(), PRIVATE);
    Files.createDirectories(state(), PRIVATE);
    boolean dedicated = Files.getOwner(path).equals(Files.getOwner(path.resolve("lock")));
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(path)) {
      for (Path entry : entries) {
        if (ENTRIES.contains(entry.getFileName().toString())) {
          restrict(entry);
        } else {
          dedicated = false;
        }
      }
    }
    if (dedicated) {
      restrict(path);
    }
  }

  private static void restrict(Path entry) throws IOException {
    Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(entry);
    try {
      if (permissions.retainAll(PRIVATE.value())) {
        Files.setPosixFilePermissions(entry, permissions);
      }
    } catch (FileSystemException e) {
      throw new IOException(
          "cannot keep other users out of %s (%s); choose a directory of your own with --data"
              .formatted(entry, e.getReason()),
          e);
    }
  }

  private void lock() throws IOException {
    if (!tryLock()) {
      ByteBuffer pid = ByteBuffer.allocate(MAX_PID_BYTES);
      lock.read(pid);
      throw new OperationFailedException(
          "the data directory %s is in use by another 'rankgrove serve' (process %s); stop that one, or choose another directory with --data"
              .formatted(path, UTF_8.decode(pid.flip()).toString().strip()));
    }
    lock.truncate(0).write(UTF_8.encode(ProcessHandle.current().pid() + "\n"));
  }

  private boolean tryLock() throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    } catch (IOException e) {
      throw new IOException(
          "cannot lock %s (%s); choose a directory on a local disk with --data"
              .formatted(path, e.getMessage()),
          e);
    }
  }

  private void checkFormat() throws IOException {
    Path file = path.resolve("format");
    // It is empty after a crash in the very first start.
    if (!Files.exists(file) || Files.size(file) == 0) {
      Files.writeString(file, FORMAT + "\n");
    }
    String version = new String(Files.readAllBytes(file), UTF_8).strip();
    if (!version.matches("\\d{1,9}")) {
      throw new OperationFailedException(
          file
              + " holds no format version, so this is not Rankgrove's data; choose another directory with --data");
    }
    if (Integer.parseInt(version) > FORMAT) {
      throw new OperationFailedException(
          "the data directory %s has format %s, and this release reads only up to format %s; upgrade Rankgrove, or choose another directory with --data"
              .formatted(path, version, FORMAT));
    }
    if (Integer.parseInt(version) < FORMAT) {
      // Older values are read as they are, but the release that wrote them cannot read new ones.
      Files.writeString(file, FORMAT + "\n");
    }
  }
}
