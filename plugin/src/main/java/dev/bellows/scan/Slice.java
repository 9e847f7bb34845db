package dev.bellows.scan;

import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/**
 * What a task wants of one {@link FileRange}.
 *
 * @param fileName as {@code input_file_name()} gives it
 * @param groupFilter tells the row groups that may hold a wanted row
 */
public record Slice(
    StoredFile file,
    String fileName,
    long start,
    long length,
    WantedColumns columns,
    ReaderSettings settings,
    Function<FileMetaData, Predicate<BlockMetaData>> groupFilter,
    Optional<DeletedRows> deletedRows) {}
