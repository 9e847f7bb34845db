package dev.bellows.scan;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a scan, and how its table finds them in a file.
 *
 * @param virtual by the positions of their columns
 */
record WantedColumns(
    StructType schema,
    Map<Integer, VirtualColumn> virtual,
    FieldKeys keys,
    String calendarMode,
    String int96CalendarMode) {
  /** Throws if the table's own reader would refuse a file with this schema. */
  void check(MessageType stored) {
    List<StructField> fields =
        IntStream.range(0, schema.length())
            .filter(i -> !virtual.containsKey(i))
            .mapToObj(i -> schema.fields()[i])
            .toList();
    keys.check(DataTypes.createStructType(fields), stored);
  }
}
