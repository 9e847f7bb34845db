package dev.bellows.scan;

import dev.bellows.engine.plan.UnsupportedPlanException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.SparkUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Matches fields by their ids, which survive a change of name or place.
 *
 * @param mapping gives ids to the columns of files that were written outside Iceberg
 */
public record IcebergColumns(Schema projection, @Nullable NameMapping mapping)
    implements FieldKeys {
  private static final String ID = "id";

  /** Stored as Spark would store them. */
  private static final Set<TypeID> PLAIN =
      EnumSet.of(
          TypeID.BOOLEAN,
          TypeID.INTEGER,
          TypeID.LONG,
          TypeID.FLOAT,
          TypeID.DOUBLE,
          TypeID.DECIMAL,
          TypeID.DATE,
          TypeID.TIMESTAMP,
          TypeID.STRING,
          TypeID.BINARY);

  /** As Spark's types, each field with its id. Throws for what only Iceberg's reader can give. */
  public static StructType schema(Schema projection) {
    return (StructType) sparkType(projection.asStruct());
  }

  @Override
  public Object ofWanted(StructField field) {
    return (int) field.metadata().getLong(ID);
  }

  @Override
  public @Nullable Object defaultOf(StructField field) {
    NestedField column = projection.findField((int) ofWanted(field));
    return SparkUtil.internalToSpark(column.type(), column.initialDefault());
  }

  @Override
  public List<Object> ofStored(org.apache.parquet.schema.Type field, List<String> path) {
    if (field.getId() != null) {
      return List.of(field.getId().intValue());
    }
    MappedField mapped = mapping == null ? null : mapping.find(path);
    if (mapped != null && mapped.id() != null) {
      return List.of(mapped.id());
    }
    // Within a list or map, a file's names are not the mapping's.
    if (mapping == null || path.size() > 1) {
      throw new UnsupportedPlanException("an Iceberg file whose fields have no ids");
    }
    return List.of();
  }

  private static DataType sparkType(Type type) {
    if (type.isStructType()) {
      return DataTypes.createStructType(
          type.asStructType().fields().stream().map(IcebergColumns::sparkField).toList());
    } else if (type.isListType()) {
      return DataTypes.createArrayType(sparkType(type.asListType().elementType()));
    } else if (type.isMapType()) {
      return DataTypes.createMapType(
          sparkType(type.asMapType().keyType()), sparkType(type.asMapType().valueType()));
    } else if (PLAIN.contains(type.typeId())) {
      return SparkSchemaUtil.convert(type);
    }
    throw new UnsupportedPlanException("Iceberg's type " + type);
  }

  private static StructField sparkField(NestedField field) {
    if (field.initialDefaultLiteral() != null && field.type().isNestedType()) {
      throw new UnsupportedPlanException("a default value for " + field.type());
    }
    return new StructField(
        field.name(),
        sparkType(field.type()),
        field.isOptional(),
        new MetadataBuilder().putLong(ID, field.fieldId()).build());
  }
}
