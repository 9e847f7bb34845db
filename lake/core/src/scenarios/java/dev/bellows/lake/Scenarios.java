package dev.bellows.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bellows.lake.broker.Readings;
import dev.bellows.lake.commit.Checkpoints;
import dev.bellows.lake.maintain.Maintenance;
import dev.bellows.lake.maintain.Policy;
import dev.bellows.lake.run.Engine;
import dev.bellows.lake.run.Job;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.table.Rewriter;
import dev.bellows.lake.table.Tables;
import dev.bellows.lake.verify.Verifier;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.jdbc.UncheckedSQLException;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways in which pipelines are known to lose or repeat records. Each engine runs them all. */
public abstract class Scenarios {
  private static final String BAD = "{\"id\": seven";
  private static final FaultyCatalog.Hook DIE_BEFORE =
      commit -> {
        throw new IngestException("killed");
      };
  private static final FaultyCatalog.Hook DIE_AFTER =
      commit -> {
        commit.apply().run();
        throw new IngestException("killed");
      };

  @TempDir Path folder;
  protected Site site;

  protected abstract Engine engine();

  @BeforeEach
  void open() throws Exception {
    site = new Site(folder, engine());
  }

  @AfterEach
  void close() throws InterruptedException {
    site.close();
  }

  @Test
  void needsNoStateOfTheEngineAndMovesToAnother() throws Exception {
    site.produce(10);
    site.catchUp();
    site.produce(10);
    site.catchUp(new DirectEngine(), Job.Loss.STOP);
    site.produce(10);
    site.catchUp();

    site.assertEachRecordOnce();
  }

  @Test
  void resumesAfterAnotherToolHasExpiredAllItsSnapshots() throws Exception {
    site.produce(10);
    site.once(FaultyCatalog.Commit::addsRows, DIE_AFTER);
    assertStops("killed");
    maintain(Duration.ofDays(1));
    site.table().newAppend().commit();
    site.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(site.table().snapshots())
        .singleElement()
        .matches(only -> !only.summary().containsKey("bellows.ingest.checkpoint"));

    site.produce(10);
    site.catchUp();

    site.assertEachRecordOnce();
  }

  @Test
  void countsACommitThatLandsJustAfterTheNewWritersCheck() throws Exception {
    site.produce(10);
    AtomicReference<Runnable> held = new AtomicReference<>();
    site.once(
        FaultyCatalog.Commit::addsRows,
        commit -> {
          CountDownLatch released = new CountDownLatch(1);
          held.set(released::countDown);
          released.await();
          commit.apply().run();
        });
    Site.Writer old = site.start();
    await().atMost(Site.PATIENCE).until(() -> held.get() != null);
    site.once(
        FaultyCatalog.Commit::isClaim,
        claim -> {
          held.get().run();
          await().atMost(Site.PATIENCE).until(() -> Tables.rows(site.table()) > 0);
          claim.apply().run();
        });

    site.catchUp();
    site.produce(10);

    assertThatThrownBy(old::awaitEnd).hasMessageContaining("Another writer has taken over");
    site.catchUp();
    site.assertEachRecordOnce();
  }

  @Test
  void keepsOneCopyWhenTheCatalogAppliesACommitAndThrows() throws Exception {
    site.start();
    for (RuntimeException error :
        List.of(
            new UncheckedSQLException("connection reset"),
            new CommitFailedException("conflict with its own retry"))) {
      site.once(
          FaultyCatalog.Commit::addsRows,
          commit -> {
            commit.apply().run();
            throw error;
          });
      site.produce(10);
      site.awaitAll();
    }
    site.produce(10);
    site.awaitAll();

    site.assertEachRecordOnce();
    assertEverySnapshotIsReadable();
  }

