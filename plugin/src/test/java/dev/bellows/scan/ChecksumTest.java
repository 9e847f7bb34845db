package dev.bellows.scan;

import static dev.bellows.LocalSpark.newFolder;
import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.view;
import static dev.bellows.ParquetFiles.crcOf;
import static dev.bellows.ParquetFiles.flipBit;
import static dev.bellows.ParquetFiles.onlyFile;
import static dev.bellows.ParquetFiles.rowGroups;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.STAGED;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Range;
import dev.bellows.LocalSpark;
import dev.bellows.task.FragmentMetrics;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumTest {
  private static final String SUM = "SELECT sum(v) FROM summed";
  private static final String VERIFIES_PAGES = "parquet.page.verify-checksum.enabled";

  @Test
  void noticesABitThatIsFlippedBetweenTwoQueries() throws Exception {
    Path file = write(1000, Map.of());
    long place = middleOf(rowGroups(file).get(0), 1);
    Thread.sleep(PassedRanges.SETTLING.plusMillis(100).toMillis());
    assertThatQuery(SUM).onlyIn(FUSED).isNative();
    List<Range<Long>> flipped = List.of(Range.closedOpen(place, place + 1));
    assertThat(CrcFile.beside(file).orElseThrow().checks(flipped)).as("it is remembered").isEmpty();

    FileTime modified = Files.getLastModifiedTime(file);
    flipBit(file, place);
    Files.setLastModifiedTime(file, modified);
    assertThatQuery(SUM).onlyIn(FUSED, STAGED).failsToReadAFile();
    Thread.sleep(PassedRanges.SETTLING.plusMillis(100).toMillis());
    assertThatQuery(SUM).onlyIn(FUSED, STAGED).failsToReadAFile();
    assertThatQuery("SELECT sum(id) FROM summed").onlyIn(FUSED).isNative();
    assertThatQuery(SUM).with("spark.sql.files.ignoreCorruptFiles", true).isReplayed();
  }

  @Test
  void verifiesTheFooter() throws IOException {
    Path file = write(1000, Map.of());
    // In the writer's name, which nothing else would miss.
    flipBit(file, Files.size(file) - 30);
    assertThatQuery("SELECT count(*) FROM summed").onlyIn(FUSED, STAGED).failsToReadAFile();
  }

  @Test
  void verifiesABloomFilter() throws IOException {
    Path file = write(1000, Map.of("parquet.bloom.filter.enabled#v", "true"));
    long filter = rowGroups(file).get(0).getColumns().get(1).getBloomFilterOffset();
    assertThatQuery(SUM + " WHERE v = 7000021").onlyIn(FUSED).isNative();
    flipBit(file, filter + 50_000);
    // Spark goes on without a filter that it cannot read.
    assertThatQuery(SUM + " WHERE v = 7000021").onlyIn(FUSED).isReplayed();
  }

  @Test
  void neitherVerifiesNorReadsTheRowGroupsThatSparkSkips() throws IOException {
    Path file = write(600_000, Map.of("parquet.block.size", "1000000"));
    List<BlockMetaData> groups = rowGroups(file);
    flipBit(file, middleOf(groups.get(groups.size() / 2), 1));
    assertThatQuery(SUM + " WHERE id BETWEEN 100000 AND 100009").onlyIn(FUSED, STAGED).isNative();
    assertThatQuery(SUM + " WHERE id < 10 OR id > 599990")
        .onlyIn(FUSED)
        .succeeds(
            outcome -> {
              assertThat(outcome.report().replays()).isZero();
              var metrics = FragmentMetrics.of(outcome.plan().collectLeaves().head());
              assertThat(metrics.skippedBytes().value()).isGreaterThan(file.toFile().length() / 2);
            });
    assertThatQuery(SUM + " WHERE id > 10").onlyIn(FUSED).failsToReadAFile();
  }

  @Test
  void treatsAStaleOrForeignCrcFileAsHadoopDoes() throws IOException {
    Path other = write(10, Map.of());
    Path file = write(1000, Map.of());
    Files.write(crcOf(file), Files.readAllBytes(crcOf(other)));
    assertThatQuery(SUM).onlyIn(FUSED).failsToReadAFile();
    Files.writeString(crcOf(file), "something else");
    assertThatQuery(SUM).onlyIn(FUSED).isNative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void verifiesPagesOnlyIfAsked(String version) throws IOException {
    Path file = write(1000, Map.of("parquet.writer.version", version));
    Files.delete(crcOf(file));
    assertThatQuery("SELECT max(f) FROM summed")
        .with(VERIFIES_PAGES, true)
        .onlyIn(FUSED)
        .isNative();
    flipBit(file, middleOf(rowGroups(file).get(0), 2));
    assertThatQuery("SELECT max(f) FROM summed").onlyIn(FUSED).isNative();
    assertThatQuery("SELECT max(f) FROM summed")
        .with(VERIFIES_PAGES, true)
        .onlyIn(FUSED)
        .agrees(
            outcome -> {
              // The Parquet of Spark 3.5 gives the newer pages no checksum.
              if (version.equals("v1") || !LocalSpark.isSpark3()) {
                assertThat(outcome.error()).isNotEmpty();
              }
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {512, 1000, 300_000})
  void findsAnyFlippedBitWithAnySizeOfBlock(int blockBytes) throws IOException {
    Random random = new Random(blockBytes);
    byte[] bytes = new byte[(9 << 20) + 77];
    random.nextBytes(bytes);
    Path file = newFolder().resolve("bytes");
    Configuration hadoop = new Configuration();
    hadoop.setInt("file.bytes-per-checksum", blockBytes);
    try (FileSystem local = FileSystem.newInstanceLocal(hadoop);
        OutputStream out = local.create(new org.apache.hadoop.fs.Path(file.toUri()))) {
      out.write(bytes);
    }
    for (long place : List.of(0L, bytes.length - 1L, (long) random.nextInt(bytes.length))) {
      Range<Long> around = Range.closedOpen(random.nextLong(place + 1), place + 1);
      verify(file, around);
      flipBit(file, place);
      assertThatThrownBy(() -> verify(file, around)).hasMessageContaining("fails its checksums");
      flipBit(file, place);
    }
  }

  private static void verify(Path file, Range<Long> bytes) throws IOException {
    for (FetchOrCheck check : CrcFile.beside(file).orElseThrow().checks(List.of(bytes))) {
      check.run();
    }
  }

  private static Path write(int rows, Map<String, String> options) throws IOException {
    Path folder = newFolder().resolve("summed");
    spark()
        .sql("SELECT id, id * 1000003 AS v, id / 7 AS f FROM range(0, %d, 1, 1)".formatted(rows))
        .write()
        .option("compression", "none")
        .options(options)
        .parquet(folder.toString());
    view("summed", folder);
    return onlyFile(folder);
  }

  private static long middleOf(BlockMetaData group, int column) {
    ColumnChunkMetaData chunk = group.getColumns().get(column);
    return chunk.getStartingPos() + chunk.getTotalSize() / 2;
  }
}
