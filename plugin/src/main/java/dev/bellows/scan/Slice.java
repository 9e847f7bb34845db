package dev.bellows.scan;

import java.util.BitSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/**
 * What a task wants of one {@link Piece} of a file.
 *
 * @param groupFilter tells the row groups that may hold a wanted row
 * @param deletedRows by their positions in the file
 */
public record Slice(
    StoredFile file,
    long start,
    long length,
    WantedColumns columns,
    ReaderSettings settings,
    Function<FileMetaData, Predicate<BlockMetaData>> groupFilter,
    Supplier<BitSet> deletedRows) {}
