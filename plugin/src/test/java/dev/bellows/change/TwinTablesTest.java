package dev.bellows.change;

import static dev.bellows.LocalSpark.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import dev.bellows.change.Queries.Query;
import dev.bellows.replay.ForcedReplay;
import dev.bellows.replay.ForcedReplay.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories of changes, with and without Bellows. Choose some with -Dseeds=FIRST-LAST. */
@Tag("delta")
@Tag("iceberg")
@Tag("only-4.1")
class TwinTablesTest {
  private static final int SHORT = 8;
  private static final int LONG = 15;

  @BeforeAll
  static void start() {
    Twins.startSpark(LocalSpark.conf());
    LocalSpark.table("numbers", "SELECT id AS k FROM range(0, " + History.NUMBERS + ", 1, 2)");
  }

  @AfterAll
  static void stop() {
    LocalSpark.stop();
  }

  @Test
  void aShortHistoryOfDelta() {
    play(new DeltaTables(), 0, SHORT);
  }

  @Test
  void aShortHistoryOfIceberg() {
    play(new IcebergTables(), 0, SHORT);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("seeds")
  void historiesOfDelta(long seed) {
    play(new DeltaTables(), seed, Integer.getInteger("commands", LONG));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("seeds")
  void historiesOfIceberg(long seed) {
    play(new IcebergTables(), seed, Integer.getInteger("commands", LONG));
  }

  static LongStream seeds() {
    String[] ends = System.getProperty("seeds", "1-8").split("-", -1);
    return LongStream.rangeClosed(Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
  }

  /** An even seed gives both tables the same files, and an odd one has several tasks. */
  private static void play(TableFormat format, long seed, int commands) {
    History history = new History(format, seed);
    String definition = history.definition();
    boolean hasOneTask = seed % 2 == 0;
    Twins twins = new Twins(format, definition, hasOneTask);
    Random random = new Random(seed);
    List<Query> queries = new ArrayList<>();
    for (int i = 0; i < commands; i++) {
      String command = history.next();
      Map<String, String> settings = new HashMap<>(hasOneTask ? Twins.ONE_TASK : Map.of());
      settings.put("spark.sql.adaptive.enabled", String.valueOf(random.nextInt(4) > 0));
      settings.put("spark.sql.adaptive.coalescePartitions.enabled", "false");
      settings.put("spark.sql.autoBroadcastJoinThreshold", random.nextBoolean() ? "-1" : "10m");
      settings.put("spark.bellows.fuse", random.nextBoolean() ? "auto" : "never");
      Failure failure = List.of(Failure.values()).get(random.nextInt(Failure.values().length));
      try {
        queries.addAll(
            ForcedReplay.failing(
                task -> task.partitionId() == 0 ? failure : Failure.NONE,
                () -> with(settings, () -> twins.succeed(command))));
      } catch (AssertionError e) {
        throw new AssertionError(
            "Command %d of seed %d, with %s and the failure %s, on %s"
                .formatted(i, seed, settings, failure, definition),
            e);
      }
    }
    assertThat(queries).as("a native merge").anyMatch(query -> query.has(BellowsTallyExec.class));
    assertThat(queries).as("a replay").anyMatch(query -> query.report().replays() > 0);
  }
}
