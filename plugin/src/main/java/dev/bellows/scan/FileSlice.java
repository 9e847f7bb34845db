package dev.bellows.scan;

import java.io.Serializable;
import java.net.URI;
import org.apache.spark.sql.catalyst.InternalRow;

/** The row groups of a file whose middles lie in a range of bytes, which is how Spark splits. */
public record FileSlice(URI file, long start, long length, InternalRow partitionValues)
    implements Serializable {}
