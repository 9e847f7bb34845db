package dev.bellows.insight.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.ning.compress.lzf.LZFOutputStream;
import dev.bellows.insight.Run;
import dev.bellows.insight.Run.Step;
import dev.bellows.insight.model.Application;
import dev.bellows.insight.model.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.SnappyOutputStream;

class LogsTest {
  private static final int TASKS = 3000;
  private static final List<String> LINES =
      new Run(1, 2).job("count", Step.of(10).times(TASKS)).end();
  private static final Application.Counts COUNTS = new Application.Counts(0, 1, 1, TASKS, 0);

  @TempDir Path folder;

  private final List<Logs.Skipped> skipped = new ArrayList<>();

  enum Codec {
    PLAIN,
    ZSTD,
    LZ4,
    SNAPPY,
    GZIP,
    LZF;

    byte[] encode(List<String> lines) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out =
          switch (this) {
            case PLAIN -> bytes;
            case ZSTD -> new ZstdOutputStream(bytes);
            case LZ4 -> new LZ4BlockOutputStream(bytes);
            case SNAPPY -> new SnappyOutputStream(bytes);
            case GZIP -> new GZIPOutputStream(bytes);
            case LZF -> new LZFOutputStream(bytes);
          }) {
        out.write(String.join("", lines).getBytes(UTF_8));
      }
      return bytes.toByteArray();
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsEveryCodecInSeveralFramesWithoutItsSuffix(Codec codec) throws IOException {
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    frames.write(codec.encode(LINES.subList(0, 100)));
    frames.write(codec.encode(LINES.subList(100, LINES.size())));
    Application application = only(Files.write(folder.resolve("log"), frames.toByteArray()));
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.gaps()).isEmpty();
    assertThat(application.millis()).isEqualTo(TASKS * 10 / 2);
  }

  @ParameterizedTest
  @EnumSource
  void aLogCutAnywhereIsPartial(Codec codec) throws IOException {
    byte[] whole = codec.encode(LINES);
    for (int length = whole.length / 2; length < whole.length * 0.9; length += whole.length / 17) {
      Application cut =
          only(Files.write(folder.resolve("log.inprogress"), Arrays.copyOf(whole, length)));
      assertThat(cut.gaps()).anyMatch(gap -> gap.contains("end is missing"));
      assertThat(cut.counts().endedTasks()).isBetween(TASKS / 4L, TASKS - 1L);
      assertThat(cut.stages()).extracting(Stage::status).containsExactly(Stage.Status.RUNNING);
    }
  }

  @Test
  void readsRolledPartsInTheOrderOfTheirNumbers() throws IOException {
    roll(12);
    write("eventlog_v2_app/appstatus_app", "");
    write("eventlog_v2_app/.events_1_app.zstd.crc", "checksum");
    Application application = only(folder);
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.gaps()).isEmpty();
    assertThat(application.driver().aloneMillis()).isZero();
    assertThat(skipped).isEmpty();
  }

  @Test
  void readsAPartOnceAndKeepsApplicationsApart() throws IOException {
    Path rolling = roll(1);
    Files.write(rolling.resolve("events_1_app"), Codec.PLAIN.encode(LINES));
    Files.write(rolling.resolve("events_1_app.zstd.compact.inprogress"), Codec.ZSTD.encode(LINES));
    Files.write(rolling.resolve("events_1_other.lz4"), Codec.LZ4.encode(LINES));
    assertThat(read(Map.of(), folder))
        .extracting(Application::counts)
        .containsExactly(COUNTS, COUNTS);
  }

  @Test
  void namesAPartThatDatabricksNumbersAndLacks() throws IOException {
    String start = "{\"Event\":\"DBCEventLoggingListenerMetadata\",\"Rollover Number\":%d}\n";
    write(
        "eventlog-2024-01-02--15-00", start.formatted(0) + String.join("", LINES.subList(0, 900)));
    write("eventlog", start.formatted(2) + String.join("", LINES.subList(1000, LINES.size())));
    assertThat(only(folder).gaps()).containsExactly("part 1 is missing");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SparkListenerStageCompleted", "SparkListenerJobEnd"})
  void aLostEndSpoilsNothingAfterIt(String lost) throws IOException {
    List<String> lines =
        new Run(1, 2)
            .query("first", List.of("Scan parquet"), Map.of(), Step.of(1000).times(2))
            .pause(9000)
            .job("second", Step.of(5000).times(2))
            .end();
    lines.remove(lines.stream().filter(line -> line.contains(lost)).findFirst().orElseThrow());
    Application application = only(write("log", String.join("", lines)));
    assertThat(application.gaps()).containsExactly("the ends of some stages or jobs are missing");
    assertThat(application.stages()).extracting(Stage::wallMillis).containsExactly(1000L, 5000L);
    assertThat(application.driver().aloneMillis()).isEqualTo(9000);
  }

  @Test
  void countsTheExecutorsOfALogThatLacksItsStart() throws IOException {
    List<String> lines = new Run(3, 2).job("count", Step.of(1000).times(6)).end();
    lines.removeIf(line -> line.contains("ExecutorAdded"));
    Application application = only(write("log", String.join("", lines)));
    assertThat(application.cluster().peakExecutors()).isEqualTo(3);
    assertThat(application.cluster().coreMillis()).isEqualTo(6000);
  }

  @Test
  void namesAMissingPart() throws IOException {
    Files.delete(roll(4).resolve("events_3_app.zstd"));
    assertThat(only(folder).gaps()).containsExactly("part 3 is missing");
  }

  @Test
  void aCompactedPartReplacesThoseBeforeIt() throws IOException {
    Files.write(roll(2).resolve("events_2_app.zstd.compact"), Codec.ZSTD.encode(LINES));
    Application application = only(folder);
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.gaps()).singleElement().asString().contains("compacted");
  }

  @Test
  void readsTheUndatedPartOfDatabricksLast() throws IOException {
    Files.write(
        folder.resolve("eventlog-2024-01-02--15-00.gz"), Codec.GZIP.encode(LINES.subList(0, 900)));
    Files.write(folder.resolve("eventlog"), Codec.PLAIN.encode(LINES.subList(900, LINES.size())));
    Application application = only(folder);
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.stages()).extracting(Stage::jobId).containsExactly(0L);
  }

  @Test
  void skipsUnknownEventsSilentlyAndTellsOfDamagedLines() throws IOException {
    List<String> lines = new ArrayList<>(LINES);
    lines.add(0, "\ufeff{\"Event\":\"com.example.Vendor\",\"Task Info\":[1,{}]}\r\n\r\n");
    assertThat(only(write("log", String.join("", lines))).gaps()).isEmpty();
    lines.add(50, "{\"Event\":\"SparkListenerTaskEnd\",\"Task Info\":{\"Tas\n\0\0\0\0\n[1]\n");
    Application application = only(write("log", String.join("", lines)));
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.gaps()).singleElement().asString().endsWith("damaged were skipped: 3");
  }

  @Test
  void readsEventsWhoseTypeComesLast() throws IOException {
    String text =
        LINES.stream()
            .map(line -> line.replaceFirst("\\{(\"Event\":\"\\w+\"),(.*)}", "{$2,$1}"))
            .collect(joining());
    assertThat(text).doesNotContain("{\"Event\"");
    assertThat(only(write("log", text)).counts()).isEqualTo(COUNTS);
  }

  @Test
  void skipsEventsPastItsLimits() throws IOException {
    List<String> lines = new ArrayList<>(LINES);
    String start = "{\"Event\":\"SparkListenerJobStart\",\"Stage Infos\":";
    lines.add(50, start + "[".repeat(100_000) + "\n");
    lines.add(60, start + "\"" + "x".repeat(Lines.MAX_BYTES) + "\"}\n");
    lines.add(70, "{\"Event\":\"Large\",\"text\":\"" + "x".repeat(1 << 20) + "\"}\n");
    Application application = only(Files.write(folder.resolve("log"), Codec.ZSTD.encode(lines)));
    assertThat(application.counts()).isEqualTo(COUNTS);
    assertThat(application.gaps())
        .containsExactly("events over 128 MiB or 2000 levels deep were skipped: 2");
  }

  @Test
  void namesAndSkipsWhatIsNoLog() throws IOException {
    write("a/notes.txt", "no events here");
    write("a/empty", "");
    write("a/other.json", "{\"Event\":\"click\"}\n");
    write("a/b/odd: [name]*", String.join("", LINES));
    assertThat(read(Map.of(), folder.resolve("a"), folder.resolve("lost"), "nowhere://host/log"))
        .hasSize(1);
    assertThat(skipped)
        .extracting(file -> file.log().replace(folder + "/", "") + ": " + file.reason())
        .containsExactly(
            "a/empty: it is no Spark event log",
            "a/notes.txt: it is no Spark event log",
            "a/other.json: it is no Spark event log",
            "lost: no such file or folder",
            "nowhere://host/log: No FileSystem for scheme \"nowhere\"");
  }

  @Test
  void readsThroughAnotherFileSystemOfHadoop() throws IOException {
    roll(3);
    Map<String, String> mount =
        Map.of("fs.viewfs.mounttable.logs.link./spark", folder.toUri().toString());
    assertThat(read(mount, "viewfs://logs/spark"))
        .extracting(Application::counts)
        .containsExactly(COUNTS);
  }

  private Path roll(int parts) throws IOException {
    Path rolling = Files.createDirectory(folder.resolve("eventlog_v2_app"));
    for (int part = 0; part < parts; part++) {
      List<String> lines =
          LINES.subList(LINES.size() * part / parts, LINES.size() * (part + 1) / parts);
      Files.write(rolling.resolve("events_" + (part + 1) + "_app.zstd"), Codec.ZSTD.encode(lines));
    }
    return rolling;
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Application only(Path location) {
    List<Application> applications = read(Map.of(), location);
    assertThat(applications).as(skipped.toString()).hasSize(1);
    return applications.get(0);
  }

  private List<Application> read(Map<String, String> hadoop, Object... locations) {
    return new Logs(hadoop, skipped::add)
        .read(Stream.of(locations).map(Object::toString).toList())
        .toList();
  }
}
