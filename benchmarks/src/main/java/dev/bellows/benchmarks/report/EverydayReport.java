package dev.bellows.benchmarks.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.benchmarks.everyday.EverydayResult;
import dev.bellows.benchmarks.everyday.StepTiming;
import dev.bellows.benchmarks.run.Contender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The result of {@code bench everyday}: a table for each size, with Bellows' worst gain first. */
public record EverydayReport(EverydayResult result) {
  public String markdown() {
    return result.of(Contender.SPARK).stream()
        .map(StepTiming::rows)
        .distinct()
        .map(this::section)
        .collect(Collectors.joining("\n"));
  }

  /** Returns the files that it wrote. */
  public List<Path> write(Path directory) throws IOException {
    return List.of(
        Files.writeString(directory.resolve("everyday.md"), markdown()),
        Files.writeString(
            directory.resolve("everyday.json"),
            new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(result.timings())));
  }

  private String section(long size) {
    List<StepTiming> steps =
        result.of(Contender.SPARK).stream()
            .filter(step -> step.rows() == size)
            .sorted(Comparator.comparingDouble(this::worstGain))
            .toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(row("Step", Contender::toString));
    steps.forEach(step -> rows.add(row(step.step(), engine -> cell(engine, step))));
    for (String group : steps.stream().map(StepTiming::group).distinct().sorted().toList()) {
      List<StepTiming> some = steps.stream().filter(step -> step.group().equals(group)).toList();
      rows.add(row("Geometric mean: " + group, engine -> mean(engine, some)));
    }
    rows.add(row("Geometric mean: all", engine -> mean(engine, steps)));
    StringBuilder text =
        new StringBuilder(
                String.format(
                    Locale.ROOT, "Seconds, and gain over Spark, for %,d events.\n\n", size))
            .append(MarkdownReport.layOut(rows));
    for (Contender engine : result.timings().keySet()) {
      for (StepTiming step : steps) {
        result
            .fault(engine, step)
            .ifPresent(
                fault ->
                    text.append(
                        "\n- %s on %s %s\n"
                            .formatted(step.step(), engine, fault.lines().findFirst().orElse(""))));
      }
    }
    return text.toString();
  }

  private List<String> row(String title, Function<Contender, String> cell) {
    return Stream.concat(Stream.of(title), result.timings().keySet().stream().map(cell)).toList();
  }

  private double worstGain(StepTiming step) {
    return result.timings().keySet().stream()
        .filter(Contender::isBellows)
        .mapToDouble(engine -> result.gain(engine, step))
        .min()
        .orElse(1);
  }

  private String cell(Contender engine, StepTiming step) {
    if (result.fault(engine, step).isPresent()) {
      return "fault";
    }
    String seconds = Figures.seconds(result.on(engine, step).seconds());
    return engine == Contender.SPARK
        ? seconds
        : "%s (%s)".formatted(seconds, Figures.ratio(result.gain(engine, step)));
  }

  /** Steps with a fault are left out. */
  private String mean(Contender engine, List<StepTiming> steps) {
    return steps.stream()
        .mapToDouble(step -> result.gain(engine, step))
        .filter(gain -> gain > 0)
        .map(Math::log)
        .average()
        .stream()
        .mapToObj(logarithm -> Figures.ratio(Math.exp(logarithm)))
        .findFirst()
        .orElse("-");
  }
}
