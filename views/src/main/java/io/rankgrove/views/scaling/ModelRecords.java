package io.rankgrove.views.scaling;

import io.rankgrove.model.scaling.Factor;
import io.rankgrove.model.scaling.Model;
import io.rankgrove.model.scaling.Point;
import io.rankgrove.model.scaling.Term;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.Finding;
import io.rankgrove.model.scaling.internal.Measurement;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.UnitScales;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Scaling models as JSON or CSV. Nothing is rounded but the formula. */
final class ModelRecords {
  private static final int SERIES_BYTES = 600;
  private static final int POINT_BYTES = 200;

  private final ModelListing listing;
  private final Experiment experiment;
  private final List<String> parameters;

  ModelRecords(ModelListing listing) {
    this.listing = listing;
    experiment = listing.experiment();
    parameters = experiment.parameters();
  }

  /** A row for each model, without its measurements. */
  Answer flat(ReportFormat format) {
    Records<Finding> rows =
        withSubject(new Records<>(listing.rows())).text("model", this::exactFormula);
    return withVerdict(rows)
        .real("smape", row -> row.model().smapePercent())
        .real("rss", row -> row.model().rss())
        .real("ar2", row -> row.model().adjustedRSquared())
        .whole("points", row -> row.series().measurements().size())
        .report(format, Map.of(), listing.warnings(), listing.pathBytes());
  }

  Answer json() {
    Analysis analysis = listing.analysis();
    Map<String, @Nullable Object> document = new LinkedHashMap<>();
    document.put("parameters", parameters);
    document.put("points", values(experiment.points()));
    document.put(
        "runs",
        new Records<>(experiment.runs())
            .field("source", Experiment.RunAtPoint::name)
            .field("point", run -> run.point().values()));
    document.put("scaling", listing.scaling() == null ? null : EnumWords.of(listing.scaling()));
    document.put("measure", EnumWords.of(analysis.estimator()));
    document.put("negativeExponents", analysis.negativeExponents());
    document.put("at", listing.findings().target().values());
    document.put("sort", analysis.byPrediction() ? "prediction" : "growth");
    document.put("warnings", listing.warnings());
    document.put("smallPathCount", listing.findings().smallPaths());
    document.put(
        UnitScales.FIELD,
        UnitScales.of(listing.rows().stream().map(row -> row.series().metric().unit())));
    document.put("seriesCount", listing.findings().ranked().size());
    Records<Finding> series = series();
    document.put("series", series);
    long nestedBytes =
        listing.rows().size() * (SERIES_BYTES + (long) POINT_BYTES * experiment.points().size());
    return series.report(
        ReportFormat.JSON, document, List.of(), 2 * listing.pathBytes() + nestedBytes);
  }

  private Records<Finding> series() {
    return withVerdict(
            withSubject(new Records<>(listing.rows()).field("callpath", listing::callPath))
                .field("measurements", ModelRecords::measurements)
                .field("model", this::model))
        .field("missingPoints", row -> values(experiment.missingPoints(row.series())));
  }

  private Records<Finding> withSubject(Records<Finding> rows) {
    return rows.text("path", row -> new Records.CallPath(listing.path(row)))
        .text("metric", row -> row.series().metric().name())
        .text("unit", row -> row.series().metric().unit());
  }

  private Records<Finding> withVerdict(Records<Finding> rows) {
    return rows.text("growth", listing::growth)
        .real("prediction", Finding::predicted)
        .real("predictedSharePercent", Finding::predictedSharePercent)
        .texts("notes", row -> row.caveats().stream().map(EnumWords::of).toList());
  }

  private static Records<Measurement> measurements(Finding row) {
    return new Records<>(row.series().measurements())
        .field("point", measured -> measured.point().values())
        .field("mean", Measurement::mean)
        .field("median", Measurement::median)
        .field("min", Measurement::min)
        .field("max", Measurement::max)
        .field("std", Measurement::deviation)
        .field("repetitions", Measurement::repetitions)
        .field("fitted", measured -> row.model().predict(measured.point()));
  }

  private Map<String, Object> model(Finding row) {
    Model model = row.model();
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("constant", model.constant());
    fields.put(
        "terms",
        new Records<>(model.terms())
            .field("coefficient", Term::coefficient)
            .field("factors", this::factors));
    fields.put("smape", model.smapePercent());
    fields.put("rss", model.rss());
    fields.put("ar2", model.adjustedRSquared());
    fields.put("text", exactFormula(row));
    fields.put("formula", listing.formula(row));
    return fields;
  }

  private Records<Factor> factors(Term term) {
    return new Records<>(term.factors())
        .field("parameter", factor -> parameters.get(factor.parameter()))
        .field("poly", Factor::exponentText)
        .field("log", Factor::logExponent)
        .field("exponent", Factor::exponent);
  }

  private String exactFormula(Finding row) {
    return row.model().formula(parameters, Double::toString);
  }

  private static List<List<Double>> values(List<Point> points) {
    return points.stream().map(Point::values).toList();
  }
}
