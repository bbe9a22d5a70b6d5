package io.rankgrove.server.routes;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.names.Wildcards;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.pressure.PacedIntake;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Allots one upload the first free name of NAME, NAME-2, NAME-3 and so on. A name is claimed like
 * an idempotency key, of which one partition of the merger keeps the first use until it is released
 * or the job is deleted. So of rival uploads one wins, whichever instances they came to. Not
 * thread-safe.
 */
final class NewJobName {
  private static final String CLAIM_KEY = "upload:new";

  private final Jobs jobs;
  private final String wanted;
  private final FileNotice.KeyUse claim =
      new FileNotice.KeyUse(CLAIM_KEY, UUID.randomUUID().toString());
  private int number = 1;

  /** The name that the merger has given to this upload, or may yet give. */
  private @Nullable String claimed;

  NewJobName(Jobs jobs, String wanted) {
    checkIsNoChoice(wanted);
    this.jobs = jobs;
    this.wanted = wanted;
  }

  static void checkIsNoChoice(String name) {
    if (Wildcards.isPattern(name) || JobSelector.needsMoreThanNames(name) || name.startsWith("@")) {
      throw new BadInputException(
          "'%s' would be read as a choice among jobs; give a name without *, ?, # and @prev, and with something before its @"
              .formatted(name));
    }
  }

  /** The name that {@link #claim} will get unless another sender is quicker. */
  String likely() {
    Set<String> taken = taken(job -> true);
    while (taken.contains(candidate())) {
      number++;
    }
    return candidate();
  }

  /** Blocks until the merger has decided. */
  String claim(Intake intake, Duration patience) throws InterruptedException {
    for (; ; number++) {
      String name = likely();
      claimed = name;
      IntakeReport answer =
          intake.deliver(FileNoticeCodec.encode(name, claim), patience).requireNoRejection();
      if (answer.pending() > 0) {
        throw new ServiceUnavailableResponse(
            "nothing was stored: the merger is too far behind to tell which names are free; send the upload again");
      }
      // Other senders claim nothing, but what they had sent is merged before the claim.
      if (!answer.outdated() && !taken(job -> job.counters().received() > 0).contains(name)) {
        return name;
      }
    }
  }

  /** Frees the name of an upload that was refused. It is still taken if any data got there. */
  CompletableFuture<?> release(PacedIntake intake) {
    return claimed == null
        ? completedFuture(true)
        : intake.insist(FileNoticeCodec.encode(claimed, new FileNotice.KeyRelease(claim)));
  }

  private String candidate() {
    return JobNames.check(number == 1 ? wanted : wanted + "-" + number);
  }

  /** Under a name that has runs, the upload would be their latest. */
  private Set<String> taken(Predicate<JobStatus> counts) {
    Set<String> names = new HashSet<>(jobs.newNames().keySet());
    for (ListedJob listed : jobs.list(wanted)) {
      JobStatus job = listed.outline();
      if (counts.test(job)) {
        names.add(job.job());
        names.add(JobSelector.nameOf(job.job()));
      }
    }
    return names;
  }
}
