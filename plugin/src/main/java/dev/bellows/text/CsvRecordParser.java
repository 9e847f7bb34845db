package dev.bellows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.columnar.ValueSink;
import dev.bellows.interop.Scala;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Parses a line of UTF-8 whose fields are bare or properly quoted, as Spark and its tokenizer,
 * univocity, would. It declines all else, such as a comment, a stray quote or an odd number. Not
 * safe for several threads.
 */
final class CsvRecordParser {
  private static final int DECLINED = -1;
  private static final int UNREAD = -1;

  /** An option's way to say that there is no such character. */
  private static final byte NONE = 0;

  private final byte delimiter;
  private final byte quote;
  private final byte escape;
  private final byte[] comment;

  private final byte[] emptyValue;
  private final boolean trimsStart;
  private final boolean trimsEnd;
  private final boolean mayHoldNewlines;
  private final byte separator;
  private final int longestField;
  private final boolean keepsPartialRows;

  /** With some columns left out, the tokenizer makes a line of any length fit. */
  private final boolean isPruned;

  private final boolean padsLines;
  private final int mostFields;

  /** Whether Spark counts the lines and does not look into them. */
  private final boolean onlyCounts;

  /** For each field of a line, its column. */
  private final int[] columnOf;

  private final CsvValue[] values;
  private final BitSet failed = new BitSet();
  private byte[] unescaped = new byte[0];
  private boolean hasTakenLines;
  private boolean lastEndedQuoted;

  /** Throws if a column has no fast form. */
  CsvRecordParser(Schemas schemas, CSVOptions options, boolean prunesColumns) {
    delimiter = (byte) options.delimiter().charAt(0);
    quote = (byte) options.quote();
    escape = (byte) options.escape();
    comment = (options.isCommentSet() ? String.valueOf(options.comment()) : "").getBytes(UTF_8);

    emptyValue = options.emptyValueInRead().getBytes(UTF_8);
    trimsStart = options.ignoreLeadingWhiteSpaceInRead();
    trimsEnd = options.ignoreTrailingWhiteSpaceInRead();
    // In UTF-16, for one, Hadoop's reader does not find every line's end.
    mayHoldNewlines = options.lineSeparator().isDefined() || !options.charset().equals("UTF-8");
    separator = Scala.optional(options.lineSeparator()).orElse("\n").getBytes(UTF_8)[0];
    longestField =
        options.maxCharsPerColumn() == -1 ? Integer.MAX_VALUE : options.maxCharsPerColumn() - 1;

    StructType stored = schemas.stored();
    StructField[] parsed = schemas.parsed().fields();
    values =
        Stream.of(parsed)
            .map(field -> new CsvValue(field.dataType(), options))
            .toArray(CsvValue[]::new);
    columnOf = new int[stored.size()];
    Arrays.fill(columnOf, UNREAD);

    for (int column = 0; column < parsed.length; column++) {
      columnOf[stored.fieldIndex(parsed[column].name())] = column;
    }
    keepsPartialRows = schemas.keepsPartialRows(options.parseMode());
    isPruned = prunesColumns && parsed.length < stored.size();
    padsLines = keepsPartialRows || isPruned;
    mostFields = Math.min(options.maxColumns() - 1, padsLines ? Integer.MAX_VALUE : stored.size());
    onlyCounts = prunesColumns && parsed.length == 0;
  }

  boolean onlyCounts() {
    return onlyCounts;
  }

  /**
   * A line that leaves the tokenizer as the lines taken since the last call would have, if that
   * matters. It reads a line of only delimiters and skipped space by how the line before it ended.
   */
  Optional<String> standIn() {
    boolean matters = hasTakenLines && trimsStart;
    hasTakenLines = false;
    String mark = lastEndedQuoted ? Character.toString(quote) : "";
    return matters ? Optional.of(mark + Character.toString(delimiter) + mark) : Optional.empty();
  }

  /** Whether the last line's column is null because Spark fails on its field, or finds none. */
  boolean hasFailed(int column) {
    return failed.get(column);
  }

  /** Sets one row of each column. If it declines the line, it may have set some of them. */
  boolean parse(byte[] line, int from, int to, ValueSink[] columns, int row) {
    failed.clear();
    if (!isRecord(line, from, to)) {
      return false;
    } else if (onlyCounts) {
      return true;
    }
    int at = from;
    for (int field = 0; field < mostFields; field++) {
      int column = field < columnOf.length ? columnOf[field] : UNREAD;
      int start = trimsStart ? afterSpace(line, at, to) : at;
      if (start == to && start > at) {
        // It is null or empty, by whether the field before it was quoted.
        return false;
      }
      boolean isQuoted = start < to && line[start] == quote;
      int end =
          isQuoted
              ? quoted(line, start + 1, to, column, columns, row)
              : bare(line, start, to, column, columns, row);
      if (end == DECLINED || end - at > longestField) {
        return false;
      } else if (end == to) {
        if (!pad(field + 1, columns, row)) {
          return false;
        }
        hasTakenLines = true;
        lastEndedQuoted = isQuoted;
        return true;
      }
      at = end + 1;
    }
    return false;
  }

