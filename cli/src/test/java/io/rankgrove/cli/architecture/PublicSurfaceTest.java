package io.rankgrove.cli.architecture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Internal;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The types and members of the libraries that other programs may rely on. */
class PublicSurfaceTest {
  private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z]\\w*\\.)+[A-Z][\\w$]*");
  private static final Pattern PACKAGE = Pattern.compile("\\b(?:[a-z]\\w*\\.)+(?=[A-Z])");

  /** What the compiler writes for every record or enum. */
  private static final Pattern IMPLIED =
      Pattern.compile("\\.(equals|hashCode|toString|valueOf)\\(|\\[] \\S+\\.values\\(");

  private static final List<Class<?>> TYPES =
      Stream.of(Library.values())
          .flatMap(library -> library.classNames().stream())
          .filter(name -> !name.contains(".internal."))
          .<Class<?>>map(Library::load)
          .flatMap(PublicSurfaceTest::promisedIn)
          .toList();

  @Test
  void signaturesNameOnlyPromisedTypesAndThoseOfTheJdk() {
    List<String> promised = TYPES.stream().map(Class::getName).toList();
    assertThat(TYPES.stream().flatMap(PublicSurfaceTest::signatures))
        .isNotEmpty()
        .filteredOn(
            signature ->
                CLASS_NAME
                    .matcher(signature)
                    .results()
                    .map(MatchResult::group)
                    .anyMatch(name -> !name.startsWith("java.") && !promised.contains(name)))
        .isEmpty();
  }

  @Test
  void everyPromiseIsKept(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws IOException {
    List<String> present =
        TYPES.stream()
            .flatMap(type -> signatures(type).map(signature -> line(type, signature)).sorted())
            .toList();
    Path listing = Files.write(directory.resolve("promised.txt"), present);
    try (InputStream promised = getClass().getResourceAsStream("promised.txt")) {
      assertThat(new String(promised.readAllBytes(), UTF_8).lines())
          .isNotEmpty()
          .filteredOn(line -> !present.contains(line))
          .as("promised but gone; %s lists what there is now", listing)
          .isEmpty();
    }
  }

  private static String line(Class<?> type, String signature) {
    return type.getPackageName().substring("io.rankgrove.".length())
        + ": "
        + PACKAGE.matcher(signature).replaceAll("").replaceAll("\\b(public|final) ", "");
  }

  private static Stream<Class<?>> promisedIn(Class<?> type) {
    if (!Modifier.isPublic(type.getModifiers()) || type.isAnnotationPresent(Internal.class)) {
      return Stream.of();
    }
    return Stream.concat(
        Stream.of(type),
        Stream.of(type.getDeclaredClasses()).flatMap(PublicSurfaceTest::promisedIn));
  }

  private static Stream<String> signatures(Class<?> type) {
    String supertypes =
        Stream.concat(
                Stream.of(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
            .filter(Objects::nonNull)
            .map(Type::getTypeName)
            .collect(Collectors.joining(", ", "(", ")"));
    return Stream.of(
            Stream.of(type.getName() + " " + supertypes),
            promised(type.getDeclaredFields()).map(Field::toGenericString),
            promised(type.getDeclaredConstructors()).map(Executable::toGenericString),
            promised(type.getDeclaredMethods()).map(Executable::toGenericString))
        .flatMap(signatures -> signatures)
        .filter(IMPLIED.asPredicate().negate());
  }

  private static <M extends AccessibleObject & Member> Stream<M> promised(M[] members) {
    return Stream.of(members)
        .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
        .filter(member -> !member.isSynthetic() && !member.isAnnotationPresent(Internal.class));
  }
}
