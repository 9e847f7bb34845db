package dev.bellows.scan;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;

/** What a footer tells, in both of the forms that a {@link Chunk} has. */
record Contents(ParquetMetadata parsed, FileMetaData raw) {
  MessageType schema() {
    return parsed.getFileMetaData().getSchema();
  }

  /** Those that hold rows. */
  List<Group> groups() {
    return IntStream.range(0, parsed.getBlocks().size())
        .mapToObj(i -> new Group(parsed.getBlocks().get(i), raw.getRow_groups().get(i)))
        .filter(group -> group.rows() > 0)
        .toList();
  }
}
