package dev.bellows.lake.table;

import dev.bellows.lake.IngestException;
import dev.bellows.lake.decode.FieldIndex;
import dev.bellows.lake.decode.Row;
import dev.bellows.lake.decode.Shapes;
import dev.bellows.lake.decode.Times;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** The columns that say where each row, and each dead letter, came from. */
public final class KafkaColumns {
  public static final String TOPIC = "kafka_topic";
  public static final String PARTITION = "kafka_partition";
  public static final String OFFSET = "kafka_offset";
  public static final String TIMESTAMP = "kafka_timestamp";
  public static final String KEY = "kafka_key";

  public static final Types.StructType TYPE =
      Types.StructType.of(
          Shapes.field(TOPIC, Types.StringType.get()),
          Shapes.field(PARTITION, Types.IntegerType.get()),
          Shapes.field(OFFSET, Types.LongType.get()),
          Shapes.field(TIMESTAMP, Types.TimestampType.withZone()),
          Shapes.field(KEY, Types.BinaryType.get()));

  public static final Set<String> NAMES =
      Set.copyOf(TYPE.fields().stream().map(Types.NestedField::name).toList());

  private final int[] positions;

  public KafkaColumns(Schema schema) {
    positions = TYPE.fields().stream().mapToInt(column -> position(schema, column)).toArray();
  }

  public static boolean includes(String name) {
    return NAMES.contains(FieldIndex.folded(name));
  }

  /** The position of a column, which must have this very name and type. */
  public static int position(Schema schema, Types.NestedField column) {
    Types.NestedField stored = schema.asStruct().field(column.name());
    if (stored == null || !stored.type().equals(column.type())) {
      throw new IngestException(
          "Ingest needs a column %s of the type %s. Rename the table's own."
              .formatted(column.name(), column.type()));
    }
    return schema.columns().indexOf(stored);
  }

  /** The columns that name a record. */
  public static Schema places(Schema schema) {
    return schema.select(TOPIC, PARTITION, OFFSET);
  }

  public static boolean areSet(Record row) {
    return row.getField(TOPIC) != null
        && row.getField(PARTITION) != null
        && row.getField(OFFSET) != null;
  }

  public static TopicPartition partitionOf(Record row) {
    return new TopicPartition(row.getField(TOPIC).toString(), (Integer) row.getField(PARTITION));
  }

  public static long offsetOf(Record row) {
    return (Long) row.getField(OFFSET);
  }

  /** The record that a dead letter was made of. */
  public static ConsumerRecord<byte[], byte[]> recordOf(Record letter) {
    TopicPartition partition = partitionOf(letter);
    byte[] key = ByteBuffers.toByteArray((ByteBuffer) letter.getField(KEY));
    byte[] value = ByteBuffers.toByteArray((ByteBuffer) letter.getField(Tables.VALUE.name()));
    return new ConsumerRecord<>(
        partition.topic(),
        partition.partition(),
        offsetOf(letter),
        letter.getField(TIMESTAMP) instanceof OffsetDateTime time
            ? time.toInstant().toEpochMilli()
            : ConsumerRecord.NO_TIMESTAMP,
        TimestampType.CREATE_TIME,
        key == null ? ConsumerRecord.NULL_SIZE : key.length,
        value == null ? ConsumerRecord.NULL_SIZE : value.length,
        key,
        value,
        new RecordHeaders(),
        Optional.empty());
  }

  public Row fill(Row row, ConsumerRecord<byte[], byte[]> record) {
    row.set(positions[0], record.topic());
    row.set(positions[1], record.partition());
    row.set(positions[2], record.offset());
    row.set(positions[3], Times.ofKafka(record.timestamp()));
    row.set(positions[4], record.key() == null ? null : ByteBuffer.wrap(record.key()));
    return row;
  }
}
