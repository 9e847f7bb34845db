package dev.bellows.exchange;

import dev.bellows.interop.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.joins.EmptyHashedRelation$;
import org.apache.spark.sql.execution.joins.HashedRelation;
import org.apache.spark.sql.execution.joins.UnsafeHashedRelation;
import org.apache.spark.sql.execution.joins.ValueRowWithKeyIndex;

/** Lists the rows of a broadcast. */
public final class BroadcastRows {
  private BroadcastRows() {}

  /** Takes a hash table, or the array of rows of a nested-loop join. */
  public static Iterator<InternalRow> of(Object broadcast) {
    if (broadcast instanceof InternalRow[] rows) {
      return Arrays.asList(rows).iterator();
    } else if (broadcast instanceof PackedRelation packed) {
      return Scala.iterator(packed.rows());
    } else if (broadcast instanceof EmptyHashedRelation$) {
      return Collections.emptyIterator();
    }
    HashedRelation relation = ((HashedRelation) broadcast).asReadOnlyCopy();
    // Each kind of relation can list its rows in only one of these ways.
    return Scala.iterator(
        relation instanceof UnsafeHashedRelation
            ? relation.valuesWithKeyIndex().map(ValueRowWithKeyIndex::getValue)
            : relation.keys().<InternalRow>flatMap(relation::get));
  }
}
