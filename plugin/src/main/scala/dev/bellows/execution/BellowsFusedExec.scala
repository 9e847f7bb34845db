package dev.bellows.execution

import com.google.common.base.Suppliers
import dev.bellows.columnar.Block
import dev.bellows.exchange.{BlockRdds, BlockShuffle, NativeExec, Router}
import dev.bellows.translate.Operators

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.catalyst.expressions.{Attribute, Expression, SortOrder}
import org.apache.spark.sql.execution.{LeafExecNode, SparkPlan}
import org.apache.spark.sql.execution.metric.SQLMetric

/** Operators of several stages, with no exchange. Internal; the work is in [[FusedJob]]. */
case class BellowsFusedExec(
    @transient operators: SparkPlan,
    @transient fusion: Fusion,
    @transient subqueryList: Seq[Expression])
    extends NativeExec
    with LeafExecNode {

  override lazy val metrics: Map[String, SQLMetric] =
    BlockShuffle.metrics(sparkContext) ++ Fragments.metrics(sparkContext)

  // A lazy value alone would hold this node's lock for the whole job, which a timeout waits for.
  @transient private lazy val result = Suppliers.memoize[RDD[Block]](() => FusedJob.run(this))

  // The job waits for them, so that it sees one that fails.
  override protected def waitForSubqueries(): Unit = ()
  def awaitSubqueries(): Unit = super.waitForSubqueries()

  override def outputOrdering: Seq[SortOrder] =
    Operators.ordering(operators, Operators.Order.SORTED)

  override def stringArgs: Iterator[Any] = Iterator(output, fusion)

  override def blocks(router: Router): RDD[Block] =
    executeQuery(BlockRdds.reroute(result.get, this, router))

  override def narrowedTo(columns: List[Attribute]): SparkPlan = this

  override protected def doCanonicalize(): SparkPlan =
    BellowsFusedExec(operators.canonicalized, fusion, Nil)
}
