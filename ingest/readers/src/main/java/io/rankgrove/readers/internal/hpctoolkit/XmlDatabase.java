package io.rankgrove.readers.internal.hpctoolkit;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.ThreadNumbering;
import io.rankgrove.readers.internal.Xml;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A database from before format 4: a tree in XML, and a file of values for each thread. */
record XmlDatabase(ExperimentXml experiment, Shape tree, ReadOptions options, FragmentMaker out) {
  /** After the program's name: rank, thread, host, process and generation. */
  private static final Pattern FILE_NAME =
      Pattern.compile("-(\\d{1,9})-(\\d{1,9})-\\w+-\\d+-\\d+\\.metric-db$");

  /** A metric of the XML itself is a sum over all threads, or that of one rank and thread. */
  private static final Pattern INLINE_NAME =
      Pattern.compile("(?s)(.*?)(?::Sum|\\.\\[(\\d{1,9})(?:,(\\d{1,9}))?\\])?$");

  static void read(Input xml, List<Input> metricFiles, ReadOptions options, FragmentMaker out)
      throws IOException {
    ExperimentXml experiment;
    try (InputStream in = xml.open()) {
      Limits limits = options.limits();
      experiment =
          Xml.read(in, limits, root -> new ExperimentXml(root, limits, metricFiles.isEmpty()));
    }
    out.metadata("title", experiment.title);
    XmlDatabase database = new XmlDatabase(experiment, experiment.tree.build(), options, out);
    if (metricFiles.isEmpty()) {
      database.readInlineValues();
    } else {
      database.readFiles(metricFiles);
    }
  }

  private void readFiles(List<Input> files) {
    ThreadNumbering<Input> numbering = new ThreadNumbering<>();
    for (Input file : files) {
      Matcher name = FILE_NAME.matcher(file.fileName());
      if (!name.find()) {
        throw ReadErrors.in(
            file.fileName(), "its name lacks the rank and thread that hpcprof put in it");
      }
      numbering.add(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2)), file);
    }
    CostColumns.chooseDefault(
        experiment.storedMetrics.stream().map(m -> metric(m.name())).toList(), out);
    for (ThreadNumbering.Numbered<Input> location : describe(numbering)) {
      String name = location.source().fileName();
      List<ExperimentXml.Stored> metrics =
          experiment.storedMetrics.stream().filter(m -> name.startsWith(m.filePrefix())).toList();
      if (metrics.isEmpty()) {
        throw ReadErrors.in(name, "the <MetricDBTable> lists no inclusive metric for it");
      }
      double[][] values =
          ReadErrors.naming(name, () -> MetricFile.read(location.source(), experiment, metrics));
      List<MetricColumn> columns = new ArrayList<>();
      for (int i = 0; i < values.length; i++) {
        columns.addAll(CostColumns.columns(tree, metric(metrics.get(i).name()), values[i]));
      }
      out.add(location.rank(), location.thread(), tree, columns);
    }
  }

  private void readInlineValues() {
    Map<Location, Map<Metric, ExperimentXml.Inline>> threads = new LinkedHashMap<>();
    for (ExperimentXml.Inline inline : experiment.inlineMetrics.values()) {
      MatchResult name = INLINE_NAME.matcher(inline.name()).results().findFirst().orElseThrow();
      Location place =
          name.group(2) == null
              ? Location.EVERYWHERE
              : new Location(
                  Integer.parseInt(name.group(2)),
                  Integer.parseInt(Objects.requireNonNullElse(name.group(3), "0")));
      threads
          .computeIfAbsent(place, unused -> new LinkedHashMap<>())
          .put(metric(name.group(1)), inline);
    }
    Map<Metric, ExperimentXml.Inline> sums = threads.remove(Location.EVERYWHERE);
    if (threads.isEmpty()) {
      if (sums == null) {
        throw new BadInputException(
            "it has no inclusive metric, and no metric-db file lies beside it");
      }
      threads.put(new Location(0, 0), sums);
      out.warn(
          "without metric-db files the values are sums over all ranks and threads; run hpcprof-mpi with --metric-db yes to keep them apart");
    }
    ThreadNumbering<Map<Metric, ExperimentXml.Inline>> numbering = new ThreadNumbering<>();
    threads.forEach((place, metrics) -> numbering.add(place.rank(), place.thread(), metrics));
    CostColumns.chooseDefault(threads.values().iterator().next().keySet(), out);
    for (ThreadNumbering.Numbered<Map<Metric, ExperimentXml.Inline>> location :
        describe(numbering)) {
      List<MetricColumn> columns = new ArrayList<>();
      location
          .source()
          .forEach(
              (metric, inline) -> columns.addAll(CostColumns.columns(tree, metric, dense(inline))));
      out.add(location.rank(), location.thread(), tree, columns);
    }
  }

  private double[] dense(ExperimentXml.Inline inline) {
    double[] values = new double[tree.size()];
    inline.byPosition().forEach((position, value) -> values[position] = value);
    return values;
  }

  /** As in Hatchet, a run without threads has no such level. */
  private <T> List<ThreadNumbering.Numbered<T>> describe(ThreadNumbering<T> numbering) {
    List<ThreadNumbering.Numbered<T>> locations = numbering.finish(options, out);
    if (locations.stream().allMatch(location -> location.thread() == 0)) {
      out.metadata(Fragment.INDEX, "node,rank");
    }
    return locations;
  }

  /** Hatchet calls the processor's time {@code time}. */
  private static Metric metric(String name) {
    Metric own = CostColumns.metric(name);
    return name.matches("CPUTIME \\(u?sec\\)") ? Metric.exclusive("time", own.unit()) : own;
  }
}
