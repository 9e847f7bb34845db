package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.MoreCollectors;
import com.google.common.math.Quantiles;
import com.google.common.primitives.Doubles;
import dev.bellows.insight.log.Logs;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.qualify.Calibration;
import dev.bellows.insight.qualify.Qualification;
import dev.bellows.insight.qualify.Qualifier;
import dev.bellows.translate.SupportedNames;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/**
 * Holds what qualify predicts from plain Spark's log against a run of bench. It runs only when
 * named.
 */
class QualifyBenchmark {
  private record Prediction(double seconds, double least, double most, double measured) {
    double error() {
      return Math.abs(seconds - measured) / measured;
    }
  }

  @Test
  void errors() throws IOException {
    JsonNode report = new ObjectMapper().readTree(new File(System.getProperty("report")));
    Application plain =
        new Logs(Map.of(), skipped -> {})
            .read(List.of(System.getProperty("logs")))
            .filter(
                application ->
                    application.identity().name().equals("bench-spark")
                        && application.queries().stream()
                            .anyMatch(query -> query.description().contains(" at scale ")))
            .collect(MoreCollectors.onlyElement());
    Map.of("bellows", Calibration.FUSED, "bellows-unfused", Calibration.UNFUSED)
        .forEach(
            (engine, calibration) -> {
              List<Qualification.QuerySaving> savings =
                  Qualifier.qualify(plain, SupportedNames.support(), calibration, Integer.MAX_VALUE)
                      .queries();
              Map<String, Double> measured = seconds(report, engine);
              List<Prediction> predictions = new ArrayList<>();
              seconds(report, "spark")
                  .forEach(
                      (query, onSpark) -> {
                        String name = query + " at scale " + report.path("scale").asDouble();
                        List<Qualification.Saving> named =
                            savings.stream()
                                .filter(saving -> saving.name().equals(name))
                                .sorted(Comparator.comparingLong(Qualification.QuerySaving::id))
                                .map(Qualification.QuerySaving::saving)
                                .toList();
                        // A warm-up on the same data has the same names, and comes first.
                        List<Qualification.Saving> parts =
                            report.path("warmUpScale").equals(report.path("scale"))
                                ? named.subList(named.size() / 2, named.size())
                                : named;
                        assertThat(parts).as(name).isNotEmpty();
                        ToDoubleFunction<ToLongFunction<Qualification.Saving>> without =
                            part -> onSpark - parts.stream().mapToLong(part).sum() / 1e3;
                        predictions.add(
                            new Prediction(
                                without.applyAsDouble(Qualification.Saving::expected),
                                without.applyAsDouble(Qualification.Saving::high),
                                without.applyAsDouble(Qualification.Saving::low),
                                measured.get(query)));
                      });
              print(engine, predictions);
            });
  }

  private static Map<String, Double> seconds(JsonNode report, String engine) {
    return report
        .path("engines")
        .valueStream()
        .filter(each -> each.path("engine").asText().equals(engine))
        .flatMap(each -> each.path("queries").valueStream())
        .collect(
            Collectors.toMap(
                query -> query.path("query").asText(), query -> query.path("seconds").asDouble()));
  }

  private static void print(String engine, List<Prediction> all) {
    double[] errors = all.stream().mapToDouble(Prediction::error).toArray();
    System.out.printf(
        "| %s | %.0f%% | %.0f%% | %d of %d | %.1f s, %.1f s |%n",
        engine,
        100 * Quantiles.median().compute(errors),
        100 * Doubles.max(errors),
        all.stream()
            .filter(it -> it.least() <= it.measured() && it.measured() <= it.most())
            .count(),
        all.size(),
        all.stream().mapToDouble(Prediction::seconds).sum(),
        all.stream().mapToDouble(Prediction::measured).sum());
  }
}
