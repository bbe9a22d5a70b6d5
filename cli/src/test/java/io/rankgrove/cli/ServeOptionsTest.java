package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeOptionsTest {
  @TempDir Path directory;

  private String refusal(Map<String, String> environment, Object... options) {
    Path data = directory.resolve("data");
    Object[] arguments =
        Stream.concat(Stream.of("serve", "--data", data), Stream.of(options)).toArray();
    String message = Run.rankgrove(environment, new byte[0], arguments).failedWith(2);
    assertThat(data).doesNotExist();
    return message;
  }

  private String refusal(Object... options) {
    return refusal(Map.of(), options);
  }

  @Test
  void bindingBeyondLoopbackNeedsAToken() {
    assertThat(refusal("--bind", "0.0.0.0")).contains("--bind 0.0.0.0", "RANKGROVE_TOKEN");
    assertThat(refusal(Map.of("RANKGROVE_BIND", "0.0.0.0", "RANKGROVE_TOKEN", "")))
        .contains("RANKGROVE_TOKEN");
    assertThat(refusal("--token", " ")).contains("printable");
  }

  @Test
  void limitedTokensAreCheckedAndDoNotStandInForTheFullOne() throws IOException {
    Path file = Files.writeString(directory.resolve("token"), "same\n");

    assertThat(refusal(Map.of("RANKGROVE_READ_TOKEN", "same"), "--send-token-file", file))
        .contains("must differ");
    assertThat(refusal(Map.of("RANKGROVE_SEND_TOKEN_FILE", file.toString()), "--token", "same"))
        .contains("must differ");
    assertThat(refusal("--read-token", "a", "--read-token-file", file)).contains("not both");
    assertThat(refusal("--send-token", " ")).contains("the send token must be");
    assertThat(refusal("--bind", "0.0.0.0", "--read-token", "a")).contains("RANKGROVE_TOKEN");
  }

  @Test
  void aVariableStandsInForAnOptionAndYieldsToIt() {
    assertThat(refusal(Map.of("RANKGROVE_KAFKA_PORT", "70000"))).contains("--kafka-port 70000");
    assertThat(refusal(Map.of("RANKGROVE_KAFKA_PORT", "70000"), "--kafka-port", 80_000))
        .contains("80000");
    assertThat(refusal(Map.of("RANKGROVE_PORT", "tcp://x")))
        .contains("--port", "RANKGROVE_PORT is set");
    assertThat(refusal(Map.of("RANKGROVE_LIMIT", "depth=20,000, width=3")))
        .contains("no limit 'width'");
  }

  @Test
  void theDemoKeepsOutOfRealData() {
    assertThat(refusal("--demo")).contains("temporary directory", "leave out --data");
    assertThat(refusal(Map.of("RANKGROVE_BOOTSTRAP", "127.0.0.1:1"), "--demo"))
        .contains("leave out --bootstrap");
  }

  @Test
  void wrongValuesAreNamed() {
    assertThat(refusal("--advertise", "http://node7")).contains("--advertise 'http://node7'");
    assertThat(refusal("--topic-prefix", "a b")).contains("'a b'");
    assertThat(refusal("--straggler-ratio", "NaN")).contains("--straggler-ratio must be above 1");
    assertThat(refusal("--hung-after", 0)).contains("--hung-after");
    assertThat(refusal(Map.of("RANKGROVE_WEBHOOK", "hooks/secret")))
        .contains("webhook")
        .doesNotContain("secret");
    assertThat(refusal("--store-memory", 1)).contains("--store-memory");
    assertThat(refusal("--expire-after", 0)).contains("--expire-after");
    assertThat(refusal("--kafka-config", directory.resolve("absent")))
        .contains("--kafka-config", "no such file");
    assertThat(refusal("--token-file", directory)).contains("--token-file");
  }

  @Test
  void unusableKeysAreNamed() throws Exception {
    Certificates own = Certificates.make(directory);
    Path otherKey =
        Certificates.pem(
            directory.resolve("other.pem"),
            "PRIVATE KEY",
            KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded());

    assertThat(refusal("--tls-cert", own.certificate(), "--tls-key", otherKey))
        .contains("is not the key of");
    assertThat(refusal("--tls-cert", own.key(), "--tls-key", own.key())).contains("no certificate");
    assertThat(refusal("--tls-cert", own.certificate())).contains("no private key");
    assertThat(refusal("--tls-key", own.key())).contains("needs --tls-cert");
    assertThat(refusal("--tls-keystore", own.keyStore(), "--tls-password", "no"))
        .contains("--tls-password");
    assertThat(refusal("--tls-keystore", own.key())).contains("PKCS #12");
  }
}
