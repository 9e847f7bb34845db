package dev.bellows.change

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.{Attribute, SortOrder}
import org.apache.spark.sql.catalyst.plans.physical.Partitioning
import org.apache.spark.sql.execution.{ColumnarToRowExec, SparkPlan}
import org.apache.spark.sql.vectorized.ColumnarBatch

/**
 * Counts, checks and drops the rows of its first child. A second child never runs: it holds the
 * metrics where Spark looks for them. Internal; the work is in [[Tally]].
 */
case class BellowsTallyExec(output: Seq[Attribute], tally: Tally, children: Seq[SparkPlan])
    extends SparkPlan {

  override def outputPartitioning: Partitioning = children.head.outputPartitioning
  override def outputOrdering: Seq[SortOrder] = children.head.outputOrdering
  override def supportsColumnar: Boolean = true
  override def stringArgs: Iterator[Any] = Iterator.empty

  override protected def doExecuteColumnar(): RDD[ColumnarBatch] = tally.over(children.head)

  override protected def doExecute(): RDD[InternalRow] = ColumnarToRowExec(this).execute()

  override protected def withNewChildrenInternal(newChildren: IndexedSeq[SparkPlan]): SparkPlan =
    copy(children = newChildren)
}
