package io.rankgrove.readers.internal.jobs;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.schemas.internal.SpoolFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The segments of a recorder's spool. */
public final class SegmentFormat implements JobFormat {
  private static final String MAGIC = new String(SpoolFormat.magic(), US_ASCII);

  @Override
  public String name() {
    return "spool";
  }

  /** The name counts too, since a segment is empty at first. */
  @Override
  public boolean recognises(Input input) {
    return input.head().hasMagic(0, MAGIC) || SpoolFormat.Name.parse(input.fileName()).isPresent();
  }

  /** A sender's parameters and metadata are in the first fragments that it writes. */
  @Override
  public List<JobSurvey> survey(List<Input> inputs, ReadOptions options) {
    FragmentDecoder decoder = new FragmentDecoder(options.limits());
    Map<String, JobSurvey> jobs = new HashMap<>();
    List<Input> unreadable = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (Input input : inputs) {
      Set<String> held = new HashSet<>();
      Set<RecordAddress> described = new HashSet<>();
      Optional<String> damage =
          JobInSpool.forEachRecord(
              input,
              (address, record) -> {
                JobSurvey job = jobs.computeIfAbsent(address.job(), JobSurvey::new);
                if (held.add(address.job())) {
                  job.add(input, JobInSpool.modifiedMs(input));
                }
                if (address.type() == RecordType.FRAGMENT && described.add(address)) {
                  job.add(input, decoder.decode(record));
                }
              });
      if (held.isEmpty() && damage.isPresent()) {
        unreadable.add(input);
        faults.add(damage.get());
      }
    }
    if (jobs.isEmpty()) {
      throw faults.isEmpty()
          ? ReadErrors.in(inputs.get(0).name(), "the spool holds no records yet")
          : ReadErrors.in(unreadable.get(0).name(), faults.get(0));
    }
    // Nothing says whose they were, so every job warns of them.
    jobs.values().forEach(job -> unreadable.forEach(input -> job.add(input, Long.MAX_VALUE)));
    return List.copyOf(jobs.values());
  }

  @Override
  public Reading reading(JobSurvey job, ReadOptions options, Consumer<String> notes) {
    List<Input> segments = job.inputs();
    return new Reading(
        segments.get(0),
        segments.subList(1, segments.size()),
        new JobInSpool(job.name(), segments, options.limits()));
  }
}
