package dev.bellows.interop;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Generator;
import scala.collection.Iterator;

/** What differs between versions of Spark in running a generator. */
public final class GeneratorShim {
  private GeneratorShim() {}

  public static Iterator<InternalRow> generate(Generator generator, InternalRow arguments) {
    return generator.eval(arguments).toIterator();
  }
}
