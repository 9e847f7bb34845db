package dev.bellows.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 'a;b'",
        "select 'it\\'s;', \"x;\"",
        "select r'\\'",
        "select `a;``b`",
        "select -- it's; here\n 1",
        "select /* a; /* nested; */ b; */ 1",
        "select /*+ broadcast(t) */ 1",
        "select '😀😀;'"
      })
  void onlyABareSemicolonEndsAStatement(String sql) {
    assertThat(split(sql + "; select 2")).containsExactly(sql, "select 2");
  }

  @Test
  void dropsWhatIsNoStatement() {
    assertThat(split("\uFEFF-- one\r\nselect 1;;\r\n/* two */ select 2; -- end"))
        .containsExactly("select 1", "select 2");
  }

  @Test
  void keepsABlockWhole() {
    assertThat(split("set a=1; begin select 1; select 2; end"))
        .containsExactly("set a=1", "begin select 1; select 2; end");
  }

  @Test
  void knowsWhereEachStatementStarts() {
    assertThat(Script.of("select\n1;\n\n-- next\nselect 2").statements())
        .extracting(Script.Statement::place)
        .containsExactly("the SQL, line 1", "the SQL, line 5");
  }

  @Test
  void refusesTextThatWouldSilentlyDoNothing() {
    assertThatThrownBy(() -> Script.of("-- nothing\n;")).hasMessage("the SQL holds no statement");
    assertThatThrownBy(() -> Script.of("select 1;\n/* open\nselect 2"))
        .hasMessage("the SQL, line 2: the comment is never closed");
  }

  private static List<String> split(String text) {
    return Script.of(text).statements().stream().map(Script.Statement::sql).toList();
  }
}
