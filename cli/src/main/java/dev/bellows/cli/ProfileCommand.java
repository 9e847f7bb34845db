package dev.bellows.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.insight.compare.Comparison;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.page.HtmlWriter;
import dev.bellows.insight.page.TextWriter;
import dev.bellows.insight.report.ComparisonReport;
import dev.bellows.insight.report.Json;
import dev.bellows.insight.report.NativeReport;
import dev.bellows.insight.report.Profile;
import dev.bellows.insight.report.ProfileJson;
import dev.bellows.insight.report.ScalingReport;
import dev.bellows.insight.scaling.Goal;
import dev.bellows.insight.scaling.Scaling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "profile",
    sortOptions = false,
    description =
        "Tell from event logs why a job is slow, what to change, and how many executors it needs.")
final class ProfileCommand extends LogCommand {
  enum Format {
    TEXT,
    JSON,
    HTML
  }

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), json, or html for one self-contained page.")
  Format format = Format.TEXT;

  @Option(
      names = "--compare",
      description = "Take two logs, an earlier and a later run of a job, and tell what regressed.")
  boolean compare;

  @Mixin GoalOptions goal = new GoalOptions();

  @Override
  public Integer call() throws IOException {
    require(goal.deadline == null || goal.budget == null, "give --deadline or --budget, not both");
    require(
        !compare || goal.goal() instanceof Goal.Balance, "--compare takes no deadline or budget");
    if (compare) {
      compare();
    } else if (format == Format.JSON) {
      Json.write(Json.report(read(locations, this::json), skipped), out());
    } else {
      print(read(locations, this::blocks).stream().flatMap(List::stream).toList());
    }
    return ExitCode.OK;
  }

  private void compare() throws IOException {
    require(locations.size() <= 2, "--compare takes two logs");
    List<Application> runs = read(locations, run -> run);
    require(runs.size() == 2 || !skipped.isEmpty(), "--compare takes two logs");
    if (runs.size() != 2) {
      throw new IOException("--compare needs two logs, and read " + runs.size());
    }
    Comparison comparison = Comparison.of(runs.get(0), runs.get(1));
    if (format == Format.JSON) {
      ObjectNode report = Json.report(runs.stream().map(this::json).toList(), skipped);
      Json.write(report.set("comparison", ComparisonReport.json(comparison)), out());
    } else {
      print(ComparisonReport.blocks(comparison));
    }
  }

  private ObjectNode json(Application application) {
    return ProfileJson.of(application)
        .set("scaling", ScalingReport.json(Scaling.of(application, goal.goal())));
  }

  private List<Block> blocks(Application application) {
    List<Block> blocks = new ArrayList<>(Profile.summary(application));
    blocks.addAll(NativeReport.blocks(application));
    blocks.addAll(ScalingReport.blocks(application, Scaling.of(application, goal.goal())));
    if (format == Format.HTML) {
      blocks.addAll(Profile.appendices(application));
    }
    return blocks;
  }

  private void print(List<Block> blocks) {
    out()
        .print(
            format == Format.HTML
                ? HtmlWriter.page("Bellows profile", blocks)
                : TextWriter.write(blocks));
  }
}
