package io.rankgrove.run;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.remote.ApiClient;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked {@code run} for.
 *
 * @param output the saved job or its directory; null for the current directory
 * @param server the named or the default server; null to use none
 */
public record RunRequest(
    List<String> command,
    @Nullable String job,
    @Nullable Path output,
    @Nullable Supplier<ApiClient> server) {
  /** Throws a {@link BadInputException} now for what would otherwise fail after the job. */
  public RunRequest {
    if (job != null) {
      JobNames.check(job);
    }
    if (output != null) {
      JobFiles.check(output);
    }
  }
}
