package io.rankgrove.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Whom HTTPS trusts. By the JDK alone, since the recorder goes into users' programs. */
final class TrustedCertificates {
  private TrustedCertificates() {}

  /** Sockets that trust the certificates of a PEM file, besides the JVM's own. */
  static SSLSocketFactory trusting(Path pem) throws IOException, GeneralSecurityException {
    List<Certificate> trusted;
    try (InputStream in = Files.newInputStream(pem)) {
      trusted = new ArrayList<>(CertificateFactory.getInstance("X.509").generateCertificates(in));
    }
    if (trusted.isEmpty()) {
      throw new CertificateException("it is empty");
    }
    for (TrustManager own : managers(null)) {
      trusted.addAll(List.of(((X509TrustManager) own).getAcceptedIssuers()));
    }
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    for (Certificate certificate : trusted) {
      store.setCertificateEntry(Integer.toString(store.size()), certificate);
    }
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers(store), null);
    return context.getSocketFactory();
  }

  private static TrustManager[] managers(@Nullable KeyStore store) throws GeneralSecurityException {
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }
}
