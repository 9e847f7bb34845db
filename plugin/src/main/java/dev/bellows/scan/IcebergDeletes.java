package dev.bellows.scan;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.bellows.engine.plan.UnsupportedPlanException;
import dev.bellows.settings.Capacity;
import java.io.IOException;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.StructLikeSet;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * Finds the positions of the deleted rows in one task's files. For equality deletes Iceberg's own
 * code reads and compares the key columns, so that the engine need know only positions.
 */
final class IcebergDeletes {
  /** One delete file often serves many data files. */
  private static final long CACHE_BYTES = 64L << 20;

  /** Each set of keys is held whole, so no more are held at once than Iceberg's tasks would. */
  private static final Semaphore KEY_SETS =
      new Semaphore(Capacity.of(SparkEnv.get().conf()).cores());

  private record Loaded(Object content, long bytes) {}

  private final Table table;
  private final FileIO io;
  private final @Nullable NameMapping mapping;
  private final Cache<String, Loaded> cache =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHE_BYTES)
          .<String, Loaded>weigher((key, loaded) -> (int) loaded.bytes())
          .build();

  IcebergDeletes(Table table, FileIO io, @Nullable NameMapping mapping) {
    this.table = table;
    this.io = io;
    this.mapping = mapping;
  }

  BitSet load(FileScanTask task, List<BlockMetaData> groups) throws IOException {
    Map<Set<Integer>, List<DeleteFile>> byKeys =
        task.deletes().stream()
            .collect(
                Collectors.groupingBy(
                    file ->
                        file.content() == FileContent.EQUALITY_DELETES
                            ? Set.copyOf(file.equalityFieldIds())
                            : Set.of()));
    BitSet rows = new BitSet();
    for (var deletes : byKeys.entrySet()) {
      if (deletes.getKey().isEmpty()) {
        new Loader()
            .loadPositionDeletes(deletes.getValue(), task.file().location())
            .forEach(row -> rows.set(Math.toIntExact(row)));
        continue;
      }
      KEY_SETS.acquireUninterruptibly();
      try {
        Schema keys = columns(deletes.getKey());
        mark(task, groups, keys, new Loader().loadEqualityDeletes(deletes.getValue(), keys), rows);
      } finally {
        KEY_SETS.release();
      }
    }
    return rows;
  }

  private void mark(
      FileScanTask task,
      List<BlockMetaData> groups,
      Schema keys,
      StructLikeSet deleted,
      BitSet rows)
      throws IOException {
    BlockMetaData first = groups.get(0);
    BlockMetaData last = groups.get(groups.size() - 1);
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    PartitionUtil.constantsMap(task)
        .forEach((id, value) -> constants.put(id, as(keys.findType(id), value)));
    Parquet.ReadBuilder reader =
        Parquet.read(io.newInputFile(task.file()))
            .project(keys)
            .split(
                first.getStartingPos(),
                last.getStartingPos() + last.getCompressedSize() - first.getStartingPos())
            .reuseContainers()
            .createReaderFunc(stored -> InternalReader.create(keys, stored, constants));
    if (mapping != null) {
      reader.withNameMapping(mapping);
    }
    long row = first.getRowIndexOffset();
    try (CloseableIterable<StructLike> values = reader.build()) {
      for (StructLike value : values) {
        if (deleted.contains(value)) {
          rows.set(Math.toIntExact(row));
        }
        row++;
      }
    }
    if (row != last.getRowIndexOffset() + last.getRowCount()) {
      throw new IOException("its row groups overlap");
    }
  }

  /** A partition value has the type that its column had in the snapshot, and a key may not. */
  private static @Nullable Object as(@Nullable Type type, @Nullable Object value) {
    if (type == null || !(value instanceof Number number)) {
      return value;
    }
    return switch (type.typeId()) {
      case INTEGER -> Math.toIntExact(number.longValue());
      case LONG -> number.longValue();
      case FLOAT -> number.floatValue();
      case DOUBLE -> number.doubleValue();
      default -> value;
    };
  }

  /** A key column may have been dropped since. */
  private Schema columns(Set<Integer> ids) {
    return Stream.<Supplier<Stream<Schema>>>of(
            () -> Stream.of(table.schema()),
            () ->
                table.schemas().values().stream()
                    .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .flatMap(Supplier::get)
        .filter(schema -> ids.stream().allMatch(id -> schema.findField(id) != null))
        .findFirst()
        .map(schema -> TypeUtil.select(schema, ids))
        .orElseThrow(() -> new UnsupportedPlanException("equality deletes by unknown columns"));
  }

  private final class Loader extends BaseDeleteLoader {
    Loader() {
      super(io::newInputFile);
    }

    @Override
    protected boolean canCache(long size) {
      return size < CACHE_BYTES;
    }

    @Override
    @SuppressWarnings("unchecked") // A file has one kind of content.
    protected <V> V getOrLoad(String file, Supplier<V> content, long size) {
      try {
        return (V) cache.get(file, () -> new Loaded(content.get(), size)).content();
      } catch (ExecutionException e) {
        throw new IllegalStateException(e.getCause());
      }
    }
  }
}
