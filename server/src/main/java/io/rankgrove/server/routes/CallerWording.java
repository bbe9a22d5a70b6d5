package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Wording;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.option.EnumWords;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How the caller of a route names options. Limits are the server's, whoever asks. */
public enum CallerWording implements Wording {
  API {
    @Override
    public String option(String name, String value) {
      return JAVA.option(name, value);
    }
  },
  COMMAND_LINE {
    @Override
    public String option(String name, String value) {
      return CommandLineWording.FLAGS.option(name, value);
    }
  },
  PAGE {
    @Override
    public String option(String name, String value) {
      String control = CONTROLS.get(name);
      return control == null
          ? "the API's " + API.option(name, value)
          : ("“" + control + "” " + value).strip();
    }
  };

  /** The labels of the page's controls, by the option that each sets. */
  private static final Map<String, String> CONTROLS =
      Stream.of(
              "rank=Rank",
              "thread=Thread",
              "stream=Streams",
              "define=Define",
              "trim=Trim",
              "align=Align",
              "overlap=Overlap",
              "bins=Bins",
              "last=Time",
              "since=From",
              "until=to",
              "where-now=Where the ranks are now",
              "metric=Metric",
              "reduce=Ranks",
              "query=Query",
              "format=Download",
              "callers=Callers",
              "at=Predict at",
              "scaling=Scaling",
              "parameter=Parameters",
              "min-share=Least share",
              "negative-exponents=Falling terms",
              "by=Order by",
              "group=Group by",
              "min-change=Least change",
              "fail-above=Fail above")
          .map(pair -> pair.split("=", 2))
          .collect(Collectors.toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));

  public static CallerWording of(Context request) {
    return EnumWords.named(values(), Objects.toString(request.header(AnswerHeaders.WORDING), ""))
        .orElse(API);
  }

  @Override
  public String limit(Limit limit) {
    return "the server's " + CommandLineWording.FLAGS.limit(limit);
  }
}
