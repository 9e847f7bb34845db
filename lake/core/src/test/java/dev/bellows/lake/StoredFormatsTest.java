package dev.bellows.lake;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.lake.pipeline.Pipeline;
import dev.bellows.lake.pipeline.PipelineFile;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Users have stored such things. A new version of a format gets a sample beside the old one. */
class StoredFormatsTest extends SiteTest {
  private static final String PIPELINE_1 =
      """
      version: 1
      engine: flink
      kafka: {bootstrap.servers: 127.0.0.1:1}
      topics: [readings, alarms]
      start: 2026-01-31T08:00:00Z
      format: avro
      registry: {url: 'http://127.0.0.1:1', user: ingest, password: '${SECRET}'}
      columns: {sensor: string, at: timestamptz, counts: map<long>}
      schema-changes: reject
      limits: {record-size: 64KB, depth: 8}
      catalog: {warehouse: lake}
      table: iot.readings
      dead-letters: iot.rejected
      partition-by: [hour(at), 'bucket(4, sensor)']
      sort-by: [sensor, at desc]
      table-properties: {write.parquet.compression-codec: zstd}
      commit-interval: 5s
      parallelism: 3
      retention: {snapshots: 2h, data: 90d}
      maintenance: {every: 20m, compaction: z-order, complete-after: 1h, file-size: 128MB}
      metrics: 127.0.0.1:9404
      """;

  private static final String CHECKPOINT_1 =
      """
      {"version":1,"serial":7,"writer":"gone","topics":{"%s":{"id":"%s","first":[0,0],"next":[3,4]}},\
      "deadLetters":[{"location":"published.parquet","bytes":900,"records":1}],"rolledBack":false}""";

  @Test
  void readsAPipelineFileOfVersion1() throws Exception {
    Pipeline pipeline =
        PipelineFile.read(
            Files.writeString(folder.resolve("stored.yaml"), PIPELINE_1),
            Map.of("SECRET", "s"),
            PipelineFile.Overrides.NONE);

    assertThat(pipeline.topics()).containsExactlyInAnyOrder("readings", "alarms");
    assertThat(pipeline.commitInterval()).isEqualTo(Duration.ofSeconds(5));
    assertThat(pipeline.destination().deadLetters()).isEqualTo("iot.rejected");
    assertThat(pipeline.destination().partitioning().toString()).contains("hour(", "bucket[4]");
  }

  @Test
  void resumesTablesOfVersion1() throws Exception {
    site.produce(10);
    site.send(1, "junk");
    var topics = Site.BROKER.admin().describeTopics(List.of(site.topic)).allTopicNames().get();
    String checkpoint = CHECKPOINT_1.formatted(site.topic, topics.get(site.topic).topicId());
    ((SupportsNamespaces) site.catalog()).createNamespace(Namespace.of("test"));
    Table rows = create("rows", optional(6, "id", Types.LongType.get()));
    rows.newAppend().set("bellows.ingest.checkpoint", checkpoint).commit();
    rows.updateProperties()
        .set("bellows.ingest.checkpoint", checkpoint)
        .set("bellows.ingest.sequence-number", "1")
        .commit();
    create(
            "rows_dead_letters",
            optional(6, "reason", Types.StringType.get()),
            optional(7, "value", Types.BinaryType.get()))
        .updateProperties()
        .set("bellows.ingest.dead-letters-of", rows.uuid().toString())
        .set("bellows.ingest.published", "7")
        .commit();

    site.catchUp();

    assertThat(site.rows())
        .extracting(row -> row.getField("id"))
        .containsExactlyInAnyOrder(6L, 8L, 9L);
    assertThat(site.deadLetters())
        .extracting(row -> row.getField("kafka_offset"))
        .containsExactly(5L);
  }

  private Table create(String name, Types.NestedField... own) {
    List<Types.NestedField> columns =
        new ArrayList<>(
            List.of(
                optional(1, "kafka_topic", Types.StringType.get()),
                optional(2, "kafka_partition", Types.IntegerType.get()),
                optional(3, "kafka_offset", Types.LongType.get()),
                optional(4, "kafka_timestamp", Types.TimestampType.withZone()),
                optional(5, "kafka_key", Types.BinaryType.get())));
    columns.addAll(List.of(own));
    return site.catalog().createTable(TableIdentifier.of("test", name), new Schema(columns));
  }
}
