package io.rankgrove.readers.internal.trace;

import static java.util.Objects.requireNonNull;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FileRanks;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A format with a file for each rank, which may or may not say which. */
public abstract class TraceFormat implements Format {
  /**
   * The ranks and the run that a file states.
   *
   * @param ranks none if it does not say
   * @param run differs only for files of different runs
   */
  public record Claim(Set<Integer> ranks, Map<String, String> run) {
    public static final Claim NONE = new Claim(Set.of(), Map.of());
  }

  protected abstract Claim readClaim(Input input) throws IOException;

  /**
   * Exceptions give the place and the cause; the caller adds the file's name.
   *
   * @param rank from {@code --rank}, or from its name for a file that claims none
   */
  protected abstract void read(Input input, OptionalInt rank, FragmentMaker out) throws IOException;

  /**
   * Files that claim different ranks of equal runs go together. If a rank occurs twice, each
   * directory is tried as a run, then each of its {@link ProfilerCycles}, and then each file.
   */
  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    if (inputs.size() == 1) {
      return List.of(RunPlan.of(this, inputs, options));
    }
    Map<Input, Claim> claims = claims(inputs);
    Function<Input, Claim> claimOf = input -> requireNonNull(claims.get(input));
    Map<Boolean, List<Input>> byClaim =
        inputs.stream().collect(Collectors.partitioningBy(in -> claimOf.apply(in).ranks.isEmpty()));
    List<RunPlan> runs = new ArrayList<>();
    for (List<Input> alike :
        grouped(byClaim.getOrDefault(false, List.of()), claimOf.andThen(Claim::run))) {
      Function<Input, Object> folder = input -> input.path().resolveSibling("");
      for (List<Input> files : areApart(alike, claimOf) ? List.of(alike) : grouped(alike, folder)) {
        List<List<Input>> cycles = ProfilerCycles.of(grouped(files, claimOf));
        if (areApart(files, claimOf)) {
          runs.add(run(files, Map.of(), claims, options));
        } else if (cycles.size() < 2) {
          files.forEach(file -> runs.add(run(List.of(file), Map.of(), claims, options)));
        } else {
          for (int i = 0; i < cycles.size(); i++) {
            runs.add(run(cycles.get(i), Map.of("cycle", Integer.toString(i + 1)), claims, options));
          }
        }
      }
    }
    List<Input> silent = byClaim.getOrDefault(true, List.of());
    if (!silent.isEmpty()) {
      runs.addAll(FileRanks.runs(this, silent, options));
    }
    return runs;
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    // Finding a claim can take a pass over the file, which a single one need not wait for.
    boolean claimsMatter =
        inputs.size() > 1 || FileRanks.named(inputs.get(0).fileName()).isPresent();
    return plan(inputs, claimsMatter ? claims(inputs) : Map.of(), options, notes);
  }

  private List<Reading> plan(
      List<Input> inputs, Map<Input, Claim> claims, ReadOptions options, Consumer<String> notes) {
    boolean claimed = !claims.getOrDefault(inputs.get(0), Claim.NONE).ranks.isEmpty();
    Function<Input, OptionalInt> rankOf =
        claimed && options.rank().isEmpty()
            ? input -> OptionalInt.empty()
            : FileRanks.of(inputs, options, notes)::of;
    if (claimed && inputs.size() > 1) {
      List<String> ranks =
          inputs.stream()
              .flatMap(input -> claims.getOrDefault(input, Claim.NONE).ranks.stream())
              .sorted()
              .map(String::valueOf)
              .toList();
      notes.accept(
          "read %d traces as one run, with the ranks that they state: %s"
              .formatted(inputs.size(), ReadErrors.some(ranks)));
    }
    return inputs.stream()
        .map(input -> new Reading(input, out -> read(input, rankOf.apply(input), out)))
        .toList();
  }

  private RunPlan run(
      List<Input> files, Map<String, String> about, Map<Input, Claim> claims, ReadOptions options) {
    Map<String, String> metadata = new HashMap<>(about);
    metadata.putAll(requireNonNull(claims.get(files.get(0))).run);
    String name = RunPlan.of(this, files, options).name();
    return new RunPlan(name, metadata, files, false, notes -> plan(files, claims, options, notes));
  }

  private Map<Input, Claim> claims(List<Input> inputs) {
    Map<Input, Claim> claims = new HashMap<>();
    inputs.forEach(
        input -> claims.put(input, ReadErrors.naming(input.name(), () -> readClaim(input))));
    return claims;
  }

  private static boolean areApart(List<Input> files, Function<Input, Claim> claimOf) {
    Set<Integer> seen = new HashSet<>();
    return files.stream().flatMap(file -> claimOf.apply(file).ranks.stream()).allMatch(seen::add);
  }

  private static Collection<List<Input>> grouped(List<Input> files, Function<Input, ?> key) {
    Map<Object, List<Input>> groups = new LinkedHashMap<>();
    files.forEach(
        file -> groups.computeIfAbsent(key.apply(file), k -> new ArrayList<>()).add(file));
    return groups.values();
  }
}
