package dev.bellows.aggregate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.engine.plan.ValueType.Simple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedAggregateWithHashMapAsBuffer;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.collection.OpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How often each value occurs in a group: the state of an exact percentile and of a mode. It takes
 * {@link CountedKey}s, with a {@link FloatKey} for a floating-point value, or else structs of a
 * value and a count.
 *
 * <p>Spark's buffer is a series of {@code UnsafeRow}s of a value and its count, each after its
 * size, and then a size of -1.
 */
final class ValueCounts {
  /** A row's bits for nulls, and its two fields. */
  private static final int FIXED_BYTES = 3 * Long.BYTES;

  /** So many repeats may wait to be added up. */
  private static final int MAX_WAITING = 1 << 20;

  private final DataType sparkType;
  private final ValueType type;
  private final boolean holdsObjects;

  /** Keys and counts. The key of text or a wide decimal is its position in {@link #objects}. */
  private final Pairs entries = new Pairs();

  private final List<Object> objects = new ArrayList<>();
  private Map<Object, Integer> positions = new HashMap<>();
  private final UnsafeRow stored = new UnsafeRow(2);
  private final UnsafeRowWriter writer = new UnsafeRowWriter(2);
  private final Bytes bytes = new Bytes();
  private int settled;
  private boolean hasBuffers;

  ValueCounts(DataType sparkType) {
    this.sparkType = sparkType;
    type = Types.of(sparkType);
    holdsObjects = !CountedKey.takes(type);
  }

  void clear() {
    entries.keepFirst(0);
    settled = 0;
    hasBuffers = false;
    if (!objects.isEmpty()) {
      objects.clear();
      positions = new HashMap<>();
    }
  }

  void addValues(CallbackVector[] fields, int first, int end) {
    CallbackVector values = fields[0];
    for (int at = first; at < end; at++) {
      if (values.isNull(at)) {
        continue;
      }
      if (!holdsObjects) {
        entries.add(values.bits(at), values.upperBits(at));
      } else if (!fields[1].isNull(at) && fields[1].bits(at) > 0) {
        entries.add(keyOf(Vectors.get(values, at)), fields[1].bits(at));
      }
    }
  }

  void addBuffer(long address) {
    hasBuffers = true;
    long at = address;
    for (int size = Bytes.intAt(at); size >= 0; size = Bytes.intAt(at)) {
      stored.pointTo(null, at + Integer.BYTES, size);
      entries.add(storedKey(), stored.getLong(1));
      at += Integer.BYTES + size;
    }
    if (entries.size() > 2L * settled + MAX_WAITING) {
      settle();
    }
  }

  /** Leaves one entry for each value. Unless they are objects, the values then ascend. */
  void settle() {
    entries.sort();
    settled = 0;
    for (int at = 0; at < entries.size(); at++) {
      long key = entries.key(at);
      if (settled > 0 && entries.key(settled - 1) == key) {
        entries.set(settled - 1, key, Math.addExact(count(settled - 1), count(at)));
      } else {
        entries.set(settled++, key, count(at));
      }
    }
    entries.keepFirst(settled);
  }

  boolean holdsObjects() {
    return holdsObjects;
  }

  int size() {
    return entries.size();
  }

  long count(int entry) {
    return entries.number(entry);
  }

  Object value(int entry) {
    return holdsObjects ? objects.get((int) entries.key(entry)) : Vectors.boxed(bits(entry), type);
  }

  double asDouble(int entry) {
    return Vectors.toDouble(bits(entry), type);
  }

  /** Spark takes them as equal, and leaves their order to its hash table. */
  boolean hasBothZeros() {
    for (int entry = 1; type.isFloatingPoint() && entry < size(); entry++) {
      if (entries.key(entry) == FloatKey.of(0.0)) {
        return entries.key(entry - 1) == FloatKey.of(-0.0);
      }
    }
    return false;
  }

  /** What Spark's own code makes of the entries that have at least this count. */
  @Nullable Object evaluate(TypedAggregateWithHashMapAsBuffer function, long leastCount) {
    OpenHashMap<Object, Object> map = function.createAggregationBuffer();
    for (int entry = 0; entry < size(); entry++) {
      if (count(entry) >= leastCount) {
        map.update(value(entry), count(entry));
      }
    }
    return function.eval(map);
  }

  /** Values that come from a grouping have no repeats. */
  void writeBuffer(CallbackVector result, int row) {
    if (hasBuffers) {
      settle();
    }
    bytes.room((long) size() * (Integer.BYTES + FIXED_BYTES) + Integer.BYTES);
    for (int entry = 0; entry < size(); entry++) {
      UnsafeRow written = toRow(entry);
      bytes.room(Integer.BYTES).putInt(written.getSizeInBytes());
      bytes.put(written.getBaseObject(), written.getBaseOffset(), written.getSizeInBytes());
    }
    bytes.room(Integer.BYTES).putInt(-1);
    bytes.moveTo(result, row);
  }

  private UnsafeRow toRow(int entry) {
    writer.reset();
    if (!holdsObjects) {
      writer.write(0, bits(entry));
    } else if (type instanceof ValueType.Decimal decimal) {
      writer.write(0, (Decimal) value(entry), decimal.precision(), decimal.scale());
    } else {
      writer.write(0, (UTF8String) value(entry));
    }
    writer.write(1, count(entry));
    return writer.getRow();
  }

  private long bits(int entry) {
    long key = entries.key(entry);
    if (type == Simple.DOUBLE) {
      return Double.doubleToLongBits(FloatKey.value(key));
    }
    return type == Simple.FLOAT ? Float.floatToIntBits((float) FloatKey.value(key)) : key;
  }

  private long storedKey() {
    if (holdsObjects) {
      return keyOf(stored.get(0, sparkType));
    } else if (type instanceof ValueType.Decimal) {
      return stored.getLong(0);
    }
    return switch ((Simple) type) {
      case BOOLEAN, INT8 -> stored.getByte(0);
      case INT16 -> stored.getShort(0);
      case INT32, DATE -> stored.getInt(0);
      case FLOAT -> FloatKey.of(stored.getFloat(0));
      case DOUBLE -> FloatKey.of(stored.getDouble(0));
      case INT64, TIMESTAMP, STRING, BINARY -> stored.getLong(0);
    };
  }

  private int keyOf(Object value) {
    Integer known = positions.putIfAbsent(value, objects.size());
    if (known != null) {
      return known;
    }
    objects.add(value);
    return objects.size() - 1;
  }
}
