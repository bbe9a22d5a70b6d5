package io.rankgrove.merge.internal;

import static java.util.stream.Collectors.toSet;

import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.BadInputException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClassicGroupsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/**
 * This instance's place in the consumer group, as the group's coordinator sees it. Thread-safe.
 *
 * <p>Kafka gives a partition to another instance only after its owner has released it or has been
 * expelled, and an instance that was paused or cut off does not know that it was expelled. So a
 * read first makes sure that the instance is still a member.
 *
 * <p>Each member's client id also carries the options that all instances must share.
 */
final class GroupMembership {
  /** Too short for this instance to be expelled and for a new one to join and take over. */
  private static final Duration ALONE_HOLDS_FOR = Duration.ofSeconds(1);

  private static final Duration ANSWER_WITHIN = Duration.ofSeconds(2);

  /** The embedded broker may be slow, but it is never away. */
  private static final Duration OWN_BROKER_ANSWERS_WITHIN = Duration.ofSeconds(10);

  private final Admin admin;
  private final MergerSettings settings;
  private final String instanceId;
  private final Pattern ownInstanceIds;
  private final int threads;
  private final Object asking = new Object();
  private volatile Finding latest = new Finding(System.nanoTime(), "it has not joined yet");

  /** The ids under which no member disagreed with us. A member that rejoins gets a new id. */
  private volatile Set<String> admitted = Set.of();

  /** It holds for the reads that began until then. */
  private record Finding(long untilNs, @Nullable String doubt) {
    boolean holdsAt(long timeNs) {
      return timeNs - untilNs <= 0;
    }
  }

  GroupMembership(Admin admin, MergerSettings settings, StreamsConfig config) {
    this.admin = admin;
    this.settings = settings;
    instanceId = StreamsProperties.instanceId(config);
    ownInstanceIds = Pattern.compile(Pattern.quote(instanceId) + "-\\d+");
    threads = config.getInt(StreamsConfig.NUM_STREAM_THREADS_CONFIG);
  }

  /** What follows the name in a client id. */
  static String optionsTag(MergerSettings settings) {
    return "(" + String.join(",", settings.sharedOptions()) + ")";
  }

  /** Throws {@link NotReadyException} unless no other instance can have our partitions by now. */
  void confirm() {
    long beganNs = System.nanoTime();
    Finding finding = latest;
    if (!finding.holdsAt(beganNs)) {
      // The reads that wait here share the next answer.
      synchronized (asking) {
        finding = latest.holdsAt(beganNs) ? latest : ask();
        latest = finding;
      }
    }
    if (finding.doubt != null) {
      throw new NotReadyException(finding.doubt + ", so this instance's data may be out of date");
    }
  }

  /** Why this instance must not join, if another has other options. */
  Optional<BadInputException> disagreement() throws InterruptedException, ExecutionException {
    return disagreement(members());
  }

  /**
   * Whether this instance is a member. Of two that disagree, the one that joined later gets a
   * {@link BadInputException}.
   */
  boolean checkOptions() throws InterruptedException, ExecutionException {
    Collection<MemberDescription> members = members();
    Set<String> own =
        members.stream().filter(this::isOwn).map(MemberDescription::consumerId).collect(toSet());
    if (own.isEmpty()) {
      return false;
    }
    Optional<BadInputException> disagreement = disagreement(members);
    if (disagreement.isEmpty()) {
      admitted = own;
    } else if (own.stream().noneMatch(admitted::contains)) {
      throw disagreement.get();
    }
    return true;
  }

  /**
   * Removes the members of an earlier run that this one cannot take over as they are. Kafka would
   * keep their client ids, and so their options, or wait for threads that do not come back. No
   * thread may be running.
   */
  void removeLeftovers() throws InterruptedException, ExecutionException {
    Set<String> returning =
        IntStream.rangeClosed(1, threads).mapToObj(this::idOfThread).collect(toSet());
    for (MemberDescription member : members()) {
      if (isOwn(member)) {
        String id = member.groupInstanceId().orElseThrow();
        if (!returning.contains(id) || !member.clientId().contains(optionsTag(settings))) {
          remove(id);
        }
      }
    }
  }

  /** The stream thread with this number must have ended. */
  void removeThread(int number) throws InterruptedException, ExecutionException {
    remove(idOfThread(number));
  }

  private String idOfThread(int number) {
    return instanceId + "-" + number;
  }

  private void remove(String id) throws InterruptedException, ExecutionException {
    MemberToRemove member = new MemberToRemove(id);
    var options = new RemoveMembersFromConsumerGroupOptions(List.of(member));
    options.timeoutMs(timeoutMs());
    try {
      admin.removeMembersFromConsumerGroup(group(), options).memberResult(member).get();
    } catch (ExecutionException e) {
      if (!(e.getCause() instanceof UnknownMemberIdException)) {
        throw e;
      }
    }
  }

  private String group() {
    return StreamsProperties.applicationId(settings.kafka().topics());
  }

  private int timeoutMs() {
    return (int) (settings.ownBroker() ? OWN_BROKER_ANSWERS_WITHIN : ANSWER_WITHIN).toMillis();
  }

  private Finding ask() {
    long askedNs = System.nanoTime();
    try {
      Collection<MemberDescription> members = members();
      long own = members.stream().filter(this::isOwn).count();
      if (own < threads) {
        return new Finding(askedNs, "the partitions are being assigned");
      }
      return new Finding(askedNs + (own == members.size() ? ALONE_HOLDS_FOR.toNanos() : 0), null);
    } catch (ExecutionException e) {
      return new Finding(
          System.nanoTime(), "Kafka at " + settings.kafka().bootstrap() + " does not answer");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new NotReadyException("the read was interrupted", e);
    }
  }

  private Optional<BadInputException> disagreement(Collection<MemberDescription> members) {
    String ours = optionsTag(settings);
    return members.stream()
        .filter(member -> !isOwn(member) && !member.clientId().contains(ours))
        .findFirst()
        .map(
            other ->
                new BadInputException(
                    ("the instance at %s runs with %s, and this one with %s, so they would merge one"
                            + " job differently; start this one like the other, or stop all"
                            + " instances before you start any with the change")
                        .formatted(
                            other.host().replaceFirst("^/", ""),
                            optionsIn(other.clientId()),
                            optionsIn(ours))));
  }

  private static String optionsIn(String clientId) {
    int start = clientId.lastIndexOf('(');
    int end = clientId.lastIndexOf(')');
    if (start < 0 || end < start) {
      return "another release of Rankgrove";
    }
    String options = clientId.substring(start + 1, end).replace(',', ' ');
    return options.isEmpty() ? "the default options" : options;
  }

  private boolean isOwn(MemberDescription member) {
    return member.groupInstanceId().filter(ownInstanceIds.asMatchPredicate()).isPresent();
  }

  private Collection<MemberDescription> members() throws InterruptedException, ExecutionException {
    try {
      return admin
          .describeClassicGroups(
              List.of(group()), new DescribeClassicGroupsOptions().timeoutMs(timeoutMs()))
          .all()
          .get()
          .values()
          .stream()
          .flatMap(description -> description.members().stream())
          .toList();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return List.of();
      }
      throw e;
    }
  }
}
