package dev.bellows.translate;

import dev.bellows.columnar.Types;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.interop.Scala;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;

/** Functions of arrays, maps and structs. */
final class CollectionFunctions {
  private CollectionFunctions() {}

  static void addTo(FunctionEntries table) {
    table.add(CreateArray.class).direct(ScalarFunction.MAKE_LIST).forAnyType().cannotFail();
    table
        .add(CreateNamedStruct.class)
        .engine(CollectionFunctions::struct)
        .forAnyType()
        .cannotFail();
  }

  private static Scalar struct(CreateNamedStruct struct, Expressions scope) {
    if (struct.valExprs().isEmpty()) {
      throw Types.unsupported(struct.dataType());
    }
    return Scalar.struct(scope.translateAll(Scala.list(struct.valExprs())));
  }
}
