package dev.bellows.insight.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.event.Event;
import dev.bellows.insight.event.Outcome;
import dev.bellows.insight.event.PlanNode;
import dev.bellows.insight.event.StageFacts;
import dev.bellows.insight.event.Task;
import dev.bellows.insight.event.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecorderTest {
  @TempDir Path folder;

  @Test
  void keepsTheLongestStagesAndCountsThemAll() {
    Recorder recorder = new Recorder(new Recorder.Limits(50, 10), query -> {});
    long now = Run.START;
    for (int id = 0; id < 5000; id++) {
      long millis = id == 7 ? 60_000 : 10;
      StageFacts stage =
          new StageFacts(
              id, 0, "step", 1, now, now + millis, Optional.empty(), List.of(), Map.of());
      // Neither the query nor the job ever ends, as when Spark drops events.
      recorder.accept(new Event.QueryStarted(id, id, "q", PlanNode.NONE, "", now));
      recorder.accept(new Event.JobStarted(id, "job", List.of(id), id, now));
      recorder.accept(new Event.StageSubmitted(stage));
      recorder.accept(
          new Event.TaskEnded(
              id,
              0,
              new Task(id, 0, "1", now, Work.lasting(millis)),
              Outcome.failure("error " + Integer.toString(id, 36))));
      recorder.accept(new Event.StageCompleted(stage));
      now += millis;
    }
    Application application = recorder.snapshot("", List.of());
    assertThat(application.counts())
        .isEqualTo(new Application.Counts(5000, 5000, 5000, 5000, 5000));
    assertThat(application.stages())
        .hasSizeLessThanOrEqualTo(50)
        .anyMatch(stage -> stage.id() == 7);
    assertThat(application.jobs()).hasSizeLessThanOrEqualTo(60);
    assertThat(application.queries()).hasSizeLessThanOrEqualTo(60);
    assertThat(application.failures()).hasSize(51);
    assertThat(application.timeline()).hasSizeLessThanOrEqualTo(512);
    assertThat(application.gaps()).anyMatch(gap -> gap.contains("only counted"));
  }

  @Test
  void aSampleOfTasksKeepsTheirNumberSumAndSlowest() throws IOException {
    List<Step> steps =
        IntStream.range(0, 5000)
            .mapToObj(i -> Step.of(i == 4000 ? 90_000 : 100 + i % 200))
            .toList();
    Stage stage = new Run(4, 2).job("wide", steps).read(folder).stages().get(0);
    List<Long> times = new ArrayList<>();
    stage.succeeded().replay(times::add);
    assertThat(times).hasSize(5000).element(4000).isEqualTo(90_000L);
    assertThat(times.stream().mapToLong(Long::longValue).sum())
        .isCloseTo(stage.work().taskMillis(), withinPercentage(0.5));
    assertThat(stage.succeeded().medianMillis()).isBetween(180L, 220L);
    assertThat(stage.executors()).isEqualTo(4);
  }

  @Test
  void theTimelineHoldsAllOfTheTasksTime() throws IOException {
    Application application =
        new Run(1, 2).pause(100_000).job("step", Step.of(7000).times(9)).read(folder);
    double busy = 0;
    long from = 0;
    for (Timeline.Point point : application.timeline()) {
      assertThat(point.slots()).isEqualTo(2);
      busy += point.busy() * (point.endMillis() - from);
      from = point.endMillis();
    }
    assertThat(busy).isCloseTo(63_000, within(1.0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spark.hadoop.fs.s3a.secret.key=hunter2",
        "spark.hadoop.fs.azure.account.key.store.dfs.example=hunter2",
        "spark.executorEnv.API_KEY=hunter2",
        "spark.job.arguments=--day 3 --db-password hunter2",
        "spark.kafka.sasl.jaas.config=hunter2",
        "spark.driver.extraJavaOptions=-Xss4m -Ddb.password=hunter2 -Dx=1",
        "spark.source.url=jdbc:postgresql://ann:hunter2@db/sales",
        "spark.redis.auth=hunter2",
        "spark.driver.extraJavaOptions=-Ddb.pass=hunter2",
        "spark.source.url=jdbc:oracle:thin:ann/hunter2@db",
        "spark.source.url=https://hunter2@store/file",
        "spark.source.url=mysql://ann:p@hunter2@db/sales",
        "spark.source.sql=read(password => 'hunter2')",
        "spark.source.code=option(\"password\", \"hunter2\")",
        "spark.source.url=https://store/file?sv=1&sig=hunter2",
        "spark.source.options={\"token\": \"so hunter2\"}",
        "spark.source.sql=create table t options (password 'hunter2')"
      })
  void hidesSecretsInSettings(String setting) throws IOException {
    Application application = new Run(1, 1, setting, "spark.sql.shuffle.partitions=7").read(folder);
    assertThat(application.settings())
        .hasSize(2)
        .containsEntry("spark.sql.shuffle.partitions", "7");
    assertThat(application.settings().toString()).contains("(hidden)").doesNotContain("hunter2");
  }

  @Test
  void readsTheFunctionsOfAnOperatorButNotTheNamesOfColumns() {
    String text =
        "HashAggregate(keys=[year(d)#1], functions=[partial_sum(cast(soundex(s#2) as decimal(9,2))), merge_max((2 * skewness(x))#3)])";
    Operator operator = Operator.of(new PlanNode("HashAggregate", text, List.of(), List.of()));
    assertThat(operator.aggregates()).containsExactly("max", "sum");
    assertThat(operator.functions()).containsExactly("cast", "soundex");
  }
}
