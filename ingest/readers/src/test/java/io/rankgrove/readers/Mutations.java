package io.rankgrove.readers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Damages a sample in seeded ways. Each mutant must be read, or refused in one line that names a
 * file, quickly and without allocating out of proportion.
 */
public final class Mutations {
  private static final int MUTANTS = 200;
  private static final long MOST_BYTES_ALLOCATED = 64L << 20;
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Pattern TOKEN = Pattern.compile("\"[^\"\n]*\"|[-\\w.#]+|[^\\w ]");
  private static final List<String> WORDS =
      List.of(
          "",
          "null",
          "-1",
          "0",
          "7",
          "1e999",
          "NaN",
          "1000000",
          "2147483647",
          "18446744073709551616",
          "\"\"",
          "[]",
          "{}",
          "[[1]]",
          "true",
          "\n",
          "\\");
  private static final long[] NUMBERS = {0, 1, -1, 0x7f, 0x80, 1 << 24, (1L << 31) - 1, -1L >>> 1};

  private Mutations() {}

  /** Mutates a text file in place, by tokens. {@code more} are words that mean something in it. */
  public static void checkText(Path file, String... more) throws IOException {
    checkText(file, file, more);
  }

  /** Mutates one text file of a source, such as a directory, in place. */
  public static void checkText(Path source, Path file, String... more) throws IOException {
    check(source, file, textMutants(file, more));
  }

  /** The mutants of a text file. */
  public static Function<Random, byte[]> textMutants(Path file, String... more) throws IOException {
    String text = Files.readString(file, ISO_8859_1);
    List<MatchResult> tokens = TOKEN.matcher(text).results().toList();
    List<String> words = Stream.concat(WORDS.stream(), Stream.of(more)).toList();
    return random -> mutate(text, tokens, words, random).getBytes(ISO_8859_1);
  }

  /** Mutates a binary file in place, by bytes and by whole numbers of either byte order. */
  public static void checkBinary(Path file) throws IOException {
    checkBinary(file, file);
  }

  /** Mutates one binary file of a source, such as a directory, in place. */
  public static void checkBinary(Path source, Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    check(source, file, random -> mutate(bytes, random));
  }

  /** Writes each mutant to the file and reads the source. The file is restored afterwards. */
  public static void check(Path source, Path file, Function<Random, byte[]> mutants)
      throws IOException {
    check(
        source,
        file,
        mutants,
        () -> Profiles.open(List.of(source), ReadOptions.DEFAULT).merge().frame());
  }

  /** The same for a source that is read in another way than as a profile. */
  public static void check(Path source, Path file, Function<Random, byte[]> mutants, Runnable read)
      throws IOException {
    byte[] original = Files.readAllBytes(file);
    assertThat(isRead(source, read)).as("the sample itself is read").isTrue();
    Random random = new Random(original.length);
    assertTimeoutPreemptively(
        PATIENCE,
        () -> {
          int refused = 0;
          for (int mutant = 0; mutant < MUTANTS; mutant++) {
            Files.write(file, mutants.apply(random));
            long before = allocatedBytes();
            refused += isRead(source, read) ? 0 : 1;
            assertThat(allocatedBytes() - before)
                .as("bytes allocated for mutant %d", mutant)
                .isLessThan(MOST_BYTES_ALLOCATED);
          }
          assertThat(refused).as("mutants refused").isPositive();
        });
    Files.write(file, original);
  }

  /** One mutant, for tests that pack the result themselves, as into an archive. */
  public static byte[] mutate(byte[] original, Random random) {
    byte[] bytes = original.clone();
    int at = random.nextInt(random.nextBoolean() ? bytes.length : 1 + random.nextInt(bytes.length));
    switch (random.nextInt(8)) {
      case 0 -> bytes = Arrays.copyOf(bytes, at);
      case 1, 2 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
      case 3, 4 -> bytes[at] = (byte) random.nextInt();
      default -> {
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        int width = 2 << random.nextInt(3);
        int start = random.nextBoolean() ? at : at - at % width;
        boolean bigEndian = random.nextBoolean();
        for (int i = 0; i < width && start + i < bytes.length; i++) {
          bytes[start + i] = (byte) (number >> (Byte.SIZE * (bigEndian ? width - 1 - i : i)));
        }
      }
    }
    return bytes;
  }

  /** Favours the start of the file, where the header is. */
  private static String mutate(
      String text, List<MatchResult> tokens, List<String> words, Random random) {
    int bound = random.nextBoolean() ? tokens.size() : 1 + random.nextInt(tokens.size());
    MatchResult token = tokens.get(random.nextInt(bound));
    MatchResult other = tokens.get(random.nextInt(tokens.size()));
    String before = text.substring(0, token.start());
    String after = text.substring(token.end());
    return switch (random.nextInt(10)) {
      case 0 -> before;
      case 1 -> before + (char) random.nextInt(256) + text.substring(token.start() + 1);
      case 2 -> before + text.substring(other.start());
      case 3, 4 -> before + other.group() + after;
      default -> before + words.get(random.nextInt(words.size())) + after;
    };
  }

  private static boolean isRead(Path source, Runnable read) {
    try {
      read.run();
      return true;
    } catch (BadInputException e) {
      assertThat(e.getMessage()).startsWith(source.getParent().toString()).hasLineCount(1);
      return false;
    }
  }

  private static long allocatedBytes() {
    return ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
        .getCurrentThreadAllocatedBytes();
  }
}
