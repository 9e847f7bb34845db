package dev.bellows.scan;

import static dev.bellows.LocalSpark.spark;
import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.QueryAssert;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class FieldIdTest {
  private static final String READS_IDS = "spark.sql.parquet.fieldId.read.enabled";

  @Test
  void readsByNameWhereTheSchemaHasNoIds() {
    table("unnumbered", "SELECT id FROM range(3)");
    assertThatQuery("SELECT sum(id) FROM unnumbered").with(READS_IDS, true).isNative();
  }

  @Test
  void readsByIdOnlyIfAsked() {
    StructType inner = new StructType().add("x", LongType, true, id(4));
    StructType stored =
        new StructType()
            .add("a", LongType, true, id(1))
            .add("b", LongType, true, id(2))
            .add("s", inner.add("y", LongType, true, id(5)), true, id(3))
            .add("text", StringType, true, id(6))
            .add("gone", LongType, true, id(7));
    Path folder =
        table(
            "numbered",
            spark()
                .createDataFrame(
                    List.of(RowFactory.create(1L, 2L, RowFactory.create(4L, 5L), "six", 7L)),
                    stored));
    StructType wanted =
        new StructType()
            .add("b", LongType, true, id(1))
            .add("a", LongType, true, id(2))
            .add("s", new StructType().add("y", LongType, true, id(4)), true, id(3))
            .add("TEXT", StringType)
            .add("gone", LongType, true, id(8));
    read(folder, wanted).with(READS_IDS, true).isNative();
    read(folder, wanted).with(READS_IDS, false).isNative();
  }

  @Test
  void treatsAFileWithoutIdsAsSparkDoes() {
    Path folder = table("unnumbered", "SELECT id FROM range(3)");
    StructType wanted = new StructType().add("id", LongType, true, id(1));
    for (boolean readsIds : List.of(true, false)) {
      read(folder, wanted)
          .with(READS_IDS, readsIds)
          .agrees(outcome -> assertThat(outcome.error()).isNotEmpty());
      read(folder, wanted)
          .with(READS_IDS, readsIds)
          .with("spark.sql.parquet.fieldId.read.ignoreMissing", true)
          .isNative();
    }
  }

  private static QueryAssert read(Path folder, StructType schema) {
    return assertThatQuery(
        () -> spark().read().schema(schema).parquet(folder.toString()).distinct());
  }

  private static Metadata id(int id) {
    return new MetadataBuilder().putLong("parquet.field.id", id).build();
  }
}