  /** Whether the line may end after so many fields. */
  private boolean pad(int fields, ValueSink[] columns, int row) {
    for (int field = fields; field < columnOf.length; field++) {
      if (columnOf[field] != UNREAD) {
        columns[columnOf[field]].setNull(row);
        failed.set(columnOf[field], !isPruned);
      }
    }
    return padsLines || fields == columnOf.length;
  }

  private boolean isRecord(byte[] line, int from, int to) {
    int text = from;
    while (text < to && Bytes.isSpace(line[text])) {
      text++;
    }
    return text < to
        && !(comment.length > 0 && line[from] == comment[0])
        && !(mayHoldNewlines && Bytes.find(line, from, to, (byte) '\n', separator) < to);
  }

  private int afterSpace(byte[] line, int from, int to) {
    int at = from;
    while (at < to && Bytes.isSpace(line[at]) && line[at] != delimiter && line[at] != quote) {
      at++;
    }
    return at;
  }

  /** Tells where the field ends. Quotes within it are text. */
  private int bare(byte[] line, int from, int to, int column, ValueSink[] columns, int row) {
    int end = Bytes.find(line, from, to, delimiter, delimiter);
    int last = end;
    while (trimsEnd && last > from && Bytes.isSpace(line[last - 1])) {
      if (--last == from) {
        // The tokenizer trims on beyond the field, and fails at the start of the line.
        return DECLINED;
      }
    }
    if (column == UNREAD) {
      return end;
    } else if (last == from) {
      columns[column].setNull(row);
      return end;
    }
    return set(line, from, last, column, columns, row) ? end : DECLINED;
  }

  /** Tells where the field ends, given where its text starts. */
  private int quoted(byte[] line, int from, int to, int column, ValueSink[] columns, int row) {
    // Where quotes are doubled, the tokenizer takes NUL for the escape's escape.
    byte special = escape == quote ? NONE : escape;
    int length = 0;
    int run = from;
    int at = Bytes.find(line, from, to, quote, special);
    while (at < to - 1 && line[at] == escape && escape != NONE) {
      byte following = line[at + 1];
      if (following == quote || following == escape) {
        length = column == UNREAD ? 0 : keep(line, run, at, length);
        run = at + 1;
      } else if (escape == quote) {
        break;
      }
      at = Bytes.find(line, at + 2, to, quote, special);
    }
    if (at == to
        || line[at] != quote
        || (at + 1 < to && line[at + 1] != delimiter)
        || quote == NONE
        || (escape == NONE && at == from)) {
      return DECLINED;
    }
    boolean isSet;
    if (column == UNREAD) {
      isSet = !isSkippedTooFar(line, at, to);
    } else if (run > from) {
      length = keep(line, run, at, length);
      isSet = set(unescaped, 0, length, column, columns, row);
    } else if (at > from) {
      isSet = set(line, from, at, column, columns, row);
    } else {
      isSet = set(emptyValue, 0, emptyValue.length, column, columns, row);
    }
    return isSet ? at + 1 : DECLINED;
  }

  /**
   * In a field that is not read, the tokenizer takes any quote after the escape character for an
   * escaped one. It notices the mistake unless the next other quote could end a field.
   */
  private boolean isSkippedTooFar(byte[] line, int closingQuote, int to) {
    int at = closingQuote;
    while (at < to && line[at - 1] == escape) {
      at = Bytes.find(line, at + 1, to, quote, quote);
    }
    return at > closingQuote && at < to - 1 && line[at + 1] == delimiter;
  }

  /** Adds to the unescaped text, and tells its new length. */
  private int keep(byte[] line, int from, int to, int length) {
    int needed = length + to - from;
    if (needed > unescaped.length) {
      unescaped = Arrays.copyOf(unescaped, Math.max(needed, needed + needed / 2));
    }
    System.arraycopy(line, from, unescaped, length, to - from);
    return needed;
  }

  private boolean set(byte[] text, int from, int to, int column, ValueSink[] columns, int row) {
    if (values[column].set(text, from, to, columns[column], row)) {
      return true;
    }
    columns[column].setNull(row);
    failed.set(column);
    return keepsPartialRows && values[column].isMisfit(text, from, to);
  }
}
