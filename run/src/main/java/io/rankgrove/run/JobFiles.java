package io.rankgrove.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.format.SavedJobDraft;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Saves a run's jobs, and says how each went. Only a file that the user has named is replaced. */
final class JobFiles {
  private static final int VERDICTS = 5;

  /** Leaves room for a number and the extension in a name of 255 bytes. */
  private static final int MAX_STEM_BYTES = 230;

  private final Path directory;
  private final @Nullable Path named;
  private final Messages messages;
  private final List<Path> saved = new ArrayList<>();

  JobFiles(@Nullable Path output, Messages messages) {
    this.messages = messages;
    if (output == null || Files.isDirectory(output)) {
      named = null;
      directory = output == null ? Path.of("") : output;
    } else {
      named = output;
      directory = output.getParent() == null ? Path.of("") : output.getParent();
    }
  }

  static void check(Path output) {
    boolean isDirectory = Files.isDirectory(output);
    if (output.toString().equals("-")
        || (Files.exists(output) && !isDirectory && !Files.isRegularFile(output))) {
      throw new BadInputException("-o needs a file or a directory, and " + output + " is neither");
    }
    Path directory = isDirectory ? output : requireNonNull(output.toAbsolutePath().getParent());
    if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
      throw new BadInputException(
          directory + " is no directory that can be written to; choose another with -o");
    }
  }

  /**
   * Of several jobs, the one with the most data gets the named file, and the others lie beside it.
   */
  void save(List<Answer.Body> jobs) throws IOException {
    List<SavedJobDraft> drafts = new ArrayList<>();
    try {
      for (Answer.Body job : jobs) {
        drafts.add(
            SavedJobDraft.beside(
                named == null ? directory.resolve(SavedJobFile.EXTENSION) : named, job));
      }
      drafts.sort(
          Collections.reverseOrder(
              Comparator.comparingLong(draft -> draft.path().toFile().length())));
      for (int at = 0; at < drafts.size(); at++) {
        SavedJobDraft draft = drafts.get(at);
        Path file = at == 0 && named != null ? replace(named, draft) : takeFreeName(draft);
        saved.add(file);
        if (at < VERDICTS) {
          Verdict.of(file, messages).forEach(messages::say);
          messages.say(
              "saved as "
                  + file
                  + (at == 0 ? "; 'rankgrove ranks' and 'rankgrove show' read it" : ""));
        }
      }
      if (drafts.size() > VERDICTS) {
        messages.say("smaller jobs saved in the same directory: " + (drafts.size() - VERDICTS));
      }
    } finally {
      for (SavedJobDraft draft : drafts) {
        draft.close();
      }
    }
  }

  List<Path> saved() {
    return List.copyOf(saved);
  }

  private static Path replace(Path file, SavedJobDraft draft) throws IOException {
    draft.replace(file);
    return file;
  }

  /** NAME, else NAME@RUN, else that with a number. */
  private Path takeFreeName(SavedJobDraft draft) throws IOException {
    for (int turn = 0; ; turn++) {
      String stem = turn == 0 ? JobSelector.nameOf(draft.job()) : draft.job();
      Path file =
          directory.resolve(fitted(stem) + (turn > 1 ? "." + turn : "") + SavedJobFile.EXTENSION);
      if (draft.takeIfFree(file)) {
        return file;
      }
    }
  }

  private static String fitted(String stem) {
    String fitted = stem;
    while (fitted.getBytes(UTF_8).length > MAX_STEM_BYTES) {
      fitted = fitted.substring(0, fitted.offsetByCodePoints(fitted.length(), -1));
    }
    return fitted;
  }
}
