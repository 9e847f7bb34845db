package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.interop.TypeShim;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The engine reads a struct as a flag that says whether it is there, followed by each of its
 * fields. An array or map is one column.
 */
public final class FlatColumns {
  private static final int MAX_LEVELS = 16;

  private FlatColumns() {}

  /** The columns that one of Spark's is read as. Throws if the engine cannot read one of them. */
  public static List<DataType> of(DataType type) {
    if (!(type instanceof StructType struct) || TypeShim.isVariantStruct(struct)) {
      check(type, MAX_LEVELS);
      return List.of(type);
    }
    List<DataType> columns = new ArrayList<>(List.of(DataTypes.BooleanType));
    for (StructField field : struct.fields()) {
      columns.addAll(of(field.dataType()));
    }
    return columns;
  }

  /** The type in which the engine holds one of these columns. */
  public static ValueType typeOf(DataType column) {
    return Types.of(column);
  }

  private static void check(DataType type, int levels) {
    if (levels > 0 && type instanceof ArrayType array) {
      check(array.elementType(), levels - 1);
    } else if (levels > 0 && type instanceof MapType map) {
      check(map.keyType(), levels - 1);
      check(map.valueType(), levels - 1);
    }
    // Spark asks for the parts of a variant as if they were fields.
    else if (levels > 0
        && type instanceof StructType struct
        && !struct.isEmpty()
        && !TypeShim.isVariantStruct(struct)) {
      Stream.of(struct.fields()).forEach(field -> check(field.dataType(), levels - 1));
    } else if (!(Types.isPlain(type)
        || type instanceof StringType
        || type instanceof AnsiIntervalType)) {
      throw new UnsupportedPlanException(
          "reading the type " + type.simpleString() + " from Parquet");
    }
  }
}
