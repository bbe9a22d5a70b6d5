package io.rankgrove.remote;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.readers.internal.runs.FoundRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.LocalSources;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts one view's question to the server, and sends along the files that it names. */
public final class ServerQuery {
  private final ApiClient client;
  private final LocalSources files;
  private final InputStream standardInput;

  public ServerQuery(ApiClient client, LocalSources files, InputStream standardInput) {
    this.client = client;
    this.files = files;
    this.standardInput = standardInput;
  }

  /** The caller closes the reply. */
  public Reply ask(View view, Map<SourceParameter, List<String>> named, Arguments given)
      throws IOException, InterruptedException {
    try (UploadBody uploads = new UploadBody(standardInput, files.options())) {
      List<Map.Entry<String, String>> sources = new ArrayList<>();
      for (Map.Entry<SourceParameter, List<String>> one : named.entrySet()) {
        add(one.getKey(), one.getValue(), uploads)
            .forEach(source -> sources.add(Map.entry(one.getKey().name(), source)));
      }
      List<Map.Entry<String, String>> query = new ArrayList<>();
      Set<String> operands = new HashSet<>();
      for (Arguments.Argument<?> argument : given.list()) {
        String text = argument.text();
        query.add(
            Map.entry(
                argument.option().name(),
                switch (argument.option().kind()) {
                  case SOURCE -> {
                    operands.add(argument.option().name());
                    yield uploads.add(text);
                  }
                  case MOMENT -> Stretches.zoned(text);
                  default -> text;
                }));
      }
      List<String> choices = SourceNames.choicesForJobs(files.options().runs(), !uploads.isEmpty());
      sources.replaceAll(source -> chosen(source, choices));
      query.replaceAll(one -> operands.contains(one.getKey()) ? chosen(one, choices) : one);
      return uploads.isEmpty() ? get(view, sources, query) : post(view, sources, query, uploads);
    }
  }

  /** The runs of files were chosen here, and those of jobs are chosen by the server. */
  private static Map.Entry<String, String> chosen(
      Map.Entry<String, String> source, List<String> choices) {
    return SourceNames.isJob(source.getValue())
        ? Map.entry(source.getKey(), new JobSelector(source.getValue(), choices).toString())
        : source;
  }

  /** Returns what the server will know the sources as. */
  private List<String> add(SourceParameter parameter, List<String> sources, UploadBody uploads)
      throws IOException {
    List<String> known = new ArrayList<>();
    List<String> ofManyRuns = new ArrayList<>();
    for (String source : sources) {
      boolean holdsMany =
          switch (parameter.count()) {
            case ONE -> false;
            case PATTERN -> files.isSelector(source);
            case EXPERIMENT, SERIES -> !SourceNames.isJob(source);
          };
      if (holdsMany) {
        ofManyRuns.add(source);
      } else {
        known.add(uploads.add(source));
      }
    }
    if (ofManyRuns.isEmpty()) {
      return known;
    }
    if (parameter.count() == SourceParameter.Count.EXPERIMENT) {
      ScalingInputs experiment = files.experiment(ofManyRuns);
      experiment.refuseBesideExtrap(Message.text("runs such as " + known.get(0)));
      for (ScalingInputs.Found found : experiment.runs()) {
        known.add(uploads.add(found.run(), found.label()));
      }
      return known;
    }
    boolean isSeries = parameter.count() == SourceParameter.Count.SERIES;
    for (FoundRun found :
        isSeries ? files.findSeries(ofManyRuns) : files.findSelected(ofManyRuns)) {
      known.add(uploads.add(found, isSeries));
    }
    return known;
  }

  private Reply get(
      View view, List<Map.Entry<String, String>> sources, List<Map.Entry<String, String>> query)
      throws InterruptedException {
    if (!files.options().components().isEmpty()) {
      throw new BadInputException(
          "--component applies to files; choose a job's metrics with --metric");
    }
    String path = "/api/v1";
    // A path cannot hold a slash, which a value after a # may have.
    boolean inPath = view.hasOneSource() && !sources.get(0).getValue().contains("/");
    if (inPath) {
      path = ApiClient.jobPath(SourceNames.jobName(sources.get(0).getValue()).orElseThrow());
    } else {
      query.addAll(sources);
    }
    String target = ApiClient.withQuery(path + "/" + view.route(), query);
    return view.hasOneSource() && !inPath
        ? client.post(target, "application/octet-stream", new byte[0], Duration.ZERO)
        : client.get(target);
  }

  private Reply post(
      View view,
      List<Map.Entry<String, String>> sources,
      List<Map.Entry<String, String>> query,
      UploadBody uploads)
      throws InterruptedException {
    // The server reads no body from a stranger, so a wrong token would only break a large upload.
    new JobsClient(client).kafka();
    query.addAll(sources);
    files.options().format().ifPresent(format -> query.add(Map.entry("from", format)));
    files.options().components().forEach(name -> query.add(Map.entry("component", name)));
    return client.post(ApiClient.withQuery("/api/v1/" + view.route(), query), uploads);
  }
}
