package io.rankgrove.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * Samples an unmodified program: {@code java -javaagent:lib/rankgrove-agent-VERSION.jar}. This is
 * the only class that joins the program's class path. It is compiled for Java 8, so that an older
 * JVM can load it and run on, and it takes the recorder from the jars beside it.
 */
public final class Agent {
  /** Where a recorder that the program starts finds the agent's. */
  public static final AtomicReference<Object> HAND_OVER = new AtomicReference<>();

  private static final int FIRST_RELEASE = 17;
  private static final Pattern LIBRARIES =
      Pattern.compile("(rankgrove-(client|model|schemas)|avro)-\\d.*\\.jar");

  private static boolean started;

  private Agent() {}

  /** Whatever escaped from here would end the JVM. */
  public static void premain(String unusedOptions, Instrumentation jvm) {
    Thread main = Thread.currentThread();
    ClassLoader programs = main.getContextClassLoader();
    try {
      if (!started && release() >= FIRST_RELEASE) {
        started = true;
        ClassLoader own = ownLoader();
        // The recorder's threads inherit it, and so find none of the program's services.
        main.setContextClassLoader(own);
        Method start =
            own.loadClass("io.rankgrove.client.AgentRecorder")
                .getDeclaredMethod("start", Instrumentation.class);
        start.setAccessible(true);
        start.invoke(null, jvm);
      }
    } catch (Throwable e) {
      System.err.println(
          "Rankgrove does not record this JVM: " + (e.getCause() == null ? e : e.getCause()));
    } finally {
      main.setContextClassLoader(programs);
    }
  }

  /** Java 8 calls itself 1.8. */
  private static int release() {
    return (int) Double.parseDouble(System.getProperty("java.specification.version", "0"));
  }

  private static ClassLoader ownLoader() throws Exception {
    File jar = new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<URL> libraries = new ArrayList<>();
    File[] beside =
        jar.getParentFile().listFiles((directory, name) -> LIBRARIES.matcher(name).matches());
    for (File library : beside == null ? new File[0] : beside) {
      libraries.add(library.toURI().toURL());
    }
    if (libraries.isEmpty()) {
      throw new IllegalStateException(
          jar + " must stay in Rankgrove's directory lib, with the other jars");
    }
    ClassLoader jdk =
        (ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
    return new URLClassLoader(libraries.toArray(new URL[0]), jdk);
  }
}
