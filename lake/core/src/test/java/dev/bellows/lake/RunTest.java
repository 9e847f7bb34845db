package dev.bellows.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bellows.lake.broker.Broker;
import dev.bellows.lake.table.FileRows;
import dev.bellows.lake.verify.Verifier;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class RunTest extends SiteTest {
  @Test
  void servesItsFiguresToPrometheus() throws Exception {
    int port = Broker.freePort();
    site.set("metrics", String.valueOf(port)).produce(10);
    site.send(0, "junk");

    site.start();
    site.awaitAll();

    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/metrics")).build();
    await()
        .untilAsserted(
            () ->
                assertThat(
                        HttpClient.newHttpClient()
                            .send(request, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains(
                        "bellows_ingest_records_total 10.0",
                        "bellows_ingest_dead_letters_total 1.0",
                        "bellows_ingest_lag 0.0",
                        "bellows_ingest_freshness_seconds",
                        "bellows_ingest_files_per_commit"));
  }

  @Test
  void startsANewTableAtATime() throws Exception {
    try (KafkaProducer<byte[], byte[]> producer = Site.BROKER.producer(Map.of())) {
      for (long second = 1; second <= 5; second++) {
        producer
            .send(
                new ProducerRecord<>(
                    site.topic,
                    0,
                    second * 1000,
                    null,
                    ("{\"id\": " + second + "}").getBytes(UTF_8)))
            .get();
      }
    }

    site.set("start", "1970-01-01T00:00:03.5Z").catchUp();

    assertThat(values()).containsExactly("id=4", "id=5");
    assertThat(Verifier.verify(site.pipeline()).faults()).isEmpty();
  }

  @Test
  void namesATopicThatIsNotThereAndMakesNoTable() {
    assertThatThrownBy(() -> site.set("topics", "nowhere").catchUp())
        .isInstanceOf(IngestException.class)
        .hasMessageEndingWith("does not have the topic nowhere");
    assertThatThrownBy(site::table).isInstanceOf(NoSuchTableException.class);
  }

  @Test
  void startsANewTableOfDeadLettersEmpty() throws Exception {
    site.send(0, "junk");
    site.catchUp();
    site.catalog().dropTable(TableIdentifier.of("test", "rows_dead_letters"), true);

    site.catchUp();

    assertThat(site.deadLetters()).isEmpty();
  }

  @Test
  void keepsTheDeadLettersOfARollbackThatKafkaCannotMakeGood() throws Exception {
    site.produce(2);
    site.catchUp();
    long early = site.table().currentSnapshot().snapshotId();
    site.send(0, "junk");
    site.catchUp();
    Site.BROKER
        .admin()
        .deleteRecords(Map.of(new TopicPartition(site.topic, 0), RecordsToDelete.beforeOffset(2)))
        .all()
        .get();
    site.table().manageSnapshots().rollbackTo(early).commit();

    assertThatThrownBy(site::catchUp).hasMessageStartingWith("Kafka has deleted offsets");

    assertThat(site.deadLetters()).hasSize(1);
  }

  @Test
  void writesAgainARoundWhosePartitioningChangedBeforeItsCommit() throws Exception {
    site.produce(4);
    site.once(
        FaultyCatalog.Commit::addsRows,
        commit -> {
          site.table().updateSpec().addField("kafka_partition").commit();
          commit.apply().run();
        });

    site.catchUp();

    assertThat(FileRows.files(site.table())).allMatch(file -> file.spec().specId() == 1);
    site.assertEachRecordOnce();
  }

  @Test
  void refusesAPasswordInTheAddressOfACatalog() {
    assertThatThrownBy(
            site.set(
                    "catalog",
                    "{warehouse: lake, uri: 'jdbc:postgresql://127.0.0.1/x?password=hush'}")
                ::pipeline)
        .hasMessageContaining("jdbc.password")
        .hasMessageNotContaining("hush");
  }

  /** Later releases must go on from this very text. */
  @Test
  void resumesFromACheckpointOfVersionOne() throws Exception {
    site.catchUp();
    site.produce(6);
    String id =
        Site.BROKER
            .admin()
            .describeTopics(List.of(site.topic))
            .allTopicNames()
            .get()
            .get(site.topic)
            .topicId()
            .toString();
    String stored =
        """
        {"version":1,"serial":7,"writer":"w","topics":{"%s":{"id":"%s","first":[2,3],"next":[2,3]}},"deadLetters":[],"rolledBack":false}"""
            .formatted(site.topic, id);
    site.table().newAppend().set("bellows.ingest.checkpoint", stored).commit();

    site.catchUp();

    assertThat(site.rows()).extracting(row -> row.getField("id")).containsExactly(4L);
  }
}
