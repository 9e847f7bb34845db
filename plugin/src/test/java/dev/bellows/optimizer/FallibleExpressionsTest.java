package dev.bellows.optimizer;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.LocalSpark;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FallibleExpressionsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "true; id + id; true",
        "false; id + id; false",
        "true; id % 7L; false",
        "true; id % id; true",
        "true; double(id) * 2; false",
        "true; int(id); true",
        "false; int(id); false",
        "true; string(id); false",
        "false; span + span; true",
        "false; -span; true",
        "false; int(span); true",
        "false; timestamp(day); true",
        "false; round(id, -1); true",
        "false; soundex(string(id)); true",
        "true; id > 3 OR year(day) IN (1, 2); false"
      })
  void aFunctionMayFailUnlessItsEntrySaysOtherwise(boolean ansi, String call, boolean mayFail) {
    LogicalPlan plan =
        LocalSpark.with(
            Map.of("spark.sql.ansi.enabled", String.valueOf(ansi)),
            () ->
                spark()
                    .createDataFrame(
                        List.<Row>of(),
                        StructType.fromDDL("id BIGINT, span INTERVAL DAY TO SECOND, day DATE"))
                    .selectExpr(call)
                    .queryExecution()
                    .analyzed());
    assertThat(FallibleExpressions.anywhere(plan.expressions().head())).isEqualTo(mayFail);
  }
}
