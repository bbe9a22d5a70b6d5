package io.rankgrove.cli.internal.remote;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ProfileRun;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.api.AnswerHeaders;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One request to the server about jobs, and about any files, which are sent along with it. */
public final class ServerQuery {
  private final ApiClient client;
  private final ReadOptions reading;
  private final Terminal terminal;
  private final UploadBody uploads;

  public ServerQuery(ServerOption server, ProfileOptions profiles, Terminal terminal) {
    this.terminal = terminal;
    client = server.client();
    reading = profiles.readOptions();
    uploads = new UploadBody(terminal.in(), reading);
  }

  /** Returns what the server will know a source as. */
  public String about(String source) throws IOException {
    return uploads.add(source);
  }

  /** The same for one run among some files, whose part is named after the label. */
  public String about(ProfileRun run, String label) throws IOException {
    return uploads.add(run, label);
  }

  public boolean hasFiles() {
    return !uploads.isEmpty();
  }

  /**
   * Uses POST if there are files, and passes the server's warnings on. The caller closes the reply.
   */
  public Reply ask(String path, List<Map.Entry<String, String>> query) throws InterruptedException {
    Reply reply = hasFiles() ? post(path, query) : get(path, query);
    reply.headers(AnswerHeaders.HEADER).stream().map(AnswerHeaders::decode).forEach(terminal::warn);
    return reply;
  }

  private Reply get(String path, List<Map.Entry<String, String>> query)
      throws InterruptedException {
    if (!reading.components().isEmpty()) {
      throw new BadInputException(
          "--component applies to files; choose a job's metrics with --metric");
    }
    return client.get(ApiClient.withQuery(path, query));
  }

  private Reply post(String path, List<Map.Entry<String, String>> query)
      throws InterruptedException {
    // The server reads no body from a stranger, so a wrong token would only break a large upload.
    new JobsClient(client).kafka();
    List<Map.Entry<String, String>> all = new ArrayList<>(query);
    reading.format().ifPresent(format -> all.add(Map.entry("from", format)));
    reading.components().forEach(component -> all.add(Map.entry("component", component)));
    return client.post(
        ApiClient.withQuery(path, all), uploads.contentType(), uploads.finish(), Duration.ZERO);
  }
}
