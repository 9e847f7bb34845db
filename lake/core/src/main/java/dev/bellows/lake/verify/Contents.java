package dev.bellows.lake.verify;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import dev.bellows.lake.commit.Checkpoints;
import dev.bellows.lake.decode.BadRecord;
import dev.bellows.lake.decode.Decoders;
import dev.bellows.lake.decode.Decoding;
import dev.bellows.lake.decode.Inference;
import dev.bellows.lake.decode.Row;
import dev.bellows.lake.decode.Rows;
import dev.bellows.lake.decode.Times;
import dev.bellows.lake.schema.OwnColumns;
import dev.bellows.lake.schema.Retype;
import dev.bellows.lake.schema.Role;
import dev.bellows.lake.schema.Shapes;
import dev.bellows.lake.table.KafkaColumns;
import dev.bellows.lake.table.Periods;
import dev.bellows.lake.table.Tables;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Compares records with digests of their rows and dead letters, which are small enough to sort. */
final class Contents {
  /** The hash of what is stored as Kafka gave it. */
  private static final String VERBATIM = "verbatim";

  private static final String IS_LETTER = "is_letter";

  /** A row's {@link Fingerprint}, or null if its values cannot be compared. */
  private static final String VALUES = "values";

  static final Schema DIGEST =
      new Schema(
          required(1, KafkaColumns.TOPIC, Types.StringType.get()),
          required(2, KafkaColumns.PARTITION, Types.IntegerType.get()),
          required(3, KafkaColumns.OFFSET, Types.LongType.get()),
          required(4, VERBATIM, Types.IntegerType.get()),
          required(5, IS_LETTER, Types.BooleanType.get()),
          optional(6, VALUES, Types.BinaryType.get()));

