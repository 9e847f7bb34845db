package dev.bellows;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;

/** Opens local Parquet files, and makes those that other writers or a bad disk would. */
public final class ParquetFiles {
  private static final byte[] MARK = "PAR1".getBytes(US_ASCII);

  private ParquetFiles() {}

  // The Parquet of Spark 3.5 has no classes for local files.
  static InputFile input(Path file) throws IOException {
    return HadoopInputFile.fromPath(
        new org.apache.hadoop.fs.Path(file.toUri()), new Configuration());
  }

  static OutputFile output(Path file) throws IOException {
    return HadoopOutputFile.fromPath(
        new org.apache.hadoop.fs.Path(file.toUri()), new Configuration());
  }

  public static Path onlyFile(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  public static Path crcOf(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".crc");
  }

  public static List<BlockMetaData> rowGroups(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(input(file))) {
      return reader.getRowGroups();
    }
  }

  public static void flipBit(Path file, long position) throws IOException {
    try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
      bytes.seek(position);
      int stored = bytes.read();
      bytes.seek(position);
      bytes.write(stored ^ 16);
    }
  }

  public static void editFooter(Path file, Consumer<FileMetaData> edit) throws IOException {
    byte[] old = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(old).order(LITTLE_ENDIAN).getInt(old.length - 8);
    int start = old.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(old, start, length));
    edit.accept(footer);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(old, 0, start);
    finish(file, bytes, footer);
    Files.deleteIfExists(crcOf(file));
  }

  /** A column named {@code v}, without nulls. */
  public static SchemaElement column(Type type) {
    return new SchemaElement("v").setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
  }

  /** A file of one plain page, which has the statistics in its header too, as old writers did. */
  public static Path ofOnePage(
      String createdBy, SchemaElement column, Statistics statistics, List<byte[]> values)
      throws IOException {
    ByteArrayOutputStream page = new ByteArrayOutputStream();
    for (byte[] value : values) {
      if (column.getType() == Type.BYTE_ARRAY) {
        BytesUtils.writeIntLittleEndian(page, value.length);
      }
      page.write(value);
    }
    int rows = values.size();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(MARK);
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, page.size(), page.size())
            .setData_page_header(
                new DataPageHeader(rows, Encoding.PLAIN, Encoding.BIT_PACKED, Encoding.BIT_PACKED)
                    .setStatistics(statistics)),
        bytes);
    page.writeTo(bytes);
    int size = bytes.size() - MARK.length;
    ColumnMetaData chunk =
        new ColumnMetaData(
                column.getType(),
                List.of(Encoding.PLAIN, Encoding.BIT_PACKED),
                List.of(column.getName()),
                CompressionCodec.UNCOMPRESSED,
                rows,
                size,
                size,
                MARK.length)
            .setStatistics(statistics);
    RowGroup group =
        new RowGroup(List.of(new ColumnChunk(MARK.length).setMeta_data(chunk)), size, rows);
    List<SchemaElement> schema = List.of(new SchemaElement("m").setNum_children(1), column);
    Path file = LocalSpark.newFolder().resolve("f.parquet");
    finish(file, bytes, new FileMetaData(1, schema, rows, List.of(group)).setCreated_by(createdBy));
    return file;
  }

  public static byte[] int32(int value) {
    return BytesUtils.intToBytes(value);
  }

  public static byte[] int64(long value) {
    return BytesUtils.longToBytes(value);
  }

  public static byte[] int96(int julianDay, long nanos) {
    return ByteBuffer.allocate(12).order(LITTLE_ENDIAN).putLong(nanos).putInt(julianDay).array();
  }

  private static void finish(Path file, ByteArrayOutputStream bytes, FileMetaData footer)
      throws IOException {
    int start = bytes.size();
    Util.writeFileMetaData(footer, bytes);
    BytesUtils.writeIntLittleEndian(bytes, bytes.size() - start);
    bytes.write(MARK);
    Files.write(file, bytes.toByteArray());
  }
}
