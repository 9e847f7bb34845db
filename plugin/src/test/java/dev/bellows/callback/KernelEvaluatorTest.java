package dev.bellows.callback;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.columnar.Types;
import dev.bellows.engine.CallbackVector;
import dev.bellows.engine.plan.ValueType;
import dev.bellows.kernel.Kernel;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.ArrayRepeat;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

class KernelEvaluatorTest {
  @Test
  void sparksCodeReplacesWhatAKernelBeganOfADeclinedRow() {
    int rows = 2048;
    Expression call =
        new ArrayRepeat(
            new BoundReference(0, DataTypes.IntegerType, true),
            new Literal(3, DataTypes.IntegerType));
    Kernel evenRows =
        (arguments, row, result) -> {
          result.addElements(row, 0);
          for (int i = 0; i < arguments[1].bits(row); i++) {
            result.elements().setBits(result.appendElement(row), arguments[0].bits(row));
          }
          if (row % 2 == 1) {
            result.elements().setNull(result.appendElement(row));
            result.setNull(row);
          }
          return row % 2 == 0;
        };
    CallbackVector numbers = CallbackVector.allocate(ValueType.Simple.INT32, rows);
    for (int row = 0; row < rows; row++) {
      numbers.setBits(row, row);
    }
    CallbackVector result = CallbackVector.allocate(Types.of(call.dataType()), rows);
    CallCounts counts = new CallCounts();

    new KernelEvaluator(call, evenRows, new CallSite(0, () -> {}, counts))
        .evaluate(rows, List.of(numbers), result);

    for (int element = 0; element < 3 * rows; element++) {
      int row = element / 3;
      assertThat(List.of(result.bits(row), result.upperBits(row), result.elements().bits(element)))
          .containsExactly(3L * row, 3L, (long) row);
      assertThat(result.isNull(row) || result.elements().isNull(element)).isFalse();
    }
    CallCounts.Totals totals = counts.drain();
    assertThat(List.of(totals.kernelRows(), totals.sparkRows())).containsOnly(rows / 2L);
  }
}
