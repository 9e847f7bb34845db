package dev.bellows.cli.sql;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;

/**
 * SQL text cut into statements. Spark's own lexer finds the semicolons, so strings, quoted names,
 * hints and nested comments end where Spark ends them.
 */
public final class Script {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  /**
   * One statement, without its semicolon.
   *
   * @param place where it starts, such as {@code report.sql, line 3}
   */
  record Statement(String sql, String place) {}

  private final List<Statement> statements = new ArrayList<>();
  private final String source;

  private Script(String text, String source) {
    this.source = source;
    split(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    if (statements.isEmpty()) {
      throw new SqlFailure(source + " holds no statement");
    }
  }

  public static Script of(String text) {
    return new Script(text, "the SQL");
  }

  public static Script read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new SqlFailure(file + " is a folder, not a file of SQL");
    }
    try {
      return new Script(Files.readString(file), file.toString());
    } catch (CharacterCodingException e) {
      throw new SqlFailure(file + " is not UTF-8 text; save it as UTF-8");
    }
  }

  List<Statement> statements() {
    return statements;
  }

  private void split(String text) {
    SqlBaseLexer lexer = new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(text)));
    List<? extends Token> tokens = lexer.getAllTokens();
    if (lexer.has_unclosed_bracketed_comment) {
      throw new SqlFailure(place(tokens.get(tokens.size() - 1)) + ": the comment is never closed");
    }
    List<Token> pending = new ArrayList<>();
    for (Token token : tokens) {
      if (token.getType() == SqlBaseLexer.SEMICOLON && !isBlock(pending)) {
        add(pending);
        pending.clear();
      } else if (token.getChannel() == Token.DEFAULT_CHANNEL) {
        pending.add(token);
      }
    }
    add(pending);
  }

  /** BEGIN ... END has semicolons of its own, so it takes the rest of the text. */
  private static boolean isBlock(List<Token> tokens) {
    return !tokens.isEmpty() && tokens.get(0).getType() == SqlBaseLexer.BEGIN;
  }

  private void add(List<Token> tokens) {
    if (!tokens.isEmpty()) {
      Token first = tokens.get(0);
      Token last = tokens.get(tokens.size() - 1);
      Interval span = Interval.of(first.getStartIndex(), last.getStopIndex());
      statements.add(new Statement(first.getInputStream().getText(span), place(first)));
    }
  }

  private String place(Token token) {
    return source + ", line " + token.getLine();
  }
}
