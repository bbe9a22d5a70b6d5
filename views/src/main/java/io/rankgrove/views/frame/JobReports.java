package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.option.Stretches;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.text.Records;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Asks the views of a job's ranks for what its HTML file shows beside the tree. */
record JobReports(View ranks, View loads) {
  /** The verdict is of the stretch of time that the arguments choose. */
  Map<String, Answer.Body> of(String source, Sources sources, Arguments given) {
    Map<String, String> paths = new LinkedHashMap<>(Map.of("top", "20", "grid", "true"));
    given
        .only(List.of(Stretches.LAST, Stretches.SINCE, Stretches.UNTIL))
        .list()
        .forEach(argument -> paths.put(argument.option().name(), argument.text()));
    Map<String, Answer.Body> reports = new LinkedHashMap<>();
    reports.put("ranks", ask(ranks, paths, source, sources));
    reports.put("whereNow", ask(ranks, Map.of("where-now", "true", "top", "6"), source, sources));
    reports.put("loads", ask(loads, Map.of("rows", "32"), source, sources));
    return reports;
  }

  private static Answer.Body ask(
      View view, Map<String, String> settings, String source, Sources sources) {
    List<Map.Entry<String, String>> options = new ArrayList<>(settings.entrySet());
    options.add(Map.entry("format", "json"));
    Question question =
        view.question(Arguments.parse(view.options(), options, CommandLineWording.FLAGS));
    try {
      return question.answer(parameter -> List.of(source), sources).body();
    } catch (BadInputException e) {
      // The tree is still worth a file, which then says what it lacks.
      Map<String, String> refusal = Map.of("refused", e.message().in(CommandLineWording.FLAGS));
      return out -> Records.writeJson(refusal, out);
    }
  }
}
