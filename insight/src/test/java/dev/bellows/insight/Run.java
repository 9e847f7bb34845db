package dev.bellows.insight;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bellows.insight.log.Logs;
import dev.bellows.insight.model.Application;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the events of a made-up application as Spark would, for cases too slow to run. */
public final class Run {
  public static final long START = 1_700_000_000_000L;

  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";

  private final List<String> lines = new ArrayList<>();
  private final int cores;
  private final int slots;
  private long now = START;
  private int jobs;
  private long tasks;
  private int queries;
  private String properties = "";
  private String accumulables = "";
  private String rdd = "MapPartitionsRDD";

  public Run(int executors, int cores, String... settings) {
    this.cores = cores;
    slots = executors * cores;
    add("SparkListenerLogStart", "'Spark Version':'4.1.0'");
    String all =
        Stream.of(settings)
            .map(setting -> setting.split("=", 2))
            .map(pair -> quote(pair[0]) + ":" + quote(pair[1]))
            .collect(joining(","));
    add("SparkListenerEnvironmentUpdate", "'Spark Properties':{%s}", all);
    add("SparkListenerApplicationStart", "'App Name':'job','App ID':'app-1','Timestamp':%d", now);
    for (int id = 0; id < executors; id++) {
      add(
          "SparkListenerExecutorAdded",
          "'Timestamp':%d,'Executor ID':'%d','Executor Info':{'Total Cores':%d}",
          now,
          id,
          cores);
    }
  }

  /** A task, by default one that succeeds and keeps its CPU busy. */
  public record Step(long millis, long cpuMillis, String metrics, String end) {
    public static Step of(long millis) {
      return new Step(millis, millis, "", "\"Reason\":\"Success\"");
    }

    public Step with(String more) {
      return new Step(millis, cpuMillis, metrics + "," + more.replace('\'', '"'), end);
    }

    public Step onCpuFor(long cpu) {
      return new Step(millis, cpu, metrics, end);
    }

    public Step shuffling(long records) {
      return with(
          "'Shuffle Read Metrics':{'Local Bytes Read':%d,'Total Records Read':%d}"
              .formatted(100 * records, records));
    }

    public Step failing(String message) {
      return endingIn(
          "ExceptionFailure", ",\"Class Name\":\"Oops\",\"Description\":" + quote(message));
    }

    public Step endingIn(String reason, String more) {
      return new Step(millis, cpuMillis, metrics, "\"Reason\":" + quote(reason) + more);
    }

    public List<Step> times(int count) {
      return Collections.nCopies(count, this);
    }

    public List<Step> then(List<Step> others) {
      return Stream.concat(Stream.of(this), others.stream()).toList();
    }
  }

  public Run pause(long millis) {
    now += millis;
    return this;
  }

  public Run onRdd(String name) {
    rdd = name;
    return this;
  }

  /** A job of one stage, whose tasks each take the first free slot. */
  public Run job(String name, List<Step> steps) {
    int id = jobs++;
    String stage =
        "\"Stage ID\":%d,\"Stage Name\":%s,\"Number of Tasks\":%d,\"RDD Info\":[{\"Name\":%s}],\"Submission Time\":%d"
            .formatted(id, quote(name), steps.size(), quote(rdd), now);
    add(
        "SparkListenerJobStart",
        "'Job ID':%d,'Submission Time':%d,'Stage Infos':[{%s}],'Properties':{%s}",
        id,
        now,
        stage,
        properties);
    add("SparkListenerStageSubmitted", "'Stage Info':{%s}", stage);
    long[] free = new long[slots];
    Arrays.fill(free, now);
    for (int index = 0; index < steps.size(); index++) {
      int slot =
          IntStream.range(0, slots).boxed().min(Comparator.comparing(i -> free[i])).orElseThrow();
      task(id, index, slot / cores, free[slot], steps.get(index));
      free[slot] += steps.get(index).millis();
    }
    now = Arrays.stream(free).max().orElseThrow();
    add(
        "SparkListenerStageCompleted",
        "'Stage Info':{%s,'Completion Time':%d,'Accumulables':[%s]}",
        stage,
        now,
        accumulables);
    return add("SparkListenerJobEnd", "'Job ID':%d,'Completion Time':%d", id, now);
  }

  /** A query of one stage. Its plan is a chain of these lines of explain(), the last on top. */
  public Run query(
      String name, List<String> plan, Map<String, Long> scanMetrics, List<Step> steps) {
    int id = queries++;
    List<String> values = new ArrayList<>();
    List<String> metrics = new ArrayList<>();
    Map<String, Long> all = new TreeMap<>(scanMetrics);
    all.put("number of output rows", 1L);
    all.forEach(
        (metric, value) -> {
          metrics.add("{\"name\":%s,\"accumulatorId\":%d}".formatted(quote(metric), values.size()));
          values.add("{\"ID\":%d,\"Value\":\"%d\"}".formatted(values.size(), value));
        });
    String node = "";
    for (String line : plan) {
      node =
          "{\"nodeName\":%s,\"simpleString\":%s,\"children\":[%s],\"metrics\":[%s]}"
              .formatted(
                  quote(line.split("[(\\[]", 2)[0]),
                  quote(line),
                  node,
                  node.isEmpty() ? String.join(",", metrics) : "");
    }
    add(
        SQL + "SQLExecutionStart",
        "'executionId':%d,'description':%s,'sparkPlanInfo':%s,'time':%d",
        id,
        quote(name),
        node,
        now);
    properties = "\"spark.sql.execution.id\":\"" + id + "\"";
    accumulables = String.join(",", values);
    job(name, steps);
    properties = "";
    accumulables = "";
    return add(SQL + "SQLExecutionEnd", "'executionId':%d,'time':%d", id, now);
  }

  /** The fields are JSON with single quotes. The arguments go in as they are. */
  public Run add(String type, String fields, Object... arguments) {
    lines.add(
        "{\"Event\":\"" + type + "\"," + fields.replace('\'', '"').formatted(arguments) + "}\n");
    return this;
  }

  public List<String> end() {
    add("SparkListenerApplicationEnd", "'Timestamp':%d", now);
    return lines;
  }

  /** Ends the application, and reads its log from a file in the folder. */
  public Application read(Path folder) throws IOException {
    Path log = Files.writeString(Files.createTempFile(folder, "log", ""), String.join("", end()));
    return new Logs(Map.of(), skipped -> {}).read(List.of(log.toString())).findAny().orElseThrow();
  }

  private void task(int stage, int index, int executor, long launch, Step step) {
    add(
        "SparkListenerTaskEnd",
        "'Stage ID':%d,'Task End Reason':{%s},'Task Info':{'Task ID':%d,'Index':%d,"
            + "'Executor ID':'%d','Launch Time':%d,'Finish Time':%d},"
            + "'Task Metrics':{'Executor Run Time':%d,'Executor CPU Time':%d%s}",
        stage,
        step.end(),
        tasks++,
        index,
        executor,
        launch,
        launch + step.millis(),
        step.millis(),
        step.cpuMillis() * 1_000_000,
        step.metrics());
  }

  private static String quote(String text) {
    return new TextNode(text).toString();
  }
}
