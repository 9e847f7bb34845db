package dev.bellows.lake.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.util.PartitionUtil;

/** Reads a table's files with Iceberg's own readers. */
public final class FileRows {
  private FileRows() {}

  /** Without the rows that are deleted. They may have more columns after those asked for. */
  public static CloseableIterable<Record> of(Table table, FileScanTask task, Schema columns) {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), task, Rewriter.columns(table), columns);
    ReadBuilder<Record, Object> reader =
        FormatModelRegistry.readBuilder(
            task.file().format(), Record.class, table.io().newInputFile(task.file()));
    String names = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (names != null) {
      reader.withNameMapping(NameMappingParser.fromJson(names));
    }
    return deletes.filter(
        reader
            .project(deletes.requiredSchema())
            .idToConstant(
                PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant))
            .build());
  }

  public static CloseableIterable<Record> of(InputFile file, FileFormat format, Schema columns) {
    return FormatModelRegistry.readBuilder(format, Record.class, file).project(columns).build();
  }

  /** The files of the snapshot that the table object holds. */
  public static List<FileScanTask> files(Table table) {
    List<FileScanTask> files = new ArrayList<>();
    forEach(table.newScan().planFiles(), files::add);
    return files;
  }

  /** Closes the items. */
  public static <T> void forEach(
      CloseableIterable<T> items, java.util.function.Consumer<T> action) {
    try (items) {
      items.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
