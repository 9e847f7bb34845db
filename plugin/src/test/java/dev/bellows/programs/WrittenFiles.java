package dev.bellows.programs;

import static dev.bellows.LocalSpark.spark;

import dev.bellows.TypedText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.Utils;

/** Reads what a program wrote with parquet-java, which keeps the order of each file's rows. */
final class WrittenFiles {
  private static final String SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata";

  private WrittenFiles() {}

  static Result readAndDelete(Path folder, StructType columns) {
    Set<String> schemas = new TreeSet<>();
    List<Result.Part> parts = new ArrayList<>();
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path file : paths.filter(p -> p.toString().endsWith(".parquet")).sorted().toList()) {
        try (ParquetFileReader reader = open(file)) {
          String sparks = reader.getFileMetaData().getKeyValueMetaData().get(SPARK_SCHEMA);
          schemas.add(
              reader.getFileMetaData().getSchema()
                  + TypedText.ofSchema((StructType) DataType.fromJson(sparks)));
          int task = Integer.parseInt(file.getFileName().toString().split("-", -1)[1]);
          parts.add(new Result.Part(task, rows(reader, file, columns)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Utils.deleteRecursively(folder.getParent().toFile());
    return new Result(schemas, parts);
  }

  /** A new configuration would take longer than the file. */
  private static ParquetFileReader open(Path file) throws IOException {
    Configuration hadoop = spark().sparkContext().hadoopConfiguration();
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), hadoop),
        HadoopReadOptions.builder(hadoop).build());
  }

  /** The column that the file lacks has its folder's name for a value. */
  private static List<Row> rows(ParquetFileReader reader, Path file, StructType columns)
      throws IOException {
    MessageType schema = reader.getFileMetaData().getSchema();
    String folder = file.getParent().getFileName().toString();
    List<Row> rows = new ArrayList<>();
    for (PageReadStore pages; (pages = reader.readNextRowGroup()) != null; ) {
      RecordReader<Group> records =
          new ColumnIOFactory()
              .getColumnIO(schema)
              .getRecordReader(pages, new GroupRecordConverter(schema));
      for (long i = 0; i < pages.getRowCount(); i++) {
        Group group = records.read();
        rows.add(
            RowFactory.create(
                Stream.of(columns.fields())
                    .map(
                        column ->
                            schema.containsField(column.name()) ? value(group, column) : folder)
                    .toArray()));
      }
    }
    return rows;
  }

  private static Object value(Group group, StructField column) {
    int field = group.getType().getFieldIndex(column.name());
    if (group.getFieldRepetitionCount(field) == 0) {
      return null;
    }
    return switch (group.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
      case INT32 -> group.getInteger(field, 0);
      case INT64 -> group.getLong(field, 0);
      case DOUBLE -> group.getDouble(field, 0);
      case BOOLEAN -> group.getBoolean(field, 0);
      case FIXED_LEN_BYTE_ARRAY ->
          new BigDecimal(
              new BigInteger(group.getBinary(field, 0).getBytes()),
              ((DecimalType) column.dataType()).scale());
      default -> group.getString(field, 0);
    };
  }
}
