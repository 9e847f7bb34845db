package dev.bellows.lake.write;

import dev.bellows.lake.decode.Row;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.iceberg.Accessor;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Tells that a row is in the partition of the one before, which is far quicker than finding it. */
final class PartitionSources {
  private static final Set<String> OF_TIME = Set.of("hour", "day", "month", "year");
  private static final long MICROS_PER_HOUR = TimeUnit.HOURS.toMicros(1);

  private final List<Accessor<StructLike>> sources;
  private final boolean[] isTime;
  private final @Nullable Object[] last;

  PartitionSources(PartitionSpec spec, Schema schema) {
    List<PartitionField> fields = spec.fields();
    sources = fields.stream().map(field -> schema.accessorForField(field.sourceId())).toList();
    isTime = new boolean[fields.size()];
    for (int i = 0; i < isTime.length; i++) {
      isTime[i] = OF_TIME.contains(fields.get(i).transform().toString());
    }
    last = new Object[fields.size()];
  }

  /** It may be false where the partition is the same after all. */
  boolean repeat(Row row) {
    boolean repeats = true;
    for (int i = 0; i < last.length; i++) {
      Object value = sources.get(i).get(row);
      repeats &=
          (isTime[i] && value instanceof Long now && last[i] instanceof Long before)
              ? now > 0 && before > 0 && now / MICROS_PER_HOUR == before / MICROS_PER_HOUR
              : Objects.equals(value, last[i]);
      last[i] = value;
    }
    return repeats;
  }
}