  @Test
  void refusesAFrozenWriterThatThaws() throws Exception {
    site.produce(10);
    CountDownLatch frozen = new CountDownLatch(1);
    CountDownLatch thawed = new CountDownLatch(1);
    site.once(
        FaultyCatalog.Commit::addsRows,
        commit -> {
          frozen.countDown();
          thawed.await();
          commit.apply().run();
        });
    Site.Writer old = site.start();
    assertThat(frozen.await(Site.PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();

    site.catchUp();
    thawed.countDown();

    assertThatThrownBy(old::awaitEnd).hasMessageContaining("Another writer has taken over");
    site.assertEachRecordOnce();
  }

  @Test
  void stopsAtATopicThatWasMadeAgain() throws Exception {
    site.produce(10);
    site.catchUp();
    Site.BROKER.admin().deleteTopics(List.of(site.topic)).all().get();
    await()
        .atMost(Site.PATIENCE)
        .ignoreException(ExecutionException.class)
        .untilAsserted(() -> Site.BROKER.createTopic(site.topic, 2));
    try (Readings other = new Readings(Site.BROKER, site.topic)) {
      other.send(100, Instant.EPOCH);
    }

    assertStops("The topic " + site.topic + " was deleted and made again");
    assertThat(site.rows()).hasSize(10);
  }

  @Test
  void stopsAtDeletedRecordsUnlessToldToSkipThem() throws Exception {
    site.produce(10);
    site.catchUp();
    site.produce(10);
    Site.BROKER
        .admin()
        .deleteRecords(Map.of(new TopicPartition(site.topic, 1), RecordsToDelete.beforeOffset(8)))
        .all()
        .get();

    assertStops("Kafka has deleted offsets 5 to 7 of " + site.topic + "-1");

    site.catchUp(engine(), Job.Loss.SKIP);
    site.forget(place -> place.matches("1:[5-7]"));
    site.assertEachRecordOnce();
  }

  @Test
  void passesMarkersAndAbortedRecordsAndWaitsForAnOpenTransaction() throws Exception {
    try (KafkaProducer<byte[], byte[]> producer =
        Site.BROKER.producer(Map.of("transactional.id", site.topic))) {
      producer.initTransactions();
      transact(producer, 0, 5).forEach(site::expect);
      producer.commitTransaction();
      transact(producer, 0, 5000);
      producer.abortTransaction();
      List<RecordMetadata> open = transact(producer, 1, 5);
      await().atMost(Site.PATIENCE).until(() -> lastStableOffset() == 5007);

      site.catchUp();
      site.assertEachRecordOnce();

      producer.commitTransaction();
      open.forEach(site::expect);
    }
    site.start();
    site.awaitAll();
    await()
        .atMost(Site.PATIENCE)
        .until(
            () ->
                Checkpoints.latest(Checkpoints.metadata(site.table()))
                    .orElseThrow()
                    .topics()
                    .get(site.topic)
                    .next()
                    .equals(List.of(5007L, 6L)));
    site.assertEachRecordOnce();
  }

  @Test
  void keepsABadRecordOnceThroughCrashesAroundIt() throws Exception {
    site.produce(10);
    site.send(0, BAD);
    site.produce(10);
    site.once(FaultyCatalog.Commit::addsRows, DIE_BEFORE);
    assertStops("killed");
    site.once(FaultyCatalog.Commit::addsDeadLetters, DIE_BEFORE);
    assertStops("killed");
    assertThat(Verifier.verify(site.pipeline()).faults()).isEmpty();
    site.once(FaultyCatalog.Commit::addsDeadLetters, DIE_AFTER);
    assertStops("killed");

    site.catchUp();

    site.assertEachRecordOnce();
    assertThat(site.deadLetters())
        .singleElement()
        .satisfies(
            letter -> {
              assertThat(letter.getField("value")).isEqualTo(ByteBuffer.wrap(BAD.getBytes(UTF_8)));
              assertThat((String) letter.getField("reason")).startsWith("not JSON");
            });
  }

  @Test
  void overwritesNoFileWhenItCatchesUpAgainAndAgain() throws Exception {
    Map<String, String> contents = new HashMap<>();
    for (int run = 0; run < 3; run++) {
      site.produce(10);
      site.catchUp();
      for (FileScanTask task : FileRows.files(site.table())) {
        String bytes =
            HexFormat.of()
                .formatHex(Files.readAllBytes(Path.of(URI.create(task.file().location()))));
        assertThat(contents.computeIfAbsent(task.file().location(), unused -> bytes))
            .isEqualTo(bytes);
      }
    }

    site.assertEachRecordOnce();
  }

  @Test
  void finishesACompactionBesideLateRecordsOfItsPartition() throws Exception {
    site.produce(10);
    site.start();
    site.awaitAll();
    site.once(
        FaultyCatalog.Commit::compacts,
        commit -> {
          for (int round = 0; round < 3; round++) {
            site.produce(10);
            site.awaitAll();
          }
          commit.apply().run();
        });

    maintain(Duration.ofDays(1));

    assertThat(FileRows.files(site.table()))
        .anyMatch(task -> Rewriter.wrote(task.file()))
        .anyMatch(task -> !Rewriter.wrote(task.file()));
    site.assertEachRecordOnce();
  }

  @Test
  void keepsEverySnapshotReadableWhileMaintenanceRunsAgainAndAgain() throws Exception {
    site.produce(10);
    site.start();
    site.awaitAll();

    for (int pass = 0; pass < 12; pass++) {
      site.send(1, BAD);
      site.produce(20);
      maintain(Duration.ofMillis(500));
      assertEverySnapshotIsReadable();
    }

    site.awaitAll();
    site.assertEachRecordOnce();
  }

  @Test
  @Tag("long")
  void takesThousandsOfPartitionsInRoundsOfBoundedSize() throws Exception {
    for (int day = 0; day < 6000; day++) {
      site.send(0, "{\"at\": \"" + LocalDate.EPOCH.plusDays(day) + "\"}");
    }

    site.set("commit-interval", "1h").catchUp();

    assertThat(site.table().snapshots())
        .allMatch(
            snapshot ->
                Integer.parseInt(snapshot.summary().getOrDefault("added-data-files", "0")) <= 5000);
    site.assertEachRecordOnce();
  }

  @Test
  void keepsRowsOfBothShapesWhenItDiesAsTheSchemaChanges() throws Exception {
    site.produce(10);
    site.send(0, site.json("\"unit\": \"K\""));
    site.send(1, site.json("\"place\": {\"floor\": 3}"));
    site.produce(10);
    site.once(FaultyCatalog.Commit::addsRows, DIE_BEFORE);
    assertStops("killed");
    site.once(FaultyCatalog.Commit::addsRows, DIE_AFTER);
    assertStops("killed");

    site.catchUp();

    site.assertEachRecordOnce();
    assertThat(site.rows())
        .hasSize(22)
        .filteredOn(row -> "K".equals(row.getField("unit")) || row.getField("place") != null)
        .hasSize(2);
  }

  @Test
  void readsNewPartitionsFromTheirStart() throws Exception {
    site.produce(10);
    site.start();
    site.awaitAll();

    Site.BROKER
        .admin()
        .createPartitions(Map.of(site.topic, NewPartitions.increaseTo(3)))
        .all()
        .get();
    site.send(2, site.json(""));
    site.send(2, site.json(""));

    site.awaitAll();
    site.assertEachRecordOnce();
  }

  @Test
  void resumesFromTheSnapshotThatTheTableIsRolledBackTo() throws Exception {
    site.send(0, BAD);
    site.produce(10);
    site.start();
    site.awaitAll();
    long earlier = site.table().currentSnapshot().snapshotId();
    site.send(0, BAD);
    site.produce(10);
    site.awaitAll();
    maintain(Duration.ofDays(1));
    assertThat(FileRows.files(site.table("rows_dead_letters"))).hasSize(1);

    // The topic stays quiet.
    site.table().manageSnapshots().rollbackTo(earlier).commit();

    await().atMost(Site.PATIENCE).until(() -> Tables.rows(site.table()) == 20);
    site.awaitAll();
    site.assertEachRecordOnce();
  }

  @Test
  void writesAgainARoundWhoseColumnWasReplacedBeforeItsCommit() throws Exception {
    site.set("columns", "{at: timestamptz}").send(0, site.json(""));
    site.catchUp();
    site.send(0, site.json(""));
    site.once(
        FaultyCatalog.Commit::addsRows,
        commit -> {
          site.table().updateSchema().renameColumn("id", "old_id").commit();
          site.table().updateSchema().addColumn("id", Types.LongType.get()).commit();
          commit.apply().run();
        });

    site.catchUp();

    assertThat(site.rows())
        .extracting(row -> row.getField("old_id") + " " + row.getField("id"))
        .containsExactlyInAnyOrder("0 null", "null 1");
    site.assertEachRecordOnce();
  }

  private void maintain(Duration snapshotAge) throws IOException {
    Policy policy =
        new Policy(
            Policy.Compaction.SORT,
            "",
            Duration.ZERO,
            1 << 20,
            snapshotAge,
            null,
            Duration.ofHours(1));
    Maintenance.ofPipeline(site.pipeline(), policy, Maintenance.Mode.APPLY, line -> {});
  }

  private void assertStops(String message) {
    assertThatThrownBy(site::catchUp)
        .isInstanceOf(IngestException.class)
        .hasMessageContaining(message);
  }

  private void assertEverySnapshotIsReadable() {
    Table table = site.table();
    for (Snapshot snapshot : table.snapshots()) {
      assertThat(Site.read(IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId())))
          .hasSize(Integer.parseInt(snapshot.summary().get("total-records")));
    }
  }

  private List<RecordMetadata> transact(
      KafkaProducer<byte[], byte[]> producer, int partition, int count) throws Exception {
    producer.beginTransaction();
    List<RecordMetadata> places = new ArrayList<>();
    for (Future<RecordMetadata> place :
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    producer.send(
                        new ProducerRecord<>(
                            site.topic, partition, null, site.json("").getBytes(UTF_8))))
            .toList()) {
      places.add(place.get());
    }
    return places;
  }

  private long lastStableOffset() throws Exception {
    TopicPartition first = new TopicPartition(site.topic, 0);
    return Site.BROKER
        .admin()
        .listOffsets(
            Map.of(first, OffsetSpec.latest()),
            new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
        .partitionResult(first)
        .get()
        .offset();
  }
}