  private static final Pattern ITEM = Pattern.compile("\\[\\d+]");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][+-]?\\d{1,6})?");

  private final Table table;
  private final List<Types.NestedField> columns;
  private final boolean[] compared;
  private final Set<Integer> respelled;
  private final Rows rows;
  private final int rescuePosition;

  /** Where unknown fields are dropped, a column may be younger than a row that lacks its value. */
  private final boolean keepsAllFields;

  Contents(Table stored, Decoding decoding) {
    table = withRescue(stored, decoding);
    columns = stored.schema().columns();
    compared = new boolean[columns.size()];
    for (int i = 0; i < compared.length; i++) {
      Types.NestedField column = columns.get(i);
      compared[i] =
          !KafkaColumns.includes(column.name())
              && (Role.isData(column) || Role.of(column) == Role.FORMER);
    }
    respelled = respelled(stored);
    rows = new Decoders(decoding).into(table);
    rescuePosition = KafkaColumns.markedPosition(table.schema(), OwnColumns.RESCUED);
    keepsAllFields = decoding.schemaChanges() != Decoding.SchemaChanges.IGNORE;
  }

  /**
   * The fields that were filled from a column which had not kept its records' spelling: 1.50 became
   * the text "1.5". Earlier schemas tell, since that column may have been dropped.
   */
  private static Set<Integer> respelled(Table table) {
    Set<Integer> ids = new HashSet<>();
    for (Schema schema : table.schemas().values()) {
      for (Retype retype : Retype.unfinished(schema)) {
        Type from = schema.findType(retype.from());
        Type to = schema.findType(retype.to());
        boolean keepsSpelling =
            Role.of(schema.findField(retype.from())) == Role.BLANK
                || from instanceof Types.StringType;
        Type item = Shapes.innermost(to);
        if (!keepsSpelling
            && (item instanceof Types.StringType || item.isStructType() || from.isStructType())) {
          ids.add(retype.to());
        }
      }
    }
    return ids;
  }

  /** A table of version 1 lacks the column in which a rounded number shows. This changes a copy. */
  private static Table withRescue(Table table, Decoding decoding) {
    Schema schema = Tables.growth(table, decoding.declared()).withOwn(List.of(OwnColumns.RESCUED));
    return new BaseTable(
        new StaticTableOperations(Checkpoints.metadata(table).updateSchema(schema), table.io()),
        table.name());
  }

  /** The row has the table's columns. */
  Record digestOfRow(Record row) {
    Record digest = digest(row, null, false);
    if (keepsAllFields && (rescuePosition >= columns.size() || row.get(rescuePosition) == null)) {
      int[] hashes = fingerprint(row, true).sorted();
      ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * hashes.length);
      bytes.asIntBuffer().put(hashes);
      digest.setField(VALUES, bytes);
    }
    return digest;
  }

  Record digestOfLetter(Record letter) {
    return digest(letter, letter.getField(Tables.VALUE.name()), true);
  }

  boolean matches(Record digest, ConsumerRecord<byte[], byte[]> record) {
    int verbatim =
        Objects.hash(
            Times.ofKafka(record.timestamp()),
            wrap(record.key()),
            (Boolean) digest.getField(IS_LETTER) ? wrap(record.value()) : null);
    if (!digest.getField(VERBATIM).equals(verbatim)) {
      return false;
    }
    if (!(digest.getField(VALUES) instanceof ByteBuffer bytes)) {
      return true;
    }
    int[] stored = new int[bytes.remaining() / Integer.BYTES];
    bytes.asIntBuffer().get(stored);
    Row row = rowOf(record);
    return row == null
        || (Fingerprint.includes(stored, fingerprint(row, false).sorted())
            && Fingerprint.includesEach(stored, rescuedNumbers(row).sorted()));
  }

  /** Those that their columns would round. A field whose column was dropped is no loss. */
  private Fingerprint rescuedNumbers(Row row) {
    Fingerprint numbers = new Fingerprint(false, Set.of());
    if (row.get(rescuePosition) instanceof Map<?, ?> rescued) {
      rescued.forEach(
          (path, json) -> {
            String column = ITEM.matcher(path.toString()).replaceAll("");
            if (NUMBER.matcher(json.toString()).matches()
                && !column.isEmpty()
                && isLossIn(table.schema().caseInsensitiveFindField(column), json.toString())) {
              numbers.addScalar(new BigDecimal(json.toString()));
            }
          });
    }
    return numbers;
  }

  /** A float is a choice to round, and a double may be printed with more digits than it has. */
  private static boolean isLossIn(Types.@Nullable NestedField column, String number) {
    return column != null
        && switch (Shapes.innermost(column.type()).typeId()) {
          case FLOAT -> false;
          case DOUBLE -> !Inference.cameFromDouble(new BigDecimal(number));
          default -> true;
        };
  }

  static boolean isStampedBefore(ConsumerRecord<byte[], byte[]> record, Instant time) {
    return record.timestamp() >= 0 && Instant.ofEpochMilli(record.timestamp()).isBefore(time);
  }

  /** Whether retention up to that time drops the record's row. */
  boolean endsBefore(ConsumerRecord<byte[], byte[]> record, Instant time) {
    Row row = rowOf(record);
    if (row == null) {
      return false;
    }
    for (PartitionSpec spec : table.specs().values()) {
      if (spec.fields().stream()
          .allMatch(field -> table.schema().findField(field.sourceId()) != null)) {
        PartitionKey key = new PartitionKey(spec, table.schema());
        key.partition(row);
        if (Periods.endsBefore(spec, key, time)
            || (Periods.lacksTime(spec, key) && isStampedBefore(record, time))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Null if it cannot be a row of the table as that is now. */
  private @Nullable Row rowOf(ConsumerRecord<byte[], byte[]> record) {
    try {
      return rows.read(record);
    } catch (BadRecord deadLetter) {
      return null;
    }
  }

  private Fingerprint fingerprint(StructLike row, boolean isStored) {
    Fingerprint values = new Fingerprint(isStored, isStored ? Set.of() : respelled);
    for (int i = 0; i < columns.size(); i++) {
      if (compared[i]) {
        values.add(columns.get(i), row.get(i, Object.class));
      }
    }
    return values;
  }

  private static Record digest(Record stored, @Nullable Object value, boolean isLetter) {
    Record digest = GenericRecord.create(DIGEST);
    for (String name : List.of(KafkaColumns.TOPIC, KafkaColumns.PARTITION, KafkaColumns.OFFSET)) {
      digest.setField(name, stored.getField(name));
    }
    Long micros =
        stored.getField(KafkaColumns.TIMESTAMP) instanceof OffsetDateTime time
            ? DateTimeUtil.microsFromTimestamptz(time)
            : null;
    digest.setField(VERBATIM, Objects.hash(micros, stored.getField(KafkaColumns.KEY), value));
    digest.setField(IS_LETTER, isLetter);
    return digest;
  }

  private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }
}
