package dev.bellows.scan;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A column of a scan whose values are not, or not only, those in the file. */
sealed interface VirtualColumn extends Serializable {
  /** One of Spark's values for the whole file, such as a partition value or the file's path. */
  record Fixed(@Nullable Object value) implements VirtualColumn {}

  /** The number of the row in its file, plus this. */
  record Position(long offset) implements VirtualColumn {}

  /** Whether the row is deleted. A scan with this column gives deleted rows too. */
  record IsDeleted() implements VirtualColumn {}

  /** The stored value, where the file has one that is not null. */
  record StoredOr(VirtualColumn otherwise) implements VirtualColumn {}
}
