package dev.bellows.kernel.text;

import dev.bellows.engine.CallbackVector;
import dev.bellows.interop.Scala;
import dev.bellows.interop.Trees;
import dev.bellows.kernel.Bytes;
import dev.bellows.kernel.Constants;
import dev.bellows.kernel.Kernel;
import dev.bellows.kernel.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.StringTranslate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A function that replaces each character by itself, such as {@code upper} or {@code translate}.
 * Spark's own code is asked about each character once, so its version of Unicode and its settings
 * hold.
 */
public final class CharacterMap implements Kernel {
  /** Its lower case depends on whether it ends a word. */
  private static final int CAPITAL_SIGMA = 0x3A3;

  /** In these, a letter's case depends on its neighbours. */
  private static final Set<String> CONTEXTUAL_LANGUAGES = Set.of("az", "el", "hy", "lt", "tr");

  private static final int PAGE = 256;

  /** What a character becomes after a prefix, whose own form has the same length. */
  private final class Table {
    private final String prefix;

    /** By byte. It is 0 unless the character is known to become one other byte. */
    private final byte[] single = new byte[PAGE];

    private final byte[][][] pages = new byte[(Character.MAX_CODE_POINT + 1) / PAGE][][];

    Table(String prefix) {
      this.prefix = prefix;
    }

    byte[] of(int codePoint) {
      if (pages[codePoint / PAGE] == null) {
        pages[codePoint / PAGE] = new byte[PAGE][];
      }
      byte[][] page = pages[codePoint / PAGE];
      if (page[codePoint % PAGE] == null) {
        Object[] text = {UTF8String.fromString(prefix + Character.toString(codePoint))};
        byte[] mapped = ((UTF8String) probe.eval(new GenericInternalRow(text))).getBytes();
        page[codePoint % PAGE] = Arrays.copyOfRange(mapped, prefix.length(), mapped.length);
        if (codePoint < 0x80 && mapped.length == prefix.length() + 1) {
          single[codePoint] = mapped[prefix.length()];
        }
      }
      return page[codePoint % PAGE];
    }
  }

  private final Expression probe;
  private final boolean changesCase;
  private final boolean takesOnlyAscii;
  private final Table atWordStart = new Table("");
  private final Table withinWord;
  private final Bytes input = new Bytes();
  private final Bytes output = new Bytes();

  private CharacterMap(Expression call, boolean changesCase, boolean tellsWords) {
    List<Expression> arguments = new ArrayList<>(Trees.children(call));
    arguments.set(0, new BoundReference(0, DataTypes.StringType, false));
    probe = call.withNewChildren(Scala.seq(arguments));
    this.changesCase = changesCase;
    takesOnlyAscii =
        changesCase && CONTEXTUAL_LANGUAGES.contains(Locale.getDefault().getLanguage());
    withinWord = tellsWords ? new Table("a") : atWordStart;
  }

  public static Kernel upperOrLower(Expression call) {
    return new CharacterMap(call, true, false);
  }

  public static Kernel initCap(Expression call) {
    return new CharacterMap(call, true, true);
  }

  public static Kernel translate(StringTranslate call) {
    String reason = "translate with characters that are not constants";
    Constants.text(call.matchingExpr(), reason);
    Constants.text(call.replaceExpr(), reason);
    return new CharacterMap(call, false, false);
  }

  @Override
  public boolean compute(CallbackVector[] arguments, int row, CallbackVector result) {
    byte[] text = input.load(arguments[0], row);
    int length = input.length();
    output.clear();
    for (int at = mapBytes(text, 0, length); at < length; at = mapBytes(text, at, length)) {
      int codePoint = Utf8.codePoint(text, at);
      if ((takesOnlyAscii && codePoint >= 0x80) || (changesCase && codePoint == CAPITAL_SIGMA)) {
        return false;
      }
      output.append(tableAt(text, at).of(codePoint));
      at += Utf8.width(text[at]);
    }
    output.writeTo(result, row);
    return true;
  }

  /** Maps the characters from here that stay one byte, and tells where they end. */
  private int mapBytes(byte[] text, int from, int length) {
    int shift = output.extend(length - from) - from;
    byte[] target = output.array();
    byte[] within = withinWord.single;
    int at = from;
    if (withinWord == atWordStart) {
      for (; at < length && within[text[at] & 0xFF] != 0; at++) {
        target[shift + at] = within[text[at] & 0xFF];
      }
    } else {
      for (; at < length && tableAt(text, at).single[text[at] & 0xFF] != 0; at++) {
        target[shift + at] = tableAt(text, at).single[text[at] & 0xFF];
      }
    }
    output.truncate(shift + at);
    return at;
  }

  private Table tableAt(byte[] text, int at) {
    return at == 0 || text[at - 1] == ' ' ? atWordStart : withinWord;
  }
}
