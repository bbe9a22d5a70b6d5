package io.rankgrove.readers;

import static io.rankgrove.readers.TimemoryFiles.COLLAPSED;
import static io.rankgrove.readers.TimemoryFiles.EXAMPLES;
import static io.rankgrove.readers.TimemoryFiles.PER_THREAD;
import static io.rankgrove.readers.TimemoryFiles.TIME;
import static io.rankgrove.readers.TimemoryFiles.TREE;
import static io.rankgrove.readers.TimemoryFiles.frame;
import static io.rankgrove.readers.TimemoryFiles.mainRecord;
import static io.rankgrove.readers.TimemoryFiles.open;
import static io.rankgrove.readers.TimemoryFiles.rank;
import static io.rankgrove.readers.TimemoryFiles.seconds;
import static io.rankgrove.readers.TimemoryFiles.values;
import static io.rankgrove.readers.TimemoryFiles.wall;
import static io.rankgrove.readers.TimemoryFiles.write;
import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.runs.FileNames;
import io.rankgrove.readers.internal.runs.ProfileFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfilesTest {
  private final Path directory;

  ProfilesTest(@TempDir Path directory) {
    this.directory = directory;
  }

  @Test
  void shouldGiveOneCumulativeFragmentPerThreadAndMarkEachRanksLast() {
    ReadOptions options = ReadOptions.DEFAULT.withParameters(Map.of("n", "20"));
    ProfileFile file = Profiles.open(List.of(PER_THREAD), options).files().get(0);
    List<Fragment> fragments = new ArrayList<>();
    file.read("run", "file", 0, fragments::add, ranges -> {});

    assertThat(fragments).hasSize(16);
    for (int i = 0; i < fragments.size(); i++) {
      Fragment fragment = fragments.get(i);
      assertThat(List.of(fragment.rank(), fragment.thread(), fragment.rankCount()))
          .containsExactly(i / 4, i % 4, 4);
      assertThat(fragment.cumulative()).isTrue();

      assertThat(fragment.last()).isEqualTo(i % 4 == 3);
      assertThat(fragment.parameters()).isEqualTo(i == 0 ? Map.of("n", "20") : Map.of());
      assertThat(fragment.metadata().containsKey("timemory.wall_clock")).isEqualTo(i == 0);
    }
  }

  @Test
  void shouldKnowAFileByItsRealPath() throws IOException {
    Path real = Files.copy(COLLAPSED, directory.resolve("wall.json"));

    Path link = Files.createSymbolicLink(directory.resolve("latest"), real);

    assertThat(open(link, real).files()).hasSize(1);
    assertThat(names(link))
        .isNotEmpty()
        .isEqualTo(names(real))
        .doesNotContainAnyElementsOf(names(COLLAPSED));
  }

  private static List<String> names(Path path) {
    ProfileFile file = Profiles.open(List.of(path), ReadOptions.DEFAULT).files().get(0);
    return file.names(new FileNames(), file.read("run", "file", 0, fragment -> {}, ranges -> {}));
  }

  @Test
  void shouldReadGzipUnderAnyName() throws IOException {
    Path zipped = Files.write(directory.resolve("my profile"), gzip(PER_THREAD));

    assertThat(values(frame(zipped), TIME)).isEqualTo(values(frame(PER_THREAD), TIME));
  }

  @Test
  void shouldReadStandardInputAndKnowItByItsContent() throws IOException {
    Profiles piped = pipe(gzip(TREE));

    assertThat(values(piped.merge().frame(), TIME)).isEqualTo(values(frame(TREE), TIME));
    assertThat(piped.files().get(0).digest())
        .isEqualTo(pipe(gzip(TREE)).files().get(0).digest())
        .isNotEqualTo(pipe(gzip(COLLAPSED)).files().get(0).digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void shouldReadAByteOrderMarkAndWindowsLineEnds(String encoding) throws IOException {
    String text = "\ufeff\r\n" + Files.readString(COLLAPSED).replace(",\"", ",\r\n\r\n\"");
    Path saved = Files.writeString(directory.resolve("wall.json"), text, Charset.forName(encoding));

    assertThat(values(frame(saved), TIME)).isEqualTo(values(frame(COLLAPSED), TIME));
  }

  @Test
  void shouldCountTheInputLimitAfterDecompression() throws IOException {
    Path zipped = Files.write(directory.resolve("wall.json.gz"), gzip(PER_THREAD));
    assertThat(Files.size(zipped)).isLessThan(10_000);
    ReadOptions options =
        ReadOptions.DEFAULT.withLimits(Limits.DEFAULT.with(Limit.INPUT_BYTES, 10_000));

    assertThatThrownBy(() -> Profiles.open(List.of(zipped), options))
        .hasMessageContainingAll("wall.json.gz: ", "limit of 10,000", "--limit input-bytes=N");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      value = {
        "`` # the file is empty",
        "name,time # matches no known profile format",
        "{'other':{'timemory':1}} # matches no known profile format",
        "{'timemory':{'metadata':{}}} # holds no timemory component",
        "{'timemory':{'a':{'ranks':[ # line 1, column 28: the file ends too early",
        "{'timemory':{'a':{'ranks':[]}}}{} # line 1, column 32: more follows the end",
        "{'timemory':{'a':{'ranks':[{'rank':-1}]}}} # column 36: 'rank' must be a whole number",
        "{'timemory':{'a':{'ranks':[{'rank':1},{'rank':1}]}}} # lists rank 1 twice",
        "{'timemory':{'a':{'ranks':[{'rank':2000000}]}}} # past the limit of 1,048,576",
        "{'timemory':{'a':{'graph':[{'hash':1.5e19}]}}} # 'hash' must be a whole number of 64 bits",
        "{'timemory':{'a':{'graph':[{'hash':1}]}}} # needs a 'hash', a 'depth' and a 'prefix'",
        "{'timemory':{'a':{'graph':[{'hash':1,'depth':0,'prefix':'m','entry':{'laps':1}}]}}} # record 'm'"
      })
  void shouldNameTheFileThePlaceAndTheCause(String content, String expected) throws IOException {
    Path bad = write(directory.resolve("bad.json"), content);

    assertThatThrownBy(() -> frame(bad))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(bad + ": ")
        .hasMessageContaining(expected);
  }

  @Test
  void shouldSayThatAFileIsMissingOrItsGzipCutShort() throws IOException {
    Path cut = Files.write(directory.resolve("cut.gz"), Arrays.copyOf(gzip(TREE), 500));

    assertThatThrownBy(() -> open(cut)).hasMessageContaining("cut.gz: the file ends too early");
    assertThatThrownBy(() -> open(directory.resolve("gone")))
        .hasMessageEndingWith("gone: no such file or directory");
  }

  @Test
  void shouldReadAnUnrecognisedFileInTheFormatThatIsNamed() throws IOException {
    String padded =
        "{'notes':'"
            + "x".repeat(100_000)
            + "',"
            + wall(rank(0, mainRecord("", seconds(2)))).substring(1);
    List<Path> paths = List.of(write(directory.resolve("padded.json"), padded));

    assertThatThrownBy(() -> Profiles.open(paths, ReadOptions.DEFAULT))
        .hasMessageContaining("--from");
    assertThat(
            values(
                Profiles.open(paths, ReadOptions.DEFAULT.withFormat("Timemory")).merge().frame(),
                TIME))
        .containsExactly(entry("0.0 main", 2.0));
    assertThatThrownBy(() -> Profiles.open(paths, ReadOptions.DEFAULT.withFormat("xml")))
        .hasMessageContainingAll("'xml'", "timemory");
  }

  @Test
  void shouldPointAtSubdirectoriesWhenADirectoryHasNoProfile() {
    assertThatThrownBy(() -> open(EXAMPLES.resolve("ranks_threads")))
        .hasMessageContaining("which holds collapsed/, per_rank/");
  }

  private static Profiles pipe(byte[] content) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(content));
    try {
      return open(Path.of("-"));
    } finally {
      System.setIn(original);
    }
  }

  private static byte[] gzip(Path file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      Files.copy(file, out);
    }
    return bytes.toByteArray();
  }
}
