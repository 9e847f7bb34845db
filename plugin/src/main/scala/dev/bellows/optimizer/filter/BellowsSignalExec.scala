package dev.bellows.optimizer.filter

import org.apache.spark.broadcast.Broadcast
import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.InternalRow
import org.apache.spark.sql.catalyst.plans.logical.Statistics
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike

import scala.concurrent.Future

/** A stage with no tasks, which ends with its [[ScanBarrier]]. Internal. */
case class BellowsSignalExec(@transient hold: ScanBarrier, child: SparkPlan)
    extends BroadcastExchangeLike {
  override def relationFuture: java.util.concurrent.Future[Broadcast[Any]] =
    hold.ended.asInstanceOf[java.util.concurrent.Future[Broadcast[Any]]]
  override protected def completionFuture: Future[Broadcast[Any]] =
    hold.await(sparkContext).asInstanceOf[Future[Broadcast[Any]]]
  override def runtimeStatistics: Statistics = Statistics(sizeInBytes = 0)
  override protected def doExecute(): RDD[InternalRow] = child.execute()
  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
