package dev.bellows.benchmarks.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellows.benchmarks.etl.PySparkEtl;
import dev.bellows.benchmarks.run.Benchmark;
import dev.bellows.benchmarks.run.BenchmarkResult;
import dev.bellows.benchmarks.run.EngineResult;
import dev.bellows.benchmarks.run.Offload;
import dev.bellows.benchmarks.run.QueryResult;
import dev.bellows.benchmarks.run.Resources;
import dev.bellows.benchmarks.run.Verdict;
import java.util.TreeMap;

/** The result as JSON. The keys are public, so they are spelled here and not taken from fields. */
final class JsonReport {
  private JsonReport() {}

  static String render(BenchmarkResult result) {
    Benchmark benchmark = result.benchmark();
    Resources resources = benchmark.resources();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("benchmark", benchmark.suite().name()).put("scale", benchmark.data().scale());
    benchmark.warmUp().ifPresent(data -> json.put("warmUpScale", data.scale()));
    json.put("cores", resources.cores())
        .put("memoryMegabytes", resources.megabytes())
        .put("shufflePartitions", resources.shufflePartitions())
        .put("executors", resources.executors())
        .put("storage", resources.storage().title())
        .put("java", Runtime.version().toString());
    ArrayNode engines = json.putArray("engines");
    result.engines().forEach(engine -> write(result, engine, engines.addObject()));
    return json.toPrettyString() + "\n";
  }

  private static void write(BenchmarkResult result, EngineResult engine, ObjectNode json) {
    Resources resources = result.benchmark().resources();
    json.put("engine", engine.engine().toString());
    boolean submitted = result.benchmark().suite() instanceof PySparkEtl;
    json.put(
        "heapMegabytes",
        submitted ? resources.megabytes() : engine.engine().heapMegabytes(resources));
    new TreeMap<>(engine.engine().settings(resources)).forEach(json.putObject("settings")::put);
    engine.totalSeconds().ifPresent(seconds -> json.put("totalSeconds", seconds));
    result.speedUp(engine).ifPresent(ratio -> json.put("overSpark", ratio));
    engine.residentMegabytes().ifPresent(size -> json.put("residentMegabytes", size));
    ArrayNode totals = json.putArray("allTotalSeconds");
    result.runsOf(engine.engine()).forEach(run -> run.totalSeconds().ifPresent(totals::add));
    ArrayNode queries = json.putArray("queries");
    engine.queries().forEach(query -> write(query, queries.addObject()));
  }

  private static void write(QueryResult query, ObjectNode json) {
    json.put("query", query.query().name());
    if (query instanceof QueryResult.Failed failed) {
      json.put("error", failed.error());
    } else if (query instanceof QueryResult.Finished finished) {
      json.put("seconds", finished.seconds()).put("rows", finished.rows());
      if (finished.verdict() instanceof Verdict.Equal) {
        json.put("answerEqual", true);
      } else if (finished.verdict() instanceof Verdict.Different different) {
        json.put("answerEqual", false).put("difference", different.difference());
      }
      finished.offload().ifPresent(offload -> write(offload, json));
    }
  }

  private static void write(Offload offload, ObjectNode json) {
    json.put("fullyNative", offload.fullyNative())
        .put("fragments", offload.fragments())
        .put("replays", offload.replays());
    offload.fallbacks().forEach(json.putArray("fallbacks")::add);
  }
}
