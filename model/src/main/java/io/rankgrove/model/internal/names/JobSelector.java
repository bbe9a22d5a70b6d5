package io.rankgrove.model.internal.names;

import io.rankgrove.model.JobStatus;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs a user means by a text. A recorder calls its job {@code NAME@RUN}.
 *
 * <pre>
 * NAME          the latest of NAME and NAME@RUN      NAME@prev    the one before it
 * NAME@RUN      that job                             NAME@*       all of them
 * NAME@         the job that is called just NAME     ...#K=V      only of those with this value
 * </pre>
 *
 * With wildcards in NAME, the same holds for each name that matches. A job's own name may hold any
 * of these characters, and then wins over their meaning.
 */
public final class JobSelector {
  private static final String PREVIOUS = "prev";

  /** What a selector goes by. */
  public record Candidate(
      String job, long startedMs, Map<String, String> parameters, Map<String, String> metadata) {
    public Candidate(String job, long startedMs, Map<String, String> parameters) {
      this(job, startedMs, parameters, Map.of());
    }

    private @Nullable String valueOf(String key) {
      return (parameters.containsKey(key) ? parameters : metadata).get(key);
    }

    public static Candidate of(JobStatus status) {
      return new Candidate(
          status.job(), status.startedMs(), status.parameters(), status.metadata());
    }
  }

  private final String text;
  private final List<String> choices;

  /** Takes further choices, each as it would stand after a {@code #}. */
  public JobSelector(String text, List<String> choices) {
    this.text = text;
    this.choices = choices;
  }

  public static String nameOf(String job) {
    int at = job.indexOf('@');
    return at < 0 ? job : job.substring(0, at);
  }

  /** The text that means this job and no other run of its name. */
  public static String exactly(String job) {
    return job.contains("@") ? job : job + "@";
  }

  /**
   * Whether a text that has no choices stands for this job, or for a name of which it is some run.
   */
  public static boolean isAmongRuns(String text, String job) {
    return !new JobSelector(text, List.of())
        .selectEveryRun(List.of(new Candidate(job, 0, Map.of())))
        .isEmpty();
  }

  /** Whether it takes more than a job's name to tell if the text means that job. */
  public static boolean needsMoreThanNames(String text) {
    return text.contains("#") || text.endsWith("@" + PREVIOUS);
  }

  /** Whether it says which runs it means, as with {@code @*}. */
  public static boolean namesRuns(String text) {
    return text.split("#", 2)[0].contains("@");
  }

  /** The text that means all runs where this one means the latest. */
  public static String withEveryRun(String text) {
    return namesRuns(text) ? text : text.replaceFirst("#|$", "@*$0");
  }

  /** What the name of every job that it can mean starts with. */
  public String prefix() {
    return text.split("[*?#@]", 2)[0];
  }

  /** The jobs that it means, by name and then from the earliest run to the latest. */
  public List<String> select(Collection<Candidate> jobs) {
    return select(jobs, false);
  }

  /** The same, but a NAME without a run stands for all its runs. */
  public List<String> selectEveryRun(Collection<Candidate> jobs) {
    return select(jobs, true);
  }

  private List<String> select(Collection<Candidate> jobs, boolean everyRun) {
    // The longest start of the text that names any job is the name, and the rest are choices.
    for (int end = text.length(); end > 0; end = text.lastIndexOf('#', end - 1)) {
      String[] nameAndRun = text.substring(0, end).split("@", 2);
      String run = nameAndRun.length > 1 ? nameAndRun[1] : everyRun ? "*" : null;
      List<Candidate> named = named(jobs, text.substring(0, end), nameAndRun[0], run);
      if (!named.isEmpty()) {
        RunCriteria.Matcher all =
            new RunCriteria(
                    Stream.concat(
                            choices.stream(), Stream.of(text.substring(end).split("#", -1)).skip(1))
                        .toList())
                .matcher();
        Map<String, Predicate<String>> runTests = new HashMap<>();
        Map<String, List<Candidate>> byName =
            named.stream()
                .filter(
                    job ->
                        all.admit(
                            choice ->
                                runTests.computeIfAbsent(choice, JobSelector::isRun).test(job.job),
                            job::valueOf))
                .sorted(
                    Comparator.comparingLong(Candidate::startedMs).thenComparing(Candidate::job))
                .collect(
                    Collectors.groupingBy(
                        job -> nameOf(job.job), TreeMap::new, Collectors.toList()));
        return byName.values().stream()
            .flatMap(runs -> chosen(runs, run).stream())
            .map(Candidate::job)
            .toList();
      }
    }
    return List.of();
  }

  private static List<Candidate> named(
      Collection<Candidate> jobs, String whole, String name, @Nullable String run) {
    List<Candidate> same = jobs.stream().filter(job -> job.job.equals(whole)).toList();
    if (whole.contains("@") && !same.isEmpty()) {
      return same;
    }
    boolean literal = jobs.stream().anyMatch(job -> nameOf(job.job).equals(name));
    Predicate<String> names = literal ? name::equals : Wildcards.matching(name);
    Predicate<String> runs = Wildcards.matching(run == null || run.equals(PREVIOUS) ? "*" : run);
    return jobs.stream()
        .filter(job -> names.test(nameOf(job.job)) && runs.test(runOf(job.job)))
        .toList();
  }

  private static List<Candidate> chosen(List<Candidate> runs, @Nullable String run) {
    boolean previous = PREVIOUS.equals(run) && !runOf(runs.get(0).job).equals(PREVIOUS);
    if (run != null && !previous) {
      return runs;
    }
    int wanted = runs.size() - (previous ? 2 : 1);
    return wanted < 0 ? List.of() : List.of(runs.get(wanted));
  }

  /** Ingest calls the jobs of several runs NAME.RUN. */
  private static Predicate<String> isRun(String choice) {
    Predicate<String> run = Wildcards.matching(choice);
    Predicate<String> ending = Wildcards.matching("*." + choice);
    return job -> run.test(runOf(job)) || ending.test("." + job);
  }

  private static String runOf(String job) {
    return job.substring(Math.min(job.length(), nameOf(job).length() + 1));
  }

  @Override
  public String toString() {
    return text + choices.stream().map(choice -> "#" + choice).collect(Collectors.joining());
  }
}
