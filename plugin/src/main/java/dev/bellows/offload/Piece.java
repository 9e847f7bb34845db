package dev.bellows.offload;

import dev.bellows.scan.TableScan;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * A tree of operators that can all run natively, with what it reads.
 *
 * @param readsColumns some input is columnar already, so no rows are converted for it
 * @param readsAll it reads all its input before it gives a row
 * @param readsShuffle so that the order of its rows differs from run to run on Spark too
 * @param onlyProjects it computes nothing that Spark's code would not do as well on batches
 * @param overread what the engine would run to its end, where Spark's operators read on demand
 */
record Piece(
    int height,
    boolean readsColumns,
    boolean readsAll,
    boolean readsShuffle,
    boolean onlyProjects,
    Overread overread,
    Conversion conversion) {

  /** From the least harm to the greatest. */
  enum Overread {
    NOTHING,
    /** It costs time. */
    SCAN,
    /** It may call users' code, fail, or never end. */
    OPERATOR
  }

  /** What a scan reads. */
  static final Piece NO_INPUT = input(false, false, Overread.NOTHING, Conversion.NONE);

  /** An exchange, or something that Spark computes. */
  static Piece input(
      boolean isColumnar, boolean isShuffle, Overread overread, Conversion conversion) {
    return new Piece(0, isColumnar, false, isShuffle, true, overread, conversion);
  }

  /** Two inputs of one operator. */
  Piece and(Piece other) {
    return new Piece(
        Math.max(height, other.height),
        readsColumns || other.readsColumns,
        readsAll || other.readsAll,
        readsShuffle || other.readsShuffle,
        onlyProjects && other.onlyProjects,
        overread.compareTo(other.overread) >= 0 ? overread : other.overread,
        conversion.and(other.conversion));
  }

  /** This piece with an operator on top. */
  Piece beneath(SparkPlan operator) {
    return new Piece(
        height + 1,
        readsColumns || TableScan.isScan(operator),
        readsAll
            || operator instanceof SortExec
            || operator instanceof BaseAggregateExec
            || operator instanceof ShuffledJoin
            || operator instanceof TakeOrderedAndProjectExec,
        readsShuffle,
        onlyProjects
            && operator instanceof ProjectExec
            && !(conversion == Conversion.BATCHES && KernelGain.paysForBatches(operator)),
        Demand.blocks(operator) ? Overread.NOTHING : overread,
        conversion.beneath(operator));
  }

  /**
   * Whether it wins back the conversion of its input. A reader that takes batches would have to
   * convert Spark's rows anyway, so less work is enough beneath one.
   */
  boolean pays(boolean readerTakesBatches) {
    return switch (conversion) {
      case NONE, PAID -> true;
      case BATCHES -> readerTakesBatches && !onlyProjects;
      case ROWS -> readerTakesBatches && readsAll;
      case READER_ROWS, MANY_PARTITIONS -> false;
    };
  }

  /** Whether it does no more than filter or compute on rows that Spark has at hand. */
  boolean onlyStreamsRows() {
    return !readsAll && !readsColumns && conversion != Conversion.PAID;
  }
}
