package dev.bellows.lake.decode;

import dev.bellows.lake.schema.Shapes;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Makes one row of a record's whole value. One that is no object, such as an array, is one field.
 */
final class Roots {
  static final String FIELD = "kafka_value";

  private Roots() {}

  static Row fit(@Nullable Object value, StructColumn table, Misfits misfits) {
    if (value instanceof Values.Fields fields) {
      return table.fit(fields, misfits);
    }
    Values.Fields fields = new Values.Fields();
    if (value instanceof Values.Branch branch) {
      fields.add(branch.name(), branch.value());
    } else if (table.positionOf(FIELD) != StructColumn.ABSENT) {
      fields.add(FIELD, value);
    } else if (value != null) {
      // Even where new fields are ignored, since this is all of the record.
      StructColumn.report(Misfits.Kind.NEW, FIELD, value, misfits);
    }
    return table.fit(fields, misfits);
  }

  static Types.StructType shape(@Nullable Type value) {
    if (value instanceof Types.StructType struct) {
      return struct;
    }
    return value == null ? Types.StructType.of() : Types.StructType.of(Shapes.field(FIELD, value));
  }
}
