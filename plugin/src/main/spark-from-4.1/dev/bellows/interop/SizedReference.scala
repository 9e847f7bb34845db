package dev.bellows.interop

import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.catalyst.plans.logical.{CTERelationRef, Statistics}

/**
 * A reader of a CTE that keeps its size. Spark would take it for a table as large as the product of
 * the joined ones, and run jobs to make Bloom filters for it. Internal.
 */
class SizedReference(
    id: Long,
    isResolved: Boolean,
    columns: Seq[Attribute],
    streams: Boolean,
    size: Option[Statistics],
    recurs: Boolean,
    rows: Option[Long],
    unlimited: Boolean)
    extends CTERelationRef(id, isResolved, columns, streams, size, recurs, rows, unlimited) {
  override def withNewStats(ignored: Option[Statistics]): CTERelationRef = this
}
