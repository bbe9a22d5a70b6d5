package io.rankgrove.views.format;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.schemas.internal.SavedPieceCodec;
import io.rankgrove.views.api.Answer;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * A saved job that is whole, checked and on disk, and has yet to get its name. Closing removes it
 * unless it has got one.
 *
 * @param job the job's whole name
 */
public record SavedJobDraft(Path path, String job) implements AutoCloseable {
  /** Writes it in the directory of the target, with the mode of that file if there is one. */
  public static SavedJobDraft beside(Path target, Answer.Body content) throws IOException {
    Path directory = requireNonNull(withoutLinks(target).toAbsolutePath().getParent());
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new BadInputException(directory + " is no directory that can be written to");
    }
    Path path = directory.resolve(".rankgrove-" + UUID.randomUUID() + ".part");
    path.toFile().deleteOnExit();
    try {
      try (FileChannel file =
          FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        if (Files.exists(target)) {
          Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(target));
        }
        content.writeTo(Channels.newOutputStream(file));
        file.force(true);
      }
      return new SavedJobDraft(path, verify(path));
    } catch (IOException | RuntimeException | Error e) {
      Files.deleteIfExists(path);
      throw e;
    }
  }

  public void replace(Path target) throws IOException {
    Files.move(path, withoutLinks(target), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Takes the name and returns true, unless another file has it or takes it at this moment. */
  public boolean takeIfFree(Path target) throws IOException {
    try {
      Files.createFile(target);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
    replace(target);
    return true;
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }

  private static Path withoutLinks(Path target) throws IOException {
    return Files.exists(target) ? target.toRealPath() : target;
  }

  private static String verify(Path file) throws IOException {
    List<String> names = new ArrayList<>();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      SavedJobFile.read(
          in,
          piece -> {
            if (names.isEmpty()
                && SavedPieceCodec.decode(piece, new FragmentDecoder(Limits.DEFAULT))
                    instanceof SavedPiece.Header header) {
              names.add(header.job());
            }
          });
    } catch (EOFException | BadInputException e) {
      String why = e instanceof EOFException ? "it was cut short" : e.getMessage();
      throw new OperationFailedException("the job was not saved: " + why, e);
    }
    return names.get(0);
  }
}
