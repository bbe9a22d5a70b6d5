package io.rankgrove.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hides what looks like a secret in a command line. In doubt it hides too much. */
final class Secrets {
  private static final String HIDDEN = "***";

  /** Some of the searches take quadratic time. */
  private static final int MAX_TEXT_LENGTH = 2_000;

  /** For a name in lower case with a blank after each word, so "tokenizer" is no match. */
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(token|secrets?|passw(or)?d|pass|passphrase|pwd|\\bpw|key|auth|authorization|bearer|credentials?|creds|cookie|signature|\\bdsn|\\bpat|webhook) ");

  /** A name, perhaps the end of its quotes, and what could introduce its value. */
  private static final Pattern NAME =
      Pattern.compile("(?<![\\w.-])([\\w.-]++)([\\\\\"'\\]]*+)(\\s*+[=:]\\s*+|[\\s,]++)");

  /** A value that a shell or an interpreter would end where this does. */
  private static final Pattern PLAIN_WORD =
      Pattern.compile("(?!-)[^\\s\"'`\\\\(){}\\[\\]]++(?=\\s|$)");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,5}([.,]\\d{1,5}){0,16}(?=[\\s;]|$)");
  private static final Pattern URL_LOGIN =
      Pattern.compile("(?<=://)[^\\s@]*+(@[^\\s@/]*+(?=@)){0,8}(?=@)");
  private static final Pattern URL_QUERY = Pattern.compile("(://[^\\s?]*+\\?)[^\\s\"']++");
  private static final Pattern LOGIN =
      Pattern.compile("((?:^|\\s)(?:-u|--user)[\\s=]*+[^\\s:]++:)\\S++");
  private static final Pattern LONG_WORD = Pattern.compile("[\\w+/-]{20,}+=*+");
  private static final Pattern KNOWN_TOKEN =
      Pattern.compile(
          "(?<![A-Za-z0-9])(hf_|sk-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|ASIA|AIza|eyJ)[\\w-]{12}");
  private static final Pattern HEX_OR_UUID =
      Pattern.compile("\\p{XDigit}{24}|(\\p{XDigit}{4}-){3}\\p{XDigit}{12}");
  private static final Pattern CHANGE_OF_KIND =
      Pattern.compile("[a-z](?=[A-Z])|[A-Za-z](?=\\d)|\\d(?=[A-Za-z])");

  /** These take a password after -p, which means a partition or a port to most others. */
  private static final Pattern SHORT_PASSWORD =
      Pattern.compile("(?s)(\\b(?:mysql|mysqldump|sshpass|login)\\s(?:.*?\\s)?-p\\s*+).+");

  private Secrets() {}

  static List<String> hide(List<String> command) {
    List<String> shown = new ArrayList<>();
    String previous = "";
    boolean hasShortPassword = false;
    for (String word : command) {
      boolean isValue =
          (previous.matches("-[\\w.-]+") && isSecretName(previous))
              || (previous.matches("-u|--user") && word.contains(":"))
              || (hasShortPassword && previous.equals("-p"));
      if (isValue) {
        shown.add(HIDDEN);
      } else if (hasShortPassword && word.matches("(?s)-p.+")) {
        shown.add("-p" + HIDDEN);
      } else {
        shown.add(hideInText(shortened(word), previous.matches("-[a-z]*c")));
      }
      hasShortPassword |= word.matches("(.*/)?(mysql|mysqldump|sshpass|login)");
      previous = word;
    }
    return shown;
  }

  /** It cuts at a blank, since a part of a secret might not be known for one. */
  private static String shortened(String text) {
    return text.length() <= MAX_TEXT_LENGTH
        ? text
        : text.substring(0, text.lastIndexOf(' ', MAX_TEXT_LENGTH) + 1) + "...";
  }

  private static String hideInText(String text, boolean isScript) {
    String shown = URL_LOGIN.matcher(text).replaceAll(HIDDEN);
    shown = URL_QUERY.matcher(shown).replaceAll("$1" + HIDDEN);
    shown = LOGIN.matcher(shown).replaceAll("$1" + HIDDEN);
    shown = SHORT_PASSWORD.matcher(shown).replaceAll("$1" + HIDDEN);
    shown = hideValues(shown, isScript);
    return LONG_WORD
        .matcher(shown)
        .replaceAll(word -> looksRandom(word.group()) ? HIDDEN : word.group());
  }

  /** Where it is not certain at which place a value ends, the rest of the text goes with it. */
  private static String hideValues(String text, boolean isScript) {
    StringBuilder shown = new StringBuilder();
    Matcher name = NAME.matcher(text);
    int from = 0;
    while (name.find(from)) {
      shown.append(text, from, name.end());
      from = name.end();
      if (introducesSecret(name, text)) {
        shown.append(HIDDEN);
        Matcher value = PLAIN_WORD.matcher(text).region(from, text.length());
        boolean isInQuotes = text.substring(0, from).matches("(?s)[^\"']*+[\"'].*");
        if (!isScript || isInQuotes || name.group(3).contains(":") || !value.lookingAt()) {
          return shown.toString();
        }
        from = value.end();
      }
    }
    return shown.append(text, from, text.length()).toString();
  }

  /** Any variable may hold a secret, whatever it is called, unless it is a small number. */
  private static boolean introducesSecret(Matcher match, String text) {
    String name = match.group(1);
    String separator = match.group(3).strip();
    if (separator.equals("=") && name.matches("[A-Z_][A-Z0-9_]*") && !isSecretName(name)) {
      return !NUMBER.matcher(text).region(match.end(), text.length()).lookingAt();
    }
    boolean assigns = separator.equals("=") || separator.equals(":");
    return (assigns || name.startsWith("-") || name.equals("Bearer")) && isSecretName(name);
  }

  private static boolean isSecretName(String name) {
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])|[^A-Za-z]+", " ").toLowerCase(Locale.ROOT);
    return SECRET_NAME.matcher(words + " ").find();
  }

  /** Random text changes between digits, small and capital letters far more often than names do. */
  private static boolean looksRandom(String word) {
    if (KNOWN_TOKEN.matcher(word).find() || HEX_OR_UUID.matcher(word).find()) {
      return true;
    }
    for (String part : word.split("/", -1)) {
      if (part.matches(".*[A-Za-z0-9]{32}.*") || (part.length() >= 20 && changesOften(part))) {
        return true;
      }
    }
    return changesOften(word);
  }

  private static boolean changesOften(String word) {
    long changes = CHANGE_OF_KIND.matcher(word).results().count();
    boolean hasManyCapitals =
        word.chars().filter(Character::isUpperCase).count() * 4 > word.length();
    return changes * (hasManyCapitals ? 12 : 5) > word.length();
  }
}
