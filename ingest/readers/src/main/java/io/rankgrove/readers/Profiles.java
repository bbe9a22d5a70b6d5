package io.rankgrove.readers;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Internal;
import io.rankgrove.model.JobNames;
import io.rankgrove.readers.internal.RunPlan;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.readers.internal.runs.Formats;
import io.rankgrove.readers.internal.runs.ProfileFile;
import io.rankgrove.readers.internal.runs.ProfileRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The profile files of one run. */
public final class Profiles {
  private final List<ProfileFile> files;
  private final List<String> notes;
  private final ReadOptions options;

  private Profiles(List<ProfileFile> files, List<String> notes, ReadOptions options) {
    this.files = List.copyOf(files);
    this.notes = List.copyOf(notes);
    this.options = options;
  }

  /** The names that {@link ReadOptions#withFormat} takes. */
  public static List<String> formats() {
    return Formats.names();
  }

  /**
   * Finds out what the files are and which of them to read. Any may be gzipped. A directory stands
   * for the profiles directly in it, and the path {@code -} for standard input.
   *
   * @throws BadInputException if a path is missing, unreadable or no profile, or if the files are
   *     not of one run and the options choose none
   */
  public static Profiles open(List<Path> paths, ReadOptions options) {
    List<String> notes = new ArrayList<>();
    return ProfileRun.findOne(paths, options, notes::add).profiles(notes);
  }

  @Internal
  public static Profiles of(RunPlan run, List<String> earlierNotes, ReadOptions options) {
    List<String> notes = new ArrayList<>(earlierNotes);
    List<ProfileFile> files =
        ProfileFile.of(run.readings().apply(notes::add), run.inputs(), options);
    if (files.isEmpty()) {
      throw nothingToRead();
    }
    return new Profiles(files, notes, options);
  }

  @Internal
  public static BadInputException nothingToRead() {
    return new BadInputException("there is no profile to read; name a file or a directory");
  }

  /** How the files were grouped and which were left out, a line each, for the user. */
  public List<String> notes() {
    return notes;
  }

  /** The files to read; never none. */
  @Internal
  public List<ProfileFile> files() {
    return files;
  }

  /** The job that the files are, if they are a saved one or a spool. */
  @Internal
  public Optional<WholeJob> wholeJob() {
    return files.get(0).wholeJob();
  }

  /**
   * Reads every file into one job on the heap.
   *
   * @throws BadInputException naming the file, the place and the cause
   */
  public InMemoryJob merge() {
    if (wholeJob().isPresent()) {
      return wholeJob().get().merge();
    }
    String name = JobNames.from(String.valueOf(files.get(0).path().getFileName()));
    InMemoryJob job = new InMemoryJob(name, options.limits());
    ProfileFile.addAll(files, job, name);
    return job;
  }
}
