package dev.bellows.insight.report;

import dev.bellows.insight.finding.Finding;
import dev.bellows.insight.finding.Findings;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Identity;
import dev.bellows.insight.model.Stage;
import dev.bellows.insight.page.Block;
import dev.bellows.insight.text.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The report on one application. */
public final class Profile {
  private static final int STAGES_SHOWN = 15;
  private static final int STAGES_IN_APPENDIX = 2000;

  private Profile() {}

  /** What both a live application and a log give. */
  public static List<Block> summary(Application application) {
    List<Block> blocks = new ArrayList<>();
    blocks.add(new Block.Title(application.identity().title()));
    partial(application.identity()).ifPresent(blocks::add);
    blocks.add(figures(application));
    blocks.add(TimelineChart.of(application));
    blocks.add(new Block.Heading("Findings"));
    blocks.addAll(findings(application, Findings.of(application)));
    if (!application.stages().isEmpty()) {
      blocks.addAll(stages(application));
    }
    addIfAny(blocks, "Skewed tasks", StageTables.skewedTasks(application));
    addIfAny(blocks, "Failed tasks", StageTables.failedTasks(application));
    return blocks;
  }

  /** What ends the report on a log. */
  public static List<Block> appendices(Application application) {
    List<Stage> stages = StageTables.longest(application, STAGES_IN_APPENDIX);
    return List.of(
        new Block.Appendix(Units.count(stages.size(), "stage"), StageTables.stages(stages)),
        new Block.Appendix(
            "Settings",
            new Block.Table(
                List.of(Block.Column.text("Setting"), Block.Column.text("Value")),
                application.settings().entrySet().stream()
                    .map(entry -> List.of(entry.getKey(), entry.getValue()))
                    .toList())));
  }

  static Optional<Block> partial(Identity application) {
    return !application.gaps().isEmpty()
        ? Optional.of(
            new Block.Warning(
                "The report on %s is partial: %s."
                    .formatted(application.log(), String.join("; ", application.gaps()))))
        : Optional.empty();
  }

  static List<Block> findings(Application application, List<Finding> findings) {
    List<Block> blocks = new ArrayList<>();
    for (Finding finding : findings) {
      String claim =
          "%d. %s: about %s (%s of the time)"
              .formatted(
                  blocks.size() + 1,
                  finding.kind().title(),
                  Units.time(finding.costMillis()),
                  Units.percent(finding.costMillis(), application.millis()));
      blocks.add(new Block.Advice(claim, finding.evidence(), finding.change()));
    }
    return blocks.isEmpty() ? List.of(new Block.Paragraph("None.")) : blocks;
  }

  static void addIfAny(List<Block> blocks, String heading, Block.Table table) {
    if (!table.rows().isEmpty()) {
      blocks.add(new Block.Heading(heading));
      blocks.add(table);
    }
  }

  private static Block figures(Application application) {
    Application.Counts counts = application.counts();
    long alone = application.driver().aloneMillis();
    return new Block.Figures(
        List.of(
            new Block.Figure("Total time", Units.time(application.millis())),
            new Block.Figure(
                "Driver alone",
                Units.time(alone) + " (" + Units.percent(alone, application.millis()) + ")"),
            new Block.Figure(
                "Executors",
                application.cluster().peakExecutors()
                    + " ("
                    + Units.count(application.cluster().coresPerExecutor(), "core")
                    + " each)"),
            new Block.Figure("Queries", Units.count(counts.sqlExecutions())),
            new Block.Figure("Jobs", Units.count(counts.jobs())),
            new Block.Figure("Stages", Units.count(counts.completedStageAttempts())),
            new Block.Figure("Tasks", Units.count(counts.endedTasks())),
            new Block.Figure("Unsuccessful tasks", Units.count(counts.unsuccessfulTasks()))));
  }

  private static List<Block> stages(Application application) {
    boolean isAll = application.stages().size() <= STAGES_SHOWN;
    return List.of(
        new Block.Heading(isAll ? "Stages" : "The " + STAGES_SHOWN + " longest stages"),
        StageTables.taskTime(application),
        StageTables.stages(StageTables.longest(application, STAGES_SHOWN)));
  }
}
