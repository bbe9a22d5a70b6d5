package io.rankgrove.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;

/** A self-signed certificate for the loopback address, as a key store and as PEM files. */
record Certificates(Path keyStore, Path certificate, Path key) {
  static final String PASSWORD = "store secret";

  static Certificates make(Path directory) throws IOException, GeneralSecurityException {
    Path file = Files.createDirectories(directory).resolve("server.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    try (ChildProcess process =
        new ChildProcess(
            new ProcessBuilder(
                keytool,
                "-genkeypair",
                "-alias",
                "a",
                "-keyalg",
                "EC",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                file.toString(),
                "-storepass",
                PASSWORD))) {
      process.awaitExit().succeeded();
    }
    KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    return new Certificates(
        file,
        pem(directory.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("a").getEncoded()),
        pem(
            directory.resolve("key.pem"),
            "PRIVATE KEY",
            store.getKey("a", PASSWORD.toCharArray()).getEncoded()));
  }

  static Path pem(Path file, String kind, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN "
            + kind
            + "-----\n"
            + Base64.getMimeEncoder().encodeToString(content)
            + "\n-----END "
            + kind
            + "-----\n");
  }
}
