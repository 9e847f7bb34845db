package dev.bellows.scan;

import dev.bellows.engine.plan.Input;
import dev.bellows.engine.plan.ParquetSplit;
import dev.bellows.engine.plan.UnsupportedPlanException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;

/** A task's side of its scans: reads footers, and fetches what the engine needs of remote files. */
public final class ParquetInputs implements AutoCloseable {
  /** The engine finds rows and files by these, and a stored column would hide them. */
  private static final List<String> RESERVED_NAMES = List.of("file_row_number", "file_index");

  /** A range that a copy still lacks. */
  private record Gap(StoredFile source, Path copy, Excerpt.Range range) {
    Gap fill() throws IOException {
      byte[] bytes = source.read(range.start(), range.length());
      LocalCopies.write(copy, range.start(), ByteBuffer.wrap(bytes));
      return this;
    }
  }

  private record Opened(Optional<ParquetSplit> split, List<Gap> gaps) {}

  private final TaskContext task;
  private final LocalCopies copies = new LocalCopies();
  private long bytes;

  public ParquetInputs(TaskContext task) {
    this.task = task;
  }

  /** Throws {@link UnsupportedPlanException} for a file that only Spark can read, or refuse. */
  public Input.Parquet open(Slices slices) {
    try {
      return new Input.Parquet(
          open(slices.resolve()).stream().flatMap(opened -> opened.split().stream()).toList());
    } catch (UnsupportedPlanException | CancellationException e) {
      throw e;
    } catch (IOException | RuntimeException | LinkageError e) {
      throw new UnsupportedPlanException("a file that it could not read (" + e + ")");
    }
  }

  /** The size of all slices that were opened. */
  public long bytes() {
    return bytes;
  }

  /** Deletes the copies. */
  @Override
  public void close() {
    copies.close();
  }

  private List<Opened> open(List<Slice> slices) throws IOException {
    bytes += slices.stream().mapToLong(Slice::length).sum();
    if (slices.stream().allMatch(slice -> slice.file() instanceof StoredFile.Local)) {
      List<Opened> opened = new ArrayList<>();
      for (Slice slice : slices) {
        opened.add(open(slice));
      }
      return opened;
    }
    try (Fetcher fetcher = new Fetcher(task)) {
      List<Opened> opened = fetcher.all(slices, this::open);
      fetcher.all(opened.stream().flatMap(file -> file.gaps().stream()).toList(), Gap::fill);
      return opened;
    }
  }

  private Opened open(Slice slice) throws IOException {
    Footer footer = Footer.read(slice.file());
    ParquetMetadata metadata = footer.parse(slice.start(), slice.length());
    slice.columns().check(metadata.getFileMetaData().getSchema());
    List<BlockMetaData> groups =
        metadata.getBlocks().stream()
            .filter(group -> group.getRowCount() > 0)
            .filter(slice.groupFilter().apply(metadata.getFileMetaData()))
            .toList();
    if (groups.isEmpty()) {
      return new Opened(Optional.empty(), List.of());
    }
    if (slice.file() instanceof StoredFile.Local local) {
      boolean whole = slice.start() == 0 && slice.length() >= footer.fileLength();
      long firstRow = whole ? ParquetSplit.WHOLE_FILE : groups.get(0).getRowIndexOffset();
      return new Opened(
          Optional.of(split(local.path(), metadata, slice, groups, firstRow)), List.of());
    }
    Excerpt excerpt =
        new Excerpt(
            footer,
            metadata.getFileMetaData().getSchema(),
            groups,
            new StoredColumns(slice.columns(), metadata).wantedLeaves());
    Path copy = copies.create(excerpt);
    ParquetMetadata copied = Footer.read(new StoredFile.Local(copy)).parse(0, Long.MAX_VALUE);
    return new Opened(
        Optional.of(split(copy, copied, slice, groups, ParquetSplit.WHOLE_FILE)),
        excerpt.ranges().stream().map(range -> new Gap(slice.file(), copy, range)).toList());
  }

  /** {@code groups} are the original file's, which number the deleted rows. */
  private static ParquetSplit split(
      Path file, ParquetMetadata metadata, Slice slice, List<BlockMetaData> groups, long firstRow) {
    List<Type> stored = metadata.getFileMetaData().getSchema().getFields();
    List<String> names = stored.stream().map(Type::getName).toList();
    if (names.stream().anyMatch(name -> RESERVED_NAMES.contains(name.toLowerCase(Locale.ROOT)))) {
      throw new UnsupportedPlanException("a column named one of " + RESERVED_NAMES);
    }
    BitSet deletedInFile = slice.deletedRows().get();
    BitSet deleted = new BitSet();
    long rows = 0;
    for (BlockMetaData group : groups) {
      if (!deletedInFile.isEmpty()) {
        int from = Math.toIntExact(group.getRowIndexOffset());
        int before = Math.toIntExact(rows);
        deletedInFile.get(from, Math.toIntExact(from + group.getRowCount())).stream()
            .forEach(row -> deleted.set(before + row));
      }
      rows += group.getRowCount();
    }
    return new ParquetSplit(
        file,
        new ParquetSplit.Layout(names, stored.toString()),
        firstRow,
        rows,
        deleted,
        new StoredColumns(slice.columns(), metadata).all());
  }
}
