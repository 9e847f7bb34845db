package dev.bellows.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.columnar.Batch;
import dev.bellows.columnar.RowBatches;
import dev.bellows.columnar.Types;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchFieldTest {
  private static final double[] FLOATS = {
    0.0, -0.0, Double.NaN, -Double.NaN, 1, -1, -2.5, Double.NEGATIVE_INFINITY, Double.MIN_VALUE
  };

  @ParameterizedTest
  @ValueSource(
      strings = {"string", "double", "float", "bigint", "int", "decimal(30,0)", "decimal(9,0)"})
  void findsTheRowsThatSparksMinAndMaxWouldKeep(String name) {
    DataType type = DataType.fromDDL(name);
    var order = TypeUtils.getInterpretedOrdering(type);
    BatchField field = new BatchField(List.of(0), type);
    Random random = new Random(1);
    for (int trial = 0; trial < 3000; trial++) {
      List<Object> values = new ArrayList<>();
      for (int row = random.nextInt(9); row >= 0; row--) {
        values.add(random.nextInt(5) == 0 ? null : value(name, random));
      }
      Batch batch =
          new RowBatches(
                  values.stream()
                      .<InternalRow>map(v -> new GenericInternalRow(new Object[] {v}))
                      .iterator(),
                  List.of(Types.of(type)),
                  values.size())
              .next();
      int from = random.nextInt(values.size());
      int to = from + 1 + random.nextInt(values.size() - from);
      List<Integer> present =
          IntStream.range(from, to).filter(row -> values.get(row) != null).boxed().toList();
      BitSet expected = new BitSet();
      present.stream()
          .reduce((a, b) -> order.lt(values.get(b), values.get(a)) ? b : a)
          .ifPresent(expected::set);
      present.stream()
          .reduce((a, b) -> order.gt(values.get(b), values.get(a)) ? b : a)
          .ifPresent(expected::set);

      BitSet marked = new BitSet();
      field.markExtremes(batch, from, to, marked);
      assertThat(marked).as("%s from %d to %d", values, from, to).isEqualTo(expected);
      assertThat(field.nulls(batch, from, to)).isEqualTo(to - from - present.size());
    }
  }

  private static Object value(String type, Random random) {
    return switch (type) {
      case "string" -> {
        byte[] bytes = new byte[random.nextInt(20)];
        for (int i = 0; i < bytes.length; i++) {
          bytes[i] = random.nextInt(12) > 0 ? 0 : (byte) random.nextInt();
        }
        yield UTF8String.fromBytes(bytes);
      }
      case "double" -> FLOATS[random.nextInt(FLOATS.length)];
      case "float" -> (float) FLOATS[random.nextInt(FLOATS.length)];
      case "bigint" -> random.nextLong() >> random.nextInt(64);
      case "int" -> random.nextInt() >> random.nextInt(32);
      case "decimal(9,0)" -> Decimal.apply(random.nextInt(9) - 4L, 9, 0);
      default ->
          Decimal.apply(
              new BigDecimal(BigInteger.valueOf(random.nextLong()).shiftLeft(random.nextInt(3))),
              30,
              0);
    };
  }
}
