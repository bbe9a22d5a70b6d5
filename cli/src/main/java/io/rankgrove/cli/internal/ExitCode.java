package io.rankgrove.cli.internal;

/** What the process tells its caller. */
public final class ExitCode {
  public static final int SUCCESS = 0;
  public static final int FAILURE = 1;
  public static final int BAD_INPUT = 2;
  public static final int FAILED_GATE = 3;

  private ExitCode() {}
}
