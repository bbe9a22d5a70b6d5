package io.rankgrove.server.access;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.SSLContext;
import nl.altindag.ssl.SSLFactory;
import nl.altindag.ssl.exception.GenericSecurityException;
import nl.altindag.ssl.pem.util.PemUtils;
import org.jspecify.annotations.Nullable;

/** Makes TLS contexts from users' files. */
public final class Tls {
  private Tls() {}

  /** A server's key, and its certificate followed by those that vouch for it. */
  public record Identity(PrivateKey key, List<Certificate> chain) {
    public static Identity ofPem(Path certificate, Path key, @Nullable String password) {
      List<Certificate> chain = certificates("--tls-cert", certificate);
      String pem = TextFiles.read("--tls-key", key);
      try {
        PrivateKey parsed =
            PemUtils.parsePrivateKey(pem, password == null ? new char[0] : password.toCharArray());
        if (!belongTogether(parsed, chain.get(0))) {
          throw new BadInputException(
              "--tls-key %s is not the key of the first certificate in %s"
                  .formatted(key, certificate));
        }
        return new Identity(parsed, chain);
      } catch (GenericSecurityException e) {
        throw new BadInputException(
            "--tls-key " + key + " is no private key in PEM form, or needs another --tls-password",
            e);
      }
    }

    public static Identity ofKeyStore(Path file, @Nullable String password) {
      char[] secret = password == null ? new char[0] : password.toCharArray();
      try {
        KeyStore store = KeyStore.getInstance(file.toFile(), secret);
        for (String alias : Collections.list(store.aliases())) {
          if (store.getKey(alias, secret) instanceof PrivateKey key) {
            return new Identity(key, List.of(store.getCertificateChain(alias)));
          }
        }
      } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
        throw new BadInputException(
            "cannot open --tls-keystore %s (%s); give a PKCS #12 or JKS file and its --tls-password"
                .formatted(file, e.getMessage()),
            e);
      }
      throw new BadInputException("--tls-keystore " + file + " holds no private key");
    }
  }

  /** It also trusts its own chain, so that instances which share a certificate trust each other. */
  public static SSLContext forServer(Identity identity, @Nullable Path authorities) {
    return trusting(authorities)
        .withIdentityMaterial(identity.key(), new char[0], identity.chain())
        .withTrustMaterial(identity.chain())
        .build()
        .getSslContext();
  }

  public static SSLContext forClient(Path authorities) {
    return trusting(authorities).build().getSslContext();
  }

  private static SSLFactory.Builder trusting(@Nullable Path authorities) {
    SSLFactory.Builder builder = SSLFactory.builder().withDefaultTrustMaterial();
    return authorities == null
        ? builder
        : builder.withTrustMaterial(certificates("--tls-ca", authorities));
  }

  private static List<Certificate> certificates(String option, Path file) {
    String pem = TextFiles.read(option, file);
    String problem = option + " " + file + " holds no certificate in PEM form";
    try {
      List<X509Certificate> found = PemUtils.parseCertificate(pem);
      if (found.isEmpty()) {
        throw new BadInputException(problem);
      }
      return List.copyOf(found);
    } catch (GenericSecurityException e) {
      throw new BadInputException(problem, e);
    }
  }

  /** A mismatch would otherwise show only at clients, as a failed handshake. */
  private static boolean belongTogether(PrivateKey key, Certificate certificate) {
    String algorithm =
        switch (key.getAlgorithm()) {
          case "RSA" -> "SHA256withRSA";
          case "EC", "ECDSA" -> "SHA256withECDSA";
          default -> key.getAlgorithm();
        };
    try {
      Signature signature = Signature.getInstance(algorithm);
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }
}
