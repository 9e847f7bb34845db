package dev.bellows;

import static dev.bellows.LocalSpark.spark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DropDuplicatesTest {
  @BeforeAll
  static void createTable() {
    LocalSpark.table(
        "visits",
        """
        select id, if(id = 0, null, named_struct('c1', id % 3, 'c.2', id % 2)) b, map(1, id % 4, int(id % 2) + 2, 0) m,
          map('k', named_struct('x', id % 5)) n, id % 6 `a.b` from range(60)""");
  }

  @ParameterizedTest
  @CsvSource({
    "b.c1, 4",
    "B.C1, 4",
    "b.`c.2`, 3",
    "m.1, 4",
    "m.2, 2",
    "m.9, 1",
    "n.k.x, 5",
    "a.b, 6",
    "b.c1 m.1, 13"
  })
  void keepsOneWholeRowForEachValue(String paths, int count) {
    Dataset<Row> visits = spark().table("visits");
    Dataset<Row> kept = Bellows.dropDuplicates(visits, paths.split(" ", -1));
    assertThat(kept.schema()).isEqualTo(visits.schema());
    assertThat(kept.collectAsList()).hasSize(count).isSubsetOf(visits.collectAsList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"nope", "b.c9", "m.one", "id.x", "b..c1", "b.`c1", ""})
  void anUnknownPathIsNamed(String path) {
    assertThatThrownBy(() -> Bellows.dropDuplicates(spark().table("visits"), path))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'" + path + "'");
  }
}
