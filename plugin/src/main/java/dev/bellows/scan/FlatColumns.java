package dev.bellows.scan;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.datasources.VariantMetadata;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The engine reads a struct as a flag that says whether it is there, followed by each of its
 * fields.
 */
public final class FlatColumns {
  private FlatColumns() {}

  /** The columns that one of Spark's is read as. Throws if the engine cannot read one of them. */
  public static List<DataType> of(DataType type) {
    if (Types.isPlain(type) || type instanceof StringType || type instanceof AnsiIntervalType) {
      return List.of(type);
    }
    // Spark asks for the parts of a variant as if they were fields.
    if (!(type instanceof StructType struct) || VariantMetadata.isVariantStruct(struct)) {
      throw new UnsupportedPlanException(
          "reading the type " + type.simpleString() + " from Parquet");
    }
    List<DataType> columns = new ArrayList<>(List.of(DataTypes.BooleanType));
    for (StructField field : struct.fields()) {
      columns.addAll(of(field.dataType()));
    }
    return columns;
  }
}
