package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Matches fields as Spark's file sources do: by id if it reads ids and one is given, or by name.
 */
record SparkKeys(boolean caseSensitive, boolean readsIds, boolean ignoresMissingIds)
    implements FieldKeys, Serializable {
  static SparkKeys of(SQLConf conf, StructType wanted) {
    return new SparkKeys(
        conf.caseSensitiveAnalysis(),
        conf.parquetFieldIdReadEnabled() && ParquetUtils.hasFieldIds(wanted),
        conf.ignoreMissingParquetFieldId());
  }

  @Override
  public Object ofWanted(StructField field) {
    return readsIds && ParquetUtils.hasFieldId(field)
        ? (Object) ParquetUtils.getFieldId(field)
        : key(field.name());
  }

  @Override
  public List<Object> ofStored(Type field, List<String> path) {
    return field.getId() == null
        ? List.of(key(field.getName()))
        : List.of(key(field.getName()), field.getId().intValue());
  }

  // Spark asks this even when it matches by name.
  @Override
  public void check(StructType wanted, MessageType stored) {
    if (!ignoresMissingIds
        && ParquetUtils.hasFieldIds(wanted)
        && !ParquetReadSupport.containsFieldIds(stored)) {
      throw new UnsupportedPlanException("a schema with field ids over a file that has none");
    }
  }

  private String key(String name) {
    return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
  }
}
