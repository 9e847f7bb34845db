package dev.bellows.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.engine.plan.Constant;
import dev.bellows.engine.plan.Relation;
import dev.bellows.engine.plan.Scalar;
import dev.bellows.engine.plan.ScalarFunction;
import dev.bellows.engine.plan.Tactic;
import dev.bellows.engine.plan.ValueType.Simple;
import dev.bellows.engine.plan.Window;
import dev.bellows.engine.plan.WindowFunction;
import io.substrait.proto.SortField.SortDirection;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class FirstRowsTest extends EngineFixture {
  @Test
  void areFoundByAShortcutAndWithoutIt() throws EngineException {
    Scalar number = NUMBERS.field(0);
    Relation grouped =
        NUMBERS.project(List.of(number, Scalar.test(ScalarFunction.LESS, number, number(20_000))));
    Window window =
        new Window(
            List.of(grouped.field(1)),
            List.of(new Relation.SortKey(number, SortDirection.SORT_DIRECTION_DESC_NULLS_LAST)),
            Window.Unit.RANGE,
            OptionalLong.empty(),
            OptionalLong.of(0));
    Scalar place = window.over(WindowFunction.ROW_NUMBER, Window.Nulls.RESPECT, Simple.INT32);
    Relation ranked = grouped.project(List.of(number, grouped.field(1), place));
    Scalar one = Scalar.of(new Constant(Simple.INT32, 1));
    Request request =
        request(
            ranked.filter(Scalar.test(ScalarFunction.LESS_OR_EQUAL, ranked.field(2), one)),
            numbers(50_000));

    assertThat(Engine.takesShortcuts(request)).isTrue();
    for (Tactic tactic : Tactic.values()) {
      assertThat(rows(request.with(tactic)))
          .containsExactlyInAnyOrder("19999,true,1", "49999,false,1");
    }
  }
}
