package dev.bellows.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.bellows.lake.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;

/** Taking over from another sink. */
class StartTest extends SiteTest {
  @Test
  void asksWhereToStartInAFilledTableAndGoesOnFromAGroup() throws Exception {
    site.produce(6);
    Table table = filledWith(0, 2);

    assertThatThrownBy(site::catchUp).hasMessageContainingAll("test.rows has rows", "'start'");
    assertThat(site.table().schema().asStruct()).isEqualTo(table.schema().asStruct());
    site.set("start", "'group:" + site.topic + "'");
    assertThatThrownBy(site::catchUp).hasMessageContaining("has no offsets for the topic");

    try (KafkaConsumer<byte[], byte[]> sink = member()) {
      sink.commitSync(Map.of(new TopicPartition(site.topic, 0), new OffsetAndMetadata(2)));
      assertThatThrownBy(site::catchUp).hasMessageContaining("is still reading");
    }
    site.catchUp();

    assertThat(site.rows())
        .extracting(row -> row.getField("id"))
        .containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L);
    assertThat(Verifier.verify(site.pipeline()).faults()).isEmpty();
    site.set("start", null).catchUp();
    assertThat(site.rows()).hasSize(6);
  }

  @Test
  void stopsIfKafkaHasDeletedWhatFollowsTheGroup() throws Exception {
    site.produce(6);
    TopicPartition first = new TopicPartition(site.topic, 0);
    Site.BROKER
        .admin()
        .alterConsumerGroupOffsets(site.topic, Map.of(first, new OffsetAndMetadata(1)))
        .all()
        .get();
    Site.BROKER.admin().deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(2))).all().get();

    assertThatThrownBy(site.set("start", "'group:" + site.topic + "'")::catchUp)
        .hasMessageStartingWith("Kafka has deleted offsets 1 of " + first);
  }

  private KafkaConsumer<byte[], byte[]> member() {
    KafkaConsumer<byte[], byte[]> consumer =
        new KafkaConsumer<>(
            Map.of(
                "bootstrap.servers",
                Site.BROKER.address(),
                "group.id",
                site.topic,
                "group.protocol",
                "consumer",
                "enable.auto.commit",
                "false"),
            new ByteArrayDeserializer(),
            new ByteArrayDeserializer());
    consumer.subscribe(List.of(site.topic));
    await()
        .atMost(Site.PATIENCE)
        .pollInSameThread()
        .until(
            () ->
                consumer.poll(Duration.ofMillis(50)).isEmpty() && !consumer.assignment().isEmpty());
    return consumer;
  }

  private Table filledWith(long... ids) throws Exception {
    Schema schema = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    ((SupportsNamespaces) site.catalog()).createNamespace(Namespace.of("test"));
    Table table = site.catalog().createTable(TableIdentifier.of("test", "rows"), schema);
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.spec(),
                null);
    try (writer) {
      for (long id : ids) {
        writer.write(GenericRecord.create(schema).copy("id", id));
      }
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
    return table;
  }
}
