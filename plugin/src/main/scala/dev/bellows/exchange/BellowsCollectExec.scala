package dev.bellows.exchange

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.expressions.Attribute
import org.apache.spark.sql.execution.{SparkPlan, UnaryExecNode}

/** Brings a broadcast's blocks to the driver as they are. Internal; see [[CollectedBlocks]]. */
case class BellowsCollectExec(child: SparkPlan) extends UnaryExecNode {
  override def output: Seq[Attribute] = child.output

  override def executeCollectIterator(): (Long, Iterator[InternalRow]) = {
    val collected = executeQuery(CollectedBlocks.of(child))
    (collected.rowCount, collected)
  }

  override protected def doExecute(): RDD[InternalRow] = BlockRdds.toRows(BlockRdds.of(child), this)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan = copy(newChild)
}
