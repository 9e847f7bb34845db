package dev.bellows;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.FUSED;
import static dev.bellows.QueryAssert.assertThatQuery;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on inequalities, over more rows than the engine takes in one vector. */
class RangeJoinTest {
  @BeforeAll
  static void tables() {
    table(
        "visits",
        """
        SELECT id, 1 AS shop, id * 7 % 101 AS low, id * 11 % 103 AS high, id % 13 AS k,
          IF(id % 5 = 0, NULL, id) AS amount, IF(id % 3 = 0, NULL, string(id)) AS note
        FROM range(0, 2600, 1, 1)""");
    table(
        "offers",
        """
        SELECT 1 AS store, id * 13 % 97 AS least, id * 17 % 107 AS most, id % 11 AS n, id * 5 AS number
        FROM range(0, 1100, 1, 1)""");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "low > least + 80 AND (k = n OR id = number)",
        "low > least + 80 AND high < most - 70",
        "low > least + 80 AND k <> n AND (k + n) % 17 = 3",
        "low > least + 60 AND high < most - 50 AND (k = n OR id = number)",
        "low > least + 60 AND high < most - 50 AND id > number AND (k + n) % 17 = 3",
        "shop = store AND low > least + 60 AND high < most - 50 AND (k + n) % 17 = 3"
      })
  void keepNullsAndEveryMatch(String condition) {
    for (String type : List.of("SEMI", "ANTI")) {
      assertThatQuery("SELECT * FROM visits %s JOIN offers ON %s".formatted(type, condition))
          .isNative();
    }
    assertThatQuery(
            "SELECT * FROM visits WHERE k = 0 OR EXISTS (SELECT 1 FROM offers WHERE %s)"
                .formatted(condition))
        .isNative();
    for (String type : List.of("INNER", "LEFT", "RIGHT", "FULL")) {
      assertThatQuery(
              "SELECT count(*), sum(hash(amount, note, number)) FROM visits %s JOIN offers ON %s"
                  .formatted(type, condition))
          .onlyIn(FUSED)
          .isNative();
    }
  }
}
