package io.rankgrove.server.http;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.Submission;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RangeSnapshot;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.backend.ClusterAccess;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.backend.ServerMetrics;
import io.rankgrove.server.pressure.Admission;
import io.rankgrove.server.pressure.Disk;
import io.rankgrove.server.pressure.PacedIntake;
import io.rankgrove.server.pressure.SpillSpace;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.views.api.AnswerHeaders;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The API on a free port, over jobs on the heap. It is asked as the command line asks, unless told
 * otherwise.
 */
public final class TestApi implements AutoCloseable {
  static final long RESERVE_BYTES = 512 << 20;

  private final Map<String, InMemoryJob> jobs = new ConcurrentSkipListMap<>();

  /** Merged only when a request waits for that, and only if it is ready. */
  final Queue<Fragment> backlog = new ConcurrentLinkedQueue<>();

  volatile boolean backlogIsTooLong;
  volatile Runnable afterStoring = () -> {};

  final List<Rejection> rejections = new CopyOnWriteArrayList<>();
  final List<Alert> alerts = new CopyOnWriteArrayList<>();
  private final HttpClient client = HttpClient.newHttpClient();
  final AtomicLong freeDataBytes = new AtomicLong(Long.MAX_VALUE / 2);
  final AtomicLong freeUploadBytes = new AtomicLong(Long.MAX_VALUE / 2);

  /** What intake has stored. It is never merged into the jobs. */
  final Queue<byte[]> stored = new ConcurrentLinkedQueue<>();

  /** Until this is done, whoever waits for the merger goes on waiting. */
  volatile CompletableFuture<Boolean> merging = completedFuture(true);

  /** Its clock stands still, so a slow test does not make the merger seem away. */
  private final Admission admission =
      new Admission(new Disk("the data", freeDataBytes::get, RESERVE_BYTES), () -> 7, () -> 0);

  private final ServerMetrics metrics = new ServerMetrics(() -> 7, admission);
  private final Limits limits;
  private final ApiServer server;
  private volatile boolean ready = true;
  private volatile String wording = AnswerHeaders.COMMAND_LINE;

  public TestApi() throws IOException {
    this(Limits.DEFAULT);
  }

  public TestApi(Limits limits) throws IOException {
    this(HttpSettings.loopback(0), limits, List.of());
  }

  TestApi(HttpSettings settings, Limits limits, List<Routes> extraRoutes) throws IOException {
    this.limits = limits;
    Backend backend = backend();
    List<Routes> routes = new ArrayList<>(ApiServer.routes(settings, backend));
    routes.addAll(extraRoutes);
    server = ApiServer.start(settings, backend, routes);
  }

  /** Merges each fragment into the job that it names. */
  public void add(Fragment... fragments) {
    for (Fragment fragment : fragments) {
      jobs.computeIfAbsent(fragment.job(), name -> new InMemoryJob(name, limits)).add(fragment);
    }
  }

  public void add(TimeRanges ranges) {
    jobs.computeIfAbsent(ranges.job(), name -> new InMemoryJob(name, limits)).add(ranges);
  }

  public HttpResponse<String> get(String target) throws IOException, InterruptedException {
    return send("GET", target, new byte[0]);
  }

  public HttpResponse<String> send(String method, String target, byte[] body)
      throws IOException, InterruptedException {
    URI url = URI.create("http://127.0.0.1:" + port() + target);
    return client.send(
        HttpRequest.newBuilder(url)
            .version(HttpClient.Version.HTTP_1_1)
            .header(AnswerHeaders.WORDING, wording)
            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  public static JsonNode json(HttpResponse<String> reply) throws IOException {
    return new ObjectMapper().readTree(reply.body());
  }

  /** Asserts problem details of this status, and returns their detail. */
  public static String problem(HttpResponse<String> reply, int status) throws IOException {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    assertThat(reply.headers().firstValue("Content-Type")).hasValue("application/problem+json");
    assertThat(json(reply).path("status").asInt()).isEqualTo(status);
    return json(reply).path("detail").asText();
  }

  int port() {
    return server.port();
  }

  void setWording(String wording) {
    this.wording = wording;
  }

  void setReady(boolean ready) {
    this.ready = ready;
  }

  public Backend backend() {
    HeapJobs heap = new HeapJobs();
    SpillSpace spill =
        SpillSpace.forBodiesOf(0, new Disk("the uploads", freeUploadBytes::get, RESERVE_BYTES));
    return new Backend(heap, new PacedIntake(heap, admission), spill, limits, new Alone(), metrics);
  }

  @Override
  public void close() {
    server.close();
  }

  private final class Alone implements ClusterAccess {
    @Override
    public KafkaAddress kafka() {
      return new KafkaAddress("kafka.invalid:1", "rankgrove");
    }

    @Override
    public Optional<String> whyNotReady() {
      return ready ? Optional.empty() : Optional.of("the merger is starting");
    }

    @Override
    public List<Rejection> rejections(Predicate<Rejection> wanted, int count) {
      return rejections.stream().filter(wanted).limit(count).toList();
    }

    @Override
    public List<Alert> alerts(Predicate<Alert> wanted, int count) {
      return alerts.stream().filter(wanted).limit(count).toList();
    }

    @Override
    public void answerPeer(byte[] request, OutputStream reply) throws IOException {
      reply.write(request);
    }
  }

  private final class HeapJobs implements Jobs, PacedIntake.Topic {
    @Override
    public List<ListedJob> list(String prefix) {
      return jobs.values().stream()
          .map(InMemoryJob::status)
          .filter(job -> job.job().startsWith(prefix))
          .map(ListedJob::of)
          .toList();
    }

    @Override
    public Optional<JobStatus> status(String job) {
      return Optional.ofNullable(jobs.get(job)).map(InMemoryJob::status);
    }

    @Override
    public Map<String, String> newNames() {
      return Map.of();
    }

    @Override
    public JobData data(String job) {
      JobData data = jobs.get(job).data();
      return new JobData() {
        @Override
        public JobSnapshot open(Scope scope) {
          return data.open(scope);
        }

        @Override
        public RangeSnapshot ranges(Scope scope) {
          return data.ranges(scope);
        }

        /** Empty, as on a server that keeps none. */
        @Override
        public JobSnapshot history(HistoryQuery query) {
          return new JobSnapshot(jobs.get(job).status(), true, List.of());
        }
      };
    }

    @Override
    public CompletableFuture<Boolean> whenMerged(Duration timeout) {
      while (ready && !backlog.isEmpty()) {
        add(backlog.remove());
      }
      return merging.thenApply(done -> backlog.isEmpty());
    }

    @Override
    public Optional<Set<String>> unmerged(Duration timeout) {
      return backlogIsTooLong
          ? Optional.empty()
          : Optional.of(backlog.stream().map(Fragment::job).collect(Collectors.toSet()));
    }

    @Override
    public CompletableFuture<Boolean> delete(String job, Duration timeout) {
      jobs.remove(job);
      return completedFuture(!backlog.removeIf(fragment -> fragment.job().equals(job)));
    }

    @Override
    public Submission submit(List<byte[]> records, Duration patience) {
      stored.addAll(records);
      afterStoring.run();
      Submission done = Submission.done(IntakeReport.unanswered(records.size()));
      return patience.isZero()
          ? done
          : new Submission(done.stored(), merging.thenCompose(merged -> done.report()));
    }
  }
}
