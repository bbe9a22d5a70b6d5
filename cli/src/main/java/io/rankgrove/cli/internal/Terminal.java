package io.rankgrove.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.intake.watch.WatchListener;
import io.rankgrove.views.option.Booleans;
import io.rankgrove.views.text.Text;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command's surroundings: its streams and environment. Results go to {@link #out} and messages to
 * standard error, both in UTF-8. One thread at a time may write results.
 */
public final class Terminal implements WatchListener {
  private static final int BUFFER_SIZE = 1 << 16;

  private final InputStream in;
  private final OutputStream bytes;
  private final Writer out;
  private final PrintWriter err;
  private final Map<String, String> environment;
  private final boolean interactive;

  /**
   * Takes streams that it never closes.
   *
   * @param interactive whether a person's terminal shows the results
   */
  public Terminal(
      InputStream in,
      OutputStream out,
      OutputStream err,
      Map<String, String> environment,
      boolean interactive) {
    this.in = in;
    this.bytes = out;
    this.out = new BufferedWriter(new OutputStreamWriter(out, UTF_8), BUFFER_SIZE);
    this.err = new PrintWriter(err, true, UTF_8);
    this.environment = environment;
    this.interactive = interactive;
  }

  /**
   * The process's own. The launcher says whether there is a terminal, which Java 17 cannot tell.
   */
  public static Terminal system() {
    return new Terminal(
        System.in,
        new StandardOutput(),
        System.err,
        System.getenv(),
        Boolean.getBoolean("rankgrove.terminal"));
  }

  public InputStream in() {
    return in;
  }

  /** Results as text, buffered. */
  public Writer out() {
    return out;
  }

  /** Results as bytes, unbuffered, after the text written so far. */
  public OutputStream bytes() throws IOException {
    flush();
    return bytes;
  }

  /** Writes a line of results. */
  public void println(String line) throws IOException {
    out.append(line).append('\n');
  }

  public void println(List<String> lines) throws IOException {
    for (String line : lines) {
      println(line);
    }
  }

  public void flush() throws IOException {
    out.flush();
  }

  /**
   * Whether the reader of the results has gone, as {@code head} does. They are dropped from then.
   */
  public boolean readerGone() {
    return bytes instanceof StandardOutput standard && standard.readerGone();
  }

  /** Tells of progress or an outcome. */
  @Override
  public void say(String message) {
    message.lines().forEach(line -> err.println(Text.printable(line)));
  }

  /** Whether a person's terminal shows the messages too, and can redraw a line of them. */
  public boolean showsProgress() {
    return interactive
        && !Boolean.getBoolean("rankgrove.redirectedErrors")
        && !variable("TERM").orElse("").equals("dumb");
  }

  /** Writes over the last line of messages, and leaves the cursor in it. */
  public void overwrite(String text) {
    err.print("\r" + Text.printable(text) + "\u001b[K");
    err.flush();
  }

  @Override
  public String describe(Throwable failure) {
    return Failures.describe(failure);
  }

  @Override
  public void warn(String message) {
    say("warning: " + message);
  }

  public void error(String message) {
    say("rankgrove: " + message);
  }

  /** An environment variable, unless it is unset or empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  /** Whether a person's terminal shows the results. */
  public boolean interactive() {
    return interactive;
  }

  /** Whether results should have colour unless the user says otherwise. */
  public boolean colored() {
    return interactive
        && variable("NO_COLOR").isEmpty()
        && !variable("TERM").orElse("").equals("dumb");
  }

  /** Whether the user asked for stack traces and the libraries' logs. */
  public boolean debugging() {
    return variable("RANKGROVE_DEBUG").map(text -> Booleans.parse(text).orElse(true)).orElse(false);
  }

  PrintWriter err() {
    return err;
  }
}
