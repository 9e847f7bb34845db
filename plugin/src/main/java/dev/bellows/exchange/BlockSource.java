package dev.bellows.exchange;

import dev.bellows.columnar.Block;
import org.apache.spark.rdd.RDD;

/** A plan node that makes blocks, so that a native consumer need not go through rows. */
public interface BlockSource {
  RDD<Block> blocks(Router router);
}
