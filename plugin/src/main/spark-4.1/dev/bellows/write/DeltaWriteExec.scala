package dev.bellows.write

import org.apache.spark.rdd.RDD
import org.apache.spark.sql.connector.write.WriterCommitMessage
import org.apache.spark.sql.delta.constraints.Constraint
import org.apache.spark.sql.execution.SparkPlan
import org.apache.spark.sql.execution.datasources.{WriteFilesExecBase, WriteFilesSpec}

/** Delta hands its job to a root of this kind. Internal; the work is in [[DeltaWriteTask]]. */
case class DeltaWriteExec(child: SparkPlan, checks: Seq[Constraint]) extends WriteFilesExecBase {
  override protected def doExecuteWrite(spec: WriteFilesSpec): RDD[WriterCommitMessage] =
    DeltaWriteTask.over(child, checks, spec)

  override protected def withNewChildInternal(newChild: SparkPlan): SparkPlan =
    copy(child = newChild)
}
