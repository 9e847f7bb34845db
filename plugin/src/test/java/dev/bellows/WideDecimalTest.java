package dev.bellows;

import static dev.bellows.LocalSpark.table;
import static dev.bellows.QueryAssert.assertThatQuery;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On Scala 2.13, Spark rounds a decimal to 34 digits when it negates it. */
class WideDecimalTest {
  @BeforeAll
  static void tables() {
    table(
        "wide",
        """
        SELECT CAST(fits AS DECIMAL(38,18)) fits, CAST(rounds AS DECIMAL(38,18)) rounds,
          CAST(nines AS DECIMAL(38,18)) nines, CAST(fraction AS DECIMAL(38,37)) fraction
        FROM VALUES
          ('-9999999999999999.999999999999999999', '-57140671511588892139.044891697053396396',
           '-99999999999999999999.999999999999999999', '-1.2345678901234567890123456789012345678'),
          ('-18.446744073709551616', '57140671511588892139.044891697053396396', '0', '-0.001'),
          ('-123456789012.345678901234567891', '10000000000000000.000000000000000001', '-1', '0'),
          ('1.5', '1.5', '1.5', '1.5'), (NULL, NULL, NULL, NULL) AS t(fits, rounds, nines, fraction)
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"abs", "negative"})
  void valuesOfUpTo34DigitsAreNative(String function) {
    assertThatQuery("SELECT %s(fits) FROM wide".formatted(function)).isNative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"abs", "negative"})
  void longerValuesAreRoundedBySpark(String function) {
    assertThatQuery("SELECT %s(rounds) FROM wide".formatted(function)).isNative();
    assertThatQuery("SELECT max(%s(fraction)) FROM wide".formatted(function)).isNative();
    assertThatQuery("SELECT %s(nines) FROM wide".formatted(function))
        .ansi(false)
        .agrees(outcome -> assertThat(outcome.report().fragments()).isPositive());
  }
}
