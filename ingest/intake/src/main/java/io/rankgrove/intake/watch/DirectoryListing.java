package io.rankgrove.intake.watch;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files below a directory with one listing of each folder and a look at the attributes of
 * each file.
 */
final class DirectoryListing extends SimpleFileVisitor<Path> {
  private static final int MAX_DEPTH = 8;

  private final Path root;
  private final Consumer<IOException> problems;
  private final List<Entry> files = new ArrayList<>();

  /**
   * A file as it was seen. While it stays equal to an earlier sight, it counts as unchanged.
   *
   * @param changed when its content or attributes last changed, which no program can set back
   */
  record Entry(Path path, long size, Instant modified, Instant changed) {
    String name() {
      return path.getFileName().toString();
    }
  }

  private DirectoryListing(Path root, Consumer<IOException> problems) {
    this.root = root;
    this.problems = problems;
  }

  /**
   * The files in the order of their paths. Hidden ones, which copying tools leave, are left out.
   */
  static List<Entry> of(Path root, Consumer<IOException> problems) throws IOException {
    DirectoryListing listing = new DirectoryListing(root, problems);
    Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH, listing);
    listing.files.sort(Comparator.comparing(Entry::path));
    return listing.files;
  }

  @Override
  public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
    // A link such as 'latest' stands for one run after another, which would add up under its name.
    boolean linked = !directory.equals(root) && Files.isSymbolicLink(directory);
    return linked || isHidden(directory) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
    if (attributes.isRegularFile() && !isHidden(file)) {
      Instant modified = attributes.lastModifiedTime().toInstant();
      try {
        // A segment only grows, so its size tells.
        Instant changed =
            Segments.isSegment(file)
                ? modified
                : ((FileTime) Files.getAttribute(file, "unix:ctime")).toInstant();
        files.add(new Entry(file, attributes.size(), modified, changed));
      } catch (IOException e) {
        return visitFileFailed(file, e);
      }
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
    if (file.equals(root)) {
      throw failure;
    }
    if (!(failure instanceof NoSuchFileException || failure instanceof FileSystemLoopException)) {
      problems.accept(failure);
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure)
      throws IOException {
    return failure == null ? FileVisitResult.CONTINUE : visitFileFailed(directory, failure);
  }

  private boolean isHidden(Path path) {
    return !path.equals(root) && path.getFileName().toString().startsWith(".");
  }
}
