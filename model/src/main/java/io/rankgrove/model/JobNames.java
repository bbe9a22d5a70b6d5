package io.rankgrove.model;

/** The rule for job names, which stand in record keys, store keys and URL paths. */
@Internal
public final class JobNames {
  private static final int MAX_LENGTH = 200;

  private JobNames() {}

  /** Returns the name if it is allowed. */
  public static String check(String job) {
    if (job.isBlank() || job.length() > MAX_LENGTH) {
      throw RejectReason.BAD_FIELD.because(
          "a job name needs 1 to %d characters, not all blank; this one has %,d",
          MAX_LENGTH, job.length());
    }
    if (job.equals(".") || job.equals("..")) {
      throw RejectReason.BAD_FIELD.because(
          "the job name '%s' is not allowed, since URLs take it for a directory; choose another",
          job);
    }
    for (int i = 0; i < job.length(); i++) {
      if (isForbidden(job.charAt(i))) {
        throw RejectReason.BAD_FIELD.because(
            "the job name '%s' is not allowed; leave out slashes and control characters",
            job.replaceAll("\\p{Cc}", "?"));
      }
    }
    return job;
  }

  /** The job that a user's data goes to. As in a query, {@code NAME@} is the job called NAME. */
  public static String ofDestination(String text) {
    return check(text.replaceFirst("^([^@]+)@$", "$1"));
  }

  /** An allowed name made from any text, such as a program's path. */
  public static String from(String text) {
    String name = withoutForbidden(text.strip());
    name = name.substring(0, Math.min(name.length(), MAX_LENGTH));
    return name.chars().allMatch(c -> c == '.') ? "job" : name;
  }

  private static String withoutForbidden(String text) {
    StringBuilder result = new StringBuilder();
    text.chars().forEach(c -> result.append(isForbidden(c) ? '_' : (char) c));
    return result.toString();
  }

  private static boolean isForbidden(int c) {
    return c == '/' || c == '\\' || Character.isISOControl(c);
  }
}
