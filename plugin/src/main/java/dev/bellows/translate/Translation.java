package dev.bellows.translate;

import dev.bellows.engine.plan.Relation;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A translated tree.
 *
 * @param leaves the scans and inputs, by the numbers under which the relation reads them
 * @param calls what Spark's code computes, by the numbers under which the relation calls it
 */
public record Translation(Relation relation, List<SparkPlan> leaves, List<SparkCall> calls) {}
